// Large and slow input.

import assert from "node:assert/strict";
import { cell, cells, eventually, headline, link, open, pageTest, paste } from "./support.js";

/** A backreference that ignores case leaves the pattern to the browser's engine, which has no limit. */
const BACKTRACKS = JSON.stringify({ pattern: "^(?i:(a+)+\\1)$" });
const NEVER_ENDS = JSON.stringify(`${"a".repeat(80)}!`);

pageTest("a long table holds only the rows in view", async (page) => {
  const payloads = Array.from({ length: 50_000 }, (_, index) =>
    JSON.stringify(index === 49_990 ? { z: 1 } : { n: index }),
  ).join("\n");
  await open(page, link({ schema: '{"properties": {"n": {}}}', payloads }));
  assert.equal(await headline(page), "50,000 of 50,000 pass as written, 49,999 once closed: 1 slips through");
  await page.locator(".table").evaluate((table) => table.scrollTo(0, table.scrollHeight));
  await eventually(() => cell(page, 49_990, 1).getAttribute("data-verdict"), "reject");
  assert.ok((await cells(page)).length < 60);
});

pageTest("stuck work is never shown as current, and can be cancelled and restarted", async (page) => {
  await open(page, link({ schema: BACKTRACKS, payloads: '"aa"' }));
  await paste(page, "Payloads", NEVER_ENDS);
  await page.getByRole("button", { name: "Cancel" }).click();
  assert.equal(await page.locator("[data-verdict]").count(), 0);
  await page.getByRole("button", { name: "Try again" }).click();
  await page.getByRole("button", { name: "Cancel" }).waitFor();
  await paste(page, "Payloads", '"b"');
  await eventually(() => cells(page), ["reject reject"]);
});

pageTest("a link opens while the worker is stuck", async (page) => {
  await page.goto(link({ schema: BACKTRACKS, payloads: NEVER_ENDS }));
  await page.getByRole("button", { name: "Cancel" }).waitFor();
  await page.goto(link({ schema: "true", payloads: "1" }));
  await eventually(() => cells(page), ["pass pass"]);
});

pageTest("the deepest walk fits the browser's stack", async (page) => {
  const $defs = Object.fromEntries(
    Array.from({ length: 3000 }, (_, index) => [index, { anyOf: [{ $ref: `#/$defs/${index + 1}` }] }]),
  );
  const columns = [{ keys: "strip", types: "loose" }];
  const view = { row: 0 };
  await open(
    page,
    link({
      schema: JSON.stringify({ $ref: "#/$defs/0", $defs: { ...$defs, 3000: true } }),
      payloads: "1",
      columns,
      view,
    }),
  );
  assert.deepEqual(await cells(page), ["unknown"]);
  await page.goto(
    link({
      schema: JSON.stringify({ $ref: "#/$defs/0", $defs: { ...$defs, 330: { type: "null" } } }),
      payloads: "1",
      columns,
      view,
    }),
  );
  await eventually(() => cells(page), ["reject"]);
});
