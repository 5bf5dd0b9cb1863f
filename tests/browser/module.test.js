// The shipped wasm differs from the native build that the core's tests run on: it checks fewer indexes, and has other
// SIMD instructions, patterns and large integers.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Session, initSync } from "../../web/core/pkg/table.js";

initSync({ module: readFileSync(new URL("../../web/core/pkg/table.wasm", import.meta.url)) });
const session = new Session();
session.setColumns([{ keys: "as-written", types: "strict" }]);

function passes(schema, payloads, draft = "2020-12") {
  session.setSchema({ schema, draft, resources: {}, overrides: {}, read: "plain" });
  session.setPayloads(new TextEncoder().encode(payloads));
  session.advance(2 ** 30);
  return [...session.passes()].map(Boolean);
}

test("it reads what JSON.parse reads, wherever the text is cut or damaged", () => {
  const sound = String.raw`{"a":[1,-2.5e3,true,null,"${"long ".repeat(14)}"], "é\n":{"c":"x\u00e9","c":{}},"d":false}`;
  const parses = (text) => {
    try {
      JSON.parse(text);
      return true;
    } catch {
      return false;
    }
  };
  const counts = { true: 0, false: 0 };
  for (let at = 1; at < sound.length; at++) {
    const [before, after] = [sound.slice(0, at), sound.slice(at)];
    for (const text of [...'"\\{]0\0 ,'].flatMap((noise) => [before + noise, before + noise + after])) {
      assert.equal(passes("true", text).join() === "true", parses(text), text);
      counts[parses(text)]++;
    }
  }
  assert.ok(counts.true > 100 && counts.false > 100);
});

test("it divides by a number of any length", () => {
  const divisor = 12345678901234567890123n;
  const payloads = [divisor * 7n, divisor * 7n + 1n, `${divisor}e400`, "1e400"];
  assert.deepEqual(passes(`{"multipleOf":${divisor}}`, payloads.join("\n")), [true, false, true, false]);
});

test("it gives the real schemas' instances their labels", { skip: !process.env.AJAR_SHARED }, () => {
  const folder = join(process.env.AJAR_SHARED, "corpora/real-schemas");
  const files = readdirSync(folder).filter((file) => file.endsWith(".jsonl"));
  const lines = files.flatMap((file) => readFileSync(join(folder, file), "utf8").trim().split("\n"));
  // JavaScript would spell 1.0 as 1, which draft 4 tells apart.
  const groups = lines.filter((line) => !/\d\.0+\b/.test(line)).map((line) => JSON.parse(line));
  const isMissed = ({ schema, tests }) =>
    passes(JSON.stringify(schema), tests.map(({ data }) => JSON.stringify(data)).join("\n")).join() !==
    tests.map(({ valid }) => valid).join();
  assert.ok(groups.length > 100);
  assert.deepEqual(
    groups.filter(isMissed).map(({ name }) => name),
    [],
  );
});
