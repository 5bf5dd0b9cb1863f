// The scenario on show: the one source of truth for everything the user can set.

import { computed, signal } from "@preact/signals";
import { defaultColumns } from "../columns/columns.ts";
import type { Column, Force, Reading, Scenario, SchemaSource, View } from "../core/types.ts";

export function newScenario(fields: Partial<Scenario>): Scenario {
  const columns = defaultColumns();
  return {
    version: 1,
    schema: "",
    payloads: "",
    columns,
    read: "auto",
    draft: "2020-12",
    resources: {},
    overrides: {},
    view: {},
    ...fields,
  };
}

export const scenario = signal<Scenario>(newScenario({}));

/** Counts the documents opened, so that each gets editors with a history of their own. */
export const documentCount = signal(0);

/** The referenced schema in the schema editor, or null for the schema itself. */
export const shownResource = signal<string | null>(null);

/** The column that the toggles change and the inspector shows. */
export const activeColumn = computed((): number => {
  const { columns, view } = scenario.value;
  return Math.min(view.column ?? 1, columns.length - 1);
});

export function update(changes: Partial<Scenario>): void {
  scenario.value = { ...scenario.value, ...changes };
}

export function updateView(changes: View): void {
  update({ view: { ...scenario.value.view, ...changes } });
}

export function updateReading(changes: Reading): void {
  update({ reading: { ...scenario.value.reading, ...changes } });
}

export function setColumns(columns: Column[], active: number): void {
  update({ columns, view: { ...scenario.value.view, column: active } });
}

/** Sets a referenced schema's text, or removes it. */
export function setResource(uri: string, text: string | undefined): void {
  update({ resources: withEntry(scenario.value.resources, uri, text) });
  shownResource.value = text === undefined ? null : uri;
}

export function setOverride(address: string, force: Force | undefined): void {
  update({ overrides: withEntry(scenario.value.overrides, address, force) });
}

/** Whether two scenarios are judged alike. Parts are replaced and never edited, so identity is enough. */
export function sameInput(a: Scenario, b: Scenario): boolean {
  return (
    sameSchema(a, b) &&
    a.payloads === b.payloads &&
    a.attached === b.attached &&
    a.columns === b.columns &&
    a.handler === b.handler
  );
}

export function sourceOf({
  schema,
  draft,
  resources,
  overrides,
  read,
  reading,
  tool,
}: Scenario): SchemaSource {
  return { schema, draft, resources, overrides, read, reading: reading ?? {}, tool };
}

/** What compiling depends on, as values to compare by identity. */
export function schemaParts(of: Scenario): unknown[] {
  return (Object.keys(sourceOf(of)) as (keyof SchemaSource)[]).map((part) => of[part]);
}

export function sameSchema(a: Scenario, b: Scenario): boolean {
  const others = schemaParts(b);
  return schemaParts(a).every((part, index) => part === others[index]);
}

function withEntry<T>(record: Record<string, T>, key: string, value: T | undefined): Record<string, T> {
  if (value !== undefined) return { ...record, [key]: value };
  return Object.fromEntries(Object.entries(record).filter(([other]) => other !== key));
}
