// The lessons, as a learner takes them.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { cells, choose, editor, eventually, home, link, open, pageTest, paste, textOf } from "./support.js";

const read = (path) => JSON.parse(readFileSync(new URL(`../../${path}`, import.meta.url), "utf8"));
const COURSE = readdirSync(new URL("../../lessons", import.meta.url)).map((name) => read(`lessons/${name}`));

const button = (page, name) => page.getByRole("button", { name, exact: true });
const status = (page) => page.locator(".task [role=status]").textContent();
const shown = (text) => text.replaceAll("`", "");

for (const [language, locale] of [
  ["en", "en-US"],
  ["zh", "zh-CN"],
]) {
  const say = Object.assign(
    {},
    ...readdirSync(new URL(`../../crate/locales/${language}`, import.meta.url)).map((name) =>
      read(`crate/locales/${language}/${name}`),
    ),
  );

  /** The lessons that are not solved by typing in the schema alone. */
  const byHand = {
    3: async (page, fix) => {
      await paste(page, say["editor.schema"], fix.schema);
      await eventually(() => status(page), /Zod.*z\.object.*darft/);
      await page.getByRole("radio", { name: "z.strictObject" }).click();
    },
    6: async (page) => {
      await page.getByRole("radio", { name: say["types.controlled"] }).click();
      await eventually(async () => (await status(page)).includes(say["miss.notPinned"].split("{")[0]), true);
      await choose(page, say["pin.menu"], say["pin.present"]);
    },
    10: async (page) => {
      await page.getByRole("tab", { name: say["views.inventory"] }).click();
      for (const key of ["/plan", "/crm_id"]) {
        const row = page.getByRole("row", { name: key });
        await page.locator('.results[aria-busy="false"]').waitFor();
        await button(row, say["action.declare"]).click();
        await row.waitFor({ state: "detached" });
      }
    },
  };

  pageTest(
    `every lesson is predicted, seen and solved (${language})`,
    async (page) => {
      await page.goto(`${home}#lesson=1`);
      for (const { title, lesson } of COURSE) {
        const words = lesson.words[language];
        await page.getByRole("heading", { name: words.title ?? title }).waitFor();
        assert.equal(page.url(), `${home}#lesson=${lesson.number}`);
        assert.equal(await page.locator("[data-verdict], .cm-lintRange, .marked").count(), 0);
        await button(page, shown(words.choices[lesson.answer])).click();
        await eventually(async () => (await status(page)).includes(say["lesson.notYet"]), true);
        assert.ok((await page.locator(".answer").textContent()).includes(say["lesson.right"]));
        await page.locator("[data-verdict]").first().waitFor();

        const typeIt = () => paste(page, say["editor.schema"], lesson.fix.schema);
        await (byHand[lesson.number] ?? typeIt)(page, lesson.fix);
        await eventually(
          () => status(page),
          say["lesson.solved"] + say["list.sentences"] + shown(words.takeaway),
        );
        await button(page, say[lesson.number < COURSE.length ? "lesson.next" : "lesson.finish"]).click();
      }
      await page.locator(".sentence").waitFor();
      await page.goto("about:blank");
      await open(page);
      await page.locator(".sentence").waitFor();
      await button(page, say["lessons.menu"]).click();
      await eventually(() => page.locator(".course .solved").count(), 12);
    },
    { locale },
  );
}

pageTest("a lesson refuses cheats and loses nobody's work", async (page) => {
  await open(page);
  const mine = '{"city": "mine"}';
  await paste(page, "Payloads", mine);
  await eventually(() => cells(page), ["pass pass"]);
  await choose(page, "Lessons", "The pass that should have failed");
  await button(page, "It rejects the payload").click();
  await page.getByText("Not quite.").waitFor();

  await paste(page, "Payloads", '{"order": "A17"}');
  await paste(page, "Schema", "false");
  await eventually(() => status(page), /Not yet.*"A17"\} should pass/);
  await button(page, "Hint").click();
  await page.getByText("Put a comma").waitFor();

  await page.reload();
  await eventually(() => textOf(page, "Schema"), "false");
  await button(page, "Show the fix").click();
  await button(page, "Apply").click();
  await eventually(() => status(page), /^Solved/);
  await button(page, "Undo").click();
  await eventually(() => status(page), /Not yet/);

  await button(page, "中文").click();
  await page.getByRole("heading", { name: "本该失败，却通过了" }).waitFor();
  await button(page, "English").click();
  await button(page, "Leave the lesson").click();
  await eventually(() => textOf(page, "Payloads"), mine);
  await page.goto(`${home}#lesson=13`);
  await eventually(() => page.getByRole("alert").textContent(), /no such lesson/);
  assert.equal(await textOf(page, "Payloads"), mine);
});

pageTest("anyone's lesson travels in a link, and its words stay text", async (page) => {
  const goal = { columns: [{ runtime: "ajv" }], cases: [{ payload: "1", verdict: "reject" }] };
  const words = { question: "<img src=x> `1`?", choices: ["Yes", "No"], task: "Stop it." };
  await page.goto(link({ schema: "{}", payloads: "1", lesson: { words: { fr: words }, goal } }));
  assert.equal(await page.locator(".question legend").textContent(), "<img src=x> 1?");
  await button(page, "Skip the question").click();
  await eventually(() => status(page), /1 should be rejected/);
  await editor(page, "Schema").fill('{"minimum": 2}');
  await eventually(() => status(page), /^Solved/);
});
