// Times the shipped wasm beside four peers in one Chromium session. Usage: npm run bench -- [DIR]

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { build, preview } from "vite";
import { bind, compileToWasm, isUpToDate, optimise } from "../../scripts/cargo-wasm.ts";
import { root } from "../../scripts/run.ts";
import { chromiumPath } from "../../scripts/toolchain.ts";
import { dataSets } from "./sets.js";
import { summarise } from "./summary.js";

const { folder, names } = dataSets();

const peerFolder = join(root, "target/peer/pkg");
const peer = join(peerFolder, "jsonschema_peer.wasm");
const built = compileToWasm(["jsonschema-peer"], "release", join(root, "target/peer"));
const compiled = join(built, "jsonschema_peer.wasm");
if (!isUpToDate(peer, compiled)) optimise(bind(compiled, "jsonschema_peer", peerFolder), peer, ["-O3"]);

const site = {
  configFile: false,
  root: join(root, "tests/bench"),
  logLevel: "error",
  // ata's generated code calls its helpers by the names that a minifier would change.
  build: { outDir: join(root, "target/bench"), emptyOutDir: true, minify: false },
};
await build(site);
// Isolation gives the page a fine clock.
const headers = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
};
const server = await preview({ ...site, preview: { port: 0, headers } });
// V8 would otherwise remember the code that a peer generated in an earlier cold run.
const args = ["--js-flags=--no-compilation-cache"];
const browser = await chromium.launch({ executablePath: chromiumPath(), args });
const page = await browser.newPage();
await page.goto(server.resolvedUrls.local[0]);
await page.waitForFunction(() => globalThis.measure);

const results = {};
// The first set is measured again at the end, since at first the engine is still optimising every contender.
for (const name of [...names, names[0]]) {
  const texts = await Promise.all(
    ["schema.json", "instances.jsonl"].map((file) => readFile(join(folder, name, file), "utf8")),
  );
  results[name] = await page.evaluate((texts) => globalThis.measure(...texts), texts);
}
console.log(`Chromium ${browser.version()}. Milliseconds from payload bytes to verdicts, medians.`);
await browser.close();
await server.close();

if (!summarise(results)) process.exitCode = 1;
