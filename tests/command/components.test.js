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
