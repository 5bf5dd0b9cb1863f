// `ajar check` on logs, and the texts on which no command may report a pass.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { ajar, path, verdicts } from "./support.js";

const tools = readFileSync(path("../logs/tools.json"), "utf8");
const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const call = (name, input) => ({ type: "tool_use", id: "call_7", name, input });
const good = call("read_doc", { path: "a.md" });
const done = { role: "assistant", content: "Done." };
const check = (log, ...options) =>
  ajar(["check", "tools.json", "calls.log", ...options], { "tools.json": tools, "calls.log": log });

test("one line accounts for every record, and skipped ones fail nothing", () => {
  const log = lines(...Array(1200).fill(good), done, done, { jsonrpc: "2.0", id: 1, result: {} });
  const { status, stdout } = check(log);
  assert.equal(status, 0);
  assert.match(stdout, /read_doc \{"path":"a.md"\} {2}\[call_7\]/);
  assert.match(stdout, /\n1,203 records: 1,200 calls judged, 3 skipped \(2 prose, 1 protocol\)\n$/);
  assert.deepEqual(JSON.parse(check(log, "--json", "--errors-only").stdout).read, {
    records: 1203,
    judged: 1200,
    unjudged: 0,
    chunks: 0,
    skipped: { prose: 2, protocol: 1 },
  });
});

test("a log that gives no row is no success", () => {
  const { status, stderr } = check(lines(done));
  assert.equal(status, 2);
  assert.match(stderr, /no call was found/);
});

test("options overrule how a text is read", () => {
  const own = lines({ did: { what: "remove_doc", with: { id: "n1", dry_run: true } } });
  assert.deepEqual(verdicts(check(own, "--json")), ["unknown"]);
  assert.deepEqual(verdicts(check(own, "--json", "--name-at", "/did/what", "--arguments-at", "/did/with")), [
    "reject",
  ]);
  assert.match(check(own, "--arguments-at", "did.with").stderr, /starts with \//);
  assert.deepEqual(verdicts(check(lines(good), "--json", "--no-log", "--tool", "read_doc")), ["reject"]);
});

test("a gzipped log is read, and a cut one is no success", () => {
  const zipped = Buffer.concat([gzipSync(lines(good)), gzipSync(lines(call("remove_doc", {})))]);
  assert.deepEqual(verdicts(check(zipped, "--json")), ["pass", "reject"]);
  assert.equal(check(gzipSync(lines(good)).subarray(0, -12)).status, 2);
});

test("a malformed call is named, with the mode that recovers it", () => {
  const log = lines({ type: "function_call", name: "ping", arguments: "" });
  assert.match(check(log).stdout, /empty arguments\. `controlled`/);
  const recovered = check(log, "--types", "controlled");
  assert.equal(recovered.status, 0);
  assert.match(recovered.stdout, /read as none/);
});

test("a call that the handler would fail on fails the check, and is printed among the errors", () => {
  const log = lines(good, call("remove_doc", { id: "n1", force: true }));
  const run = (rest) =>
    check(log, "--keys", "as-written", "--errors-only", "--handler", `def remove_doc(id${rest}): ...`);
  for (const rest of ["", ", force=False"]) {
    const { status, stdout } = run(rest);
    assert.equal(status, 1);
    assert.match(stdout, /remove_doc.*1 call passes, and would raise/s);
    assert.doesNotMatch(stdout, /read_doc/);
  }
  assert.equal(run(", **more").status, 0);
});

test("a long array with its end cut off is one error, and no other notation is tried on it", () => {
  const files = {
    "s.json": '{"properties": {"n": {}}}',
    "cut.json": `[${'{"n": 1},\n'.repeat(300_000)}{"n"`,
  };
  const result = ajar(["check", "s.json", "cut.json", "--split", "--json"], files);
  assert.deepEqual([verdicts(result), result.stderr], [["unreadable"], ""]);
});

test("a text that is no schema stops every command, with the next step", () => {
  const files = {
    "sample.json": '{"city": "Oslo"}',
    "map.json": '{"City": {"type": "object", "properties": {"city": {"type": "integer"}}}}',
    "defs.json":
      '{"$defs": {"City": {"properties": {"city": {"$ref": "#/$defs/Code"}}}, "Code": {"type": "integer"}}}',
  };
  for (const command of [
    ["check", "sample.json", "sample.json"],
    ["close", "sample.json"],
    ["export", "--to", "zod", "sample.json"],
  ]) {
    const { status, stderr } = ajar(command, files);
    assert.equal(status, 2);
    assert.match(stderr, /sample payload.*"city": \{"type": "string"\}/);
  }
  assert.equal(ajar(["check", "sample.json", "sample.json", "--read", "plain"]).status, 0);
  for (const map of ["map.json", "defs.json"]) {
    assert.match(ajar(["check", map, "sample.json"]).stderr, /map of names.*`City`.*--tool/);
    assert.deepEqual(verdicts(ajar(["check", map, "sample.json", "--tool", "City", "--json"])), ["reject"]);
    assert.match(ajar(["close", map, "--tool", "City"]).stdout, /"additionalProperties": false/);
  }
});

test("the audit names each broken file that has the keys of a schema", () => {
  const { status, stderr } = ajar(["audit", "broken"], {
    "broken/ok.json": '{"type": "object", "properties": {}, "additionalProperties": false}',
    "broken/api.yml": "openapi: 3.1.0\ninfo: a: b",
    "broken/list.json": '[{"name": "f" "inputSchema": {}}]',
    "broken/order.json": Buffer.from('{"type": "object", "title": "caf\xe9", "properties": {}}', "latin1"),
    "broken/settings.json": '{"theme": dark}',
  });
  assert.equal(status, 2);
  assert.deepEqual(stderr.match(/\w+\.(json|yml)/g), ["api.yml", "list.json", "order.json"]);
});
