// A sample of the comparison, with the awkward cases.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { awkward, corpus, random } from "./cases.js";
import { check, faults } from "./harness.js";

test("exported code type-checks, and differs from its column only as it says", async (context) => {
  const shared = process.env.AJAR_SHARED;
  if (!shared)
    context.diagnostic("SKIPPED real tool schemas: set AJAR_SHARED to the folder that holds corpora/");
  const tools = shared
    ? corpus(join(shared, "corpora/real-schemas/tools.jsonl"), ["closed", "nulls"], 40)
    : [];
  const units = await check("sample", [...awkward(), ...random(10, ["closed"]), ...tools]);
  assert.deepEqual(units.flatMap(faults), []);
  for (const { name } of awkward())
    assert.ok(
      units.some((unit) => unit.case.name === name),
      `${name} does not compile`,
    );
});
