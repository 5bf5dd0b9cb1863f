// The engine in wasm, which has other SIMD instructions and a smaller `usize` than the native build.

import assert from "node:assert/strict";
import { test } from "node:test";
import { judged, source } from "./support.js";

const passes = (schema, payloads) =>
  judged(source(schema), payloads, (session) => [...session.passes()].map(Boolean));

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

test("it takes a pattern with thousands of alternatives", () => {
  const pattern = `^(?:${Array.from({ length: 3000 }, (_, index) => `w${index}`).join("|")})$`;
  assert.deepEqual(passes(JSON.stringify({ pattern }), '"w2999"\n"w3000"'), [true, false]);
});
