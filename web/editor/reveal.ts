// Asks the editors to scroll to a place.

import { batch, signal } from "@preact/signals";
import type { Range, SchemaPlace } from "../core/types.ts";
import { scenario, shownResource } from "../scenario/scenario.ts";

export interface Reveal {
  range: Pick<Range, "from" | "to">;
  /** Puts the cursor there too. */
  focus: boolean;
}

export const payloadReveal = signal<Reveal | null>(null);
export const schemaReveal = signal<Reveal | null>(null);

export function revealInPayloads(range: Reveal["range"], focus: boolean): void {
  payloadReveal.value = { range, focus };
}

/** Whether a place is in a text of the user's, and not in a built-in meta-schema. */
export function isEditable(place: SchemaPlace): boolean {
  return place.resource === null || Object.hasOwn(scenario.peek().resources, place.resource);
}

export function revealInSchema(place: SchemaPlace, focus: boolean): void {
  if (!isEditable(place)) return;
  batch(() => {
    shownResource.value = place.resource;
    schemaReveal.value = { range: place.range, focus };
  });
}
