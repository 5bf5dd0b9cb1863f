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

test("bytes that are not text spoil one row, which is placed by its line in the whole file", () => {
  const rows = Buffer.from(`${kinds[0](1)}\n`.repeat(200));
  const log = Buffer.concat([rows, Buffer.from('{"pad": "caf\xe9"}\n', "latin1"), rows]);
  const { status, stdout } = ajar(["check", "s.json", "bad.jsonl", "--errors-only"], {
    "s.json": schema,
    "bad.jsonl": log,
  });
  assert.equal(status, 1);
  assert.match(stdout, /bad\.jsonl:201:13: .*not UTF-8.*\n.*400 of 401/);
});

test("a stream that spans pieces is one row, and one that never ends holds up no others", () => {
  const chunk = (id, call, finish_reason) =>
    `12:00 data: ${JSON.stringify({ id, choices: [{ delta: { tool_calls: [call] }, finish_reason }] })}\n`;
  const start = (id) => chunk(id, { id, function: { name: "f", arguments: '{"n":' } });
  const others = `12:00 ${JSON.stringify({ role: "user", content: pad })}\n`.repeat(250);
  const end = chunk("whole", { function: { arguments: '"x"}' } }, "tool_calls");
  const payloads = start("cut") + start("whole") + others + end + others + start("last");
  const files = {
    "s.json": schema,
    "streams.log": payloads,
    "all.json": JSON.stringify({
      version: 1,
      schema,
      payloads,
      columns: [{ keys: "closed", types: "strict" }],
    }),
  };
  const report = JSON.parse(ajar(["check", "s.json", "streams.log", "--json"], files).stdout);
  const rows = report.rows.map(
    ({ id, cells }) => `${id} ${cells[0].verdict} ${cells[0].errors[0].range.line}`,
  );
  assert.deepEqual(rows, ["cut truncated 1", "whole reject 2", "last truncated 504"]);
  assert.deepEqual(report, JSON.parse(ajar(["run", "all.json", "--json"]).stdout));
});
