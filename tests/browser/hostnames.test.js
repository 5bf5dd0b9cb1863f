// The page takes UTS 46 from the browser, and the command from a library. They must give the same verdicts.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { domainToASCII } from "node:url";
import { launch } from "puppeteer-core";
import { ajar, path, verdicts } from "../command/support.js";

const FORMATS = ["hostname", "idn-hostname", "idn-email"];
const COLUMNS = [{ keys: "as-written", types: "strict", assertFormat: true }];

/** Labels are made from one or two of these, and now and then one of `ODD`. */
const SCRIPTS = [
  ["a", "l", "B", "1", "0x", "-", "é", "ß", "e\u0301", "Ａ", "l·l"],
  ["α", "ς", "Σ", "\u0375"],
  ["א", "ב", "\u05f3", "\u05b0", "1"],
  ["ب", "ي", "ا", "\u200c", "\u064e", "٠", "۰", "\u0640"],
  ["क", "ष", "\u094d", "\u200d", "\u200c"],
  ["中", "あ", "カ", "\u30fb", "한", "\u{20000}"],
];
const ODD = [
  ..." \t\n\0#%/:?@[]\\_*<^|.。．％﹪／＠：＿\u00ad\u200b\u0301\u2488\u2260\ufffd\ue000☃ẞ",
  "xn--",
  "--",
  "%41",
];

function names(count) {
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
  const pick = (items) => items[below(items.length)];
  const some = (most, make) => Array.from({ length: 1 + below(most) }, make);
  const label = () => {
    const letters = some(2, () => pick(SCRIPTS)).flat();
    const text = some(below(12) ? 4 : 70, () => pick(below(15) ? letters : ODD)).join("");
    const encoded = domainToASCII(text) || `xn--${text}`;
    return pick([text, text, text, encoded, encoded.toUpperCase(), encoded.slice(0, -1)]);
  };
  const longest = ["é", ...Array(3).fill("a".repeat(63)), "a".repeat(53)].join(".");
  const edges = [
    "",
    "1.2.3.4",
    "é.1",
    "0x7f",
    "a.",
    "xn--",
    "xn--a-",
    "％41",
    "xn--xn--a--gua",
    longest,
    `${longest}a`,
  ];
  return [...edges, ...Array.from({ length: count }, () => some(2, label).join("."))];
}

/** Each has a format, texts, and the verdicts that are due. */
function groups() {
  const all = names(3000);
  const generated = FORMATS.map((format) => {
    const texts = format === "idn-email" ? all.map((name) => `é@${name}`) : all;
    const due = verdicts(ajar(["run", "-", "--json"], {}, JSON.stringify(scenario({ format, texts }))));
    const passes = due.filter((verdict) => verdict === "pass").length;
    assert.ok(passes > all.length / 20 && passes < all.length / 2, `${format}: ${passes} pass`);
    return { format, texts, due };
  });
  return [...generated, ...fromTheSuite()];
}

function fromTheSuite() {
  if (!process.env.AJAR_SHARED) {
    console.log("SKIPPED the test suite's host names: set AJAR_SHARED to the folder that holds corpora/");
    return [];
  }
  const suite = join(process.env.AJAR_SHARED, "corpora/suite/tests");
  const files = readdirSync(suite, { recursive: true });
  return FORMATS.map((format) => {
    const cases = files
      .filter((file) => file.endsWith(join("format", `${format}.json`)))
      .flatMap((file) => JSON.parse(readFileSync(join(suite, file), "utf8")))
      .flatMap(({ tests }) => tests);
    assert.ok(cases.length > 0, format);
    const due = cases.map(({ valid }) => (valid ? "pass" : "reject"));
    return { format, texts: cases.map(({ data }) => data), due };
  });
}

function scenario({ format, texts }) {
  const payloads = texts.map((text) => JSON.stringify(text)).join("\n");
  return { version: 1, schema: JSON.stringify({ format }), payloads, columns: COLUMNS, read: "plain" };
}

/** Runs in the browser. */
async function judge(glue, wasm, scenarios) {
  const { default: init, Core } = await import(
    URL.createObjectURL(new Blob([atob(glue)], { type: "text/javascript" }))
  );
  await init({ module_or_path: Uint8Array.from(atob(wasm), (byte) => byte.charCodeAt(0)) });
  return scenarios.map(({ schema, read, payloads, columns }) => {
    const core = new Core();
    core.setSchema({ schema, read, draft: "2020-12", resources: {}, overrides: {} });
    core.setPayloads(new TextEncoder().encode(payloads));
    core.setColumns(columns);
    while (core.advance(2 ** 20) < 1);
    return core.rows(0, 2 ** 30, false).rows.map(({ cells }) => cells[0].verdict);
  });
}

const expected = groups();
const built = ["js", "wasm"].map((kind) => readFileSync(path(`../../web/core/pkg/ajar.${kind}`), "base64"));

for (const [name, options] of [
  ["Chromium", { executablePath: process.env.CHROMIUM, args: ["--no-sandbox"] }],
  ["Firefox", { browser: "firefox", executablePath: process.env.FIREFOX }],
]) {
  test(`host names have the same verdicts in ${name} as in the command and the test suite`, async (context) => {
    const browser = await launch(options);
    context.after(() => browser.close());
    const found = await (await browser.newPage()).evaluate(judge, ...built, expected.map(scenario));
    const wrong = expected.flatMap(({ format, texts, due }, group) =>
      texts.flatMap((text, row) => (found[group][row] === due[row] ? [] : [[format, text, due[row]]])),
    );
    assert.deepEqual(wrong, []);
  });
}
