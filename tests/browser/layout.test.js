// The page's source is a folder per feature, and its imports run one way.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const web = fileURLToPath(new URL("../../web", import.meta.url));

/** Each import of one source file by another, as `[importer, imported]`. */
const imports = readdirSync(web, { recursive: true })
  .map((file) => file.replaceAll(sep, "/"))
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((file) =>
    [...readFileSync(join(web, file), "utf8").matchAll(/(?:from |import\()"(\.[^"?]*\.tsx?)/g)].map(
      ([, path]) => [file, posix.join(posix.dirname(file), path)],
    ),
  );

/** Removes the edges into nodes that import nothing, again and again. Only those that lead to a cycle remain. */
function edgesToCycles(edges) {
  const importers = new Set(edges.map(([importer]) => importer));
  const rest = edges.filter(([, imported]) => importers.has(imported));
  return rest.length < edges.length ? edgesToCycles(rest) : rest;
}

test("no files of the page import each other in a cycle", () => {
  assert.ok(imports.length > 100);
  assert.deepEqual(edgesToCycles(imports), []);
});

test("no folders of the page import each other in a cycle", () => {
  const folders = imports.map((edge) => edge.map(posix.dirname)).filter(([from, to]) => from !== to);
  assert.deepEqual(edgesToCycles(folders), []);
});
