// Logs in the page: streams, transcripts, the skipped records, and texts that are not what they should be.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { cell, cells, eventually, headline, link, open, pageTest, paste, textOf } from "./support.js";

const read = (name) => readFileSync(new URL(`../logs/${name}`, import.meta.url), "utf8");
const schema = read("tools.json");
const button = (page, name) => page.getByRole("button", { name });
const account = (page) => page.locator(".account > p").textContent();
const BOTH = ["pass pass", "pass reject"];

async function choosePayloads(page, name, buffer) {
  const chosen = page.waitForEvent("filechooser");
  await page.getByRole("region", { name: "Payloads" }).getByRole("button", { name: /^Open/ }).click();
  await (await chosen).setFiles({ name, mimeType: "application/octet-stream", buffer });
}

pageTest("a pasted stream is assembled, and its marks are in its chunks", async (page) => {
  await open(page, link({ schema, payloads: "\n" }));
  await paste(page, "Payloads", read("recorded/anthropic-stream.log"));
  await eventually(() => cells(page), BOTH);
  await cell(page, 1, 1).click();
  await eventually(async () => (await page.locator(".marked").allTextContents()).join(""), /dry_run/);
  await paste(page, "Payloads", read("recorded/anthropic-stream-cut.log"));
  await eventually(() => cells(page), ["pass pass", "truncated truncated"]);
  assert.match(
    await page.locator('.table tr[aria-rowindex="3"] th').textContent(),
    /remove_doc\{"id.*call_2/,
  );
});

pageTest("a coding agent's transcript gives its calls, and shows what was skipped", async (page) => {
  await open(page, link({ schema, payloads: "\n" }));
  await paste(page, "Payloads", read("recorded/claude-code.log"));
  await eventually(() => cells(page), BOTH);
  assert.equal(
    await account(page),
    "6 records: 2 calls judged, 4 skipped (2 tool results, 1 user turn, 1 prose)",
  );
  await button(page, "Show the skipped ones").click();
  const listed = () => page.locator(".skipped button").allTextContents();
  await eventually(listed, ["Line 3", "Line 5"]);
  await page.getByRole("radio", { name: "1 prose" }).click();
  await eventually(listed, ["Line 6"]);
  await button(page, "Line 6").click();
  await eventually(() => page.evaluate(() => document.activeElement.ariaLabel), "Payloads");
});

pageTest("plain payloads show nothing of logs, and a log with no call says so", async (page) => {
  await open(page);
  assert.equal(await page.locator(".account").count(), 0);
  await open(page, link({ schema, payloads: '{"role": "user", "content": "Hi"}' }));
  await eventually(() => headline(page), /Nothing was judged/);
});

pageTest("pointers find the calls of an unknown shape", async (page) => {
  const payloads = '{"ts": 1, "what": "remove_doc", "with": {"id": "n1", "dry_run": true}}';
  await open(page, link({ schema, payloads }));
  assert.deepEqual(await cells(page), ["unknown unknown"]);
  await button(page, "Read as a log in JSON").click();
  await page.getByRole("textbox", { name: "Pointer to the name" }).fill("/what");
  await page.getByRole("textbox", { name: "Pointer to the arguments" }).fill("/with");
  await eventually(() => cells(page), ["pass reject"]);
});

pageTest("a payload that names no tool waits for one to be picked", async (page) => {
  await open(page, link({ schema, payloads: '{"path": "a.md"}', view: { row: 0 } }));
  assert.deepEqual(await cells(page), ["unknown unknown"]);
  await button(page, "Judge such payloads as read_doc").click();
  await eventually(() => cells(page), ["pass pass"]);
});

pageTest("a malformed call is named in its cell", async (page) => {
  const columns = ["strict", "controlled"].map((types) => ({ keys: "closed", types }));
  await open(
    page,
    link({ schema, columns, payloads: '{"type": "function_call", "name": "ping", "arguments": ""}' }),
  );
  assert.deepEqual(await cells(page, "outcome"), ["unreadable changed"]);
  assert.match(await cell(page, 0, 0).textContent(), /empty arguments/);
});

pageTest(
  "a gzipped log is read, and bytes that are not text spoil one row, in a small file and a large",
  async (page) => {
    const line = (path) => Buffer.from(`{"tool": "read_doc", "args": {"path": "${path}"}}\n`, "latin1");
    const log = Buffer.concat([line("a"), line("caf\xe9"), line("b")]);
    for (const padding of [0, 3 << 20]) {
      await open(page, link({ schema, payloads: "\n" }));
      await eventually(() => cells(page), []);
      await choosePayloads(
        page,
        "calls.jsonl.gz",
        gzipSync(Buffer.concat([log, Buffer.alloc(padding, "\n")])),
      );
      await eventually(() => cells(page), ["pass pass", "unreadable unreadable", "pass pass"]);
    }
  },
);

pageTest("a sample in the schema's place is offered a schema, and a map one of its own", async (page) => {
  await open(page, link({ schema: '{"city": "Oslo"}', payloads: "" }));
  await button(page, "Infer a schema from it").click();
  await eventually(() => cells(page), ["pass pass"]);
  assert.equal(await textOf(page, "Payloads"), '{"city": "Oslo"}');
  await paste(page, "Schema", '{"Name": {"type": "string"}, "Place": {"properties": {"town": {}}}}');
  await button(page, "Use Place").click();
  await eventually(() => cells(page), ["pass reject"]);
});
