// Links out of the single file. The main flow runs in it in privacy.test.js and firefox.test.js.

import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { press } from "./flow.js";
import { release, singleFile } from "./host.js";
import { cells, home, open, pageTest } from "./support.js";

process.env.AJAR_PUBLIC_URL = home;
const published = pathToFileURL(`${await release({ mode: "single" })}/ajar.html`).href;

pageTest(
  "the single file says that its link opens only on this computer",
  async (page) => {
    await open(page, singleFile);
    await press(page, "Copy link");
    await page.getByText("opens only on this computer").waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), page.url());
  },
  { visits: [singleFile] },
);

pageTest(
  "a single file that knows the hosted page links to it",
  async (page) => {
    await open(page, published);
    const shown = await cells(page);
    await press(page, "Copy link");
    await page.getByText("It holds the whole scenario").waitFor();
    const link = await page.evaluate(() => navigator.clipboard.readText());
    assert.equal(link, home + new URL(page.url()).hash);
    await open(page, link);
    assert.deepEqual(await cells(page), shown);
  },
  { visits: [published] },
);
