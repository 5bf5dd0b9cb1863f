// Every view and dialog under axe, in both themes, and the page by keyboard alone.

import assert from "node:assert/strict";
import axe from "axe-core";
import { cell, choose, eventually, home, link, open, pageTest, settled } from "./support.js";

const button = (page, name) => page.getByRole("button", { name }).first();
const tab = (page, name) => page.getByRole("tab", { name });

/** A theme changes only colours, so the second is checked only for those. */
async function violations(page) {
  await page.locator('[data-stale="true"]').first().waitFor({ state: "detached" });
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  return page.evaluate(async () => {
    const found = [];
    for (const [theme, options] of [
      ["dark", { runOnly: ["color-contrast", "link-in-text-block"] }],
      ["light", {}],
    ]) {
      document.documentElement.dataset.theme = theme;
      const { violations } = await window.axe.run({ ...options, resultTypes: ["violations"] });
      for (const { id, nodes } of violations) {
        found.push(
          ...nodes.map(({ target, failureSummary }) => `${theme} ${id} ${target}: ${failureSummary}`),
        );
      }
    }
    return found;
  });
}

function axeTest(name, body, options) {
  pageTest(
    `axe finds nothing in ${name}`,
    async (page) => {
      const found = [];
      await body(page, async (selector) => {
        await page.locator(selector).first().waitFor();
        found.push(...(await violations(page)).map((violation) => `At ${selector}: ${violation}`));
      });
      assert.deepEqual(found, []);
    },
    options,
  );
}

axeTest("the views, menus and dialogs", async (page, check) => {
  await open(page);
  await check(".table");
  await cell(page, 2, 0).click();
  await check(".diff");
  for (const name of [
    "Lessons",
    "File",
    "Schema settings",
    "Columns",
    "Options",
    "Pin",
    "Edit the handler",
  ]) {
    await button(page, name).click();
    await check(".menu:popover-open :is(button, input, select)");
    await page.keyboard.press("Escape");
  }
  for (const [item, part] of [
    ["Title and note", "dialog input"],
    ["Embed in a page", "dialog textarea"],
  ]) {
    await choose(page, "File", item);
    await check(part);
    await page.keyboard.press("Escape");
  }
  await tab(page, "Inventory").click();
  await check(".inventory");
  await tab(page, "Export").click();
  for (const target of ["Other", "Zod", "Markdown"]) {
    await page.getByRole("radio", { name: target, exact: true }).check();
    await check('.export[aria-busy="false"]');
  }
  await tab(page, "Audit").click();
  await check(".witness");
  await button(page, "Close the schema").click();
  await check("dialog .cm-changedText");
  await button(page, "Apply").click();
  await check(".all-clear");
});

axeTest("lessons, errors, pins and the embed", async (page, check) => {
  await page.goto(`${home}#lesson=5`);
  await check(".question");
  await button(page, "It ignores").click();
  await button(page, "Hint").click();
  await check(".diff");
  await button(page, "Show the fix").click();
  await button(page, "Apply").click();
  await check('[data-solved="true"]');
  await page.goto(link({ schema: '{"type": "text"}', payloads: "{,}", title: "A title", note: "A note" }));
  await check(".schema-errors");
  const column = { provider: "openai" };
  const pins = [{ column, verdict: "reject" }];
  await page.goto(
    link({ schema: '{"type": "object"}', payloads: "{}\n1", columns: [column], pins, labels: { 0: "A" } }),
  );
  await check('[data-pin="broken"]');
  await page.goto(`${home}?embed#lesson=12`);
  await check(".inspector h2");
});

axeTest(
  "Chinese on a phone",
  async (page, check) => {
    await page.goto(home);
    await check(".table");
    await page.goto(`${home}#lesson=6`);
    await page.locator(".question button").first().click();
    await settled(page);
    await check(".diff");
  },
  { viewport: { width: 390, height: 844 }, locale: "zh-CN" },
);

const focused = (page) =>
  page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent.trim());

async function tabTo(page, name) {
  for (let stops = 0; (await focused(page)) !== name; stops++) {
    assert.ok(stops < 60, `Tab never reaches ${name}`);
    await page.keyboard.press("Tab");
  }
}

async function press(page, name) {
  await tabTo(page, name);
  await page.keyboard.press("Enter");
}

pageTest("the first lesson, the views and a dialog need only the keyboard", async (page) => {
  await open(page);
  await press(page, "Lessons");
  await page.locator(".course li").first().waitFor();
  await press(page, "1 The pass that should have failed");
  await eventually(() => focused(page), "Lesson");
  await press(page, "It lets the payload pass");
  await press(page, "Show the fix");
  await page.getByRole("dialog").waitFor();
  await page.keyboard.press("Escape");
  await eventually(() => focused(page), "Show the fix");

  await tabTo(page, "Table");
  await page.keyboard.press("ArrowRight");
  await tabTo(page, "Close (top)");
  for (const state of [false, true]) {
    await page.keyboard.press("Space");
    await page.getByRole("switch", { checked: state }).waitFor();
    assert.equal(await focused(page), "Close (top)");
  }
  await page.locator('.audit[aria-busy="false"] .witness').waitFor();
  await press(page, "Close the schema…");
  await page.getByRole("dialog").waitFor();
  await press(page, "Apply");
  await page.getByText("Solved.").waitFor();
  await press(page, "Next lesson");
  await page.getByRole("heading", { name: "One keyword, ten payloads" }).waitFor();
});

pageTest("the table is a grid that names its cells, and whose keys reach every row", async (page) => {
  const payloads = '{"a": 1}\n{"b": 1}\n'.repeat(500);
  await open(
    page,
    link({ schema: '{"properties": {"a": {}}}', payloads, view: { onlyDisagreements: true } }),
  );
  const grid = page.getByRole("grid", { name: "Results" });
  const tree = await grid.ariaSnapshot();
  assert.match(
    tree,
    /columnheader "Payloads".*columnheader "As written, strict".*columnheader "Closed, strict"/s,
  );
  assert.match(
    tree,
    /rowheader "2 .*The columns differ.*gridcell "Slips through b".*gridcell "Reject extra key b"/s,
  );
  assert.equal(await grid.getByRole("row").nth(1).getAttribute("aria-rowindex"), "2");

  const active = () =>
    grid.evaluate((table) => {
      const cell = document.getElementById(table.getAttribute("aria-activedescendant"));
      return cell && `${cell.parentElement.querySelector(".number").textContent} ${cell.dataset.verdict}`;
    });
  await grid.focus();
  for (const [key, expected] of [
    ["ArrowDown", "2 reject"],
    ["Home", "2 pass"],
    ["Control+End", "1,000 reject"],
    ["ArrowUp", "998 reject"],
    ["PageUp", /^9[6-8]\d reject/],
    ["Control+Home", "2 pass"],
  ]) {
    await page.keyboard.press(key);
    await eventually(active, expected);
  }
});
