// The official suite and the labelled real schemas, on the shipped wasm. tests/core/corpora.rs runs them natively.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { test } from "node:test";
import { NEEDS_SHARED, shared } from "../shared.js";
import { AS_WRITTEN, judged, source, verdicts } from "./support.js";

const DRAFTS = ["4", "6", "7", "2019-09", "2020-12"];

/** JavaScript would turn 1.0 into 1 and round long numbers, so each number is kept as a marked string. */
function parseExactly(json) {
  const tokens = /"(?:[^"\\]|\\.)*"|(-?\d[\d.eE+-]*)/g;
  return JSON.parse(json.replace(tokens, (token, number) => (number ? `"<number ${number}>"` : token)));
}

const stringifyExactly = (value) => JSON.stringify(value).replace(/"<number ([^>]*)>"/g, "$1");

const filesIn = (folder) => readdirSync(folder, { recursive: true }).filter((file) => /\.jsonl?$/.test(file));

/** The cases of a group whose verdict is not their label. */
function misses({ schema, tests }, more, column) {
  const payloads = tests.map(({ data }) => stringifyExactly(data)).join("\n");
  const found = judged(source(stringifyExactly(schema), more), payloads, verdicts, { column });
  assert.equal(found.length, tests.length);
  return tests.filter(({ valid }, row) => found[row] !== (valid ? "pass" : "reject"));
}

test("the wasm passes the official suite", NEEDS_SHARED, () => {
  const remotes = shared("corpora/suite/remotes");
  // These addresses only name the texts. Nothing is fetched.
  const resources = Object.fromEntries(
    filesIn(remotes).map((file) => [
      `http://localhost:1234/${file.replaceAll(sep, "/")}`,
      readFileSync(join(remotes, file), "utf8"),
    ]),
  );
  const counts = { required: 0, optional: 0, declined: 0 };
  const failures = [];
  for (const draft of DRAFTS) {
    const folder = shared(`corpora/suite/tests/draft${draft}`);
    for (const file of filesIn(folder)) {
      const isIn = (name) => file.split(sep).includes(name);
      const column = { ...AS_WRITTEN, assertFormat: isIn("format") };
      for (const group of parseExactly(readFileSync(join(folder, file), "utf8"))) {
        counts[isIn("optional") ? "optional" : "required"] += group.tests.length;
        const missed = misses(group, { draft, resources }, column);
        // Ajar does not assert draft 7's `content*` keywords. See docs/validation.md.
        if (isIn("optional") && basename(file) === "content.json") counts.declined += missed.length;
        else failures.push(...missed.map(({ description }) => `${draft} ${file}: ${description}`));
      }
    }
  }
  assert.deepEqual(failures, []);
  assert.deepEqual(counts, { required: 4942, optional: 3385, declined: 4 });
});

test("the wasm gives the real schemas' instances their labels", NEEDS_SHARED, () => {
  const folder = shared("corpora/real-schemas");
  const lines = filesIn(folder).flatMap((file) =>
    readFileSync(join(folder, file), "utf8").trim().split("\n"),
  );
  const groups = lines.map(parseExactly);
  assert.equal(groups.flatMap(({ tests }) => tests).length, 4017);
  assert.deepEqual(
    groups.filter((group) => misses(group).length > 0).map(({ name }) => name),
    [],
  );
});
