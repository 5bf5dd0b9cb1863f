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

/** The results, unless they are those of an earlier scenario. */
export const fresh = computed((): Results | null =>
  results.value && sameInput(results.value.scenario, scenario.value) ? results.value : null,
);

/** With a schema and no payloads, there is only the audit to show. */
export const activeTab = computed((): Tab => {
  const { view, schema, payloads } = scenario.value;
  return view.tab ?? (payloads === "" && schema !== "" ? "audit" : "table");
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
    if (changed || !isHalted()) queueMicrotask(refresh);
  });
}

export function cancel(): void {
  status.value = { kind: "cancelled" };
  wanted = false;
  judge.stop();
}

export async function refresh(): Promise<void> {
  wanted = true;
  if (isHalted()) status.value = { kind: "idle" };
  if (pumping) return;
  pumping = true;
  while (wanted) {
    wanted = false;
    try {
      await step();
    } catch (error) {
      if (error instanceof Stopped) wanted = !isHalted();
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
  const changes = changesSince(loaded.get(run), target);
  loaded.set(run, target);
  if (status.peek().kind !== "working") status.value = { kind: "working", done: 0 };
  const answer = await judge.call((api) => api.judge(changes, asked), run);
  if (typeof answer === "number") {
    status.value = { kind: "working", done: answer };
    wanted = true;
    return;
  }
  batch(() => {
    results.value = { ...answer, scenario: target, query: asked };
    status.value = { kind: "idle" };
  });
}

function changesSince(old: Scenario | undefined, next: Scenario): Changes {
  const payloads = old?.payloads === next.payloads ? undefined : new TextEncoder().encode(next.payloads);
  const changes: Changes = {
    source: old && sameSchema(old, next) ? undefined : sourceOf(next),
    columns: old?.columns === next.columns ? undefined : next.columns,
    pins: old?.pins === next.pins ? undefined : (next.pins ?? []),
    handler: old?.handler === next.handler ? undefined : (next.handler ?? null),
    payloads,
  };
  return transfer(changes, payloads ? [payloads.buffer] : []);
}
