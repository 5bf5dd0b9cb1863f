// Times the shipped wasm beside Ajv in one Chromium session. Usage: npm run bench -- [DIR]
// DIR holds one folder per data set, each with schema.json and instances.jsonl.

import { existsSync, readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { build, preview } from "vite";
import { fail, root } from "../../scripts/run.ts";
import { chromiumPath } from "../../scripts/toolchain.ts";

const folder = resolve(
  process.env.INIT_CWD ?? root,
  process.argv[2] ?? join(process.env.AJAR_SHARED ?? join(root, "../shared"), "corpora/bench"),
);
if (!existsSync(folder)) fail(`There are no data sets at ${folder}. Name their folder: npm run bench -- DIR`);

const site = {
  configFile: false,
  root: join(root, "tests/bench"),
  logLevel: "error",
  build: { outDir: join(root, "target/bench"), emptyOutDir: true },
};
await build(site);
// Isolation gives the page a fine clock.
const headers = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
const server = await preview({ ...site, preview: { port: 0, headers } });
const browser = await chromium.launch({ executablePath: chromiumPath() });
const page = await browser.newPage();
await page.goto(server.resolvedUrls.local[0]);
await page.waitForFunction(() => globalThis.measure);

const results = {};
for (const name of readdirSync(folder).filter((name) => existsSync(join(folder, name, "schema.json")))) {
  const texts = await Promise.all(
    ["schema.json", "instances.jsonl"].map((file) => readFile(join(folder, name, file), "utf8")),
  );
  results[name] = await page.evaluate((texts) => globalThis.measure(...texts), texts);
}
console.log(`Chromium ${browser.version()}. Milliseconds from payload bytes to verdicts, medians.`);
await browser.close();
await server.close();

const round = (value) => (typeof value === "number" ? Number(value.toFixed(2)) : value);
const rounded = (record) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, round(value)]));
console.table(Object.fromEntries(Object.entries(results).map(([name, result]) => [name, rounded(result)])));

const compared = Object.values(results).filter((result) => result.ajvCold !== undefined);
const mean = (ratio) =>
  Math.exp(compared.reduce((sum, result) => sum + Math.log(ratio(result)), 0) / compared.length);
console.log(
  JSON.stringify(
    rounded({
      data_sets: compared.length,
      cold_vs_ajv: mean((result) => result.ajvCold / result.ajarCold),
      warm_vs_ajv: mean((result) => result.ajvWarm / result.ajarWarm),
      four_columns_vs_one: mean((result) => result.fourColumns / result.ajarWarm),
    }),
  ),
);
if (compared.some((result) => result.disagreements > 0)) fail("Ajar and Ajv disagree on some verdicts.");
