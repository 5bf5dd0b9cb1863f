// Keeps the results in step with the scenario and with the rows in view.

import { batch, computed, effect, signal } from "@preact/signals";
import { transfer } from "comlink";
import { judge, type Run, Stopped } from "../core/engine.ts";
import type { Answer, Changes, Query, Scenario, Tab } from "../core/types.ts";
import { activeColumn, sameInput, sameSchema, scenario, sourceOf } from "./scenario.ts";

export interface Results extends Answer {
  /** The scenario and query that these answer. */
  scenario: Scenario;
  query: Query;
}

export type Status = { kind: "idle" } | { kind: "working"; done: number } | { kind: "cancelled" | "failed" };

export const results = signal<Results | null>(null);
export const status = signal<Status>({ kind: "idle" });

/** The table positions to describe. */
export const rowWindow = signal({ from: 0, to: 48 });

/** The results, unless they are those of an earlier scenario. They may cover only the first rows. */
export const current = computed((): Results | null =>
  results.value && sameInput(results.value.scenario, scenario.value) ? results.value : null,
);

/** The same, once they are complete. */
export const fresh = computed((): Results | null => (current.value?.done === 1 ? current.value : null));

/** With a schema and no payloads, there is only the audit to show. */
export const activeTab = computed((): Tab => {
  const { view, schema, payloads, attached } = scenario.value;
  return view.tab ?? (payloads === "" && !attached && schema !== "" ? "audit" : "table");
});

const query = computed((): Query => {
  const { row, onlyDisagreements, group } = scenario.value.view;
  return {
    ...rowWindow.value,
    group: group ?? undefined,
    withInventory: activeTab.value === "inventory",
    row: row ?? null,
    column: activeColumn.value,
    onlyDisagreements: onlyDisagreements ?? false,
  };
});

/** What each worker holds. */
const loaded = new WeakMap<Run, Scenario>();
let pumping = false;
let wanted = false;

export function startResults(): void {
  let previous = scenario.peek();
  effect(() => {
    const changed = !sameInput(previous, scenario.value);
    previous = scenario.value;
    query.value;
    if (changed) judge.hurry();
    queueMicrotask(changed ? refresh : pump);
  });
}

/** The rows that are judged can still be looked through. A worker that is stuck is ended. */
export function cancel(): void {
  status.value = { kind: "cancelled" };
  judge.hurry();
}

export function refresh(): Promise<void> {
  if (isHalted()) status.value = { kind: "idle" };
  return pump();
}

async function pump(): Promise<void> {
  wanted = true;
  if (pumping) return;
  pumping = true;
  let crashes = 0;
  while (wanted) {
    wanted = false;
    try {
      await step();
    } catch (error) {
      // A new worker gets one more try, since it may be the memory that the old one had used up.
      if (error instanceof Stopped || crashes++ === 0) wanted = true;
      else status.value = { kind: "failed" };
    }
  }
  pumping = false;
}

function isHalted(): boolean {
  return ["cancelled", "failed"].includes(status.peek().kind);
}

async function step(): Promise<void> {
  const [run, target, asked] = [judge.running(), scenario.peek(), query.peek()];
  if (isHalted() && !loaded.has(run)) return;
  const changes = changesSince(loaded.get(run), target);
  loaded.set(run, target);
  if (status.peek().kind === "idle") status.value = { kind: "working", done: 0 };
  const answer = await judge.call((api) => api.judge(changes, asked, isHalted()), run);
  batch(() => {
    results.value = { ...answer, scenario: target, query: asked };
    if (answer.done === 1) status.value = { kind: "idle" };
    else if (!isHalted()) status.value = { kind: "working", done: answer.done };
  });
  wanted ||= status.peek().kind === "working";
}

function changesSince(old: Scenario | undefined, next: Scenario): Changes {
  const isSame = old?.payloads === next.payloads && old.attached === next.attached;
  const payloads = isSame ? undefined : (next.attached ?? new TextEncoder().encode(next.payloads));
  const changes: Changes = {
    source: old && sameSchema(old, next) ? undefined : sourceOf(next),
    columns: old?.columns === next.columns ? undefined : next.columns,
    pins: old?.pins === next.pins ? undefined : (next.pins ?? []),
    handler: old?.handler === next.handler ? undefined : (next.handler ?? null),
    payloads,
  };
  return transfer(changes, payloads instanceof Uint8Array ? [payloads.buffer] : []);
}
