// All wording comes from the catalogue, which the command shares.

import { computed } from "@preact/signals";
import type { Hint, Problem } from "../core/types.ts";
import { english } from "./english.ts";
import { LANGUAGES, language, translations } from "./language.ts";

export type MessageId = keyof typeof english;

/** A message that has a `.one` and an `.other` form. */
type PluralId = { [Id in MessageId]: Id extends `${infer Stem}.other` ? Stem : never }[MessageId];

/** A run of a message. Text between backticks in the catalogue is code; text from a field never changes that. */
export interface Part {
  text: string;
  code: boolean;
}

/** A part, and whether its text came from a field, which may be the user's and so is never altered. */
type Piece = Part & { isField?: boolean };

const formats = computed(() => {
  const { tag } = LANGUAGES[language.value];
  // The reader's own variety of the language knows whether the day or the month comes first.
  const varieties = navigator.languages.filter((variety) => variety.startsWith(`${language.value}-`));
  return {
    numbers: new Intl.NumberFormat(tag),
    dates: new Intl.DateTimeFormat([...varieties, tag], { dateStyle: "medium", timeStyle: "short" }),
  };
});

/** Reading a message in a component, a `computed` or an `effect` makes it follow the language. */
function template(id: MessageId): string {
  return translations.value[id] ?? english[id];
}

/** Fills each `{name}` of a message from `fields`. A list reads "a, b or c", or with `{name&}` "a, b and c". */
export function parts(id: MessageId, fields: object = {}): Part[] {
  const runs = template(id).split("`");
  const pieces = runs.flatMap((run, runIndex) => {
    const code = runIndex % 2 === 1;
    return run.split(/\{(\w+&?)\}/).flatMap((piece, pieceIndex): Piece[] => {
      if (pieceIndex % 2 === 0) return piece ? [{ text: piece, code }] : [];
      const items: unknown[] = [Reflect.get(fields, piece.replace("&", ""))].flat();
      const last = template(piece.endsWith("&") ? "list.and" : "list.or");
      return items.flatMap((item, index) => {
        const part = {
          text: typeof item === "number" ? formatNumber(item) : String(item),
          code,
          isField: true,
        };
        const separator = index === items.length - 1 ? ` ${last} ` : template("list.comma");
        return index === 0 ? [part] : [{ text: separator, code: false }, part];
      });
    });
  });
  return pieces.map((piece, index) => ({
    text: piece.isField ? piece.text : spaced(piece.text, pieces[index - 1], pieces[index + 1]),
    code: piece.code,
  }));
}

/**
 * Chinese has a space beside Latin text, digits and code, and none between its own characters. Its messages put one
 * beside each field, and it is dropped where the field turns out to be Chinese.
 */
function spaced(text: string, before: Part | undefined, after: Part | undefined): string {
  if (language.value !== "zh") return text;
  const isChinese = (character = ""): boolean =>
    /[\p{Script=Han}\u3000-\u303f\uff00-\uff65“”]/u.test(character);
  const previous = before?.code ? undefined : before?.text.at(-1);
  const next = after?.code ? undefined : after?.text[0];
  return text.replace(/^ | $/g, (space, at: number) =>
    isChinese(text[at - 1] ?? previous) && isChinese(text[at + 1] ?? next) ? "" : space,
  );
}

/** A list with no "and": "a, b, c". */
export function listed(items: string[]): string {
  return items.join(template("list.comma"));
}

/** Sentences, one after another. */
export function sentences(...all: Part[][]): Part[] {
  const gap = { text: template("list.sentences"), code: false };
  return all.flatMap((sentence, index) => (index === 0 ? sentence : [gap, ...sentence]));
}

export function plain(message: Part[]): string {
  return message.map((part) => part.text).join("");
}

export function t(id: MessageId, fields?: object): string {
  return plain(parts(id, fields));
}

/** Chinese has no plural, but a message may say something else of exactly one, so it keeps both forms too. */
export function counted(id: PluralId, count: number, fields?: object): string {
  return t(`${id}.${count === 1 ? "one" : "other"}`, { count, ...fields });
}

export function hasMessage(id: string): id is MessageId {
  return id in english;
}

export function problemParts(problem: Problem): Part[] {
  return parts(problem.kind === "syntax" ? `syntax.${problem.cause}` : `problem.${problem.kind}`, problem);
}

export function withHint(message: Part[], hint: Hint | null): Part[] {
  return hint ? sentences(message, parts(`hint.${hint.kind}`, hint)) : message;
}

export function formatNumber(number: number): string {
  return formats.value.numbers.format(number);
}

export function formatTime(time: number): string {
  return formats.value.dates.format(time);
}
