// All wording comes from the catalogue, which the command shares.

import type { Hint, Problem } from "../core/types.ts";
import { english } from "./english.ts";

export type MessageId = keyof typeof english;

/** A message that has a `.one` and an `.other` form. */
type PluralId = { [Id in MessageId]: Id extends `${infer Stem}.other` ? Stem : never }[MessageId];

/** A run of a message. Text between backticks in the catalogue is code; text from a field never changes that. */
export interface Part {
  text: string;
  code: boolean;
}

const LOCALE = "en";
const numbers = new Intl.NumberFormat(LOCALE);
const plurals = new Intl.PluralRules(LOCALE);
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Fills each `{name}` of a message from `fields`. A list reads "a, b or c", or with `{name&}` "a, b and c". */
export function parts(id: MessageId, fields: object = {}): Part[] {
  return english[id].split("`").flatMap((run, runIndex) => {
    const code = runIndex % 2 === 1;
    return run.split(/\{(\w+&?)\}/).flatMap((piece, pieceIndex): Part[] => {
      if (pieceIndex % 2 === 0) return piece ? [{ text: piece, code }] : [];
      const items: unknown[] = [Reflect.get(fields, piece.replace("&", ""))].flat();
      const last = english[piece.endsWith("&") ? "list.and" : "list.or"];
      return items.flatMap((item, index) => {
        const part = { text: typeof item === "number" ? numbers.format(item) : String(item), code };
        const separator = index === items.length - 1 ? ` ${last} ` : ", ";
        return index === 0 ? [part] : [{ text: separator, code: false }, part];
      });
    });
  });
}

export function plain(message: Part[]): string {
  return message.map((part) => part.text).join("");
}

export function t(id: MessageId, fields?: object): string {
  return plain(parts(id, fields));
}

export function counted(id: PluralId, count: number, fields?: object): string {
  return t(`${id}.${plurals.select(count) === "one" ? "one" : "other"}`, { count, ...fields });
}

export function hasMessage(id: string): id is MessageId {
  return id in english;
}

export function problemParts(problem: Problem): Part[] {
  return parts(problem.kind === "syntax" ? `syntax.${problem.cause}` : `problem.${problem.kind}`, problem);
}

export function withHint(message: Part[], hint: Hint | null): Part[] {
  return hint ? [...message, { text: " ", code: false }, ...parts(`hint.${hint.kind}`, hint)] : message;
}

export function formatNumber(number: number): string {
  return numbers.format(number);
}

export function formatTime(time: number): string {
  return dates.format(time);
}
