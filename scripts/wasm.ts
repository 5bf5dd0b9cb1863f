// Builds the core's wasm modules, their bindings and their TypeScript types into web/core/pkg/.

import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { bind, compileToWasm, isUpToDate, optimise } from "./cargo-wasm.ts";
import { BOUND_MODULES, PAGE_MODULES, WASM_PACKAGES, WASM_TARGET_FOLDER } from "./modules.ts";
import { root } from "./run.ts";

/** By default wasm-opt inlines every function with one caller, and the evaluator's frames then outgrow a worker's stack. */
const WASM_OPT: string[] = ["-O2", "--one-caller-inline-max-function-size=12"];

const pkg: string = join(root, "web", "core", "pkg");
const built: string = compileToWasm(WASM_PACKAGES, "wasm", WASM_TARGET_FOLDER);
const compiled = (name: string): string => join(built, `ajar_wasm_${name}.wasm`);
mkdirSync(pkg, { recursive: true });

// The page ships every module in the folder, so none may be left from an earlier build.
for (const file of readdirSync(pkg)) {
  if (!PAGE_MODULES.some((name) => file.startsWith(`${name}.`))) rmSync(join(pkg, file), { recursive: true });
}

for (const name of PAGE_MODULES) {
  const shipped = join(pkg, `${name}.wasm`);
  if (isUpToDate(shipped, compiled(name))) continue;
  const bound = bind(compiled(name), name, BOUND_MODULES);
  for (const file of [`${name}.js`, `${name}.d.ts`]) copyFileSync(join(BOUND_MODULES, file), join(pkg, file));
  optimise(bound, shipped, WASM_OPT);
}

// The types come from a module that is run here and never shipped. A native program would compile every crate again.
const typesModule: string = bind(compiled("types"), "types", BOUND_MODULES);
const { initSync, declarations } = await import(pathToFileURL(join(BOUND_MODULES, "types.js")).href);
initSync({ module: readFileSync(typesModule) });
writeFileSync(join(pkg, "data.d.ts"), declarations());
