import type { JSX } from "preact";
import { LIBRARIES, type Runtime } from "../columns/columns.ts";
import type { RuntimeNotes } from "../core/types.ts";
import { type Part, parts, problemParts, sentences, t } from "../language/catalogue.ts";
import { Toggle } from "./Toggle.tsx";

interface Props {
  runtime: Runtime;
  notes: RuntimeNotes | null | undefined;
  onChange: (runtime: Runtime) => void;
}

/** What the library would make of the schema itself. */
function noteParts(notes: Props["notes"]): Part[] {
  if (notes?.obstacle) return problemParts(notes.obstacle);
  return sentences(
    notes?.strictAjvRefuses ? parts("runtime.strictAjv", { keyword: notes.strictAjvRefuses }) : [],
    notes?.ignores ? parts("runtime.ignores", { keyword: notes.ignores }) : [],
  );
}

/** The library of a runtime column, and its options. */
export function RuntimeToggles({ runtime, notes, onChange }: Props): JSX.Element {
  const variants: readonly Runtime[] =
    LIBRARIES.find((library) => library.some((name) => name === runtime)) ?? [];
  return (
    <>
      <Toggle<Runtime>
        label={t("runtime.label")}
        options={LIBRARIES.map(([value]) => ({
          value,
          name: t(`runtime.${value}`),
          help: value === variants[0] ? noteParts(notes) : [],
        }))}
        value={variants[0]}
        onChange={onChange}
      />
      <Toggle
        label={t("toggles.options")}
        options={variants.map((value) => ({
          value,
          name: t(`runtime.${value}.options`),
          help: parts(`runtime.${value}.help`),
        }))}
        value={runtime}
        onChange={onChange}
      />
    </>
  );
}
