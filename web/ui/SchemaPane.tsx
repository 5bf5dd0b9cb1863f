import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { judge } from "../core/engine.ts";
import type { Completion, Draft, SchemaPlace } from "../core/types.ts";
import { Editor } from "../editor/Editor.tsx";
import { type Marks, NO_MARKS, yamlWords } from "../editor/marks.ts";
import { freshAudit } from "../state/audit.ts";
import { applyFix } from "../state/changes.ts";
import { exportMarks } from "../state/exporting.ts";
import { pickFile } from "../state/files.ts";
import { isPredicting } from "../state/lesson.ts";
import { fresh, results } from "../state/results.ts";
import { schemaReveal } from "../state/reveal.ts";
import { opened, scenario, setOverride, setResource, shownResource, update } from "../state/scenario.ts";
import { problemParts, t, withHint } from "../text/catalogue.ts";
import { findings } from "../text/findings.ts";
import { fixLabel, flawParts } from "../text/flaws.ts";
import { Icon } from "./Icon.tsx";
import { Pane } from "./Pane.tsx";
import { MoreMenu, ReadingBar } from "./ReadingBar.tsx";
import { ResourceForm, ResourceTabs } from "./ResourceTabs.tsx";

const DRAFTS: Draft[] = ["2020-12", "2019-09", "7", "6", "4"];

const marks = computed((): Marks | null => {
  if (isPredicting.value) return NO_MARKS;
  if (!fresh.value) return null;
  const { summary, inspection } = fresh.value;
  const isHere = (place: SchemaPlace): boolean => place.resource === shownResource.value;
  const selected = inspection?.row.cells.flatMap((cell) => findings(inspection.row, cell)) ?? [];
  const audited = freshAudit.value;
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
        ? { name: fixLabel(finding.flaw), apply: () => freshAudit.peek() === audited && applyFix(finding) }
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
  return judge.call((api) => api.completeSchema(before, scenario.peek().draft));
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
        key={opened.value}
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
