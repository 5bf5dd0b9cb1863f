// The user's drafts. Each scenario is in IndexedDB, which has room for large ones, and its entry is in
// localStorage, which every tab can read at once.

import { del, delMany, get, set } from "idb-keyval";
import type { Scenario } from "../core/types.ts";

export interface DraftEntry {
  id: string;
  name: string;
  /** The start of its payloads. */
  preview: string;
  savedAt: number;
  /** Its text was edited, and not only its toggles. */
  typed: boolean;
  isLesson?: boolean;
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

let claims = Promise.resolve(true);
let release: (() => Promise<unknown>) | undefined;

/** Marks a draft as the one that this tab shows, in place of any other. False if another tab was first. */
export function claim(id: string | undefined): Promise<boolean> {
  claims = claims.then(async () => {
    await release?.();
    release = undefined;
    // Locks exist only on secure origins.
    if (id === undefined || !navigator.locks) return true;
    return new Promise<boolean>((answer) => {
      const held: Promise<unknown> = navigator.locks
        .request(PREFIX + id, { ifAvailable: true }, (lock) => {
          answer(lock !== null);
          return new Promise<void>((end) => {
            release = () => {
              end();
              return held;
            };
          });
        })
        .catch(() => answer(true));
    });
  });
  return claims;
}

/** A draft's attached file is stored apart, so that it is copied once and not at every change. */
function fileKey(id: string): string {
  return `${PREFIX}${id}.file`;
}

const stored = new Map<string, File | undefined>();

export async function readDraft(id: string): Promise<Scenario | undefined> {
  const [scenario, attached] = [await get<Scenario>(PREFIX + id), await get<File>(fileKey(id))];
  stored.set(id, attached);
  return scenario && attached ? { ...scenario, attached } : scenario;
}

export async function writeDraft(entry: DraftEntry, { attached, ...scenario }: Scenario): Promise<void> {
  localStorage.setItem(PREFIX + entry.id, JSON.stringify(entry));
  const hasChanged = stored.get(entry.id) !== attached;
  // In this order, a write that fails never leaves the payloads in neither place.
  if (hasChanged && attached) await set(fileKey(entry.id), attached);
  await set(PREFIX + entry.id, scenario);
  if (hasChanged && !attached) await del(fileKey(entry.id));
  stored.set(entry.id, attached);
}

export async function deleteDraft(id: string): Promise<void> {
  localStorage.removeItem(PREFIX + id);
  stored.delete(id);
  await delMany([PREFIX + id, fileKey(id)]);
}
