// Builds the core's two modules, and their TypeScript types, into web/core/pkg/.

import { join } from "node:path";
import { buildModule } from "./module.ts";
import { root } from "./run.ts";

// Like functions compress better side by side. `wasm-opt`'s own inlining would make the gzipped module larger.
const passes: string[] = ["-O2", "--skip-pass=inlining-optimizing", "--reorder-functions-by-name"];
const common = {
  crate: "ajar",
  target: join(root, "target", "wasm"),
  folder: join(root, "web", "core", "pkg"),
  passes,
};

// Each ends in a long step that uses one core.
await Promise.all([
  buildModule({ ...common, name: "ajar", profile: "table", features: ["table"] }),
  buildModule({ ...common, name: "tools", profile: "tools", features: ["tools"] }),
]);
