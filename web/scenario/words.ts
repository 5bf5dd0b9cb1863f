// What an author wrote, in the reader's language.

import type { LessonWords, Scenario } from "../core/types.ts";
import { language } from "../language/language.ts";

/** A scenario's title and note, with its lesson's words if it has any. */
export function wordsOf({
  title = "",
  note = "",
  lesson,
}: Pick<Scenario, "title" | "note" | "lesson">): Partial<LessonWords> & { title: string; note: string } {
  const words = lesson?.words[language.value] ?? Object.values(lesson?.words ?? {})[0];
  return { ...words, title: words?.title || title, note: words?.note || note };
}
