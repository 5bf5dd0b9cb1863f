import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { currentAudit } from "../audit/audit.ts";
import { fixLabel, flawParts } from "../audit/flaws.ts";
import { applyFix } from "../changes/changes.ts";
import type { Completion, Draft, SchemaPlace } from "../core/types.ts";
import { tableWorker } from "../core/workers.ts";
import { pickFile } from "../documents/files.ts";
import { Editor } from "../editor/Editor.tsx";
import { type Marks, NO_MARKS, yamlWords } from "../editor/marks.ts";
import { Pane } from "../editor/Pane.tsx";
import { schemaReveal } from "../editor/reveal.ts";
import { exportMarks } from "../export/choice.ts";
import { problemParts, t, withHint } from "../language/catalogue.ts";
import { isPredicting } from "../lessons/progress.ts";
import { MoreMenu, ReadingBar } from "../reading/ReadingBar.tsx";
import { findings } from "../results/findings.ts";
import { completeResults, results } from "../results/results.ts";
import {
  documentCount,
  scenario,
  setOverride,
  setResource,
  shownResource,
  update,
} from "../scenario/scenario.ts";
import { Icon } from "../shared/Icon.tsx";
import { ResourceForm, ResourceTabs } from "./ResourceTabs.tsx";

const DRAFTS: Draft[] = ["2020-12", "2019-09", "7", "6", "4"];

const marks = computed((): Marks | null => {
  if (isPredicting.value) return NO_MARKS;
  if (!completeResults.value) return null;
  const { summary, inspection } = completeResults.value;
  const isHere = (place: SchemaPlace): boolean => place.resource === shownResource.value;
  const selected = inspection?.row.cells.flatMap((cell) => findings(inspection.row, cell)) ?? [];
  const audited = currentAudit.value;
  // The audit repeats the errors, with their fixes, but comes later.
  const errors = (audited && !audited.failed ? [] : summary.schemaErrors).map(({ place, problem, hint }) => ({
    place,
    tone: "error" as const,
    message: withHint(problemParts(problem), hint),
  }));
  const flaws = (audited?.findings ?? [])
    .filter(({ severity }) => severity !== "advice")
    .map((finding) => ({
      place: finding.place,
      tone: finding.severity === "leak" ? ("slipped" as const) : ("error" as const),
      message: flawParts(finding.flaw),
      fix: finding.fix
        ? { name: fixLabel(finding.flaw), apply: () => currentAudit.peek() === audited && applyFix(finding) }
        : undefined,
    }));
  return {
    underlines: [
      ...[...errors, ...(exportMarks.value ?? flaws)]
        .filter(({ place }) => isHere(place) && place.range.to > 0)
        .map((mark) => ({ ...mark, range: mark.place.range })),
      ...(shownResource.value === null ? yamlWords(summary.schemaRead) : []),
    ],
    highlights: selected.flatMap(({ schema, tone }) =>
      schema && isHere(schema) ? [{ range: schema.range, tone }] : [],
    ),
  };
});

function complete(before: string): Promise<Completion[]> {
  return tableWorker.call("table", (api) => api.completeSchema(before, scenario.peek().draft));
}

export function SchemaPane(): JSX.Element {
  const { schema, resources } = scenario.value;
  const uri = shownResource.value;
  const setText = (text: string): void => (uri === null ? update({ schema: text }) : setResource(uri, text));
  return (
    <Pane label={t("editor.schema")} onText={setText}>
      <div class="pane-bar">
        <ResourceTabs />
        <button type="button" class="quiet" onClick={() => pickFile(setText)}>
          {t("action.pickFile")}
        </button>
        <MoreMenu text="schema">{(close) => [<DraftPicker />, <ResourceForm close={close} />]}</MoreMenu>
      </div>
      <Editor
        key={documentCount.value}
        page={uri}
        content="schema"
        text={uri === null ? schema : (resources[uri] ?? "")}
        onChange={setText}
        complete={complete}
        marks={marks.value}
        reveal={schemaReveal}
      />
      <Overrides />
      <ReadingBar text="schema" />
    </Pane>
  );
}

function DraftPicker(): JSX.Element {
  const chosen = scenario.value.draft;
  const inForce = results.value?.summary.draft;
  const overruled = inForce && inForce !== results.value?.scenario.draft;
  return (
    <label class="field">
      {t(overruled ? "draft.overruled" : "draft.label")}
      <select
        disabled={Boolean(overruled)}
        value={overruled ? inForce : chosen}
        onChange={(event) => update({ draft: event.currentTarget.value as Draft })}
      >
        {DRAFTS.map((draft) => (
          <option key={draft} value={draft}>
            {t("draft.option", { draft })}
          </option>
        ))}
      </select>
    </label>
  );
}

function Overrides(): JSX.Element | null {
  const overrides = Object.entries(scenario.value.overrides);
  if (overrides.length === 0) return null;
  return (
    <ul class="overrides" aria-label={t("override.list")}>
      {overrides.map(([address, force]) => (
        <li key={address}>
          <code>{address}</code>
          {t(results.value?.summary.idleOverrides.includes(address) ? "override.idle" : `override.${force}`)}
          <button
            type="button"
            class="quiet"
            aria-label={t("override.remove", { address })}
            onClick={() => setOverride(address, undefined)}
          >
            <Icon name="cross" />
          </button>
        </li>
      ))}
    </ul>
  );
}
