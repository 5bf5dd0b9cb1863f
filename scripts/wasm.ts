// Builds the core's module, and its TypeScript types, into web/core/pkg/.

import { join } from "node:path";
import { buildModule } from "./module.ts";
import { root } from "./run.ts";

// Like functions compress better side by side. `wasm-opt`'s own inlining would make the gzipped module larger.
const passes: string[] = ["-O2", "--skip-pass=inlining-optimizing", "--reorder-functions-by-name"];

buildModule({
  name: "ajar",
  crate: "ajar",
  profile: "wasm",
  target: join(root, "target", "wasm"),
  folder: join(root, "web", "core", "pkg"),
  passes,
});
