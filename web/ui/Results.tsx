import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { SchemaError, SchemaPlace } from "../core/types.ts";
import { freshAudit } from "../state/audit.ts";
import { applyFix } from "../state/changes.ts";
import { activeTab, current, fresh, results } from "../state/results.ts";
import { revealInSchema } from "../state/reveal.ts";
import { opened } from "../state/scenario.ts";
import { problemParts, t, withHint } from "../text/catalogue.ts";
import { fixLabel } from "../text/flaws.ts";
import { Icon } from "./Icon.tsx";
import { Inspector } from "./Inspector.tsx";
import { InventoryView } from "./InventoryView.tsx";
import { Message } from "./Message.tsx";
import { PinBar } from "./Pins.tsx";
import { addResource } from "./ResourceTabs.tsx";
import { Table } from "./Table.tsx";

/** The table and the inspector, or what stands in their way. */
export function Results(): JSX.Element {
  const shown = results.value;
  const stale = !current.value;
  const body = (): JSX.Element => {
    if (!shown) return <div class="panel" />;
    const { schemaErrors, refusal, rows } = shown.summary;
    if (shown.scenario.schema.trim() === "") return <p class="panel empty">{t("empty.schema")}</p>;
    if (schemaErrors.length > 0) return <SchemaErrors errors={schemaErrors} />;
    if (activeTab.value === "export") return <LazyExport />;
    if (refusal)
      return (
        <p class="panel empty">
          <Message parts={problemParts(refusal)} />
        </p>
      );
    if (rows === 0 && shown.done < 1) return <div class="panel" />;
    if (rows === 0) return <p class="panel empty">{t("empty.payloads")}</p>;
    if (activeTab.value === "inventory") {
      return shown.inventory ? (
        <InventoryView inventory={shown.inventory} stale={stale} />
      ) : (
        <div class="panel" />
      );
    }
    return (
      <>
        {shown.done === 1 && <PinBar pins={shown.summary.pins} />}
        <Table key={opened.value} results={shown} stale={stale} />
        <Inspector results={shown} stale={stale} />
      </>
    );
  };
  return (
    <div class="results" data-stale={stale} aria-busy={!fresh.value}>
      {body()}
    </div>
  );
}

/** Few visits need it, so it is loaded when it is first shown. */
function LazyExport(): JSX.Element {
  const [loaded, setLoaded] = useState<typeof import("../export/ExportView.tsx") | "failed">();
  useEffect(() => void import("../export/ExportView.tsx").then(setLoaded, () => setLoaded("failed")), []);
  if (loaded === "failed") return <p class="panel empty">{t("status.failed")}</p>;
  return loaded ? <loaded.ExportView /> : <div class="panel" />;
}

function SchemaErrors({ errors }: { errors: SchemaError[] }): JSX.Element {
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
  const finding = freshAudit.value?.findings.find((found) => found.fix && isHere(found.place));
  if (!finding) return null;
  return (
    <button type="button" onClick={() => applyFix(finding)}>
      {fixLabel(finding.flaw)}
    </button>
  );
}
