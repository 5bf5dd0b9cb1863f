// Drives the built page in Chromium.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { deflateRawSync } from "node:zlib";
import { chromium } from "playwright-core";
import { host } from "./host.js";

export { eventually } from "./waiting.js";

const site = await host();
export const home = site.home;

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  site.close();
});

/**
 * A test in a browser profile of its own. It also fails on a page error, or on a request to anywhere but
 * `home` and the addresses in `visits`.
 */
export function pageTest(name, body, { visits = [], ...options } = {}) {
  test(name, async () => {
    const context = await browser.newContext({
      viewport: { width: 1366, height: 768 },
      permissions: ["clipboard-read", "clipboard-write"],
      serviceWorkers: "block",
      ...options,
    });
    context.setDefaultTimeout(20_000);
    const faults = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on(
      "request",
      (request) =>
        /^(blob|data):/.test(request.url()) ||
        [home, ...visits].some((address) => request.url().startsWith(address)) ||
        faults.push(request.url()),
    );
    try {
      await body(await context.newPage(), context);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}

/** A link made as any script would make one. */
export function link(fields) {
  const columns = [
    { keys: "as-written", types: "strict" },
    { keys: "closed", types: "strict" },
  ];
  return `${home}#v1=${deflateRawSync(JSON.stringify({ version: 1, columns, ...fields })).toString("base64url")}`;
}

export async function open(page, address = home) {
  await page.goto(address);
  await settled(page);
}

export async function settled(page) {
  await page.locator('.results[aria-busy="false"]').waitFor();
}

export function editor(page, name) {
  return page.getByRole("textbox", { name, exact: true });
}

export async function textOf(page, name) {
  return (await editor(page, name).locator(".cm-line").allTextContents()).join("\n");
}

/** Replaces an editor's text through the clipboard. */
export async function paste(page, name, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await editor(page, name).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+v");
}

export async function choose(page, menu, item) {
  await page.getByRole("button", { name: menu, exact: true }).click();
  await page.getByRole("button", { name: item }).click();
}

/** One string per row, such as "pass reject". */
export function cells(page, attribute = "verdict") {
  const read = (rows, attribute) =>
    rows.map((row) => [...row.querySelectorAll("td")].map((cell) => cell.dataset[attribute]).join(" "));
  return page.locator(".table tbody tr[aria-rowindex]").evaluateAll(read, attribute);
}

export function cell(page, row, column) {
  return page.locator(`.table tr[aria-rowindex="${row + 2}"] td`).nth(column);
}

export function headline(page) {
  return page.locator(".sentence").textContent();
}
