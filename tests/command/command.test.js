import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ajar, path, verdicts } from "./support.js";

const schema = '{"properties": {"days": {"type": "integer"}}}';

test("check is closed and strict by default, and exits with 1 on a rejection", () => {
  const result = ajar(["check", "s", "p", "--json"], {
    s: schema,
    p: '{"days": 1.0}\n{"dyas": 1}\n{"days": "1"}\n{',
  });
  assert.equal(result.status, 1);
  assert.deepEqual(verdicts(result), ["pass", "reject", "reject", "unreadable"]);
  const [passed, rejected] = JSON.parse(result.stdout).rows.map((row) => row.cells[0]);
  assert.deepEqual([passed.value, passed.errors, rejected.value], ['{"days":1.0}', [], null]);
  assert.deepEqual(
    [rejected.errors[0].path, rejected.errors[0].message],
    ["/dyas", "`dyas` is not declared. Did you mean `days`?"],
  );
});

test("check takes modes, a draft, resources and standard input", () => {
  const stripped = ajar(
    ["check", "s", "-", "--keys", "strip", "--types", "controlled", "--json"],
    { s: schema },
    '{"days": "1", "z": 0}',
  );
  assert.deepEqual([stripped.status, JSON.parse(stripped.stdout).rows[0].cells[0].value], [0, '{"days":1}']);
  assert.equal(ajar(["check", "s", "-", "--draft", "4"], {}, '{"days": 1.0}').status, 1);
  assert.equal(
    ajar(["check", "r", "-", "--resource", "urn:s", "s"], { r: '{"$ref": "urn:s"}' }, '{"days": true}')
      .status,
    1,
  );
});

test("a released scenario keeps its reading, tool, handler and runtime", () => {
  const { rows } = JSON.parse(ajar(["run", path("../fixtures/v1-tools.ajar.json"), "--json"]).stdout);
  assert.deepEqual(
    rows[0].cells.map(({ value, call }) => [value, call.kind]),
    [
      ['{"loud":true,"dry_run":false}', "overrides"],
      ['{"loud":true}', "runs"],
    ],
  );
});

test("run reads a file, a link and standard input alike", () => {
  const [file, link] = [
    path("../fixtures/v1.ajar.json"),
    readFileSync(path("../fixtures/v1.link"), "utf8").trim(),
  ];
  for (const result of [
    ajar(["run", file, "--json"]),
    ajar(["run", link, "--json"]),
    ajar(["run", "-", "--json"], {}, readFileSync(file)),
  ]) {
    assert.deepEqual([result.status, verdicts(result)], [0, ["pass pass pass", "pass reject pass"]]);
  }
});

