// Exported test files, run by Vitest and pytest themselves.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { capture, python, root, scratch, typeErrors } from "./harness.js";

const closed = { keys: "closed", types: "strict" };
const parameters = (properties) => ({
  type: "object",
  properties,
  required: Object.keys(properties).slice(0, 1),
});
const tools = [
  { name: "get-weather", input_schema: parameters({ city: { type: "string" }, days: { type: "integer" } }) },
  {
    name: "test",
    input_schema: parameters({ paths: { type: "array", items: parameters({ at: { type: "string" } }) } }),
  },
];
const call = (name, input) => `{"type":"tool_use","id":"1","name":"${name}","input":${input}}`;
const scenario = {
  version: 1,
  schema: JSON.stringify(tools),
  payloads: [
    call("get-weather", '{"city":"Oslo"}'),
    call("get-weather", `{"city":"it's \\\\ \\"\\u2028 @vitest-environment jsdom","reasoning":1}`),
    call("get-weather", '{"city":"Oslo","days":"3"}'),
    call("test", '{"paths":[{"at":"a"}]}'),
    call("test", '{"paths":[{"at":"a","to":"b"}]}'),
    call("nowhere", "{}"),
    '{"city": oops',
  ].join("\n"),
  columns: [
    closed,
    { keys: "strip", types: "controlled" },
    ...["zod", "ajv-coerce", "pydantic-forbid", "python-jsonschema"].map((runtime) => ({ runtime })),
    { provider: "openai" },
  ],
  labels: { 0: 'plain """ */ `\\ \n', 1: "an invented key" },
};

const SCENARIOS = {
  // Five rows can be judged, and each runner has five of the seven columns.
  unpinned: [scenario, { passed: 25, failed: 0, skipped: 24 }],
  pinned: [
    {
      ...scenario,
      columns: [{ runtime: "zod" }],
      pins: [
        ...[0, 3].map((row) => ({ column: closed, row, verdict: "pass" })),
        { column: closed, verdict: "reject" },
        { column: closed, row: 99, verdict: "pass" },
      ],
    },
    { passed: 5, failed: 0, skipped: 3 },
  ],
  wrong: [
    { ...scenario, pins: [0, 1].map((row) => ({ column: closed, row, verdict: "pass" })) },
    { passed: 1, failed: 1, skipped: 0 },
  ],
  untestable: [
    { ...scenario, payloads: "", columns: [closed] },
    { passed: 0, failed: 1, skipped: 0 },
  ],
};

const folder = scratch("suites");
// Without one, Vitest would climb to the page's own configuration.
writeFileSync(join(folder, "vitest.config.js"), "export default {};");
for (const [name, [input]] of Object.entries(SCENARIOS)) {
  for (const [runner, file] of [
    ["vitest", `${name}.test.ts`],
    ["pytest", `test_${name}.py`],
  ]) {
    const args = ["export", "--to", runner, "-"];
    const { stdout, stderr, status } = capture(join(root, "target/debug/ajar"), args, {
      input: JSON.stringify(input),
    });
    assert.equal(status, name === "untestable" ? 1 : 0, stderr);
    writeFileSync(join(folder, file), stdout);
  }
}

/** Checks each file's counts, given its name and the status of each of its tests. */
function assertCounts(statuses) {
  for (const [name, [, expected]] of Object.entries(SCENARIOS)) {
    const count = (status) => statuses(name).filter((found) => found === status).length;
    assert.deepEqual(
      { passed: count("passed"), failed: count("failed"), skipped: count("skipped") },
      expected,
      name,
    );
  }
}

test("Vitest passes the pins that hold, fails one that does not, and skips the rest", () => {
  const args = [join(root, "node_modules/vitest/vitest.mjs"), "run", "--reporter=json", ".test.ts"];
  const { testResults } = JSON.parse(capture(process.execPath, args, { cwd: folder }).stdout);
  const results = (name) =>
    testResults.find((file) => file.name.endsWith(`/${name}.test.ts`)).assertionResults;
  assertCounts((name) => results(name).map(({ status }) => status));
  assert.equal(
    results("wrong").find(({ status }) => status === "failed").title,
    "closed strict passes row 2: an invented key",
  );
});

test("pytest does the same", () => {
  const { stdout } = capture(python, ["-B", "-m", "pytest", "-v", "-W", "error", "-p", "no:cacheprovider"], {
    cwd: folder,
  });
  const found = [...stdout.matchAll(/^test_(\w+)\.py::.* (PASSED|FAILED|SKIPPED)/gm)];
  assertCounts((name) => found.filter((line) => line[1] === name).map((line) => line[2].toLowerCase()));
  assert.match(stdout, /test_closed_strict\[row 2: an invented key\] FAILED/);
});

test("the files pass their type checkers", () => {
  assert.deepEqual(typeErrors(folder), []);
});
