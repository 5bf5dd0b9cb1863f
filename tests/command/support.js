import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

export const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
export const folder = mkdtempSync(join(tmpdir(), "ajar-"));
after(() => rmSync(folder, { recursive: true }));

/** Runs the command in a scratch folder that holds `files`, and those of earlier calls. */
export function ajar(args, files = {}, input = "") {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return spawnSync(path("../../target/debug/ajar"), args, {
    cwd: folder,
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 26,
    // Only so that a hang fails its test.
    timeout: 120_000,
  });
}

export const verdicts = ({ stdout }) =>
  JSON.parse(stdout).rows.map((row) => row.cells.map((cell) => cell.verdict).join(" "));
