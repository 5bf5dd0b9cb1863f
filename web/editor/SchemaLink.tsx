import type { JSX } from "preact";
import type { SchemaPlace } from "../core/types.ts";
import { t } from "../language/catalogue.ts";
import { revealInSchema } from "./reveal.ts";

/** Puts the cursor at a place in the schema, or in a referenced one. */
export function SchemaLink({ place }: { place: SchemaPlace }): JSX.Element {
  return (
    <button type="button" class="link" title={place.pointer} onClick={() => revealInSchema(place, true)}>
      {t("place.inSchema", { ...place.range, name: place.resource ?? t("editor.schema") })}
    </button>
  );
}
