// Every language has every message, and can be filled from the same fields.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const locales = new URL("../../crate/locales/", import.meta.url);
const filesOf = (language) => readdirSync(new URL(language, locales));
const read = (language, file) =>
  filesOf(language).includes(file) ? JSON.parse(readFileSync(new URL(`${language}/${file}`, locales))) : {};

/** Its fields, and CodeMirror's `$`. */
const placeholders = (message) => [...new Set(message.match(/\{\w+&?\}|(?<!\S)\$(?!\S)/g))].sort();

for (const language of readdirSync(locales).filter((language) => language !== "en")) {
  for (const file of new Set([...filesOf("en"), ...filesOf(language)])) {
    test(`${language}/${file} has the English ids, with the same placeholders`, () => {
      const [english, other] = [read("en", file), read(language, file)];
      const lacking = (these, those) => Object.keys(these).filter((id) => !(id in those));
      assert.deepEqual(
        { missing: lacking(english, other), extra: lacking(other, english) },
        { missing: [], extra: [] },
      );
      for (const [id, message] of Object.entries(other)) {
        assert.deepEqual(placeholders(message), placeholders(english[id]), id);
        assert.equal(message.split("`").length % 2, 1, `${id} leaves a backtick open`);
      }
    });
  }
}

test("no id is in two topics, where one would hide the other", () => {
  const ids = filesOf("en").flatMap((file) => Object.keys(read("en", file)));
  assert.deepEqual(
    ids.filter((id, index) => ids.indexOf(id) !== index),
    [],
  );
});

test("Chinese text takes Chinese punctuation", () => {
  const messages = filesOf("zh").flatMap((file) => Object.values(read("zh", file)));
  const isMixed = (message) =>
    /\p{Script=Han}[,;:?!]|\p{Script=Han}\.(?!\w)/u.test(message.replace(/`.*?`/g, "x"));
  assert.deepEqual(messages.filter(isMixed), []);
});
