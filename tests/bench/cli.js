// Times `ajar check` beside `jsonschema-cli`, each as a whole process. Usage: npm run bench:cli -- [DIR]

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fail, onPath, root, run } from "../../scripts/run.ts";
import { dataSets } from "./sets.js";
import { mean, round } from "./summary.js";

const ROUNDS = 11;

const { folder, names } = dataSets();
const peer = onPath("jsonschema-cli") ?? fail("Install the peer first: cargo install jsonschema-cli");
run("cargo", ["build", "--release", "--locked"]);
const ajar = join(root, "target", "release", "ajar");
const cwd = mkdtempSync(join(tmpdir(), "ajar-"));

function time(program, args) {
  const runs = Array.from({ length: ROUNDS }, () => {
    const start = performance.now();
    const { status } = spawnSync(program, args, { cwd, stdio: "ignore" });
    return { status, milliseconds: round(performance.now() - start) };
  });
  return runs.sort((a, b) => a.milliseconds - b.milliseconds)[ROUNDS >> 1];
}

function measure(name) {
  const [schema, payloads] = ["schema.json", "instances.jsonl"].map((file) => join(folder, name, file));
  const lines = readFileSync(payloads, "utf8")
    .split("\n")
    .filter((line) => line.trim());
  // The peer reads no JSON Lines. It gets a file per payload, and also one array with a schema for that.
  for (const [index, line] of lines.entries()) writeFileSync(join(cwd, `${index}.json`), line);
  writeFileSync(join(cwd, "all.json"), `[${lines.join()}]`);
  const item = JSON.parse(readFileSync(schema, "utf8"));
  const $id = item.$id ?? "https://example.com/item";
  const list = { $schema: item.$schema, items: { $ref: $id }, definitions: { item: { ...item, $id } } };
  writeFileSync(join(cwd, "list.json"), JSON.stringify(list));
  const validate = (against, files) =>
    time(peer, ["validate", against, "--no-assert-format", "--errors-only", "-i", ...files]);
  const check = ["check", schema, payloads, "--keys", "as-written"];
  const runs = {
    ajar: time(ajar, [...check, "--errors-only"]),
    everyRow: time(ajar, check),
    files: validate(
      schema,
      [...lines.keys()].map((index) => `${index}.json`),
    ),
    array: validate("list.json", ["all.json"]),
  };
  const agreeing = Object.entries(runs).filter(([, { status }]) => status === runs.ajar.status);
  return Object.fromEntries(agreeing.map(([how, { milliseconds }]) => [how, milliseconds]));
}

const results = Object.fromEntries(names.map((name) => [name, measure(name)]));
rmSync(cwd, { recursive: true });
console.log("Milliseconds, medians. A run whose exit status is not Ajar's is left out.");
console.table(results);
const ratio = (how) =>
  round(mean(Object.values(results).flatMap((set) => (set[how] ? set[how] / set.ajar : []))));
console.log(
  JSON.stringify({ vs_files: ratio("files"), vs_array: ratio("array"), every_row: ratio("everyRow") }),
);
