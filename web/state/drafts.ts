// The user's drafts. Each scenario is in IndexedDB, which has room for large ones, and its entry is in
// localStorage, which every tab can read at once.

import { del, get, set } from "idb-keyval";
import type { Scenario } from "../core/types.ts";

export interface DraftEntry {
  id: string;
  name: string;
  /** The start of its payloads. */
  preview: string;
  savedAt: number;
  /** Its text was edited, and not only its toggles. */
  typed: boolean;
}

const PREFIX = "ajar.draft.";

/** Newest first. */
export function listDrafts(): DraftEntry[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key): DraftEntry => JSON.parse(localStorage[key])).sort((a, b) => b.savedAt - a.savedAt);
  } catch {
    // The browser denies storage. Saving says so when there is something to lose.
    return [];
  }
}

export function findDraft(id: string | undefined): DraftEntry | undefined {
  return listDrafts().find((entry) => entry.id === id);
}

export function newDraftId(): string {
  return crypto.getRandomValues(new BigUint64Array(1)).join("");
}

export function readDraft(id: string): Promise<Scenario | undefined> {
  return get<Scenario>(PREFIX + id);
}

export async function writeDraft(entry: DraftEntry, scenario: Scenario): Promise<void> {
  localStorage.setItem(PREFIX + entry.id, JSON.stringify(entry));
  await set(PREFIX + entry.id, scenario);
}

export async function deleteDraft(id: string): Promise<void> {
  localStorage.removeItem(PREFIX + id);
  await del(PREFIX + id);
}
