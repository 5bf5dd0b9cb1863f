// Keeps the results in step with the scenario and with the rows in view.

import { batch, computed, effect, signal } from "@preact/signals";
import { transfer } from "comlink";
import { isProvider } from "../columns/columns.ts";
import type { Answer, Changes, Query, Scenario, Tab } from "../core/types.ts";
import { tableWorker, type WorkerInstance, WorkerStopped } from "../core/workers.ts";
import { activeColumn, sameInput, sameSchema, scenario, sourceOf } from "../scenario/scenario.ts";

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
export const currentResults = computed((): Results | null =>
  results.value && sameInput(results.value.scenario, scenario.value) ? results.value : null,
);

/** The current results, once every row is judged. */
export const completeResults = computed((): Results | null =>
  currentResults.value?.done === 1 ? currentResults.value : null,
);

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

/** The scenario that each worker was last given, so that only changes need to be sent. */
const heldScenarios = new WeakMap<WorkerInstance, Scenario>();
let isSynchronising = false;
let needsUpdate = false;

export function startResults(): void {
  let previous = scenario.peek();
  effect(() => {
    const changed = !sameInput(previous, scenario.value);
    previous = scenario.value;
    query.value;
    if (changed) tableWorker.replaceIfStuck();
    queueMicrotask(changed ? refresh : synchronise);
  });
}

/** Stops judging. The rows that are judged can still be looked through, and a worker that is stuck is ended. */
export function cancel(): void {
  status.value = { kind: "cancelled" };
  tableWorker.replaceIfStuck();
}

export function refresh(): Promise<void> {
  if (isHalted()) status.value = { kind: "idle" };
  return synchronise();
}

/** Calls the worker until the results are complete and up to date. Only one such loop runs at a time. */
async function synchronise(): Promise<void> {
  needsUpdate = true;
  if (isSynchronising) return;
  isSynchronising = true;
  let crashes = 0;
  while (needsUpdate) {
    needsUpdate = false;
    try {
      await updateOnce();
    } catch (error) {
      // A new worker gets one more try, since it may be the memory that the old one had used up.
      if (error instanceof WorkerStopped || crashes++ === 0) needsUpdate = true;
      else status.value = { kind: "failed" };
    }
  }
  isSynchronising = false;
}

function isHalted(): boolean {
  return ["cancelled", "failed"].includes(status.peek().kind);
}

async function updateOnce(): Promise<void> {
  const [instance, target, asked] = [tableWorker.instance(), scenario.peek(), query.peek()];
  if (isHalted() && !heldScenarios.has(instance)) return;
  if (status.peek().kind === "idle") status.value = { kind: "working", done: 0 };
  if (needsExportModule() && !instance.has("export")) return loadExportModule(instance);
  const changes = changesSince(heldScenarios.get(instance), target);
  heldScenarios.set(instance, target);
  const answer = await tableWorker.call("table", (api) => api.judge(changes, asked, isHalted()));
  batch(() => {
    results.value = { ...answer, scenario: target, query: asked };
    if (answer.done === 1) status.value = { kind: "idle" };
    else if (!isHalted()) status.value = { kind: "working", done: answer.done };
  });
  needsUpdate ||= status.peek().kind === "working";
}

/** A provider's column judges with a copy of the schema, which the export module makes. */
function needsExportModule(): boolean {
  return scenario.peek().columns.some(isProvider);
}

/** Nothing waits for the download, so the table fills at once if the provider's column is removed meanwhile. */
function loadExportModule(instance: WorkerInstance): void {
  if (isHalted()) return;
  instance.load("export").then(synchronise, (error) => {
    if (error instanceof WorkerStopped) void synchronise();
    else if (needsExportModule()) status.value = { kind: "failed" };
  });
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
