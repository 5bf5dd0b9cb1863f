import assert from "node:assert/strict";
import { test } from "node:test";

import { ajar, verdicts } from "./support.js";

const days = { type: "object", properties: { days: { type: "integer" } } };
const tools = JSON.stringify({
  tools: [
    { name: "forecast", inputSchema: days },
    { name: "greet", inputSchema: { type: "object", properties: { who: { type: "string" } } } },
  ],
});
const check = (schema, payloads, ...options) =>
  ajar(["check", "s", "p", ...options], { s: schema, p: payloads });
const judged = (...given) => verdicts(check(...given, "--json"));
const schema = JSON.stringify(days);

test("check routes a log's calls, and says how it read the files", () => {
  const log = [
    { type: "tool_use", name: "greet", input: { who: "Åse" } },
    { function: { name: "forecast", arguments: '{"days": "1"}' } },
    { method: "tools/call", params: { name: "gret" } },
    { content: [], stop_reason: "refusal" },
    { candidates: [{ finishReason: "MAX_TOKENS" }] },
  ]
    .map((response) => JSON.stringify(response))
    .join("\n");
  assert.deepEqual(judged(tools, log), ["pass", "reject", "reject", "refused", "truncated"]);
  const { status, stdout, stderr } = check(tools, log);
  assert.equal(status, 1);
  assert.match(stdout, /no tool named `gret`\. Did you mean `greet`\?/);
  assert.match(stderr, /s was read as MCP tools in JSON\.\n.*p was read as a log in JSON\./);
});

test("--tool picks the schema for bare payloads", () => {
  assert.deepEqual(judged(tools, '{"who": "a"}'), ["unknown"]);
  assert.deepEqual(judged(tools, '{"who": "a"}', "--tool", "greet"), ["pass"]);
  const { status, stderr } = check(tools, "{}", "--tool", "wave");
  assert.equal(status, 2);
  assert.match(stderr, /no tool or component named `wave`/);
});

test("--payloads-as is offered, never assumed", () => {
  const { status, stderr } = check(schema, "{'days': 1}");
  assert.equal(status, 1);
  assert.match(stderr, /--payloads-as python/);
  assert.deepEqual(judged(schema, "{'days': 1}", "--payloads-as", "python"), ["pass"]);
  assert.deepEqual(judged(schema, "days: 1", "--payloads-as", "json"), ["unreadable"]);
});

test("an array is split only with --split", () => {
  assert.deepEqual(judged(schema, "[{}, {}]"), ["reject"]);
  assert.deepEqual(judged(schema, "[{}, {}]", "--split"), ["pass", "pass"]);
});

test("--read plain unwraps nothing", () => {
  const call = '{"type": "tool_use", "name": "forecast", "input": {}}';
  assert.deepEqual(judged(schema, call), ["pass"]);
  assert.deepEqual(judged(schema, call, "--read", "plain"), ["reject"]);
  assert.equal(check("type: object", "{}", "--read", "plain").status, 2);
});

test("--schema-as overrides the notation", () => {
  assert.equal(check("{type: object}", "{}").status, 2);
  assert.equal(check("{type: object}", "{}", "--schema-as", "yaml").status, 0);
  assert.equal(check("{} // any", "{}", "--schema-as", "json").status, 2);
});

test("--yaml sets the version, and the words that depend on it are placed", () => {
  const country = "properties:\n  country: {type: string}";
  const { status, stderr } = check(country, "country: NO");
  assert.equal(status, 0);
  assert.match(stderr, /p:1:10: YAML 1\.1 reads this as a boolean/);
  assert.equal(check(country, "country: NO", "--yaml", "1.1").status, 1);
});

test("--runtime predicts a library", () => {
  const delivered = (runtime) =>
    JSON.parse(check(schema, '{"days": 1, "z": 0}', "--runtime", runtime, "--json").stdout).rows[0].cells[0]
      .value;
  assert.deepEqual(["ajv", "zod", "pydantic-forbid"].map(delivered), [
    '{"days":1,"z":0}',
    '{"days":1}',
    null,
  ]);
  assert.equal(check(schema, "{}", "--runtime", "joi").status, 2);
  assert.equal(check(schema, "{}", "--runtime", "zod", "--keys", "open").status, 2);
});

test("--handler says what the call does", () => {
  const said = (handler) =>
    check(schema, '{"days": 1, "dry_run": false}', "--runtime", "ajv", "--handler", handler);
  assert.match(said("def f(days, dry_run=True)").stdout, /Danger: .*`dry_run`/);
  assert.match(said("def f(days, **rest)").stdout, /swallows `dry_run`/);
  assert.match(said("def f(days)").stdout, /TypeError/);
  assert.equal(said("def f(").status, 2);
});

test("source code gets the line that prints its schema", () => {
  const { status, stderr } = check("class Trip(BaseModel):\n    days: int\n", "{}");
  assert.equal(status, 2);
  assert.match(stderr, /Trip\.model_json_schema\(\)/);
});

test("close takes every tool, or the one that is named, and keeps YAML as YAML", () => {
  const closed = (...options) =>
    JSON.parse(ajar(["close", "s", ...options], { s: tools }).stdout).tools.map(
      (tool) => tool.inputSchema.additionalProperties,
    );
  assert.deepEqual(closed(), [false, false]);
  assert.deepEqual(closed("--tool", "greet"), [undefined, false]);
  const yaml = "# A trip\nproperties:\n  days: {type: integer} # whole\n";
  assert.equal(ajar(["close", "-"], {}, yaml).stdout, `${yaml}additionalProperties: false\n`);
});

test("audit finds YAML schemas and tool lists, and skips other YAML", () => {
  const result = ajar(["audit", "project", "--json"], {
    "project/a.yaml": "type: object\nadditionalProperties: false\nproperties:\n  b: {$ref: 'urn:b'}",
    "project/b.yml": "$id: 'urn:b'\ntype: object\nproperties:\n  n: {type: integer}",
    "project/ci.yml": "on: push\njobs: {}\n---\nkind: Pod",
    "project/tools.json": tools,
  });
  const { findings, scanned, skipped } = JSON.parse(result.stdout);
  const leaks = findings.filter(({ severity }) => severity === "leak").map(({ file, tool }) => tool ?? file);
  assert.deepEqual([result.status, scanned.length, skipped], [1, 3, 1]);
  assert.deepEqual(leaks, ["project/b.yml", "forecast", "greet"]);
});

test("a schema that would read as YAML is offered the flag for schemas", () => {
  assert.match(check("{type: object}", "{}").stderr, /--schema-as yaml/);
});

test("close escapes a direction mark in JSON, and leaves it in YAML, where that would change the value", () => {
  const yaml = "properties:\n  side:\n    const: right\u200f\n";
  assert.equal(ajar(["close", "s"], { s: yaml }).stdout, `${yaml}additionalProperties: false\n`);
  assert.equal(ajar(["close", "s"], { s: '{"const": "\u200f"}' }).stdout, '{"const": "\\u200f"}\n');
});
