// A sample of the comparison, with the awkward cases.

import assert from "node:assert/strict";
import { test } from "node:test";
import { NEEDS_SHARED, shared } from "../shared.js";
import { attributeNames, awkward, corpus, random } from "./cases.js";
import { capture, check, faults, python } from "./harness.js";

test("exported code type-checks, and differs from its column only as it says", async () => {
  const units = await check("sample", [...awkward(), ...random(10, ["closed"])]);
  assert.deepEqual(units.flatMap(faults), []);
  for (const { name } of awkward())
    assert.ok(
      units.some((unit) => unit.case.name === name),
      `${name} does not compile`,
    );
});

test("so does the code exported for real tool schemas", NEEDS_SHARED, async () => {
  const tools = corpus(shared("corpora/real-schemas/tools.jsonl"), ["closed", "nulls"], 40);
  assert.equal(tools.length, 12);
  assert.deepEqual((await check("tools-sample", tools)).flatMap(faults), []);
});

test("a key may have any name that a Pydantic class has, or that its body may use", async () => {
  const script = `import builtins, json, pydantic
print(json.dumps(dir(pydantic.BaseModel) + dir(type(pydantic.BaseModel)) + dir(builtins)))`;
  const names = JSON.parse(capture(python, ["-c", script]).stdout);
  assert.ok(names.includes("register") && names.includes("model_dump"));
  const units = await check("attributes", attributeNames(names));
  assert.equal(units.length, 7);
  assert.deepEqual(units.flatMap(faults), []);
});
