// Every check: formatting, lints, types and packaging, then the core, the command and the built page.

import { copyFileSync, readdirSync } from "node:fs";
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
// The fuzz targets are linted with the workspace's versions of the libraries, and without compiling libFuzzer.
copyFileSync(join(root, "Cargo.lock"), join(root, "fuzz", "Cargo.lock"));
const fuzz: string[] = ["--manifest-path=fuzz/Cargo.toml", "--no-default-features", "--target-dir=target"];
run("cargo", ["clippy", ...fuzz, "--", "-D", "warnings"]);
// The default members are the crates that can be published. Verifying would compile each of them again.
run("cargo", ["package", "--quiet", "--locked", "--allow-dirty", "--no-verify"]);
runPackage("@biomejs/biome/bin/biome", ["ci", "--error-on-warnings"]);
runPackage("typescript/bin/tsc", []);

buildForTests();
run("cargo", ["test", ...TESTED]);
const files: string[] = readdirSync(join(root, "tests"), { recursive: true, encoding: "utf8" })
  .filter((file) => file.endsWith(".test.js"))
  .map((file) => join("tests", file));
run(process.execPath, ["--test", "--test-concurrency=2", "--test-reporter=spec", ...files]);
