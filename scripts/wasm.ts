// Builds the core's module, and its TypeScript types, into web/core/pkg/.

import { join } from "node:path";
import { buildModule } from "./module.ts";
import { root } from "./run.ts";

// The engine is compiled for speed, less what makes it larger and no faster. It inlines its hot paths by hand, and V8
// unrolls loops itself.
const llvm: string[] = [
  "inlinedefault-threshold=40",
  "unroll-threshold=0",
  "unroll-partial-threshold=0",
  "unswitch-threshold=0",
];
const flags: string[] = ["-Cno-vectorize-loops", ...llvm.map((option) => `-Cllvm-args=-${option}`)];

// Inlining any but the smallest functions would make the gzipped module larger, since like ones would cease to be alike.
const passes: string[] = ["-O2", "--one-caller-inline-max-function-size=12"];

buildModule({
  name: "ajar",
  crate: "ajar-wasm",
  profile: "wasm",
  target: join(root, "target", "wasm"),
  folder: join(root, "web", "core", "pkg"),
  flags,
  passes,
});
