// Holds the vendors' own schema transforms, and Ajar's copies, to the same rules on the same real tool schemas.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fail, root, run } from "../../scripts/run.ts";
import { pythonWith } from "../../scripts/toolchain.ts";
import { checkProvider, convertSchema, initSync } from "../../web/core/pkg/export.js";

const shared = process.env.AJAR_SHARED ?? fail("Set AJAR_SHARED to the folder that holds corpora/.");
const here = join(root, "tests", "sdks");
const packages = join(root, "target", "sdks");
run("npm", ["install", "--silent", "--prefix", packages, "openai@6.49.0", "@anthropic-ai/sdk@1.25.0"]);
const require = createRequire(join(packages, "package.json"));
const python = pythonWith(join(here, "requirements.txt"));
initSync({ module: readFileSync(join(root, "web/core/pkg/export.wasm")) });

const lines = readFileSync(join(shared, "corpora/real-schemas/tools.jsonl"), "utf8").trim().split("\n");
const schemas = lines.map((line) => JSON.parse(line).schema);
const source = (schema) => ({
  schema: JSON.stringify(schema),
  draft: "2020-12",
  resources: {},
  overrides: {},
});

function each(transform) {
  return schemas.map((schema) => {
    try {
      return transform(structuredClone(schema));
    } catch {
      return null;
    }
  });
}

const ajar = (provider) =>
  each((schema) => JSON.parse(convertSchema(source(schema), { provider }, "schema").text));
const options = {
  input: JSON.stringify(schemas),
  encoding: "utf8",
  maxBuffer: 2 ** 28,
  stdio: ["pipe", "pipe", "inherit"],
};
const fromPython = JSON.parse(spawnSync(python, [join(here, "transform.py")], options).stdout);
const contenders = [
  ["openai", "as it is", schemas],
  ["openai", "openai (Python)"],
  ["openai", "openai (TypeScript)", each(require("openai/lib/transform").toStrictJsonSchema)],
  ["openai", "Ajar", ajar("openai")],
  ["anthropic", "as it is", schemas],
  ["anthropic", "anthropic (Python)"],
  [
    "anthropic",
    "anthropic (TypeScript)",
    each(require("@anthropic-ai/sdk/lib/transform-json-schema").transformJSONSchema),
  ],
  ["anthropic", "Ajar", ajar("anthropic")],
  ["gemini", "as it is", schemas],
  ["gemini", "Ajar", ajar("gemini")],
  ["gemini-openapi", "as it is", schemas],
  ["gemini-openapi", "google-genai (Python)"],
  ["gemini-openapi", "Ajar", ajar("gemini-openapi")],
];

console.log(`${schemas.length} schemas`);
console.table(
  contenders.map(([provider, by, copies = fromPython[by]]) => {
    // A copy that does not compile, as when a reference dangles, would be refused.
    const supports = copies.map(
      (copy) => copy && (checkProvider(source(copy), { provider })?.support ?? "refused"),
    );
    const count = (...kinds) => supports.filter((support) => kinds.includes(support)).length;
    return {
      provider,
      by,
      accepted: count("enforced", "ignored"),
      unconfirmed: count("unconfirmed"),
      refused: count("refused"),
      throws: count(null),
    };
  }),
);