test("the table places each error, and nothing in it can drive the terminal", () => {
  const { stdout } = ajar(["check", "s", "p"], { s: schema, p: '{}\n{"\\u001b[2J\u202e\u009b": 1}' });
  assert.match(stdout, /p:2:2: \/\\u001b\[2J\\u202e\\u009b: .* is not declared\.\n +1 of 2 pass\n$/);
  assert.match(stdout, /^[\n -~]*$/);
});

test("files with a byte-order mark, CRLF or UTF-16 read like clean ones", () => {
  const saved = (text) => [`\ufeff${text}\r\n`, Buffer.from(`\ufeff${text}\r\n`, "utf16le")];
  for (const s of saved(schema)) {
    for (const p of saved('{"days": 1}\r\n{"é": 1}'))
      assert.deepEqual(verdicts(ajar(["check", "s", "p", "--json"], { s, p })), ["pass", "reject"]);
  }
});

test("input that cannot be used exits with 2, and names the cause and place", () => {
  for (const [args, files, message] of [
    [
      ["check", "s", "p"],
      { s: '{\n  "type": "strng"\n}', p: "1" },
      /s:2:3: \/type: .*Did you mean `"string"`/,
    ],
    [["check", "s", "p"], { s: "{,}", p: "1" }, /s:1:2: /],
    [["check", "s", "p"], { s: Buffer.from('{\n"title": "é"}', "latin1"), p: "1" }, /s:2: not UTF-8/],
    [["check", "s", "p"], { s: "{}", p: "\n" }, /p holds no payloads/],
    [["check", "absent", "p"], {}, /cannot read absent/],
    [["check", "s", "p", "--keys", "shut"], {}, /expected one of `as-written`/],
    [["run", "https://example.com/#v1=AAAA"], {}, /link is damaged/],
    [["run", "s"], { s: '{"version": 1}' }, /missing field `schema`/],
  ]) {
    const { status, stderr } = ajar(args, files);
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
});

const shut = '{"type": "object", "properties": {"a": {"type": "string"}}, "additionalProperties": false}';
const project = {
  "app/.gitignore": "build/\n",
  "app/build/copy.json": schema,
  "app/package.json": '{"name": "app", "type": "module"}',
  "app/tools.py": `SCHEMA = ${schema}`,
  "app/tools/shut.json": shut,
  "app/tools/trip.json":
    '{\n  "additionalProperties": false,\n  "properties": {\n    "via": { "$ref": "shut.json" },\n    "to": { "type": "object", "properties": {} }\n  }\n}\n',
};

test("audit walks a project, proves each leak, and says what it looked at", () => {
  const { status, stdout } = ajar(["audit", "app"], project);
  assert.equal(status, 1);
  assert.match(
    stdout,
    /^app.tools.trip\.json:5:5: leak \[open-object\].*\n +5 \| "to": .*\n += .*\{"to": \{"unexpected": true\}\}\n/,
  );
  assert.match(
    stdout,
    /Leaks: 1\. Warnings: 0\..*Schemas audited: 2\. Other data files skipped: 1\..*inside program source/s,
  );
  const { file, rule, pointer, witness } = JSON.parse(ajar(["audit", "app", "--json"]).stdout).findings.find(
    (finding) => finding.witness,
  );
  assert.deepEqual(
    [file, rule, pointer, JSON.parse(witness)],
    [join("app/tools/trip.json"), "open-object", "/properties/to", { to: { unexpected: true } }],
  );
});

test("audit exits with 0 for advice alone, and with 2 if it found or could read no schema", () => {
  assert.equal(ajar(["audit", "app/tools/shut.json"], project).status, 0);
  assert.match(ajar(["audit", "app/tools/shut.json", "--advice"]).stdout, /advice \[optional-keys\]/);
  for (const [args, files, message] of [
    [["audit", "app/package.json"], {}, /no schema was found/],
    [["audit", "nowhere"], {}, /nowhere/],
    [["audit", "broken"], { "broken/a.schema.json": "{,}", "broken/b.json": shut }, /a\.schema\.json:1:2/],
  ]) {
    const { status, stderr } = ajar(args, files);
    assert.match(stderr, message);
    assert.equal(status, 2);
  }
});

test("close prints the closed schema, and exits with 1 if some of it stays open", () => {
  const closed = ajar(["close", "app/tools/trip.json"], project);
  assert.deepEqual(
    [closed.status, closed.stdout],
    [0, project["app/tools/trip.json"].replace("{} }", '{}, "additionalProperties": false }')],
  );
  const overlapping =
    '{"patternProperties": {"a": {"properties": {"x": {}}}, "b": {"properties": {"y": {}}}}}';
  const partial = ajar(["close", "-"], {}, overlapping);
  assert.equal(partial.status, 1);
  assert.match(partial.stderr, /-:1:24: left open\. One key could match several patterns/);
  assert.equal(JSON.parse(partial.stdout).additionalProperties, false);
});

test("--errors-only prints the rows that do not pass as they are otherwise, and the totals of all", () => {
  // The rows that fail lie in different pieces of the log, and not at the start.
  const p = `${`${'{"days": 1}'.padEnd(199)}\n`.repeat(4000)}{"dyas": 1}\n`.repeat(2).concat("{");
  const { stdout, status } = ajar(["check", "s", "p", "--errors-only"], { s: schema, p });
  const all = ajar(["check", "s", "p"]).stdout.split("\n");
  assert.equal(stdout, all.filter((line) => !/^ +\d+ +Pass /.test(line)).join("\n"));
  assert.match(stdout, /8002 +Reject.*Did you mean.*Unreadable.*8000 of 8003 pass/s);
  assert.equal(status, 1);
  const { rows, totals } = JSON.parse(ajar(["check", "s", "p", "--errors-only", "--json"]).stdout);
  assert.deepEqual(
    rows.map((row) => row.index),
    [4000, 8001, 8002],
  );
  assert.deepEqual(totals, { rows: 8003, passed: [8000] });

  const slipped = ajar(["check", "s", "-", "--errors-only", "--keys", "as-written"], {}, '{"dyas": 1}');
  assert.match(slipped.stdout, /^.*payload\n +1 of 1 pass\n$/);
  assert.equal(slipped.status, 0);
});
