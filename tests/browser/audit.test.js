// From a schema to its leaks, their proof and their fix.

import assert from "node:assert/strict";
import { schemaOf } from "../bench/workloads.js";
import { holdUp, STICKS, stuckWorkers } from "./stuck.js";
import {
  cells,
  choose,
  editor,
  eventually,
  headline,
  link,
  open,
  pageTest,
  paste,
  textOf,
} from "./support.js";

const SHIPMENT = `{
  "type": "object",
  "properties": {
    "to": { "type": "object", "properties": { "zip": { "type": "string" } } },
    "labels": { "type": "object", "additionalProperties": { "type": "string" } }
  }
}`;

const button = (page, name) => page.getByRole("button", { name, exact: typeof name === "string" });
const tab = (page, name) => page.getByRole("tab", { name });
const standings = (page) => page.locator(".standing").allTextContents();

pageTest("a pasted schema gets a witness, and closing stops it", async (page) => {
  await open(page);
  await choose(page, "File", "New");
  await paste(page, "Schema", SHIPMENT);
  await eventually(
    () => page.locator(".witness code").allTextContents(),
    ['{"unexpected": true}', '{"to": {"unexpected": true}}'],
  );
  assert.deepEqual(await standings(page), ["open", "open", "extension zone"]);
  assert.ok((await editor(page, "Schema").locator(".cm-lintRange").count()) >= 2);

  await button(page, "Add to the table").last().click();
  await eventually(() => cells(page, "outcome"), ["slipped rejected"]);

  await button(page, "Close the schema…").click();
  await eventually(
    async () =>
      (await page.locator("dialog .cm-changedText").allTextContents()).join("").match(/additionalProperties/g)
        ?.length,
    2,
  );
  assert.equal(await textOf(page, "Schema"), SHIPMENT);
  await button(page, "Apply").click();
  await eventually(() => cells(page), ["reject reject"]);
  await tab(page, "Audit").click();
  await eventually(() => standings(page), ["closed", "closed", "extension zone"]);

  await button(page, "Undo").click();
  await eventually(() => textOf(page, "Schema"), SHIPMENT);
});

pageTest("one object is closed alone, and a switch keeps another open", async (page) => {
  await page.goto(link({ schema: SHIPMENT, payloads: '{"z": 1}', view: { tab: "audit" } }));
  await button(page, "Close this object…").last().click();
  await button(page, "Apply").click();
  await eventually(() => standings(page), ["open", "closed", "extension zone"]);
  await page.getByRole("switch", { name: "Close (top)" }).click();
  await eventually(() => headline(page), "1 of 1 pass as written, 1 once closed.");
  await page.getByText("No leaks").waitFor();
  await page.getByRole("switch", { name: "Close (top)" }).click();
  await eventually(() => headline(page), /1 slips through/);
});

pageTest("a fix is one click, and a repair is shown first", async (page) => {
  await page.goto(link({ schema: '{"requried": ["id"], "additionalProperties": false}', payloads: "" }));
  await button(page, "Rename to required").click();
  await button(page, /^Repair/).click();
  await page.getByText("This is not closing").waitFor();
  await button(page, "Apply").click();
  await eventually(
    () => textOf(page, "Schema"),
    '{"required": ["id"], "additionalProperties": false, "properties": {"id": {}}}',
  );
});

pageTest("a schema error offers its fix beside the message", async (page) => {
  await open(page, link({ schema: '{"properties": {"é": {"required": true}}}', payloads: "{}" }));
  await button(page, "Use the list form").click();
  await eventually(() => cells(page), ["reject reject"]);
});

pageTest("trying to break it adds to the payloads, or says that it cannot", async (page) => {
  await open(
    page,
    link({ schema: '{"properties": {"days": {"type": "integer"}}}', payloads: '{"days": 9}' }),
  );
  await button(page, "Try to break it").click();
  await eventually(
    () => textOf(page, "Payloads"),
    '{"days": 9}\n{}\n{"unexpected": true}\n{"dyas": 1}\n{"days": "1"}\n{"days": null}',
  );
  await eventually(() => headline(page), "4 of 6 pass as written, 2 once closed: 2 slip through");
  await paste(page, "Schema", '{"not": {}}');
  await button(page, "Try to break it").click();
  await eventually(() => page.getByRole("alert").textContent(), /could not make a payload/);
});

pageTest("every payload that is added is scrolled into view", async (page) => {
  const payloads = '{"days": 9}\n'.repeat(60);
  await open(page, link({ schema: '{"properties": {"days": {"type": "integer"}}}', payloads }));
  await button(page, "Try to break it").click();
  await eventually(() => headline(page), /of 65 pass/);
  for (const part of [".table", ".pane + .pane .cm-scroller"]) {
    const below = (view) => view.scrollHeight - view.scrollTop - view.clientHeight < 10;
    await eventually(() => page.locator(part).evaluate(below), true);
  }
});

pageTest("the inventory groups a long log, filters the table and declares a key", async (page) => {
  const row = (index) =>
    index % 1000 === 7 ? { to: { zipp: "x" } } : index % 2 ? { rush: index } : { to: 5 };
  await open(
    page,
    link({
      schema: SHIPMENT,
      payloads: Array.from({ length: 100_000 }, (_, index) => JSON.stringify(row(index))).join("\n"),
    }),
  );
  await tab(page, "Inventory").click();
  const groups = () =>
    page.locator(".inventory tbody tr").evaluateAll((rows) =>
      rows.map((row) =>
        [...row.cells]
          .slice(0, 3)
          .map((cell) => cell.textContent)
          .join(" | "),
      ),
    );
  await eventually(groups, [
    "49,900 | /rush | integer 135",
    '100 | /to/zipp Did you mean zip? | string "x"',
    "50,000 | /toExpected object, got number 5. | integer 5",
  ]);
  await button(page, "Declare").first().click();
  await eventually(() => textOf(page, "Schema"), /"rush": \{"type": "integer"\}/);
  await button(page, "Show 100 rows").click();
  await eventually(
    async () => (await page.locator(".table .number").allTextContents()).slice(0, 2),
    ["8", "1,008"],
  );
  await button(page, "Show all rows").click();
  await eventually(async () => (await page.locator(".table .number").allTextContents())[0], "1");
});

pageTest("an audit that never ends holds up neither the table nor the next audit", async (page) => {
  const schema = JSON.stringify({ title: STICKS, properties: { a: {} }, required: ["a"] });
  await holdUp(page, "audit");
  await open(page, link({ schema, payloads: "{}" }));
  await tab(page, "Audit").click();
  await page.getByText("Auditing…").waitFor();
  await paste(page, "Payloads", "1\n2");
  await eventually(() => headline(page), /^2 of 2 pass/);
  await eventually(() => stuckWorkers(page), 1);
  await paste(page, "Schema", SHIPMENT);
  await eventually(() => standings(page), ["open", "open", "extension zone"]);
  await eventually(() => stuckWorkers(page), 0);
});

pageTest("the diff of a large schema with a change in every part opens", async (page) => {
  await open(page, link({ schema: JSON.stringify(JSON.parse(schemaOf(1000)), null, 2), payloads: "{}" }));
  await page.getByRole("button", { name: /^Close the schema/ }).click();
  await page.locator("dialog .cm-changedText", { hasText: "additionalProperties" }).first().waitFor();
});
