// `ajar export`, and the pins of `ajar run`.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ajar } from "./support.js";

const schema = JSON.stringify({
  title: "Refund order",
  type: "object",
  properties: { cents: { type: "integer", minimum: 1 }, reason: { type: "string" } },
  required: ["cents"],
});
const exported = (args, text = schema) => ajar(["export", ...args, "s.json"], { "s.json": text });

test("a provider's copy goes to standard output, and its losses to standard error", () => {
  const { status, stdout, stderr } = exported(["--to", "anthropic"]);
  assert.equal(status, 0);
  assert.deepEqual(JSON.parse(stdout).properties.cents, { type: "integer", description: "{minimum: 1}" });
  assert.match(
    stderr,
    /s\.json:1:\d+: #\/properties\/cents\/minimum: loss: `minimum` is not enforced.*\n +witness: \{"cents": 0\}/,
  );
  const tool = exported(["--to", "openai", "--as", "tool"]);
  assert.equal(JSON.parse(tool.stdout).function.name, "Refund_order");
  assert.match(tool.stderr, /must now send `reason`[\s\S]*--for openai/);
});

test("what a provider cannot express exits with 1 and a reason", () => {
  const { status, stderr } = exported(["--to", "openai"], '{"type": "array", "items": {"type": "string"}}');
  assert.equal(status, 1);
  assert.match(stderr, /Refused: The top level must have/);
});

test("--check judges the file as it is", () => {
  const { status, stdout } = exported(["--to", "openai", "--check"]);
  assert.equal(status, 1);
  assert.match(stdout, /Refused: An object without[\s\S]*lacks `reason`[\s\S]*would be refused/);
  assert.equal(exported(["--to", "openai", "--check"], exported(["--to", "openai"]).stdout).status, 0);
  assert.equal(JSON.parse(exported(["--to", "gemini", "--check", "--json"]).stdout).support, "enforced");
});

test("a list of tools stays a list unless one is chosen", () => {
  const tools = `[{"name": "a", "inputSchema": ${schema}}, {"name": "b", "inputSchema": ${schema}}]`;
  assert.deepEqual(
    JSON.parse(exported(["--to", "anthropic"], tools).stdout).map(({ name }) => name),
    ["a", "b"],
  );
  assert.equal(JSON.parse(exported(["--to", "anthropic", "--tool", "b"], tools).stdout).type, "object");
  assert.match(exported(["--to", "zod"], tools).stderr, /`a`, the first of several/);
});

test("options and targets that do not fit are refused", () => {
  assert.equal(JSON.parse(exported(["--to", "generic", "--drop", "title,minimum"]).stdout).title, undefined);
  for (const [args, message] of [
    [["--to", "zod", "--drop", "title"], /--drop does not apply/],
    [["--to", "cobol"], /expected openai, anthropic/],
    [["--to", "pytest"], /s\.json: .*scenario/],
  ]) {
    const { status, stderr } = exported(args);
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("a pin that does not hold makes run exit with 1", () => {
  const column = { keys: "closed", types: "strict" };
  const run = (pins) =>
    ajar(
      ["run", "-"],
      {},
      JSON.stringify({
        version: 1,
        schema,
        payloads: '{"cents": 1}\n{"cents": 1, "x": 1}',
        columns: [column],
        pins,
      }),
    );
  assert.equal(
    run([
      { column, verdict: "pass" },
      { column, row: 1, verdict: "reject" },
    ]).status,
    0,
  );
  const broken = run([{ column, verdict: "pass" }]);
  assert.equal(broken.status, 1);
  assert.match(broken.stdout, /PIN BROKEN: expected pass, got reject/);
  assert.match(broken.stderr, /1 of 2 pinned verdicts hold/);
  assert.equal(run([{ column, row: 2, verdict: "pass" }]).status, 1);
  assert.equal(run([{ column: { provider: "openai" }, row: 0, verdict: "pass" }]).status, 1);
});
