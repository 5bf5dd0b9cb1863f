// The wasm in each browser agrees with the command on awkward host names and numbers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { ajar, path } from "../command/support.js";
import { hostNames, numbers } from "./awkward.js";

const ASSERTING = { keys: "as-written", types: "strict", assertFormat: true };
const json = (value) => JSON.stringify(value);

/** A group of payloads, with what the command makes of each. */
function byTheCommand(schema, column, payloads) {
  const scenario = { version: 1, schema, payloads: payloads.join("\n"), columns: [column], read: "plain" };
  const { rows } = JSON.parse(ajar(["run", "-", "--json"], {}, json(scenario)).stdout);
  const due = rows.map(({ cells: [{ verdict, value }] }) => ({ verdict, value }));
  const passes = due.filter(({ verdict }) => verdict === "pass").length;
  assert.ok(passes > payloads.length / 100 && passes < payloads.length * 0.9, `${schema}: ${passes} pass`);
  return { schema, column, payloads, due };
}

/** Runs in the browser. */
async function judge(glue, wasm, groups) {
  const { default: init, Session } = await import(
    URL.createObjectURL(new Blob([atob(glue)], { type: "text/javascript" }))
  );
  await init({ module_or_path: Uint8Array.from(atob(wasm), (byte) => byte.charCodeAt(0)) });
  const cells = groups.map(({ schema, column, payloads }) => {
    const session = new Session();
    session.setSchema({ schema, read: "plain", draft: "2020-12", resources: {}, overrides: {} });
    session.setPayloads(new TextEncoder().encode(payloads.join("\n")));
    session.setColumns([column]);
    while (session.advance(2 ** 20) < 1);
    return payloads.map((_, row) => session.inspect(row, 0).row.cells[0]);
  });
  return JSON.stringify(cells, ["verdict", "value"]);
}

const [names, figures] = [hostNames(3000), numbers(400)];
const groups = [
  byTheCommand(json({ format: "hostname" }), ASSERTING, names.map(json)),
  byTheCommand(json({ format: "idn-hostname" }), ASSERTING, names.map(json)),
  byTheCommand(
    json({ format: "idn-email" }),
    ASSERTING,
    names.map((name) => json(`é@${name}`)),
  ),
  ...["ajv-coerce", "zod-coerce", "pydantic"].map((runtime) =>
    byTheCommand(
      json({ type: "object", properties: { n: { type: "number", minimum: -2.5 } } }),
      { runtime },
      figures.map((figure) => `{"n":${figure}}`),
    ),
  ),
  byTheCommand(`{"type":"number","multipleOf":${2n ** 70n}}`, ASSERTING, figures),
];
const built = ["js", "wasm"].map((kind) => readFileSync(path(`../../web/core/pkg/table.${kind}`), "base64"));

for (const [name, options] of [
  ["Chromium", { executablePath: process.env.CHROMIUM, args: ["--no-sandbox"] }],
  ["Firefox", { browser: "firefox", executablePath: process.env.FIREFOX }],
]) {
  test(`host names and numbers fare alike in ${name} and the command`, async (context) => {
    const browser = await launch(options);
    context.after(() => browser.close());
    const found = JSON.parse(await (await browser.newPage()).evaluate(judge, ...built, groups));
    const wrong = groups.flatMap(({ schema, column, payloads, due }, group) =>
      payloads
        .map((payload, row) => ({ schema, column, payload, due: due[row], got: found[group][row] }))
        .filter(({ due, got }) => Object.keys(due).some((field) => due[field] !== got[field])),
    );
    assert.deepEqual(wrong, []);
  });
}
