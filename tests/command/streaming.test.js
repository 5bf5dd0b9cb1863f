// A log is judged in pieces, with the results of the whole.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { ajar, folder, path } from "./support.js";

const schema = '{"properties": {"n": {"type": "integer"}, "pad": {}}}';
const pad = "é😀".repeat(2000);
const kinds = [
  (n) => JSON.stringify({ n, pad }),
  (n) => JSON.stringify({ n, pad, list: [{}, {}] }, null, 2),
  (n) => `{"n": {"broken": ${n}, "pad": "${pad}"}`,
  (n) => JSON.stringify([{ n }, { pad }]),
];

test("pieces give the rows, places and totals that the whole gives", () => {
  const payloads = Array.from({ length: 350 }, (_, n) => kinds[n % 4](n)).join("\r\n");
  const columns = [{ keys: "closed", types: "strict" }];
  const files = {
    "s.json": schema,
    "log.jsonl": payloads,
    "all.json": JSON.stringify({ version: 1, schema, payloads, columns }),
  };
  const pieces = ajar(["check", "s.json", "log.jsonl", "--json"], files);
  assert.equal(JSON.parse(pieces.stdout).rows.length, 350);
  assert.deepEqual(JSON.parse(pieces.stdout), JSON.parse(ajar(["run", "all.json", "--json"]).stdout));
  assert.match(ajar(["check", "s.json", "log.jsonl"]).stdout, /175 of 350/);
});

test("rows are printed while the log is still being written", async () => {
  ajar(["--version"], { "s.json": schema });
  const child = spawn(path("../../target/debug/ajar"), ["check", "s.json", "-"], { cwd: folder });
  child.stdin.on("error", () => {});
  child.stdin.write('{"n": 1}\n'.repeat(300_000));
  const [first] = await once(child.stdout, "data");
  child.kill();
  assert.match(String(first), /\{"n": 1\}/);
});

test("bytes that are not text are placed by their line in the whole file", () => {
  const log = Buffer.concat([Buffer.from(`${kinds[0](1)}\n`.repeat(200)), Buffer.from([0xff])]);
  const { status, stderr } = ajar(["check", "s.json", "bad.jsonl"], { "s.json": schema, "bad.jsonl": log });
  assert.equal(status, 2);
  assert.match(stderr, /\b201\b/);
});
