// The first table waits only for its own wasm module.

import assert from "node:assert/strict";
import { cells, eventually, link, open, pageTest } from "./support.js";

const schema = '{"type": "object", "properties": {"a": {"type": "integer"}}}';
const payloads = '{"a": 1}\n{"a": 1, "b": 2}';
const WITH_PROVIDER = [{ keys: "as-written", types: "strict" }, { provider: "openai" }];
const OTHER_MODULES = /\/(?!table-)[^/]*\.wasm$/;

/** Holds back every module but the table's until `release` is called, and lists those that were asked for. */
async function holdOtherModules(page) {
  const held = { asked: [] };
  const released = new Promise((release) => Object.assign(held, { release }));
  await page.route(OTHER_MODULES, async (route) => {
    held.asked.push(/\/(\w+?)-[^/]*$/.exec(route.request().url())[1]);
    await released;
    await route.continue();
  });
  return held;
}

pageTest("the table and the inspector work while the other modules are held back", async (page) => {
  const held = await holdOtherModules(page);
  await open(page, link({ schema, payloads, view: { row: 1, column: 1 } }));
  assert.deepEqual(await cells(page), ["pass pass", "pass reject"]);
  await page.locator(".inspector").getByText("is not declared").first().waitFor();
  assert.equal(await page.locator('link[rel="preload"]').count(), 1);

  await eventually(() => held.asked, ["audit"]);
  held.release();
  await page.locator("#tab-audit .badge").waitFor();
  assert.deepEqual(held.asked, ["audit"]);
  await page.locator("#tab-export").click();
  await page.locator(".export-output").waitFor();
  assert.deepEqual(held.asked, ["audit", "export"]);
});

pageTest("only a table with a provider's column waits for the export module", async (page) => {
  const held = await holdOtherModules(page);
  await page.goto(link({ schema, payloads, columns: WITH_PROVIDER }));
  await eventually(() => held.asked.includes("export"), true);
  assert.deepEqual(await cells(page), []);
  await page.goto(link({ schema, payloads }));
  await eventually(() => cells(page), ["pass pass", "pass reject"]);

  await page.goto(link({ schema, payloads: '{"a": null}', columns: WITH_PROVIDER }));
  held.release();
  await eventually(() => cells(page), ["reject pass"]);
});

pageTest("a module that fails to download is reported, and can be tried again", async (page) => {
  await page.route(OTHER_MODULES, (route) => route.abort());
  await page.goto(link({ schema, payloads, columns: WITH_PROVIDER }));
  await page.getByRole("button", { name: "Try again" }).waitFor();
  await page.unroute(OTHER_MODULES);
  await page.getByRole("button", { name: "Try again" }).click();
  await eventually(() => cells(page), ["pass pass", "pass reject"]);
});
