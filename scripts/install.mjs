// Installs the npm packages unless they are already there. It is plain JavaScript because it runs before any is.

import { spawnSync } from "node:child_process";

if (spawnSync("npm ls", { shell: true, stdio: "ignore" }).status !== 0) {
  console.log("Installing npm packages in node_modules/.");
  process.exitCode = spawnSync("npm ci", { shell: true, stdio: "inherit" }).status ?? 1;
}
