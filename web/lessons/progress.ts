// Where the learner is in the lesson on show: predicting, fixing, or done.

import { computed, effect, signal } from "@preact/signals";
import type { Miss } from "../core/types.ts";
import { backgroundWorker, WorkerStopped } from "../core/workers.ts";
import { currentDraft } from "../documents/documents.ts";
import { documentCount, scenario } from "../scenario/scenario.ts";
import { wordsOf } from "../scenario/words.ts";
import { markSolved } from "./solved.ts";

/** The check waits for a pause in typing, so that a half-written keyword is not called a mistake. */
const PAUSE_MILLISECONDS = 250;

export const guess = signal<number | "skipped" | null>(null);

/** The results are hidden until the learner has answered, or declined to. */
export const isPredicting = computed(
  (): boolean => guess.value === null && Boolean(wordsOf(scenario.value).choices?.length),
);

/** What the latest check found. Null before the first. */
export const checkResult = signal<Miss | { kind: "solved" } | { kind: "failed" } | null>(null);

/** The parts of the scenario that the check depends on, as JSON. */
const attempt = computed((): string | null => {
  const { lesson, payloads } = scenario.value;
  if (!lesson?.goal || isPredicting.value) return null;
  return JSON.stringify({ ...scenario.value, payloads: lesson.goal.pinned ? payloads : "", view: {} });
});

export function startLesson(): void {
  effect(() => {
    documentCount.value;
    // A draft is a lesson that the learner has already begun to fix.
    guess.value = currentDraft.peek() ? "skipped" : null;
    checkResult.value = null;
  });
  effect(() => {
    const json = attempt.value;
    documentCount.value;
    if (json === null) return;
    backgroundWorker.replaceIfStuck();
    const timer = setTimeout(check, checkResult.peek() ? PAUSE_MILLISECONDS : 0, json);
    return () => clearTimeout(timer);
  });
}

async function check(json: string): Promise<void> {
  const isWanted = (): boolean => attempt.peek() === json;
  try {
    const miss = await backgroundWorker.call("export", (api) => api.checkLesson(json));
    if (!isWanted()) return;
    const number = scenario.peek().lesson?.number;
    if (!miss && number) markSolved(number);
    checkResult.value = miss ?? { kind: "solved" };
  } catch (error) {
    if (!isWanted()) return;
    if (error instanceof WorkerStopped) await check(json);
    else checkResult.value = { kind: "failed" };
  }
}
