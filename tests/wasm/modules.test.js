// What each module holds, and how values pass between JavaScript and Rust.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateRawSync } from "node:zlib";
import { AS_WRITTEN, judged, load, source, table, verdicts } from "./support.js";

/** The Rust paths in a module's function names that match. Serde's code and a column's own data do not count. */
function linkedFrom(name, paths) {
  const bound = readFileSync(new URL(`../../target/wasm/bound/${name}_bg.wasm`, import.meta.url));
  const [names] = WebAssembly.Module.customSections(new WebAssembly.Module(bound), "name");
  const functions = Buffer.from(names)
    .toString("latin1")
    .replace(/[\w:]*::_::<impl [^>]*>/g, "")
    .match(/ajar_\w+(?:::\w+)+/g);
  const data = /^ajar_jobs::export::provider::(?:\w+::)?(?:Provider|Profile|Form|compile_copy)\b/;
  return [...new Set(functions)].filter((path) => paths.test(path) && !data.test(path));
}

test("the table's module links no code that audits, closes, samples or exports", () => {
  const others = /^ajar_(?:jobs::(?:audit|close|export)|analysis::sample|session::test_file)::/;
  assert.deepEqual(linkedFrom("table", others), []);
  assert.ok(linkedFrom("audit", others).length > 10);
  assert.ok(linkedFrom("export", others).length > 10);
});

test("a provider's column judges with the copy that it is handed, and is unknown without one", async () => {
  const schema = source('{"type": "object", "properties": {"a": {"type": "integer"}}}');
  const copier = new (await load("export")).ProviderCopier(schema);
  const column = { provider: "openai" };
  const makeCopy = (tool, profile) => copier.copy(tool, profile);
  assert.deepEqual(judged(schema, '{"a": null}\n{}', verdicts, { column, makeCopy }), ["pass", "reject"]);
  assert.deepEqual(judged(schema, "{}", verdicts, { column }), ["unknown"]);
});

test("a scenario's maps arrive as plain objects, with `__proto__` as a key", () => {
  const resources = JSON.parse('{"__proto__": "false"}');
  const fields = { version: 1, schema: "", payloads: "", columns: [AS_WRITTEN], labels: { 3: "x" } };
  const json = JSON.stringify({ ...fields, resources });
  for (const { Ok } of [
    table.openScenario(json),
    table.openLink(`#v1=${deflateRawSync(json).toString("base64url")}`),
  ]) {
    assert.deepEqual(Object.entries(Ok.resources), [["__proto__", "false"]]);
    assert.deepEqual(Ok.labels, { 3: "x" });
  }
});

test("a resource called `__proto__` reaches the core", () => {
  const resources = JSON.parse('{"__proto__": "false"}');
  assert.deepEqual(judged(source('{"$ref": "__proto__"}', { resources }), "1", verdicts), ["reject"]);
});

test("what is absent arrives as null", () => {
  const summary = judged(source("true"), "1", (session) => session.summary());
  assert.deepEqual([summary.refusal, summary.runtimes], [null, [null]]);
});

test("half of a surrogate pair becomes U+FFFD, in the schema's text and in any other", () => {
  const half = '{"const": "a\ud800"}';
  for (const schema of [source(half), source('{"$ref": "other"}', { resources: { other: half } })])
    assert.deepEqual(judged(schema, '"a\ufffd"\n"a"', verdicts), ["pass", "reject"]);
});

test("a limit past JavaScript's safe integers can still be reported", () => {
  assert.deepEqual(judged(source('{"minLength": 1e30, "minItems": 1e19}'), '""\n[]', verdicts), [
    "reject",
    "reject",
  ]);
});
