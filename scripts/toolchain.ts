// Finds the tools that building and testing need, and installs those that are missing.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import {
  Browser,
  detectBrowserPlatform,
  getInstalledBrowsers,
  install,
  resolveBuildId,
} from "@puppeteer/browsers";
import { chromium } from "playwright-core";
import { attempt, fail, onPath, root, run, runPackage } from "./run.ts";

export const WASM_TARGET = "wasm32-unknown-unknown";
const CONDA_RUST = "1.96.0";
const cache: string = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "ajar");

/** Makes the `cargo` on this process's PATH one that can build for wasm. */
export function useWasmRust(): void {
  if (hasWasmTarget()) return;
  const prefix = join(cache, `rust-${CONDA_RUST}`);
  if (!existsSync(join(prefix, "lib", "rustlib", WASM_TARGET))) {
    console.log(`Installing Rust's ${WASM_TARGET} target with rustup.`);
    if (attempt("rustup", ["target", "add", WASM_TARGET])) return;
    const conda =
      onPath("micromamba", "mamba", "conda") ??
      fail(`Rust's ${WASM_TARGET} target is missing. Install it, or put micromamba on the PATH.`);
    console.log(`rustup could not. Installing conda-forge's Rust ${CONDA_RUST} in ${prefix}.`);
    const packages = [`rust=${CONDA_RUST}`, `rust-std-${WASM_TARGET}=${CONDA_RUST}`];
    run(conda, ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", ...packages]);
  }
  process.env.PATH = join(prefix, "bin") + delimiter + process.env.PATH;
}

function hasWasmTarget(): boolean {
  const found = spawnSync("rustc", ["--print", "target-libdir", "--target", WASM_TARGET], {
    encoding: "utf8",
  });
  return found.status === 0 && existsSync(found.stdout.trim());
}

/** The `wasm-bindgen` command of the same version as the crate. */
export function wasmBindgen(): string {
  const lock = readFileSync(join(root, "Cargo.lock"), "utf8");
  const version =
    /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock)?.[1] ?? fail("Cargo.lock lacks wasm-bindgen.");
  const prefix = join(cache, `wasm-bindgen-${version}`);
  const program = join(prefix, "bin", "wasm-bindgen");
  if (!attempt(program, ["--version"], { stdio: "ignore" })) {
    console.log(
      `Installing wasm-bindgen-cli ${version} from crates.io in ${prefix}. This takes a minute or two, once.`,
    );
    // Optimising it would take longer than all of its runs.
    run("cargo", [
      "install",
      "wasm-bindgen-cli",
      "--debug",
      "--config=profile.dev.debug=false",
      "--locked",
      "--bin=wasm-bindgen",
      `--version=${version}`,
      "--root",
      prefix,
    ]);
  }
  return program;
}

export function chromiumPath(): string {
  const installed = (): string | undefined =>
    process.env.CHROMIUM ??
    onPath("chromium", "chromium-browser", "google-chrome") ??
    [chromium.executablePath()].find(existsSync);
  if (installed() === undefined) installWithApt("chromium", "fonts-dejavu-core");
  if (installed() === undefined) {
    console.log(
      "Installing Playwright's Chromium. To use a browser that you have, set CHROMIUM to its path.",
    );
    runPackage("playwright-core/cli.js", ["install", "--no-shell", "chromium"]);
  }
  return installed() ?? fail("No Chromium was found. Set CHROMIUM to its path.");
}

export async function firefoxPath(): Promise<string> {
  const installed = (): string | undefined => process.env.FIREFOX ?? onPath("firefox-esr", "firefox");
  if (installed() === undefined) installWithApt("firefox-esr");
  return installed() ?? downloadedFirefox();
}

async function downloadedFirefox(): Promise<string> {
  const [browser, cacheDir] = [Browser.FIREFOX, join(cache, "browsers")];
  const kept = (await getInstalledBrowsers({ cacheDir })).find((found) => found.browser === browser);
  if (kept) return kept.executablePath;
  console.log(
    `Installing Mozilla's Firefox in ${cacheDir}. To use one that you have, set FIREFOX to its path.`,
  );
  const platform = detectBrowserPlatform() ?? fail("No Firefox was found. Set FIREFOX to its path.");
  const buildId = await resolveBuildId(browser, platform, "esr");
  return (await install({ browser, buildId, cacheDir })).executablePath;
}

/** Does nothing where there is no apt-get, or no right to use it. */
function installWithApt(...packages: string[]): void {
  if (!onPath("apt-get") || process.getuid?.() !== 0) return;
  console.log(`Installing ${packages.join(" and ")} with apt-get.`);
  attempt("apt-get", ["update", "-qq"]);
  attempt("apt-get", ["install", "-qq", "--yes", "--no-install-recommends", ...packages]);
}

/** A Python that has these requirements, in an environment of its own. */
export function pythonWith(requirements: string): string {
  const prefix = join(cache, "python");
  const python = join(prefix, process.platform === "win32" ? "Scripts" : "bin", "python");
  if (!attempt(python, ["--version"], { stdio: "ignore" })) {
    console.log(`Making a Python environment in ${prefix}, for the packages in ${requirements}.`);
    run(
      onPath("python3", "python") ?? fail("Comparing with the Python libraries needs Python 3.10 or later."),
      ["-m", "venv", prefix],
    );
  }
  run(python, [
    "-m",
    "pip",
    "install",
    "--quiet",
    "--disable-pip-version-check",
    "--requirement",
    requirements,
  ]);
  return python;
}
