// Drops large files on the built page, and times typing and each feature there. Linux only: memory is read from /proc.

import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateRawSync } from "node:zlib";
import { chromium } from "playwright-core";
import { chromiumPath } from "../../scripts/toolchain.ts";
import { host } from "../browser/host.js";
import { order, row, rows, schemaOf } from "./workloads.js";

const site = await host();
const folder = mkdtempSync(join(tmpdir(), "ajar-"));
const columns = ["as-written", "closed"].map((keys) => ({ keys, types: "strict" }));
const only = new RegExp(process.argv[2] ?? "");

async function withPage(name, fields, body) {
  if (!only.test(name)) return;
  const browser = await chromium.launch({ executablePath: chromiumPath() });
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, serviceWorkers: "block" });
  page.setDefaultTimeout(120_000);
  const scenario = {
    version: 1,
    schema: JSON.stringify(order, null, 2),
    payloads: rows(10),
    columns,
    ...fields,
  };
  const start = performance.now();
  await page.goto(`${site.home}#v1=${deflateRawSync(JSON.stringify(scenario)).toString("base64url")}`);
  await page.locator('.results[aria-busy="false"]').waitFor();
  const opened = Math.round(performance.now() - start);
  await page.waitForTimeout(1000);
  console.log(name, JSON.stringify({ opened, ...(await body(page, browser)) }));
  await browser.close();
}

/** In megabytes, for the busiest renderer: what it holds now, and the most that it has. */
async function memory(browser) {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const [{ id }] = processInfo
    .filter(({ type }) => type === "renderer")
    .sort((a, b) => b.cpuTime - a.cpuTime);
  const status = readFileSync(`/proc/${id}/status`, "utf8");
  return ["VmRSS", "VmHWM"].map((field) => Number(new RegExp(`${field}:\\s+(\\d+)`).exec(status)[1]) / 1024);
}

async function timed(action, page, selector) {
  const start = performance.now();
  await action();
  // Playwright's own waiting walks the whole page on the main thread.
  await page.waitForFunction((selector) => document.querySelector(selector), selector, { polling: 20 });
  return Math.round(performance.now() - start);
}

const DONE = '.results[aria-busy="false"]';
const FILES = {
  "100,000 rows": () => rows(100_000),
  "1,000,000 rows": () => rows(1_000_000),
  "one array of 1,000,000": () => JSON.stringify(Array.from({ length: 1_000_000 }, (_, index) => row(index))),
};
for (const [name, make] of Object.entries(FILES)) {
  await withPage(name, {}, async (page, browser) => {
    const path = join(folder, "log.jsonl");
    writeFileSync(path, make());
    const pick = page.getByRole("region", { name: "Payloads" }).getByRole("button", { name: "Open file" });
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), pick.click()]);
    const [before] = await memory(browser);
    await page.evaluate(() => {
      window.longTasks = [];
      new PerformanceObserver((list) =>
        longTasks.push(...list.getEntries().map(({ duration }) => duration)),
      ).observe({ type: "longtask" });
    });
    const click = (selector) => () =>
      page.evaluate((selector) => document.querySelector(selector).click(), selector);
    const firstRows = await timed(
      () => chooser.setFiles(path),
      page,
      '.app:has(.attached) tr[aria-rowindex="13"] [data-verdict]',
    );
    const all = firstRows + (await timed(() => {}, page, DONE));
    await page.evaluate(async () => {
      const table = document.querySelector(".table");
      for (let frame = 0; frame < 120; frame++) {
        table.scrollTop += frame % 20 === 0 ? table.scrollHeight / 7 : 90;
        await new Promise(requestAnimationFrame);
      }
      table.scrollTop = 0;
    });
    const filter = await timed(click(".corner input"), page, 'tr.disagrees[aria-rowindex="2"]');
    const inventory = await timed(click('[role="tab"]:nth-child(3)'), page, `${DONE} .inventory`);
    const [, peak] = await memory(browser);
    const megabytes = statSync(path).size / 2 ** 20;
    const tasks = await page.evaluate(() => longTasks.map(Math.round));
    return {
      megabytes: Math.round(megabytes),
      firstRows,
      all,
      filter,
      inventory,
      tasksOver50ms: tasks,
      memoryPerByte: ((peak - before) / megabytes).toFixed(1),
    };
  });
}

// From the event to the moment that the table's cells are current again. The next frame shows them.
await withPage("typing", {}, async (page) => {
  await page.evaluate(() => {
    window.waits = [];
    let since;
    for (const type of ["keydown", "click"])
      addEventListener(type, ({ timeStamp }) => (since = timeStamp), true);
    const results = document.querySelector(".results");
    const note = () => results.ariaBusy === "false" && waits.push(performance.now() - since);
    new MutationObserver(note).observe(results, { attributeFilter: ["aria-busy"] });
  });
  const repeat = async (action) => {
    for (let round = 0; round < 40; round++) {
      await action(round);
      await page.waitForTimeout(120);
    }
    const waits = (await page.evaluate(() => waits.splice(0))).sort((a, b) => a - b);
    return { median: waits[waits.length >> 1].toFixed(1), worst: waits.at(-1).toFixed(1) };
  };
  const type = async (name) => {
    await page.getByRole("textbox", { name, exact: true }).focus();
    return repeat((round) => page.keyboard.press(round % 2 ? "Backspace" : "Space"));
  };
  const toggle = (round) => page.getByRole("radio", { name: round % 2 ? "Strict" : "Controlled" }).click();
  return { schema: await type("Schema"), payloads: await type("Payloads"), toggle: await repeat(toggle) };
});

for (const size of [1, 100, 1000]) {
  await withPage(`features, ${size} definitions`, { schema: schemaOf(size) }, async (page) => {
    const click = (role, name) => () => page.getByRole(role, { name }).first().click();
    const times = { audit: await timed(click("tab", /^Audit/), page, '.audit[aria-busy="false"]') };
    await click("tab", "Export")();
    for (const target of ["Anthropic", "OpenAI", "Zod", "Pydantic"])
      times[target] = await timed(click("radio", target), page, '.export[aria-busy="false"]');
    times.close = await timed(click("button", /^Close the schema/), page, "dialog[open] .cm-editor");
    return times;
  });
}
site.close();
rmSync(folder, { recursive: true });
