// Builds the optimised core, and its TypeScript types, into web/core/pkg/.

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { root, run, runPackage } from "./run.ts";
import { useWasmRust, WASM_TARGET, wasmBindgen } from "./toolchain.ts";

useWasmRust();
// Its own folder, since the toolchain may differ from the one that builds the command.
const target: string = join(root, "target", "wasm");
run("cargo", ["build", "--release", "--locked", "--lib", "--target", WASM_TARGET, "--target-dir", target]);

const compiled: string = join(target, WASM_TARGET, "release", "ajar.wasm");
const folder: string = join(root, "web", "core", "pkg");
const optimised: string = join(folder, "ajar.wasm");
if (!existsSync(optimised) || statSync(optimised).mtimeMs < statSync(compiled).mtimeMs) {
  run(wasmBindgen(), [compiled, "--target=web", "--omit-default-module-path", "--out-dir", folder]);
  runPackage("binaryen/bin/wasm-opt", [
    join(folder, "ajar_bg.wasm"),
    "-O3",
    "--strip-debug",
    "-o",
    optimised,
  ]);
}
