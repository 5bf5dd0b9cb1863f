// Compares Ajar with the real libraries, live. With --record, also rewrites the small recording that `npm test` replays.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildForTests } from "../../scripts/native.ts";
import { fail, root } from "../../scripts/run.ts";
import { pythonWith } from "../../scripts/toolchain.ts";
import { combinations, grid, handlers, tools } from "./cases.js";
import { answers } from "./javascript.js";
import { judge } from "./judge.js";

const here = join(root, "tests", "runtimes");
const python = pythonWith(join(here, "requirements.txt"));
buildForTests();

function answered(cases) {
  const options = {
    input: JSON.stringify(cases),
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    stdio: ["pipe", "pipe", "inherit"],
  };
  const fromPython = JSON.parse(spawnSync(python, [join(here, "python.py")], options).stdout);
  return cases.map((found, index) => ({
    ...found,
    answers: { ...(!found.handler && answers(found)), ...fromPython[index] },
  }));
}

const shared = process.env.AJAR_SHARED;
if (!shared) console.log("SKIPPED real tool schemas: set AJAR_SHARED to the folder that holds corpora/");
const sets = {
  grid: answered(grid()),
  combinations: answered(combinations(Number(process.env.AJAR_SEEDS ?? 400))),
  handlers: answered(handlers()),
  ...(shared && { tools: answered(tools(join(shared, "corpora/real-schemas/tools.jsonl"))) }),
};

const faults = [];
if (sets.tools && sets.tools.length !== 439)
  faults.push(`${sets.tools.length} tool schemas were compared, not 439.`);
for (const [name, cases] of Object.entries(sets)) {
  const { compared, unknown, wrong } = judge(cases);
  console.log(
    `${name}: ${compared} comparisons, ${wrong.length} wrong, ${((100 * unknown) / compared).toFixed(2)}% unknown`,
  );
  faults.push(...wrong);
  if (name === "tools" && unknown >= 0.02 * compared)
    faults.push("2% or more of the cells for tool schemas are unknown.");
}

if (process.argv.includes("--record")) {
  const thinned = sets.grid
    .filter((_, index) => index % 2 === 0)
    .map(({ schema, payloads, answers }, index) => {
      const some = (list) => list.filter((_, at) => (at + index) % 9 === 0);
      return {
        schema,
        payloads: some(payloads),
        answers: Object.fromEntries(Object.entries(answers).map(([name, list]) => [name, some(list)])),
      };
    });
  writeFileSync(
    join(here, "recording.json"),
    `[\n${[...thinned, ...sets.handlers].map((found) => JSON.stringify(found)).join(",\n")}\n]\n`,
  );
}
if (faults.length > 0) fail(faults.join("\n"));
