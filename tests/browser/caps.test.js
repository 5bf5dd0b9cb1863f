// What the page offers only up to a size, each from both sides.

import assert from "node:assert/strict";
import { cell, eventually, headline, link, open, pageTest } from "./support.js";

const MB = 2 ** 20;

pageTest("a file goes into the editor up to 2 MB, and on request up to 32 MB", async (page) => {
  await open(page, link({ schema: "{}", payloads: "{}" }));
  const pane = page.getByRole("region", { name: "Payloads" });
  // Each file has another number of rows, by which its table is known.
  for (const [rows, size, attached, offered] of [
    [2, 2 * MB, 0, 0],
    [3, 2 * MB + 1, 1, 1],
    [4, 32 * MB, 1, 1],
    [5, 32 * MB + 1, 1, 0],
  ]) {
    const drop = ([rows, size]) => {
      const files = new DataTransfer();
      files.items.add(new File(["{}\n".repeat(rows).padEnd(size, `${" ".repeat(999)}\n`)], "log.jsonl"));
      return files;
    };
    await pane.dispatchEvent("drop", { dataTransfer: await page.evaluateHandle(drop, [rows, size]) });
    await eventually(() => headline(page), new RegExp(`^${rows} of ${rows} pass`));
    const offers = page.getByRole("button", { name: "Edit all of it" });
    assert.deepEqual([await page.locator(".attached").count(), await offers.count()], [attached, offered]);
  }
});

pageTest("the verdicts of up to 10,000 rows can be pinned at once", async (page) => {
  for (const rows of [10_000, 10_001]) {
    await page.goto("about:blank");
    await open(page, link({ schema: "{}", payloads: "1\n".repeat(rows) }));
    await cell(page, 0, 0).click();
    await page.getByRole("button", { name: "Pin", exact: true }).click();
    const item = page.getByRole("button", { name: "Pin every verdict as it is now" });
    await eventually(() => item.isDisabled(), rows > 10_000);
  }
});
