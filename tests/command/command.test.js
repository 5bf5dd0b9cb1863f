import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "ajar-"));
after(() => rmSync(folder, { recursive: true }));

function ajar(args, files = {}, input = "") {
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return spawnSync(path("../../target/debug/ajar"), args, { cwd: folder, input, encoding: "utf8" });
}

const schema = '{"properties": {"days": {"type": "integer"}}}';
const verdicts = ({ stdout }) =>
  JSON.parse(stdout).rows.map((row) => row.cells.map((cell) => cell.verdict).join(" "));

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
    assert.deepEqual([result.status, verdicts(result)], [0, ["pass pass unknown", "pass reject unknown"]]);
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
    [["check", "s", "p"], { s: "{}", p: Buffer.from('1\n"é"', "latin1") }, /p:2: not UTF-8/],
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
