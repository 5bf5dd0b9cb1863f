// Input as people have it, and what their runtime and handler do with it.

import assert from "node:assert/strict";
import { cell, cells, choose, eventually, headline, link, open, pageTest, paste, textOf } from "./support.js";

const object = (properties, required = []) => ({ type: "object", properties, required });
const lines = (...values) => values.map((value) => JSON.stringify(value)).join("\n");
const inspector = (page) => page.locator(".inspector").textContent();
const button = (page, name) => page.getByRole("button", { name });
const AS_WRITTEN = [{ keys: "as-written", types: "strict" }];

pageTest("an MCP tool list and a log of mixed responses give the table", async (page) => {
  const tools = [
    { name: "get_stock", inputSchema: object({ sku: { type: "string" } }, ["sku"]) },
    { name: "reorder", inputSchema: object({ count: { type: "integer" } }) },
  ];
  const chat = (message, finish_reason) => ({ choices: [{ index: 0, message, finish_reason }] });
  const call = (name, text) => ({ id: "c", type: "function", function: { name, arguments: text } });
  const log = lines(
    chat({ tool_calls: [call("get_stock", '{"sku":"A1"}'), call("reorder", '{"cuont":2}')] }, "tool_calls"),
    {
      type: "message",
      content: [{ type: "tool_use", id: "t", name: "reorder", input: { count: "2" } }],
      stop_reason: "tool_use",
    },
    { candidates: [{ content: { parts: [{ functionCall: { name: "delete_all", args: {} } }] } }] },
    chat({ content: null, refusal: "No." }, "stop"),
    chat({ tool_calls: [call("get_stock", '{"sku":"A')] }, "length"),
    { sku: "B2" },
  );
  await open(page, link({ schema: "", payloads: "" }));
  await paste(page, "Schema", JSON.stringify({ jsonrpc: "2.0", id: 1, result: { tools } }, null, 2));
  await paste(page, "Payloads", log);
  const routed = [
    "pass pass",
    "pass reject",
    "reject reject",
    "reject reject",
    "refused refused",
    "truncated truncated",
  ];
  await eventually(() => cells(page), [...routed, "pass pass"]);
  await button(page, "Read as MCP tools in JSON").waitFor();
  await button(page, "Read as a log in JSON").waitFor();

  await cell(page, 1, 1).click();
  await eventually(() => inspector(page), /Did you mean count/);
  assert.match((await page.locator(".marked").allTextContents()).join(""), /cuont/);
  await cell(page, 3, 0).click();
  await eventually(() => inspector(page), /delete_all/);

  await page.getByRole("combobox", { name: /The tool/ }).selectOption("reorder");
  await eventually(() => cells(page), [...routed, "unknown unknown"]);
});

pageTest("a Python dict is offered, never assumed", async (page) => {
  await open(
    page,
    link({ schema: "type: object\nrequired: [a]", payloads: "{'a': None}", columns: AS_WRITTEN }),
  );
  assert.deepEqual(await cells(page), ["unreadable"]);
  await button(page, "Read as YAML").waitFor();
  await button(page, "Read it as Python literals instead").click();
  await eventually(() => cells(page), ["pass"]);
  assert.equal(await textOf(page, "Payloads"), "{'a': None}");
});

pageTest("the YAML version decides what `no` is, and the word is pointed out", async (page) => {
  const schema = JSON.stringify(object({ country: { type: "string" } }));
  await open(page, link({ schema, payloads: "country: no", columns: AS_WRITTEN }));
  assert.deepEqual(await cells(page), ["pass"]);
  await eventually(() => page.locator(".cm-lintRange.tone-converted").allTextContents(), ["no"]);
  await button(page, "Read as YAML").click();
  await page.getByRole("radio", { name: /^1\.1/ }).click();
  await eventually(() => cells(page), ["reject"]);
});

pageTest("one click shows pass through, drop and reject on one row", async (page) => {
  const schema = JSON.stringify(
    object({ on: { type: "boolean" }, mail: { type: "string", format: "email" } }),
  );
  await open(page, link({ schema, payloads: lines({ x: 1 }, { on: "false" }) }));
  await choose(page, "Columns", "Compare Ajv, Zod and Pydantic");
  await eventually(
    () => cells(page, "outcome"),
    ["slipped changed changed rejected", "rejected rejected changed rejected"],
  );
  assert.equal(await page.locator(".table").evaluate((table) => table.scrollWidth - table.clientWidth), 0);

  await cell(page, 1, 1).click();
  await page.getByRole("radio", { name: "z.coerce" }).click();
  await eventually(() => inspector(page), /z\.coerce\.boolean\(\) turns any non-empty string into true/);
  assert.match(await headline(page), /2 in Zod \(z\.coerce\)/);
  await cell(page, 0, 0).click();
  await eventually(() => page.locator(".toggles").textContent(), /new Ajv\(\) would throw.*format: "email"/);
});

pageTest("the handler's signature decides what an invented key does", async (page) => {
  const schema = JSON.stringify(object({ path: { type: "string" } }, ["path"]));
  await open(
    page,
    link({ schema, payloads: lines({ path: "/", dry_run: false }), view: { row: 0, column: 0 } }),
  );
  assert.match(await inspector(page), /TypeError: unexpected keyword argument dry_run/);
  await button(page, "Edit the handler").click();
  const signature = page.getByRole("textbox", { name: /Python signature/ });
  assert.match(await signature.inputValue(), /^def handler\(.*path/);
  await signature.fill("def purge(path, **rest):");
  await eventually(() => inspector(page), /\*\*rest swallows dry_run/);
  await signature.fill("def purge(path, dry_run=True):");
  await eventually(() => cell(page, 0, 0).textContent(), /overrides/);
  await button(page, "Derive it from the schema").click();
  await eventually(() => inspector(page), /unexpected keyword argument dry_run/);
});

pageTest("a rejected cell offers a retry message", async (page) => {
  const schema = JSON.stringify(object({ days: { type: "integer" }, city: { type: "string" } }, ["city"]));
  await open(page, link({ schema, payloads: lines({ days: "3" }), view: { row: 0, column: 0 } }));
  await page.getByText("Retry message for the model").click();
  await page.getByRole("button", { name: "Copy", exact: true }).click();
  await eventually(
    () => page.evaluate(() => navigator.clipboard.readText()),
    /^Your arguments were rejected.*(\n- (\(top level\): .*city|\/days: Expected .*integer).*){2}$/,
  );
});

pageTest("trying to break it keeps YAML payloads readable", async (page) => {
  const schema = JSON.stringify(object({ on: { type: "boolean" } }));
  await open(page, link({ schema, payloads: "on: true", columns: AS_WRITTEN }));
  await button(page, "Try to break it").click();
  await eventually(async () => (await cells(page)).join(" "), /^pass( pass| reject)+$/);
});

pageTest(
  "the audit says which tool it covers, and a long name fits a phone",
  async (page) => {
    const tools = ["create_a_comment_on_a_review_of_a_pull_request", "b"].map((name) => ({
      name,
      inputSchema: object({}),
    }));
    await open(page, link({ schema: JSON.stringify(tools), payloads: "{}" }));
    await page.getByRole("tab", { name: "Audit" }).click();
    await page.getByText("This covers one of the 2 schemas").waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  },
  { viewport: { width: 390, height: 844 } },
);
