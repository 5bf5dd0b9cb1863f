// The full comparison of exported code with its columns: `npm run compare-code -- [SET [COLUMN,...|all [STEP]]]`.

import { join } from "node:path";
import { awkward, COLUMNS, corpus, random, suite } from "./cases.js";
import { check, fail, faults } from "./harness.js";

const [set = "tools", chosen = "closed,nulls", step = "1"] = process.argv.slice(2);
const shared = () => process.env.AJAR_SHARED ?? fail("Set AJAR_SHARED to the folder that holds corpora/.");
const real = (file) => (names) => corpus(join(shared(), "corpora/real-schemas", file), names);
const SETS = {
  tools: real("tools.jsonl"),
  github: real("github.jsonl"),
  suite: (names) => suite(join(shared(), "corpora/suite/tests"), names),
  random: (names) => random(Number(process.env.AJAR_SEEDS ?? 200), names),
  awkward,
};
const found = [];

for (const name of chosen === "all" ? Object.keys(COLUMNS) : chosen.split(",")) {
  const make = SETS[set] ?? fail(`The sets are ${Object.keys(SETS).join(", ")}.`);
  const units = await check(
    `${set}-${name}`,
    make([name]).filter((_, index) => index % Number(step) === 0),
  );
  const table = {};
  for (const unit of units) {
    table[unit.language] ??= {
      files: 0,
      payloads: 0,
      typeChecks: 0,
      takesEveryPass: 0,
      sameVerdicts: 0,
      sameValues: 0,
      noLoss: 0,
      unlisted: 0,
    };
    const row = table[unit.language];
    row.files += 1;
    row.payloads += unit.payloads.length;
    row.typeChecks += unit.typeErrors.length === 0;
    row.sameVerdicts += !unit.differences.some((difference) => difference.isVerdict);
    row.takesEveryPass += !unit.differences.some(({ isVerdict, expected }) => isVerdict && expected !== null);
    row.sameValues += unit.differences.length === 0;
    row.noLoss += unit.losses.every((loss) => loss.inherent);
    row.unlisted += unit.differences.some((difference) => !difference.isListed);
  }
  console.log(`${set}, ${name}:`);
  console.table(table);
  found.push(...units.flatMap(faults));
  for (const [language, row] of Object.entries(table))
    if (
      set === "tools" &&
      name === "closed" &&
      language !== "typescript" &&
      row.sameVerdicts < 0.97 * row.files
    )
      found.push(`${language} gives the column's verdicts on fewer than 97% of the schemas.`);
}
if (found.length > 0) fail(found.join("\n"));
