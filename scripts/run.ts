import { type SpawnSyncOptions, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root: string = fileURLToPath(new URL("..", import.meta.url));

/** Runs a program in the project's root, with its output shown, and says whether it succeeded. */
export function attempt(program: string, args: string[], options: SpawnSyncOptions = {}): boolean {
  return spawnSync(program, args, { cwd: root, stdio: "inherit", ...options }).status === 0;
}

/** Runs a program, and ends this one if it fails. */
export function run(program: string, args: string[], options: SpawnSyncOptions = {}): void {
  if (!attempt(program, args, options)) fail(`Failed: ${program} ${args.join(" ")}`);
}

/** Runs a script from an npm package. */
export function runPackage(script: string, args: string[]): void {
  run(process.execPath, [join(root, "node_modules", script), ...args]);
}

export function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

/** The first of these programs that is on the PATH. */
export function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const files = names.flatMap((name) => [name, `${name}.exe`]);
  return files.flatMap((file) => folders.map((folder) => join(folder, file))).find(existsSync);
}
