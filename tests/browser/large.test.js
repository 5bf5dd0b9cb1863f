// A file of payloads that is too large for an editor.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import {
  cell,
  cells,
  choose,
  eventually,
  headline,
  link,
  open,
  pageTest,
  settled,
  textOf,
} from "./support.js";

const schema = '{"properties": {"n": {}}}';

async function drop(page, buffer) {
  const pane = page.getByRole("region", { name: "Payloads" });
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    pane.getByRole("button", { name: "Open file" }).click(),
  ]);
  await chooser.setFiles({ name: "log.jsonl", mimeType: "text/plain", buffer });
  await page.getByText(/^log\.jsonl, \d+ MB/).waitFor();
}

/** In the page: the row that each saved draft has selected. */
async function savedRows() {
  const answer = (request) =>
    new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
  const store = (await answer(indexedDB.open("keyval-store"))).transaction("keyval").objectStore("keyval");
  return (await answer(store.getAll())).flatMap((draft) => draft.view?.row ?? []);
}

const log = (count, lineBreak = "\n") =>
  Array.from({ length: count }, (_, n) => (n === count - 2 ? '{"é": 1}' : `{"n":${n}}`)).join(lineBreak);

pageTest(
  "a million rows can be scrolled to the end, filtered, and found again after a reload",
  async (page) => {
    await open(page, link({ schema, payloads: "{}" }));
    await drop(page, Buffer.from(log(1_000_000)));
    const sentence = "1,000,000 of 1,000,000 pass as written, 999,999 once closed: 1 slips through";
    await eventually(() => headline(page), sentence);
    await page.locator(".table").evaluate((table) => table.scrollTo(0, table.scrollHeight));
    await cell(page, 999_999, 1).waitFor();
    await cell(page, 999_998, 1).click();
    await eventually(() => page.locator(".selected-payload").textContent(), '{"é": 1}');
    assert.ok((await page.locator(".cm-gutterElement").allTextContents()).includes("999999"));

    await page.keyboard.press("ControlOrMeta+Home");
    await eventually(() => cell(page, 0, 0).getAttribute("aria-selected"), "true");
    await page.keyboard.press("ControlOrMeta+End");
    await page.keyboard.press("ArrowUp");
    await eventually(() => cell(page, 999_998, 1).getAttribute("aria-selected"), "true");

    await eventually(() => page.evaluate(savedRows), [999_998]);
    await page.reload();
    await eventually(() => headline(page), sentence);
    await eventually(() => cell(page, 999_998, 1).getAttribute("aria-selected"), "true");
    await page.getByLabel(/^Only where/).check();
    await eventually(() => cells(page), ["pass reject"]);
  },
);

pageTest("the first rows come before the rest, and stay when the work is cancelled", async (page) => {
  // Many columns that each have to convert, so that there is time to cancel.
  const columns = ["closed", "strip", "open"].flatMap((keys) =>
    ["controlled", "loose"].map((types) => ({ keys, types })),
  );
  const branches = Array.from({ length: 200 }, (_, index) => ({
    properties: { n: { type: "string", minLength: 9 + index } },
  }));
  await open(page, link({ schema: JSON.stringify({ anyOf: branches }), payloads: "{}", columns }));
  await drop(page, Buffer.from(log(1_000_000)));
  await eventually(() => cell(page, 1, 0).getAttribute("data-verdict"), "reject");
  await eventually(
    async () => Number(await page.getByRole("grid").getAttribute("aria-rowcount")) > 300,
    true,
  );
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByRole("button", { name: "Try again" }).waitFor();
  assert.equal(await page.locator(".results").getAttribute("aria-busy"), "true");
  await page.locator(".table").evaluate((table) => table.scrollTo(0, 200 * 28));
  await eventually(() => cell(page, 205, 0).getAttribute("data-verdict"), "reject");
});

pageTest(
  "a large file reads alike in UTF-16 with CR LF, is saved whole, and leaves typed payloads a draft",
  async (page) => {
    await open(page, link({ schema, payloads: "{}" }));
    await page.getByRole("textbox", { name: "Payloads", exact: true }).fill("[1]");
    const text = log(100_000, "\r\n");
    await drop(page, Buffer.from(`\ufeff${text}`, "utf16le"));
    await eventually(
      () => headline(page),
      "100,000 of 100,000 pass as written, 99,999 once closed: 1 slips through",
    );
    const [download] = await Promise.all([page.waitForEvent("download"), choose(page, "File", /^Save/)]);
    assert.equal(JSON.parse(await readFile(await download.path(), "utf8")).payloads, text);
    await page.goBack();
    await settled(page);
    await eventually(() => textOf(page, "Payloads"), "[1]");
  },
);

pageTest("the rows of a large file that are not text are unreadable", async (page) => {
  await open(page, link({ schema, payloads: "{}" }));
  await drop(page, Buffer.from(log(200_000), "latin1"));
  await eventually(() => headline(page), /unreadable/);
});
