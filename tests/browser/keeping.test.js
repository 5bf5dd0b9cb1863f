// Links, files and drafts.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFile } from "node:fs/promises";
import { inflateRawSync } from "node:zlib";
import {
  cell,
  cells,
  choose,
  editor,
  eventually,
  headline,
  home,
  link,
  open,
  pageTest,
  paste,
  settled,
  textOf,
} from "./support.js";

const fixture = (name) => readFile(new URL(`../fixtures/${name}`, import.meta.url), "utf8");

async function copyLink(page) {
  await page.getByRole("button", { name: "Copy link" }).click();
  await page.getByText("Link copied").waitFor();
  return page.evaluate(() => navigator.clipboard.readText());
}

const unpack = (address) => JSON.parse(inflateRawSync(Buffer.from(address.split("#v1=")[1], "base64url")));

async function pick(page, click, name, buffer) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), click()]);
  await chooser.setFiles({ name, buffer, mimeType: "application/json" });
}

/** Types a payload, and waits until it has been judged and saved. */
async function write(page, payloads) {
  await paste(page, "Payloads", payloads);
  await eventually(() => page.locator(".table tbody code").allTextContents(), [payloads]);
  await page.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open("keyval-store").onsuccess = ({ target }) => {
          target.result.transaction("keyval").objectStore("keyval").count().onsuccess = resolve;
        };
      }),
  );
}

pageTest("a copied link reproduces the exact state", async (page, context) => {
  await open(page);
  await paste(page, "Payloads", '{"city":  "北京"}\n\n{"city": "x", "days": "2", "z": 1}');
  await page.getByRole("radio", { name: "Strip" }).click();
  await page.getByRole("radio", { name: "Loose" }).click();
  await eventually(() => cells(page, "outcome"), ["clean clean", "rejected changed"]);
  await cell(page, 1, 1).click();
  const address = await copyLink(page);
  assert.equal(unpack(address).payloads, await textOf(page, "Payloads"));

  const other = await context.newPage();
  await open(other, address);
  assert.deepEqual(await cells(other, "outcome"), ["clean clean", "rejected changed"]);
  assert.equal(await cell(other, 1, 1).getAttribute("aria-selected"), "true");
  assert.deepEqual(unpack(await copyLink(other)).schema, unpack(address).schema);

  await paste(other, "Payloads", "{}");
  await eventually(() => other.url(), home);
});

pageTest("a released link, file and draft open whole", async (page) => {
  const file = await fixture("v1.ajar.json");
  const isWhole = async () => {
    await eventually(() => cells(page), ["pass pass pass", "pass reject pass"]);
    const { columns, ...rest } = unpack(await copyLink(page));
    const { columns: expectedColumns, ...expected } = JSON.parse(file);
    assert.deepEqual([rest, columns.slice(1)], [expected, expectedColumns.slice(1)]);
  };
  await open(page, home + new URL(await fixture("v1.link")).hash);
  await isWhole();

  await choose(page, "File", "New");
  await pick(page, () => choose(page, "File", "Open a scenario"), "v1.ajar.json", Buffer.from(file));
  await isWhole();

  await page.evaluate(
    ({ entry, file }) =>
      new Promise((resolve) => {
        localStorage.clear();
        localStorage.setItem("ajar.draft.1", entry);
        indexedDB.open("keyval-store").onsuccess = ({ target }) => {
          target.result
            .transaction("keyval", "readwrite")
            .objectStore("keyval")
            .put(JSON.parse(file), "ajar.draft.1").onsuccess = resolve;
        };
      }),
    { entry: await fixture("v1.draft-entry.json"), file },
  );
  await page.goto("about:blank");
  await open(page);
  await isWhole();
});

pageTest("a damaged link says so, and leaves the draft alone", async (page) => {
  await open(page);
  await write(page, '{"city":"mine"}');
  await page.goto(link({ schema: "{}", payloads: "1" }).slice(0, -9));
  await eventually(() => page.getByRole("alert").textContent(), /This link is damaged/);
  await page.reload();
  await eventually(() => page.getByRole("alert").textContent(), /This link is damaged/);
  assert.equal(await textOf(page, "Payloads"), '{"city":"mine"}');
  await page.goto(`${home}#v7=abc`);
  await eventually(() => page.getByRole("alert").textContent(), /newer Ajar/);
});

