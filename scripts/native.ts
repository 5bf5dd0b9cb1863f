// Builds the command and the tests. Asking for other packages would change the libraries' features, and build them again.

import { run } from "./run.ts";
import { useWasmRust } from "./toolchain.ts";

export const TESTED: string[] = ["--locked", "--package=ajar", "--package=ajar-tests"];

export function buildForTests(): void {
  useWasmRust();
  run("cargo", ["build", "--quiet", ...TESTED, "--bins", "--examples", "--tests"]);
}
