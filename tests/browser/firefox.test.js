// The main flow in Firefox, driven over WebDriver BiDi.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "puppeteer-core";
import { fetchFromPageAndWorker, mainFlow, text } from "./flow.js";
import { host, singleFile } from "./host.js";
import { eventually } from "./waiting.js";

const [site, elsewhere] = [await host({ "cache-control": "no-store" }), await host()];
const browser = await launch({
  browser: "firefox",
  executablePath: process.env.FIREFOX,
  defaultViewport: { width: 1366, height: 768 },
  // Puppeteer loosens the rules for local files, which a user's Firefox does not.
  extraPrefsFirefox: { "intl.accept_languages": "en-US", "security.fileuri.strict_origin_policy": true },
});
after(async () => {
  await browser.close();
  site.close();
  elsewhere.close();
});

for (const [name, address] of [
  ["hosted page", site.home],
  ["single file", singleFile],
]) {
  test(`the ${name} works in Firefox, under its policy`, async () => {
    const faults = [];
    const newPage = async () =>
      (await browser.newPage()).on("pageerror", (error) => faults.push(String(error)));
    const page = await newPage();
    await mainFlow(page, address, newPage);
    assert.deepEqual(faults, []);
    assert.deepEqual(await page.evaluate(fetchFromPageAndWorker, elsewhere.home), ["blocked", "blocked"]);
    assert.deepEqual(elsewhere.requests, []);
  });
}

test("the hosted page works offline in Firefox", async () => {
  const page = await browser.newPage();
  await page.goto(site.home);
  await eventually(() => page.evaluate(() => navigator.serviceWorker.controller?.state), "activated");
  site.outage = "dropped";
  await page.reload();
  await eventually(() => text(page, ".sentence"), /pass as written/);
});