pageTest("work survives a reload, a link and an example, even edited ones", async (page) => {
  await open(page);
  await write(page, '{"city":"mine"}');
  await page.reload();
  await eventually(() => textOf(page, "Payloads"), '{"city":"mine"}');

  await page.goto(link({ schema: "{}", payloads: '"theirs"' }));
  await eventually(() => textOf(page, "Payloads"), '"theirs"');
  await write(page, '"theirs, edited"');
  await page.getByRole("button", { name: "Back to my draft" }).click();
  await eventually(() => textOf(page, "Payloads"), '{"city":"mine"}');

  await choose(page, "Examples", "Misspelt refund");
  await eventually(() => headline(page), /^4 of 5 pass as written/);
  await choose(page, "File", /theirs, edited/);
  await eventually(() => textOf(page, "Payloads"), '"theirs, edited"');
  await page.goBack();
  await page.goBack();
  await eventually(() => textOf(page, "Payloads"), '{"city":"mine"}');
});

pageTest("two tabs on one draft keep both versions", async (page, context) => {
  await open(page);
  await write(page, '"shared"');
  const other = await context.newPage();
  await open(other);
  await write(other, '"second tab"');
  await page.bringToFront();
  await write(page, '"first tab"');
  for (const [tab, text] of [
    [page, '"first tab"'],
    [other, '"second tab"'],
  ]) {
    await tab.reload();
    await eventually(() => textOf(tab, "Payloads"), text);
  }
});

pageTest("a long link offers a file, which opens again", async (page) => {
  const payloads = JSON.stringify({ city: randomBytes(9000).toString("hex") });
  await open(page);
  await paste(page, "Payloads", payloads);
  await copyLink(page);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save as a file" }).click(),
  ]);
  const saved = await readFile(await download.path());
  assert.equal(JSON.parse(saved).payloads, payloads);
  await choose(page, "File", "New");
  await pick(page, () => choose(page, "File", "Open a scenario"), download.suggestedFilename(), saved);
  await eventually(() => cells(page), ["pass pass"]);
  await pick(page, () => choose(page, "File", "Open a scenario"), "other.json", Buffer.from("[]"));
  await eventually(() => page.getByRole("alert").textContent(), /not an Ajar scenario/);
});

pageTest("files are picked or dropped into the editors, and that can be undone", async (page) => {
  await open(page);
  const utf16 = Buffer.from('\ufeff{"city":"Tromsø"}\r\n{}\r\n', "utf16le");
  await pick(
    page,
    () => page.getByRole("button", { name: "Open file" }).last().click(),
    "calls.jsonl",
    utf16,
  );
  await eventually(() => cells(page), ["pass pass", "reject reject"]);
  assert.equal(await textOf(page, "Payloads"), '{"city":"Tromsø"}\n{}\n');

  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(['{"maxProperties": 0}'], "schema.json"));
    return transfer;
  });
  await editor(page, "Schema").dispatchEvent("drop", { dataTransfer });
  await eventually(() => cells(page), ["reject reject", "pass pass"]);
  await editor(page, "Schema").press("ControlOrMeta+z");
  await settled(page);
  await eventually(() => cells(page), ["pass pass", "reject reject"]);
});

pageTest("a second tab never writes over the draft that the first one shows", async (page, context) => {
  await open(page);
  await write(page, '"first tab"');
  const other = await context.newPage();
  await open(other);
  await write(other, '"second tab"');
  await page.reload();
  await eventually(() => textOf(page, "Payloads"), '"first tab"');
});

pageTest("going back withdraws a proposed change", async (page) => {
  await open(page);
  await choose(page, "Examples", "Nested objects");
  await eventually(() => textOf(page, "Schema"), /address/);
  await page.getByRole("button", { name: "Close the schema" }).click();
  await page.getByRole("dialog").waitFor();
  await page.goBack();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.match(await textOf(page, "Schema"), /city/);
});
