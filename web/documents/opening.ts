// Reads a scenario from a link or from a file's text.

import type * as Core from "../core/pkg/data.js";
import type { Scenario } from "../core/types.ts";
import { tableWorker } from "../core/workers.ts";
import { type Part, parts } from "../language/catalogue.ts";
import { newScenario } from "../scenario/scenario.ts";
import { loadCourse } from "./course.ts";

export type Opening = { scenario: Scenario } | { error: Part[] };

const LESSON = "#lesson=";

export function lessonFragment(number: number): string {
  return LESSON + number;
}

export async function openFragment(fragment: string): Promise<Opening> {
  if (!fragment.startsWith(LESSON))
    return opening(tableWorker.callNow("table", (api) => api.openLink(fragment)));
  const course = await loadCourse().catch(() => undefined);
  if (!course) return { error: parts("lessons.failed") };
  const found = course[Number(fragment.slice(LESSON.length)) - 1];
  return found
    ? openJson(JSON.stringify(found))
    : { error: parts("lessons.unknown", { count: course.length }) };
}

export function openJson(json: string): Promise<Opening> {
  return opening(tableWorker.callNow("table", (api) => api.openScenario(json)));
}

async function opening(reply: Promise<{ Ok: Core.Scenario } | { Err: Core.OpenError }>): Promise<Opening> {
  const result = await reply.catch(() => undefined);
  if (!result) return { error: parts("status.failed") };
  if ("Err" in result) return { error: parts(`open.${result.Err.kind}`, result.Err) };
  // A lesson's pins describe its start, so the right fix would show as a row of broken ones.
  return { scenario: newScenario(result.Ok.lesson?.goal ? { ...result.Ok, pins: [] } : result.Ok) };
}
