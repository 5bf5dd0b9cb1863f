// Each contender compiles a schema's text to a function from the payload file's bytes to a verdict per payload.

import Ajv from "ajv";
import Ajv2019 from "ajv/dist/2019.js";
import Ajv2020 from "ajv/dist/2020.js";
import init, { audit, Core, closeSchema } from "../../web/core/pkg/ajar.js";
import wasmUrl from "../../web/core/pkg/ajar.wasm?url";

const ROUNDS = { cold: 9, warm: 25 };

await init({ module_or_path: wasmUrl });
const core = new Core();

const ONE = [{ keys: "as-written", types: "strict" }];
const FOUR = ["as-written", "closed"].flatMap((keys) =>
  ["strict", "controlled"].map((types) => ({ keys, types })),
);

const source = (schema) => ({ schema, draft: "2020-12", resources: {}, overrides: {} });

/** The calls that the page's worker makes. */
function ajar(schema, columns = ONE) {
  core.setSchema(source(schema));
  core.setColumns(columns);
  return (bytes) => {
    core.setPayloads(bytes);
    while (core.advance(64 * 1024) < 1);
    return core.passes();
  };
}

function ajv(text, unicodeRegExp) {
  const schema = JSON.parse(text);
  const Class = /draft-0/.test(schema.$schema) ? Ajv : /2019-09/.test(schema.$schema) ? Ajv2019 : Ajv2020;
  // Ajv applies the siblings of a `$ref` in draft 7 unless it is told to follow the specification.
  const options = {
    strict: false,
    validateFormats: false,
    logger: false,
    unicodeRegExp,
    ignoreKeywordsWithRef: Class === Ajv,
  };
  const validate = new Class(options).compile(schema);
  return (bytes) => {
    const lines = new TextDecoder().decode(bytes).split("\n");
    return lines.filter((line) => line.trim()).map((line) => validate(JSON.parse(line)));
  };
}

function median(rounds, task) {
  const times = Array.from({ length: rounds }, () => {
    const start = performance.now();
    task();
    return performance.now() - start;
  });
  return times.sort((a, b) => a - b)[rounds >> 1];
}

function time(compile, schema, bytes) {
  const cold = median(ROUNDS.cold, () => compile(schema)(bytes));
  const judge = compile(schema);
  return { cold, warm: median(ROUNDS.warm, () => judge(bytes)), verdicts: judge(bytes) };
}

/** Some real patterns compile only without the `u` flag. */
function timeAjv(schema, bytes, unicodeRegExp = true) {
  try {
    return time((text) => ajv(text, unicodeRegExp), schema, bytes);
  } catch (error) {
    return unicodeRegExp ? timeAjv(schema, bytes, false) : { refused: String(error).slice(0, 60) };
  }
}

globalThis.measure = (schema, payloads) => {
  const bytes = new TextEncoder().encode(payloads);
  const ours = time(ajar, schema, bytes);
  const four = ajar(schema, FOUR);
  const result = {
    kB: Math.round(bytes.length / 1000),
    ajarCold: ours.cold,
    ajarWarm: ours.warm,
    fourColumns: median(ROUNDS.warm, () => four(bytes)),
  };
  for (const [name, task] of Object.entries({ audit, close: closeSchema }))
    result[name] = median(ROUNDS.cold, () => task(source(schema)));
  const { cold, warm, verdicts, refused } = timeAjv(schema, bytes);
  if (refused) return { ...result, refused };
  const disagreements = verdicts.filter((passes, row) => Number(passes) !== ours.verdicts[row]).length;
  return { ...result, ajvCold: cold, ajvWarm: warm, disagreements };
};
