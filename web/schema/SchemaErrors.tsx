import type { JSX } from "preact";
import { currentAudit } from "../audit/audit.ts";
import { fixLabel } from "../audit/flaws.ts";
import { applyFix, inferSchema } from "../changes/changes.ts";
import type { Problem, SchemaError, SchemaPlace } from "../core/types.ts";
import { revealInSchema } from "../editor/reveal.ts";
import { problemParts, t, withHint } from "../language/catalogue.ts";
import { update } from "../scenario/scenario.ts";
import { Icon } from "../shared/Icon.tsx";
import { Message } from "../shared/Message.tsx";
import { addResource } from "./ResourceTabs.tsx";

/** Such a text compiles, so the audit alone would find nothing wrong with it. */
export function isNoSchema({ kind }: Problem): boolean {
  return kind === "sampleAsSchema" || kind === "mapAsSchema" || kind === "manifestAsSchema";
}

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
                <NextStep problem={problem} />
                <Fix place={place} anywhere={isNoSchema(problem)} />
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

/** The most schemas of a map that are offered. Once one is picked, a menu has them all. */
const OFFERED = 8;

/** What to do with a text that is not a schema. */
function NextStep({ problem }: { problem: Problem }): JSX.Element | null {
  if (problem.kind === "sampleAsSchema")
    return (
      <button type="button" onClick={() => inferSchema(problem.inferred)}>
        {t("action.inferSchema")}
      </button>
    );
  if (problem.kind !== "mapAsSchema") return null;
  return (
    <>
      {problem.names.slice(0, OFFERED).map((name) => (
        <button type="button" onClick={() => update({ tool: name })}>
          {t("action.pickSchema", { name })}
        </button>
      ))}
    </>
  );
}

/** A text may be no schema only because of a mistake `anywhere` in it, such as a misspelt keyword. */
function Fix({ place, anywhere }: { place: SchemaPlace; anywhere: boolean }): JSX.Element | null {
  const isHere = (other: SchemaPlace): boolean =>
    other.resource === place.resource && other.pointer === place.pointer;
  const finding = currentAudit.value?.findings.find(
    (found) => found.fix && (anywhere || isHere(found.place)),
  );
  if (!finding) return null;
  return (
    <button type="button" onClick={() => applyFix(finding)}>
      {fixLabel(finding.flaw)}
    </button>
  );
}
