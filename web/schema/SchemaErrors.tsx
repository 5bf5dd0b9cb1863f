import type { JSX } from "preact";
import { currentAudit } from "../audit/audit.ts";
import { fixLabel } from "../audit/flaws.ts";
import { applyFix } from "../changes/changes.ts";
import type { SchemaError, SchemaPlace } from "../core/types.ts";
import { revealInSchema } from "../editor/reveal.ts";
import { problemParts, t, withHint } from "../language/catalogue.ts";
import { Icon } from "../shared/Icon.tsx";
import { Message } from "../shared/Message.tsx";
import { addResource } from "./ResourceTabs.tsx";

export function SchemaErrors({ errors }: { errors: SchemaError[] }): JSX.Element {
  return (
    <section class="panel schema-errors" aria-label={t("schemaErrors.title")}>
      <ul class="findings">
        {errors.map(({ place, problem, hint }) => (
          <li class="tone-error">
            <Icon name="cross" />
            <div>
              {place.pointer && <code class="path">{place.pointer}</code>}
              <Message parts={withHint(problemParts(problem), hint)} />
              <div class="finding-actions">
                <Fix place={place} />
                <button type="button" class="link" onClick={() => revealInSchema(place, true)}>
                  {t("place.inText", { ...place.range, name: place.resource ?? t("editor.schema") })}
                </button>
                {(problem.kind === "missingResource" || problem.kind === "unknownDialect") && (
                  <button type="button" class="link" onClick={() => addResource(problem.uri)}>
                    {t("resource.addThis")}
                  </button>
                )}
              </div>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}

function Fix({ place }: { place: SchemaPlace }): JSX.Element | null {
  const isHere = (other: SchemaPlace): boolean =>
    other.resource === place.resource && other.pointer === place.pointer;
  const finding = currentAudit.value?.findings.find((found) => found.fix && isHere(found.place));
  if (!finding) return null;
  return (
    <button type="button" onClick={() => applyFix(finding)}>
      {fixLabel(finding.flaw)}
    </button>
  );
}
