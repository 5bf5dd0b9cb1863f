// The main flow, in calls that Playwright and Puppeteer share, so that every browser and build goes through the same.

import assert from "node:assert/strict";
import { eventually } from "./waiting.js";

const SCHEMA = '{"type": "object", "properties": {"city": {"type": "string"}}}';
const PAYLOADS = '{"city": "Oslo"} {"city": "Rome", "dry_run": true} {"city": 5}';

export function verdicts(page) {
  return page.$$eval("td[data-verdict]", (cells) => cells.map((cell) => cell.dataset.verdict).join(" "));
}

export function text(page, selector) {
  return page.$eval(selector, (element) => element.textContent);
}

/** Clicks the enabled button that has this text, once there is one. */
export async function press(page, label) {
  const find = (label) =>
    [...document.querySelectorAll("button:enabled")].find(
      (button) => button.checkVisibility() && button.textContent.trim() === label,
    );
  await eventually(async () => (await page.evaluateHandle(find, label)).asElement() !== null, true);
  await (await page.evaluateHandle(find, label)).asElement().click();
}

export async function retype(page, editor, content) {
  await page.focus(`.cm-content[aria-label="${editor}"]`);
  const modifier = process.platform === "darwin" ? "Meta" : "Control";
  await page.keyboard.down(modifier);
  await page.keyboard.press("a");
  await page.keyboard.up(modifier);
  await page.keyboard.press("Backspace");
  // Key by key in Firefox. Playwright has a quicker way, and other tests type in Chromium.
  await (page.keyboard.insertText ?? page.keyboard.type).call(page.keyboard, content);
}

/**
 * Types a schema and payloads, sees a key slip through, closes the schema, reloads, and opens its link in a new tab.
 * There it uses each part that is loaded on demand.
 */
export async function mainFlow(page, address, newPage) {
  await page.goto(address);
  await eventually(() => text(page, ".sentence"), /4 of 10 .* 2 slip through/);

  await retype(page, "Schema", SCHEMA);
  await retype(page, "Payloads", PAYLOADS);
  await eventually(() => verdicts(page), "pass pass pass reject reject reject");

  await press(page, "Close the schema…");
  await eventually(() => text(page, "dialog .cm-content"), /"additionalProperties": false/);
  await press(page, "Apply");
  const closed = "pass pass reject reject reject reject";
  await eventually(() => verdicts(page), closed);

  await eventually(() => page.evaluate(savedSchema), /additionalProperties/);
  await page.reload();
  await eventually(() => verdicts(page), closed);

  await press(page, "Copy link");
  await eventually(() => page.evaluate(() => location.hash), /^#v1=/);
  const link = await page.evaluate(() => location.href);
  assert.ok(link.startsWith(address));
  const other = await newPage();
  await other.goto(link);
  await eventually(() => verdicts(other), closed);

  await press(other, "中文");
  await eventually(() => text(other, ".sentence"), "3 条载荷，按原样通过 1 条，封闭后通过 1 条。");
  await press(other, "English");
  await eventually(() => text(other, ".sentence"), /^1 of 3/);

  await press(other, "Export");
  await eventually(() => text(other, ".export-output .cm-content"), /"city"/);
  await press(other, "Lessons");
  await press(other, "1 The pass that should have failed");
  await eventually(() => other.title(), /^The pass that should have failed/);
}

/** Runs in the page: the schema of this tab's draft, as it is on disk. */
function savedSchema() {
  return new Promise((resolve) => {
    indexedDB.open("keyval-store").onsuccess = ({ target: { result: database } }) => {
      const store = database.transaction("keyval").objectStore("keyval");
      store.get(`ajar.draft.${history.state.draft}`).onsuccess = ({ target }) =>
        resolve(target.result?.schema);
    };
  });
}

/** Runs in the page: has it, and a worker started as the core's are, ask for `address`. Gives how each fared. */
export async function fetchFromPageAndWorker(address) {
  const attempt = (address) =>
    fetch(address, { mode: "no-cors" }).then(
      () => "sent",
      () => "blocked",
    );
  const source = `(${attempt})(${JSON.stringify(address)}).then(postMessage)`;
  const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  const fromWorker = new Promise((resolve) =>
    worker.addEventListener("message", ({ data }) => resolve(data)),
  );
  return [await attempt(address), await fromWorker];
}
