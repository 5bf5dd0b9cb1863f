// The wasm modules: one for each package in crate/wasm.

import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.ts";

const edge: string = join(root, "crate", "wasm");
const folders: string[] = readdirSync(edge).filter((name) => existsSync(join(edge, name, "Cargo.toml")));

export const WASM_PACKAGES: string[] = folders.map((name) => `ajar-wasm-${name}`);

/** Those that the page loads. */
export const PAGE_MODULES: string[] = folders.filter((name) => name !== "types");

export const WASM_TARGET_FOLDER: string = join(root, "target", "wasm");

/** Where wasm-bindgen leaves each module before it is optimised. There it still has its functions' names. */
export const BOUND_MODULES: string = join(WASM_TARGET_FOLDER, "bound");
