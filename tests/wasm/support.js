// The shipped wasm modules, in Node.

import { readFileSync } from "node:fs";

/** A module's functions, ready to be called. */
export async function load(name) {
  const files = new URL(`../../web/core/pkg/${name}`, import.meta.url);
  const module = await import(`${files}.js`);
  module.initSync({ module: readFileSync(new URL(`${files}.wasm`)) });
  return module;
}

export const table = await load("table");

export const source = (schema, more) => ({
  schema,
  draft: "2020-12",
  resources: {},
  overrides: {},
  read: "plain",
  ...more,
});

export const AS_WRITTEN = { keys: "as-written", types: "strict" };

/** Judges the payloads in one column, and returns what `read` makes of the session. */
export function judged(schemaSource, payloads, read, { column = AS_WRITTEN, makeCopy } = {}) {
  const session = new table.Session(makeCopy);
  session.setColumns([column]);
  session.setSchema(schemaSource);
  session.setPayloads(new TextEncoder().encode(payloads));
  session.advance(2 ** 30);
  const result = read(session);
  session.free();
  return result;
}

export const verdicts = (session) =>
  session.rows(0, 2 ** 30, false).rows.map(({ cells }) => cells[0].verdict);
