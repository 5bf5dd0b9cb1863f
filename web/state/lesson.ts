// Where the learner is in the lesson on show: predicting, fixing, or done.

import { computed, effect, signal } from "@preact/signals";
import { auditor, Stopped } from "../core/engine.ts";
import type { Miss } from "../core/types.ts";
import { wordsOf } from "../text/lesson.ts";
import { markSolved } from "./course.ts";
import { currentDraft } from "./documents.ts";
import { opened, scenario } from "./scenario.ts";

/** It waits for a pause in typing, so that a half-written keyword is not called a mistake. */
const PAUSE_MILLISECONDS = 250;

export const guess = signal<number | "skipped" | null>(null);

/** The results are hidden until the learner has answered, or declined to. */
export const isPredicting = computed(
  (): boolean => guess.value === null && Boolean(wordsOf(scenario.value).choices?.length),
);

/** What the latest check found. Null before the first. */
export const standing = signal<Miss | { kind: "solved" } | { kind: "failed" } | null>(null);

/** All that the check depends on, as the core takes it. */
const attempt = computed((): string | null => {
  const { lesson, payloads } = scenario.value;
  if (!lesson?.goal || isPredicting.value) return null;
  return JSON.stringify({ ...scenario.value, payloads: lesson.goal.pinned ? payloads : "", view: {} });
});

export function startLesson(): void {
  effect(() => {
    opened.value;
    // A draft is a lesson that the learner has already begun to fix.
    guess.value = currentDraft.peek() ? "skipped" : null;
    standing.value = null;
  });
  effect(() => {
    const json = attempt.value;
    opened.value;
    if (json === null) return;
    auditor.hurry();
    const timer = setTimeout(check, standing.peek() ? PAUSE_MILLISECONDS : 0, json);
    return () => clearTimeout(timer);
  });
}

async function check(json: string): Promise<void> {
  const isWanted = (): boolean => attempt.peek() === json;
  try {
    const miss = await auditor.call((api) => api.checkLesson(json));
    if (!isWanted()) return;
    const number = scenario.peek().lesson?.number;
    if (!miss && number) markSolved(number);
    standing.value = miss ?? { kind: "solved" };
  } catch (error) {
    if (!isWanted()) return;
    if (error instanceof Stopped) await check(json);
    else standing.value = { kind: "failed" };
  }
}
