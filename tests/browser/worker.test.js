// Large and slow input.

import assert from "node:assert/strict";
import { holdUp, STICKS, stuckWorkers } from "./stuck.js";
import { cell, cells, eventually, headline, link, open, pageTest, paste } from "./support.js";

const schema = '{"type": "integer"}';
const NEVER_ENDS = JSON.stringify(STICKS);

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
  await holdUp(page, "judge");
  await open(page, link({ schema, payloads: "1" }));
  await paste(page, "Payloads", NEVER_ENDS);
  await page.getByRole("button", { name: "Cancel" }).click();
  assert.equal(await page.locator("[data-verdict]").count(), 0);
  await eventually(() => stuckWorkers(page), 0);
  await page.getByRole("button", { name: "Try again" }).click();
  await page.getByRole("button", { name: "Cancel" }).waitFor();
  await paste(page, "Payloads", '"b"');
  await eventually(() => cells(page), ["reject reject"]);
  await eventually(() => stuckWorkers(page), 0);
});

pageTest("a link opens while the worker is stuck", async (page) => {
  await holdUp(page, "judge");
  await page.goto(link({ schema, payloads: NEVER_ENDS }));
  await page.getByRole("button", { name: "Cancel" }).waitFor();
  await page.goto(link({ schema: "true", payloads: "1" }));
  await eventually(() => cells(page), ["pass pass"]);
});

pageTest("a pattern folds case for a backreference and a word's edge", async (page) => {
  const payloads = ["Ék é\u212a", "ab AB!", "Ék ek", "ab AB\u017f"]
    .map((text) => JSON.stringify(text))
    .join("\n");
  await open(page, link({ schema: JSON.stringify({ pattern: "^(?i:(.+) \\1\\b)" }), payloads }));
  assert.deepEqual(await cells(page), ["pass pass", "pass pass", "reject reject", "reject reject"]);
});

pageTest("the deepest walk fits the browser's stack", async (page) => {
  const $defs = Object.fromEntries(
    Array.from({ length: 3000 }, (_, index) => [
      index,
      { anyOf: [{ $ref: `#/$defs/${index + 1}` }, { maximum: 0 }] },
    ]),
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
  // A library that edits the value skips no subschema of a chain.
  const chain = Object.fromEntries(
    Array.from({ length: 3000 }, (_, index) => [index, { allOf: [{ $ref: `#/$defs/${index + 1}` }] }]),
  );
  await page.goto(
    link({
      schema: JSON.stringify({ $ref: "#/$defs/0", $defs: { ...chain, 3000: true } }),
      payloads: "1",
      columns: [{ runtime: "ajv-coerce" }, { runtime: "pydantic" }],
      view,
    }),
  );
  await eventually(() => cells(page), ["unknown unknown"]);
  // The search for calls has frames for each level of a record.
  const call = '{"type": "tool_use", "name": "f", "input": {}}';
  const record = `${'{"role": "assistant", "content": ['.repeat(48)}${'{"name": "a", "in": '.repeat(100)}${call}${"}".repeat(100)}${"]}".repeat(48)}`;
  await page.goto(link({ schema: "{}", payloads: record, columns, view }));
  await eventually(() => cells(page), ["pass"]);
  // Each level of a value has frames of its own.
  const inner = { type: "object", patternProperties: { a: { $ref: "#" } } };
  const schema = JSON.stringify([1, 2, 3].reduce((part) => ({ allOf: [part, {}] }), inner));
  await page.goto(link({ schema, payloads: `${'{"a":'.repeat(199)}1${"}".repeat(199)}\n{}`, columns, view }));
  await eventually(() => cells(page), ["reject", "pass"]);
});
