// Ajar's own lessons, which open as documents.

import { signal } from "@preact/signals";
import type { Scenario } from "../core/pkg/data.js";

/** Empty until it has been loaded. */
export const course = signal<Scenario[]>([]);

export async function loadCourse(): Promise<Scenario[]> {
  course.value = (await import("./course-files.ts")).COURSE;
  return course.value;
}
