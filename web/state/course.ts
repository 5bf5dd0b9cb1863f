// Ajar's own lessons, and which of them the user has solved.

import { signal } from "@preact/signals";
import type { Scenario } from "../core/pkg/ajar.js";

const KEY = "ajar.solved";

/** Empty until it has been loaded. */
export const course = signal<Scenario[]>([]);

export async function loadCourse(): Promise<Scenario[]> {
  course.value = (await import("../course.ts")).COURSE;
  return course.value;
}

/** It is read afresh, since another tab may have added to it. */
export function solvedLessons(): number[] {
  try {
    return localStorage.getItem(KEY)?.split(",").map(Number) ?? [];
  } catch {
    return [];
  }
}

export function markSolved(number: number): void {
  try {
    localStorage.setItem(KEY, [...new Set([...solvedLessons(), number])].join());
  } catch {
    // The browser denies storage. Saving the draft says so.
  }
}
