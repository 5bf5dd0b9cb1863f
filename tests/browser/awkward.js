// Seeded host names and numbers, sound and broken.

import { domainToASCII } from "node:url";

let seed = 1;
const below = (limit) => {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % limit;
};
const pick = (items) => items[below(items.length)];
const some = (most, make) => Array.from({ length: 1 + below(most) }, make);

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

export function hostNames(count) {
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

/** JSON numbers, and strings that may read as numbers. */
export function numbers(count) {
  const parts = [
    "",
    "+",
    "-",
    "0",
    "12",
    ".",
    "e",
    "E",
    "_",
    " ",
    "x",
    "inf",
    "Infinity",
    "NaN",
    "9".repeat(20),
  ];
  const digits = () => some(24, () => below(10)).join("");
  const sound = () =>
    `${pick(["", "-"])}${1 + below(9)}${pick(["", digits()])}${pick(["", `.${digits()}`])}${pick(["", "", `e${below(660) - 340}`])}`;
  const edges = [
    "-0",
    "9007199254740993",
    `9007199254740993.${"0".repeat(2000)}1`,
    "2.4703282292062327208e-324",
    "1e21",
    "1e-7",
  ];
  const json = [...edges, ...Array.from({ length: count }, sound)];
  const texts = [...json, ...Array.from({ length: 2 * count }, () => some(4, () => pick(parts)).join(""))];
  return [...json, ...texts.map((text) => JSON.stringify(text))];
}
