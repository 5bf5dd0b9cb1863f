const KEY = "ajar.solved";

/** The list is read afresh, since another tab may have added to it. */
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
