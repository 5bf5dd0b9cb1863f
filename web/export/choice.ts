// What the user has chosen to export.

import { computed, signal } from "@preact/signals";
import { PROVIDERS } from "../columns/columns.ts";
import type { Column, ExportChoice, Form, Profile, Provider, SchemaPlace } from "../core/types.ts";
import type { Part } from "../language/catalogue.ts";
import { scenario, updateView } from "../scenario/scenario.ts";
import type { Tone } from "../shared/tone.ts";

export const LANGUAGES = ["zod", "pydantic", "typescript", "ajv", "python-jsonschema"] as const;
export const REPORTS = ["vitest", "pytest", "markdown", "csv"] as const;
export type Target = Provider | (typeof LANGUAGES)[number] | (typeof REPORTS)[number];

/** Keywords that providers often refuse, and that cost nothing to lose. */
const USUALLY_DROPPED = "$schema, $comment, examples, default";

export interface Choice {
  target: Target;
  form: Form;
  drop: string;
  column: Column | undefined;
}

export const exportChoice = computed((): Choice => {
  const { target, form = "schema", drop, column } = scenario.value.view.export ?? {};
  const known = [...PROVIDERS, ...LANGUAGES, ...REPORTS].find((name) => name === target);
  return { target: known ?? "openai", form, drop: drop ?? USUALLY_DROPPED, column: column ?? undefined };
});

/** While the view shows a provider, its causes take the audit's place in the editor. */
export const exportMarks = signal<{ place: SchemaPlace; tone: Tone; message: Part[] }[] | null>(null);

export function showExport(changes: ExportChoice): void {
  updateView({ tab: "export", export: { ...scenario.peek().view.export, ...changes } });
}

export function profileOf(provider: Provider): Profile {
  return provider === "generic"
    ? { provider, drop: exportChoice.value.drop.split(/[\s,，、]+/).filter(Boolean) }
    : { provider };
}
