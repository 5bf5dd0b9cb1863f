// The full comparison of exported code with its columns: `npm run compare-code -- [SET [COLUMN,...|all [STEP]]]`.

import { join } from "node:path";
import { awkward, COLUMNS, corpus, random } from "./cases.js";
import { check, fail, faults } from "./harness.js";

const [set = "tools", chosen = "closed,nulls", step = "1"] = process.argv.slice(2);
const shared = () => process.env.AJAR_SHARED ?? fail("Set AJAR_SHARED to the folder that holds corpora/.");
const found = [];

for (const name of chosen === "all" ? Object.keys(COLUMNS) : chosen.split(",")) {
  const cases =
    set === "awkward"
      ? awkward([name])
      : set === "random"
        ? random(Number(process.env.AJAR_SEEDS ?? 200), [name])
        : corpus(join(shared(), "corpora/real-schemas", `${set}.jsonl`), [name], Number(step));
  const units = await check(`${set}-${name}`, cases);
  const table = {};
  for (const unit of units) {
    table[unit.language] ??= {
      files: 0,
      payloads: 0,
      typeChecks: 0,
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
