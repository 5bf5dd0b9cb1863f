// Builds a Rust package to an optimised wasm module, with its JavaScript glue and TypeScript types.

import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { reorderFunctions } from "./reorder.ts";
import { run } from "./run.ts";
import { useWasmRust, WASM_TARGET, wasmBindgen, wasmOpt } from "./toolchain.ts";

interface Module {
  /** What its files are called. */
  name: string;
  crate: string;
  profile: string;
  /** Cargo's folder. It is not the command's, since the toolchain may differ. */
  target: string;
  folder: string;
  /** More arguments for `rustc`. */
  flags: string[];
  /** The arguments of `wasm-opt`. */
  passes: string[];
}

export function buildModule({ name, crate, profile, target, folder, flags, passes }: Module): void {
  useWasmRust();
  const how = ["--locked", `--profile=${profile}`, `--target=${WASM_TARGET}`, "--target-dir", target];
  // A panic names its source file, which would put the builder's folders in the module.
  const remap = `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=cargo`;
  const config = `--config=target.${WASM_TARGET}.rustflags=${JSON.stringify([remap, ...flags])}`;
  run("cargo", ["build", `--package=${crate}`, "--lib", config, ...how]);

  const compiled = join(target, WASM_TARGET, profile, `${crate.replaceAll("-", "_")}.wasm`);
  const optimised = join(folder, `${name}.wasm`);
  if (existsSync(optimised) && statSync(optimised).mtimeMs >= statSync(compiled).mtimeMs) return;
  const output = ["--out-dir", folder, "--out-name", name];
  run(wasmBindgen(), [compiled, "--target=web", "--omit-default-module-path", ...output]);
  const bound = join(folder, `${name}_bg.wasm`);
  wasmOpt([bound, ...passes, "--reorder-functions", "--strip-debug", "-o", optimised]);
  reorderFunctions(optimised);
}
