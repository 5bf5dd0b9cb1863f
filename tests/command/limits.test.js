// Input that is too large, too deep or too much work.

import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { deflateRawSync } from "node:zlib";
import { ALIASES, EXPLOSIVE } from "./explosive.js";
import { ajar, folder, verdicts } from "./support.js";

const json = JSON.stringify;
const MB = 2 ** 20;
const TARGETS =
  "openai anthropic gemini gemini-openapi generic zod pydantic typescript ajv python-jsonschema";
const ON_SCHEMA = [
  ["check", "schema", "payloads"],
  ["audit", "schema"],
  ["close", "schema"],
  ...TARGETS.split(" ").map((target) => ["export", "--to", target, "schema"]),
];
const ON_SCENARIO = [
  ["run", "scenario"],
  ...["vitest", "pytest"].map((to) => ["export", "--to", to, "scenario"]),
];

function files(schema, payloads = "{}") {
  const columns = [{ keys: "closed", types: "strict" }];
  return { schema, payloads, scenario: json({ version: 1, schema, payloads, columns }) };
}

function assertRefused({ status, stderr }, says) {
  assert.match(stderr, says);
  assert.equal(status, 2);
}

for (const { name, schema, payloads, verdict, says } of EXPLOSIVE) {
  test(`every command ends on ${name}`, () => {
    assert.deepEqual(verdicts(ajar([...ON_SCHEMA[0], "--json"], files(schema, payloads))), [verdict]);
    assert.match(ajar(ON_SCHEMA[0]).stdout, says);
    for (const args of [...ON_SCHEMA.slice(1), ...ON_SCENARIO]) {
      const { status, stdout, stderr } = ajar(args);
      assert.ok(status === 0 || status === 1, `${args}: ${status} ${stderr}`);
      assert.ok(stdout.length > 0 && stdout.length < 4 * MB, `${args}: ${stdout.length}`);
    }
  });
}

test("the audit and closing say where references keep them from an answer", () => {
  for (const { schema } of EXPLOSIVE.slice(0, 2)) {
    assert.match(ajar(["audit", "schema"], { schema }).stdout, /too-tangled.*loop, multiply/);
    assert.match(ajar(["close", "schema"]).stderr, /loop, are too many/);
  }
});

test("objects deeper than any payload are reported with the end of their path", () => {
  const $defs = Array.from({ length: 250 }, (_, index) => ({
    properties: { a: { $ref: `#/$defs/${index + 1}` } },
  }));
  const schema = json({ $ref: "#/$defs/0", $defs: { ...$defs, 250: true } });
  const { findings } = JSON.parse(ajar(["audit", "schema", "--json"], { schema }).stdout);
  const leaks = findings.filter(({ rule }) => rule === "open-object");
  assert.equal(leaks.length, 250);
  assert.equal(leaks[1].witness, '{"a": {"unexpected": true}}');
  assert.equal(leaks[249].witness, null);
  assert.match(leaks[249].message, /…(\/a){200}(?!\/)/);
});

test("every command names the limit that a schema is past", () => {
  const cases = [
    [ALIASES, /YAML aliases/],
    [`${'{"not":'.repeat(200)}{}${"}".repeat(200)}`, /limit of 200 levels/],
    [`{"minimum": 1e${"9".repeat(19)}}`, /18 in its exponent/],
  ];
  for (const [schema, says] of cases) {
    ajar(["--version"], files(schema));
    for (const args of [...ON_SCHEMA, ...ON_SCENARIO]) assertRefused(ajar(args), says);
  }
});

test("a schema may have 16 MB and no more", () => {
  const schema = '{"type": "object"}'.padEnd(16 * MB);
  assert.equal(ajar(ON_SCHEMA[0], { schema, payloads: "{}" }).status, 0);
  for (const args of ON_SCHEMA.slice(0, 4))
    assertRefused(ajar(args, { schema: `${schema} ` }), /limit of 16 MB/);
});

test("a payload may nest 200 deep and no more", () => {
  const payloads = [200, 201].map((depth) => "[".repeat(depth) + "]".repeat(depth)).join("\n");
  const schema = '{"type": "array", "items": {"$ref": "#"}}';
  assert.deepEqual(verdicts(ajar([...ON_SCHEMA[0], "--json"], { schema, payloads })), ["pass", "unreadable"]);
});

test("a text that cannot be cut into pieces is refused past 256 MB", () => {
  ajar(["--version"], files("{}", '"'));
  truncateSync(join(folder, "payloads"), 256 * MB + 1);
  assertRefused(ajar(ON_SCHEMA[0]), /limit of 256 MB/);
});

test("a link may inflate to 16 MB and no more", () => {
  const link = (size) => `#v1=${deflateRawSync(files("{}").scenario.padEnd(size)).toString("base64url")}`;
  assert.equal(ajar(["run", link(16 * MB)]).status, 0);
  assertRefused(ajar(["run", link(16 * MB + 1)]), /limit of 16 MB/);
});
