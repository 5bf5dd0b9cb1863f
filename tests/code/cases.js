// The schemas that exported code is checked on, and the columns.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { AWKWARD } from "./awkward.js";

const VALIDATORS = ["zod", "pydantic", "ajv", "python-jsonschema"];
const ALL = [...VALIDATORS, "typescript"];
const mode = (keys, types, more) => [{ keys, types, ...more }, types === "strict" ? ALL : VALIDATORS];
const runtimes = (language, names) => names.map((runtime) => [{ runtime }, [language]]);

export const COLUMNS = {
  closed: [mode("closed", "strict")],
  nulls: [
    mode("closed", "controlled", { convert: { numbers: false, booleans: false, json: false, nulls: true } }),
  ],
  "as-written": [mode("as-written", "strict")],
  open: [mode("open", "strict")],
  "closed-root": [mode("closed-root", "strict")],
  strip: [[{ keys: "strip", types: "strict" }, VALIDATORS]],
  controlled: [mode("closed", "controlled")],
  loose: [mode("closed", "loose")],
  unchecked: [mode("closed", "unchecked")],
  switches: [mode("closed", "strict", { assertFormat: true, strictIntegers: true })],
  runtimes: [
    ...runtimes("ajv", ["ajv", "ajv-coerce", "ajv-strip"]),
    ...runtimes("zod", ["zod", "zod-strict", "zod-coerce"]),
    ...runtimes("pydantic", ["pydantic", "pydantic-forbid", "pydantic-strict"]),
    ...runtimes("python-jsonschema", ["python-jsonschema"]),
  ],
};

const columnsOf = (names) => names.flatMap((name) => COLUMNS[name]);

/** Every `step`th schema of a corpus, with its labelled payloads. */
export function corpus(path, names, step = 1) {
  const lines = readFileSync(path, "utf8").trimEnd().split("\n");
  return lines.flatMap((line, seed) => {
    if (seed % step !== 0) return [];
    const { name, schema, tests } = JSON.parse(line);
    const payloads = tests.map(({ data }) => JSON.stringify(data));
    return [
      { name, schema: JSON.stringify(schema), seed, payloads, mutations: 30, columns: columnsOf(names) },
    ];
  });
}

/** The groups of the JSON Schema Test Suite for some drafts. Those that need a remote schema do not compile. */
export function suite(folder, names) {
  return ["4", "7", "2020-12"].flatMap((draft) => {
    const files = readdirSync(join(folder, `draft${draft}`)).filter((file) => file.endsWith(".json"));
    const groups = files.flatMap((file) =>
      JSON.parse(readFileSync(join(folder, `draft${draft}`, file), "utf8")),
    );
    return groups.map(({ description, schema, tests }, seed) => ({
      name: description,
      schema: JSON.stringify(schema),
      draft,
      seed,
      payloads: tests.map(({ data }) => JSON.stringify(data)),
      mutations: 5,
      columns: columnsOf(names),
    }));
  });
}

export function random(count, names) {
  const columns = columnsOf(names);
  return Array.from({ length: count }, (_, seed) => ({
    name: `seed ${seed}`,
    seed,
    payloads: [],
    mutations: 40,
    columns,
  }));
}

/** The awkward cases, each in its own columns or else in those named. */
export function awkward(names) {
  return Object.entries(AWKWARD).map(([name, [schema, payloads, own, more]], seed) => ({
    ...more,
    ...(names && { isExact: false }),
    name,
    schema: typeof schema === "string" ? schema : JSON.stringify(schema),
    seed,
    payloads,
    // Read as anything, a mutation could become several rows.
    mutations: more?.read ? 0 : 30,
    columns: columnsOf(names ?? own),
  }));
}

/** Pydantic models with a key for each of these names, and for each word of the helpers that generated code may use. */
export function attributeNames(given) {
  const helpers = new URL("../../crate/jobs/src/export/code/syntax/helpers.py.txt", import.meta.url);
  const words = readFileSync(helpers, "utf8").match(/(?<=^def )\w+/gm);
  const names = [...new Set([...given, ...words, "re", "datetime", "cast", "model_validator"])].filter(
    (name) => name !== "__proto__",
  );
  const object = (properties, required = []) => ({ type: "object", properties, required });
  const keyed = (make) => Object.fromEntries(names.map((name) => [name, make(name)]));
  const inPydantic = (column) => [COLUMNS[column][0][0], ["pydantic"]];
  // An optional key is an attribute of the class, which would hide its name from these annotations after it.
  const last = {
    a1: { type: "integer", minimum: 1, multipleOf: 0.5 },
    a2: { enum: [1, 2.5] },
    a3: { type: "array", prefixItems: [{ type: "number" }], minItems: 1, maxItems: 1 },
    a4: {
      type: "array",
      prefixItems: [{ type: "boolean" }],
      uniqueItems: true,
      contains: { type: "boolean" },
    },
    a5: { type: "object", additionalProperties: { type: "string", pattern: "^a" }, maxProperties: 1 },
    a6: { type: "string", format: "date", default: 1 },
    a7: { type: "integer", enum: [1] },
  };
  const sent = { a1: 1, a2: 1, a3: [1], a4: [true], a5: { b: "a" }, a6: "2030-01-31", a7: 1 };
  return [
    {
      name: "required keys",
      schema: object(keyed((name) => object({ [name]: { type: "string" } }, [name]))),
      payloads: names.flatMap((name) => [{ [name]: {} }, { [name]: { [name]: "a" } }]),
      columns: [[COLUMNS.closed[0][0], ["pydantic", "zod"]]],
    },
    {
      name: "optional keys",
      schema: object({ ...keyed(() => ({ type: "boolean" })), ...last }),
      payloads: [{}, sent, keyed(() => true)],
      columns: [
        ...["closed", "controlled", "loose", "switches"].map(inPydantic),
        ...runtimes("pydantic", ["pydantic"]),
      ],
    },
  ].map(({ schema, payloads, ...rest }) => ({
    ...rest,
    schema: JSON.stringify(schema),
    payloads: payloads.map((payload) => JSON.stringify(payload)),
    seed: 0,
    mutations: 0,
  }));
}
