// What a reader is sent: a title and note, the view, and the embed.

import assert from "node:assert/strict";
import { cell, cells, choose, eventually, home, link, open, pageTest, paste, textOf } from "./support.js";

const TITLE = '"><img src=x> & more';
const NOTE = "First <b>line</b>\nSecond line";
const button = (page, name) => page.getByRole("button", { name, exact: true });
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const caption = (page) => page.locator(".caption :is(h2, p)").allTextContents();

pageTest(
  "a title and note are kept as text, and a link keeps them with the cell and view",
  async (page, context) => {
    await open(page);
    await choose(page, "File", "Title and note");
    await page.getByRole("textbox", { name: "Title" }).fill(TITLE);
    await page.getByRole("textbox", { name: "Note" }).fill(NOTE);
    await page.keyboard.press("Escape");
    await cell(page, 8, 0).click();
    await page.getByRole("tab", { name: "Inventory" }).click();
    await button(page, "Copy link").click();
    await page.getByText("Link copied").waitFor();

    const reader = await context.newPage();
    await open(reader, await clipboard(page));
    assert.deepEqual(await caption(reader), [TITLE, NOTE]);
    assert.equal(await reader.title(), `${TITLE} · Ajar`);
    await reader.getByRole("tab", { name: "Inventory", selected: true }).waitFor();
    await reader.getByRole("tab", { name: "Table" }).click();
    assert.equal(await cell(reader, 8, 0).getAttribute("aria-selected"), "true");

    await open(reader);
    assert.deepEqual(await caption(reader), [TITLE, NOTE]);
  },
);

pageTest("the snippet embeds a table that leaves its host and the drafts alone", async (page, context) => {
  const payloads = `${'{"a": 1}\n'.repeat(80)}{"b": 1}`;
  await open(page, link({ schema: '{"properties": {"a": {}}}', payloads, title: TITLE, view: { row: 80 } }));
  await choose(page, "File", "Embed in a page");
  await button(page, "Copy the HTML").click();
  await page.getByText("Copied.").waitFor();
  const snippet = await clipboard(page);
  await button(page, "Done").click();
  await paste(page, "Payloads", '"mine"');
  await eventually(() => cells(page), ["pass pass"]);
  const stored = () => page.evaluate(() => JSON.stringify(localStorage));
  const before = await stored();

  const host = await context.newPage();
  await host.addInitScript(() => {
    if (window !== top) indexedDB.open = () => reportError(new Error("The embed opened the drafts."));
  });
  const body = `<input autofocus><div style="height: 900px"></div>${snippet}`;
  await host.route(`${home}blog`, (route) => route.fulfill({ contentType: "text/html", body }));
  await host.goto(`${home}blog`);
  const frame = host.frameLocator("iframe");
  await eventually(() => cell(frame, 80, 1).getAttribute("data-verdict"), "reject");
  assert.deepEqual(await host.evaluate(() => [scrollY, document.activeElement.tagName]), [0, "INPUT"]);
  assert.equal(await host.locator("iframe").getAttribute("title"), TITLE);
  assert.equal(await frame.getByRole("heading", { level: 1 }).textContent(), TITLE);

  await frame.getByRole("radio", { name: "Strip" }).click();
  await eventually(() => cell(frame, 80, 1).getAttribute("data-outcome"), "changed");
  assert.equal(await stored(), before);
  const [whole] = await Promise.all([
    context.waitForEvent("page"),
    frame.getByRole("link", { name: "Open in Ajar" }).click(),
  ]);
  await whole.getByRole("radio", { name: "Strip", checked: true }).waitFor();
  assert.equal(await textOf(whole, "Schema"), '{"properties": {"a": {}}}');

  await host.goto(`${home}?embed#v1=broken`);
  await eventually(() => host.getByRole("alert").textContent(), /damaged/);
  assert.doesNotMatch(await host.locator("body").textContent(), /mine/);
});
