// Every check: formatting, lints, types, then the core, the command and the built page.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { WASM_PACKAGES } from "./modules.ts";
import { buildForTests, TESTED } from "./native.ts";
import { root, run, runPackage } from "./run.ts";
import { chromiumPath, firefoxPath, pythonWith, useWasmRust, WASM_TARGET } from "./toolchain.ts";

process.env.CHROMIUM = chromiumPath();
process.env.FIREFOX = await firefoxPath();
// Here, since two test files that run at once both need them.
pythonWith(join(root, "tests", "code", "requirements.txt"));
useWasmRust();

run("cargo", ["fmt", "--all", "--check"]);
run("cargo", ["fmt", "--manifest-path", "fuzz/Cargo.toml", "--check"]);
run("cargo", ["clippy", "--workspace", "--all-targets", "--locked", "--", "-D", "warnings"]);
const edge: string[] = WASM_PACKAGES.map((name) => `--package=${name}`);
run("cargo", ["clippy", ...edge, "--locked", "--target", WASM_TARGET, "--", "-D", "warnings"]);
runPackage("@biomejs/biome/bin/biome", ["ci", "--error-on-warnings"]);
runPackage("typescript/bin/tsc", []);

buildForTests();
run("cargo", ["test", ...TESTED]);
const files: string[] = readdirSync(join(root, "tests"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".test.js"))
  .map((file) => join("tests", file));
run(process.execPath, ["--test", "--test-concurrency=2", "--test-reporter=spec", ...files]);
