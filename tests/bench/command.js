// Times each feature of the command on an input and on ten times as much. An argument keeps the workloads that match it.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fail, onPath, root, run } from "../../scripts/run.ts";
import { WORKLOADS } from "./workloads.js";

const time = onPath("gtime", "time") ?? fail("Peak memory is read from GNU time, which is not on the PATH.");
if (!process.env.AJAR) run("cargo", ["build", "--release", "--locked"]);
const ajar = process.env.AJAR ?? join(root, "target", "release", "ajar");
const folder = mkdtempSync(join(tmpdir(), "ajar-"));

/** The best of a few runs, or of one that is slow. */
function measure(args, [schema, payloads = ""]) {
  writeFileSync(join(folder, "schema"), schema);
  writeFileSync(join(folder, "payloads"), payloads);
  let best = Infinity;
  for (let round = 0; round < 3 && (round === 0 || best < 2000); round++) {
    const start = performance.now();
    const { status } = spawnSync(time, ["-q", "-f", "%M", "-o", "peak", ajar, ...args], {
      cwd: folder,
      stdio: "ignore",
    });
    if (status > 1) fail(`ajar ${args.join(" ")} exited with ${status}.`);
    best = Math.min(best, performance.now() - start);
  }
  return { milliseconds: best, megabytes: Number(readFileSync(join(folder, "peak"), "utf8")) / 1024 };
}

for (const [name, size, args, files] of WORKLOADS.filter(([name]) => name.match(process.argv[2] ?? ""))) {
  const [small, large] = [size, 10 * size].map((count) => measure(args, files(count)));
  const both = (unit) =>
    `${small[unit].toFixed(0)} → ${large[unit].toFixed(0)} (${(large[unit] / small[unit]).toFixed(1)}x)`;
  console.log(
    name.padEnd(40),
    String(size).padStart(7),
    `ms ${both("milliseconds")}`.padEnd(28),
    `MB ${both("megabytes")}`,
  );
}
rmSync(folder, { recursive: true });
