// What an author wrote, in the reader's language.

import type { LessonWords, Miss, Scenario } from "../core/types.ts";
import { language } from "../state/language.ts";
import { type Part, parts } from "./catalogue.ts";
import { columnName } from "./columns.ts";

/** A scenario's title and note, with its lesson's words if it has any. */
export function wordsOf({
  title = "",
  note = "",
  lesson,
}: Pick<Scenario, "title" | "note" | "lesson">): LessonWords & { title: string; note: string } {
  const words = lesson?.words[language.value] ?? Object.values(lesson?.words ?? {})[0];
  return { ...words, title: words?.title || title, note: words?.note || note };
}

/** Text between backticks is shown as code. Nothing else is interpreted. */
export function prose(text = ""): Part[] {
  return text.split("`").map((run, index) => ({ text: run, code: index % 2 === 1 }));
}

/** The column is named only where the learner chooses it. */
export function missParts(miss: Miss, namesColumn: boolean): Part[] {
  if (miss.kind === "badSchema" || miss.kind === "notOnePayload") return parts(`miss.${miss.kind}`, miss);
  const fields = { ...miss, column: columnName(miss.column) };
  if (miss.kind === "noColumn" || miss.kind === "notPinned") return parts(`miss.${miss.kind}`, fields);
  const expected = miss.kind === "value" ? "value" : miss.expected;
  const id = expected === "value" || expected === "pass" || expected === "reject" ? expected : "verdict";
  return [...(namesColumn ? parts("miss.in", fields) : []), ...parts(`miss.${id}`, fields)];
}
