// The steps from Rust packages to wasm modules: Cargo, wasm-bindgen and wasm-opt.

import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { run, runPackage } from "./run.ts";
import { useWasmRust, WASM_TARGET, wasmBindgen } from "./toolchain.ts";

/**
 * Compiles the packages together, so that they share their dependencies, and returns the folder of the results.
 * `target` is Cargo's folder. It is not the command's, since the toolchain may differ.
 */
export function compileToWasm(packages: string[], profile: string, target: string): string {
  useWasmRust();
  // A panic names its source file, which would put the builder's folders in the module.
  const remap = `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=cargo`;
  run("cargo", [
    "build",
    ...packages.map((name) => `--package=${name}`),
    "--lib",
    "--locked",
    `--config=target.${WASM_TARGET}.rustflags=${JSON.stringify([remap])}`,
    `--profile=${profile}`,
    `--target=${WASM_TARGET}`,
    `--target-dir=${target}`,
  ]);
  return join(target, WASM_TARGET, profile);
}

/** Writes `NAME.js`, `NAME.d.ts` and the unoptimised `NAME_bg.wasm` into a folder, and returns the last one's path. */
export function bind(compiled: string, name: string, folder: string): string {
  const output = ["--out-dir", folder, "--out-name", name];
  run(wasmBindgen(), [compiled, "--target=web", "--omit-default-module-path", ...output]);
  return join(folder, `${name}_bg.wasm`);
}

export function optimise(input: string, output: string, options: string[]): void {
  runPackage("binaryen/bin/wasm-opt", [input, ...options, "--strip-debug", "-o", output]);
}

export function isUpToDate(output: string, input: string): boolean {
  return existsSync(output) && statSync(output).mtimeMs >= statSync(input).mtimeMs;
}
