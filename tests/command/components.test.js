// A text of many schemas is audited and closed in one go, with the results of taking each in turn.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ajar } from "./support.js";

const to = (name) => ({ $ref: `#/components/schemas/${name}` });
const object = (properties) => ({ type: "object", properties });
const schemas = {
  Address: object({ city: { type: "string" } }),
  Base: object({ id: { type: "integer" } }),
  Order: object({ home: to("Address"), buyer: to("User"), extra: to("Anything") }),
  User: { allOf: [to("Base"), object({ orders: { type: "array", items: to("Order") } })] },
  Alias: to("Address"),
  Anything: { type: "object" },
  "Odd/name": object({ inner: to("Part/properties/a"), odd: to("Odd~1name") }),
  Part: object({ a: object({ b: {} }) }),
  InPaths: object({ x: {} }),
  Outward: object({ body: { $ref: "#/components/requestBodies/Body" } }),
  ...Object.fromEntries([1, 2, 3, 4].map((index) => [`Leaf${index}`, object({ [`key${index}`]: {} })])),
};
const document = JSON.stringify(
  {
    openapi: "3.1.0",
    paths: { "/": { schema: { allOf: [to("InPaths"), object({ y: {} })] } } },
    components: { schemas, requestBodies: { Body: object({ z: {} }) } },
  },
  null,
  2,
);

test("closing every component gives what closing each in turn does", () => {
  const inTurn = Object.keys(schemas).reduce(
    (schema, name) => ajar(["close", "schema", "--tool", name], { schema }).stdout,
    document,
  );
  const { stdout, stderr } = ajar(["close", "schema"], { schema: document });
  assert.equal(stdout, inTurn);
  const closed = JSON.parse(stdout).components.schemas;
  const isClosed = (name) => closed[name].additionalProperties === false;
  assert.deepEqual(["Address", "Part", "Leaf4", "Base", "InPaths"].map(isClosed), [
    true,
    true,
    true,
    false,
    false,
  ]);
  const line = document.split("\n").findIndex((text) => text.includes('"InPaths": {')) + 1;
  assert.match(stderr, new RegExp(`schema:${line}:`));
});

test("each flaw is reported once, at its own line", () => {
  const { findings } = JSON.parse(ajar(["audit", "schema", "--json"], { schema: document }).stdout);
  const leaks = findings.filter(({ rule }) => rule === "open-object");
  const names = "Address Base Order User Odd~1name a Part InPaths Outward Body Leaf1 Leaf2 Leaf3 Leaf4";
  assert.deepEqual(leaks.map(({ pointer }) => pointer.split("/").pop()).sort(), names.split(" ").sort());
  for (const { pointer, line } of leaks)
    assert.ok(document.split("\n")[line - 1].includes(pointer.split("/").pop().replace("~1", "/")), pointer);
});

/** A ring of components, and as many more that each lead into it. */
function ring(size) {
  const part = (index) => [
    [`Link${index}`, object({ next: to(`Link${(index + 1) % size}`) })],
    [`Entry${index}`, object({ first: to(`Link${index}`) })],
  ];
  const schemas = Object.fromEntries(Array.from({ length: size }, (_, index) => part(index)).flat());
  return JSON.stringify({ openapi: "3.1.0", components: { schemas } });
}

test("past the work limit, what was done is printed and what was not is named", () => {
  const leaks = ({ stdout }) =>
    JSON.parse(stdout).findings.filter(({ severity }) => severity === "leak").length;
  const closed = ({ stdout }) => stdout.split("additionalProperties").length - 1;
  for (const [args, count, status] of [
    [["audit", "schema", "--json"], leaks, 1],
    [["close", "schema"], closed, 0],
  ]) {
    const whole = ajar(args, { schema: ring(100) });
    assert.deepEqual([count(whole), whole.status, whole.stderr], [200, status, ""]);
    const part = ajar([...args, "--max-work", "0"]);
    const [, skipped] = part.stderr.match(/work limit.* (\d+), starting with `Entry\d+`.*--max-work/);
    assert.deepEqual([count(part), part.status], [200 - skipped, 2]);
    assert.match(ajar([args[0], "--help"]).stdout, /--max-work.*default: 25\]/s);
  }
});

test("a document that closing takes past 16 MB is refused", () => {
  const { status, stderr } = ajar(["close", "schema"], { schema: ring(2).padEnd(2 ** 24) });
  assert.match(stderr, /limit of 16 MB/);
  assert.equal(status, 2);
});
