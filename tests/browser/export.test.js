// The Export view, providers' columns, and pins.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import Papa from "papaparse";
import { cell, cells, choose, editor, eventually, link, open, pageTest, paste, settled } from "./support.js";

const schema = JSON.stringify(
  {
    type: "object",
    properties: { cents: { type: "integer", minimum: 1 }, reason: { type: "string" } },
    required: ["cents"],
  },
  null,
  2,
);
const payloads = '{"cents": 1, "reason": "late"}\n{"cents": 1, "reasn": "late"}';

async function show(page, target) {
  await page.getByRole("tab", { name: "Export" }).click();
  await page.getByRole("radio", { name: target, exact: true }).check();
  await page.locator('.export[aria-busy="false"]').waitFor();
}

async function copied(page) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.locator('.export[aria-busy="false"]').getByRole("button", { name: "Copy", exact: true }).click();
  await page.waitForFunction(() => navigator.clipboard.readText());
  return page.evaluate(() => navigator.clipboard.readText());
}

const pins = (page) => cells(page, "pin");

pageTest("a provider's causes are marked, and a witness shows its copy beside the original", async (page) => {
  await open(page, link({ schema, payloads }));
  await show(page, "Anthropic");
  await page.getByText("The whole request would be refused.").waitFor();
  await eventually(
    async () =>
      (await editor(page, "Schema").locator(".cm-lintRange").allTextContents())
        .join("")
        .includes('"minimum": 1'),
    true,
  );
  assert.equal(JSON.parse(await copied(page)).additionalProperties, false);
  await page.getByLabel("Form", { exact: true }).selectOption("tool");
  assert.equal(JSON.parse(await copied(page)).strict, true);
  await page.getByText(/^Rules, as recorded on/).click();
  await page.getByRole("term").filter({ hasText: "Unconfirmed" }).waitFor();

  await page
    .locator(".export-notes li", { hasText: '{"cents": 0}' })
    .getByRole("button", { name: /^Add/ })
    .click();
  await eventually(() => cells(page), ["pass pass pass", "pass reject reject", "reject reject pass"]);
});

pageTest("the generic profile drops the keywords that are typed", async (page) => {
  await open(page, link({ schema, payloads }));
  await show(page, "Other");
  await page.getByLabel("Keywords to drop").fill("required, minimum");
  const copy = JSON.parse(await copied(page));
  assert.deepEqual([copy.required, copy.properties.cents.minimum], [undefined, undefined]);
});

pageTest("code follows its column, and a runtime column shows the code that it stands for", async (page) => {
  await open(page, link({ schema, payloads, columns: [{ runtime: "zod" }] }));
  await show(page, "Zod");
  assert.match(await copied(page), /z\.strictObject\(/);
  await show(page, "OpenAI");
  await page.getByRole("button", { name: "Validator code" }).click();
  await page.getByText("This code reads those back first.").waitFor();
  await page.getByRole("tab", { name: "Table" }).click();
  await page.getByRole("button", { name: "Show its code" }).click();
  assert.match(await copied(page), /z\.object\(/);
});

pageTest("pins follow their payloads, turn red when they break, and outlast their column", async (page) => {
  await open(page, link({ schema, payloads }));
  await cell(page, 1, 0).click();
  await choose(page, "Pin", "Pin every verdict as it is now");
  await eventually(() => pins(page), ["holds ", "holds "]);
  await page.getByRole("button", { name: "Pin", exact: true }).click();
  await page.getByLabel("Label").fill("<b>typo</b>");
  await page.keyboard.press("Enter");

  await paste(page, "Payloads", `{}\n${payloads}`);
  await eventually(() => pins(page), [" ", "holds ", "holds "]);
  assert.equal(await page.locator('tr[aria-rowindex="4"] .row-label').textContent(), "<b>typo</b>");
  await paste(page, "Schema", schema.replace("{", '{"additionalProperties": false,'));
  await eventually(() => pins(page), [" ", "holds ", "broken "]);
  await page.getByText("1 pinned verdict of 2 does not hold.").waitFor();

  await page.getByRole("radio", { name: "Open", exact: true }).check();
  await page.getByRole("button", { name: "Bring back" }).click();
  await eventually(() => pins(page), ["  ", "  holds", "  broken"]);
  await page.getByRole("button", { name: "Copy link" }).click();
  await page.waitForFunction(() => location.hash);
  await page.reload();
  await settled(page);
  await eventually(() => pins(page), ["  ", "  holds", "  broken"]);
});

pageTest(
  "Markdown has the table and its link, and CSV cannot be run by a spreadsheet",
  async (page, context) => {
    const awkward = `${payloads}\n-1\n"a|b \`c\` <img> @you"`;
    await open(
      page,
      link({ schema, payloads: awkward, read: "plain", labels: { 0: '=HYPERLINK("x")', 1: " +1\n2" } }),
    );
    await show(page, "CSV");
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.getByRole("button", { name: "Save", exact: true }).click(),
    ]);
    const text = await readFile(await download.path(), "utf8");
    const { data } = Papa.parse(text, { skipEmptyLines: true });
    assert.equal(text[0], "\ufeff");
    assert.deepEqual(
      data.slice(1, 4).map((record) => record.slice(0, 4)),
      [
        ["1", '\'=HYPERLINK("x")', '{"cents": 1, "reason": "late"}', "pass"],
        ["2", "' +1\n2", '{"cents": 1, "reasn": "late"}', "pass"],
        ["3", "", "'-1", "reject"],
      ],
    );

    await show(page, "Markdown");
    const markdown = await copied(page);
    assert.ok(markdown.includes('| 4 | `` "a\\|b `c` <img> @you" `` |'), markdown);
    const other = await context.newPage();
    await open(other, /\(<(.*)>\)/.exec(markdown)[1]);
    assert.equal((await cells(other)).length, 4);
  },
);
