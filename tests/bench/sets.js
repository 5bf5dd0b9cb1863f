import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { fail, root } from "../../scripts/run.ts";

/** The folder named on the command line holds one folder per data set, each with schema.json and instances.jsonl. */
export function dataSets() {
  const folder = resolve(
    process.env.INIT_CWD ?? root,
    process.argv[2] ?? join(process.env.AJAR_SHARED ?? join(root, "../shared"), "corpora/bench"),
  );
  const isSet = (name) => existsSync(join(folder, name, "schema.json"));
  const names = existsSync(folder) ? readdirSync(folder).filter(isSet) : [];
  if (names.length === 0)
    fail(`There are no data sets at ${folder}. Name their folder: npm run bench -- DIR`);
  return { folder, names };
}
