// Builds a Rust package to an optimised wasm module, with its JavaScript glue and TypeScript types.

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { run, runPackage } from "./run.ts";
import { useWasmRust, WASM_TARGET, wasmBindgen } from "./toolchain.ts";

interface Module {
  name: string;
  profile: string;
  /** Cargo's folder. It is not the command's, since the toolchain may differ. */
  target: string;
  folder: string;
  /** The arguments of `wasm-opt`. */
  passes: string[];
}

export function buildModule({ name, profile, target, folder, passes }: Module): void {
  useWasmRust();
  const options = [`--package=${name}`, `--profile=${profile}`, `--target=${WASM_TARGET}`];
  run("cargo", ["build", "--locked", "--lib", ...options, "--target-dir", target]);

  const stem = name.replaceAll("-", "_");
  const compiled = join(target, WASM_TARGET, profile, `${stem}.wasm`);
  const optimised = join(folder, `${stem}.wasm`);
  if (existsSync(optimised) && statSync(optimised).mtimeMs >= statSync(compiled).mtimeMs) return;
  run(wasmBindgen(), [compiled, "--target=web", "--omit-default-module-path", "--out-dir", folder]);
  const bound = join(folder, `${stem}_bg.wasm`);
  runPackage("binaryen/bin/wasm-opt", [bound, ...passes, "--strip-debug", "-o", optimised]);
}
