// The page in Chinese, and typing with an input method.

import assert from "node:assert/strict";
import { press } from "./flow.js";
import { cell, cells, editor, eventually, headline, link, open, pageTest, textOf } from "./support.js";

const SCHEMA = '{"properties": {"unit": {"enum": ["c", "f", "k"]}, "city": {"type": "string"}}}';
const pageLanguage = (page) => page.locator("html").getAttribute("lang");

pageTest(
  "the page follows the browser's language until the user chooses",
  async (page) => {
    await open(page);
    assert.equal(await headline(page), "10 条载荷，按原样通过 4 条，封闭后通过 2 条：2 条漏过");
    assert.equal(await pageLanguage(page), "zh-CN");
    assert.match(await page.title(), /放过了什么/);

    await press(page, "English");
    await eventually(() => pageLanguage(page), "en");
    await open(page);
    assert.match(await headline(page), /^4 of 10 pass/);
  },
  { locale: "zh-CN" },
);

pageTest(
  "any other language gets English, and never loads the Chinese",
  async (page) => {
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await open(page);
    assert.match(await headline(page), /^4 of 10 pass/);
    const loaded = () => requests.some((address) => address.includes("/chinese-"));
    assert.equal(loaded(), false);
    await press(page, "中文");
    await eventually(loaded, true);
  },
  { locale: "de-DE" },
);

pageTest(
  "the page starts in English if the Chinese cannot be loaded, and the switch says why",
  async (page) => {
    await page.route("**/chinese-*", (route) => route.abort());
    await open(page);
    assert.equal(await pageLanguage(page), "en");
    await press(page, "中文");
    await page.getByRole("alert").getByText("could not be loaded").waitFor();
  },
  { locale: "zh-CN" },
);

pageTest(
  "Chinese lists and sentences take Chinese punctuation, and the user's own spaces stay",
  async (page) => {
    await open(page, link({ schema: SCHEMA, payloads: '{"unit": "摄 氏"} {"citi": 1}' }));
    await cell(page, 0, 1).click();
    await eventually(
      () => page.locator(".inspector").textContent(),
      /应为 "c"、"f" 或 "k"，实际是 "摄 氏"。/,
    );
    await cell(page, 1, 1).click();
    await eventually(() => page.locator(".inspector").textContent(), /citi 未声明。是不是想写 city？/);
  },
  { locale: "zh-CN" },
);

pageTest(
  "a switch rewords the editors, their marks, search and completions, and keeps their history",
  async (page) => {
    await open(page, link({ schema: SCHEMA, payloads: '{"city": 1}' }));
    await editor(page, "Payloads").focus();
    await page.keyboard.press("End");
    await page.keyboard.type(" 7");
    await page.keyboard.press("ControlOrMeta+f");
    await page.getByPlaceholder("Find").waitFor();

    await press(page, "中文");
    await page.getByPlaceholder("查找").waitFor();
    await editor(page, "载荷").locator(".cm-lintRange").hover();
    await page.locator(".cm-tooltip-lint").getByText("类型应为 string").waitFor();
    await editor(page, "载荷").focus();
    await page.keyboard.press("ControlOrMeta+z");
    assert.equal(await textOf(page, "载荷"), '{"city": 1}');

    await editor(page, "Schema").focus();
    await page.keyboard.press("ControlOrMeta+Home");
    await page.keyboard.press("ArrowRight");
    await page.keyboard.type('"requ');
    await page.getByRole("listbox", { name: "补全建议" }).getByText("必须出现的键").waitFor();
  },
);

// Each text is judged, and marked right where the caret is, while it is still being composed.
for (const { name, schema, payloads, before } of [
  { name: "Payloads", schema: '{"properties": {"城市": {}}}', payloads: '{"": 1}', before: '{"' },
  {
    name: "Schema",
    schema: '{"required": [""], "properties": {"城市": {}}, "additionalProperties": false}',
    payloads: '{"城市": 1}',
    before: '{"required": ["',
  },
]) {
  pageTest(
    `composition in the ${name} editor outlasts the results and marks that arrive during it`,
    async (page, context) => {
      const original = name === "Schema" ? schema : payloads;
      const holding = (text) => before + text + original.slice(before.length);
      const input = await context.newCDPSession(page);
      await open(page, link({ schema, payloads, view: { row: 0 } }));
      await editor(page, name).focus();
      for (const _ of before) await page.keyboard.press("ArrowRight");
      await page.evaluate(() => {
        window.compositions = 0;
        addEventListener("compositionstart", () => window.compositions++, true);
      });

      for (const text of ["c", "cheng", "cheng shi", "城 shi"]) {
        await input.send("Input.imeSetComposition", {
          text,
          selectionStart: text.length,
          selectionEnd: text.length,
        });
        await eventually(
          () => cell(page, 0, 1).textContent(),
          new RegExp(`(key ${text}|${text} is missing)$`),
        );
        await editor(page, name).locator(".cm-lintRange").first().waitFor();
        assert.equal(await textOf(page, name), holding(text));
      }
      await input.send("Input.insertText", { text: "城市" });
      await eventually(() => cells(page), ["pass pass"]);
      assert.equal(await textOf(page, name), holding("城市"));
      assert.equal(await page.evaluate(() => window.compositions), 1);
    },
  );
}
