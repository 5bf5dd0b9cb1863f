// Serves dist/ from a sub-path, as a plain static host would, and drives it in Chromium.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after, test } from "node:test";
import { deflateRawSync } from "node:zlib";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
const SUB_PATH = "/some/folder/";

const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url, "http://localhost");
  const name = pathname.slice(SUB_PATH.length) || "index.html";
  const body = await readFile(new URL(`../../dist/${name}`, import.meta.url)).catch(() => null);
  if (!body || !pathname.startsWith(SUB_PATH)) return response.writeHead(404).end();
  response.writeHead(200, { "content-type": TYPES[extname(name)] ?? "application/octet-stream" }).end(body);
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
export const home = `http://127.0.0.1:${server.address().port}${SUB_PATH}`;

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  server.close();
});

/** A test in a browser profile of its own. It also fails on a page error, or on a request to anywhere else. */
export function pageTest(name, body, options = {}) {
  test(name, async () => {
    const context = await browser.newContext({
      viewport: { width: 1366, height: 768 },
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    context.setDefaultTimeout(20_000);
    const faults = [];
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on(
      "request",
      (request) =>
        /^(blob|data):/.test(request.url()) || request.url().startsWith(home) || faults.push(request.url()),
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

/** Waits until `read` gives `expected`, and fails with the difference if it never does. */
export async function eventually(read, expected) {
  for (let tries = 0; ; tries++) {
    try {
      const actual = await read();
      return expected instanceof RegExp ? assert.match(actual, expected) : assert.deepEqual(actual, expected);
    } catch (error) {
      if (tries === 400) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

export function headline(page) {
  return page.locator(".sentence").textContent();
}
