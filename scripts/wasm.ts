// Builds the optimised core, and its TypeScript types, into web/core/pkg/.

import { join } from "node:path";
import { buildModule } from "./module.ts";
import { root } from "./run.ts";

buildModule({
  name: "ajar",
  profile: "release",
  target: join(root, "target", "wasm"),
  folder: join(root, "web", "core", "pkg"),
  passes: ["-O3"],
});
