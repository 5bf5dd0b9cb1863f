import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { isRequestRunning, tryToBreak } from "../changes/changes.ts";
import type { Completion } from "../core/types.ts";
import { tableWorker } from "../core/workers.ts";
import { asPayloads, pickFile } from "../documents/files.ts";
import { Editor } from "../editor/Editor.tsx";
import { type Marks, NO_MARKS, yamlWords } from "../editor/marks.ts";
import { Pane } from "../editor/Pane.tsx";
import { payloadReveal } from "../editor/reveal.ts";
import { t } from "../language/catalogue.ts";
import { isPredicting } from "../lessons/progress.ts";
import { MoreMenu, ReadingBar } from "../reading/ReadingBar.tsx";
import { findings, fromError } from "../results/findings.ts";
import { currentResults, results } from "../results/results.ts";
import { documentCount, scenario } from "../scenario/scenario.ts";
import { AttachedFile } from "./AttachedFile.tsx";

/** Underlines syntax errors, and what the active column says of the rows in the table's view. */
const marks = computed((): Marks | null => {
  if (isPredicting.value) return NO_MARKS;
  if (!currentResults.value) return null;
  const { summary, rows, inspection, query } = currentResults.value;
  const listed = new Set(summary.syntaxErrors.map((error) => error.range.from));
  const inView = rows.flatMap((row) => {
    const cell = row.cells[query.column];
    return cell && cell.outcome !== "unknown" ? findings(row, cell) : [];
  });
  const selected = inspection?.row.cells
    .filter((cell) => cell.outcome !== "unknown")
    .flatMap((cell) => findings(inspection.row, cell));
  return {
    underlines: [
      ...summary.syntaxErrors.map(fromError),
      ...yamlWords(summary.payloadsRead),
      ...inView.filter(
        ({ tone, range }) => tone !== "open" && tone !== "surprise" && !listed.has(range.from),
      ),
    ],
    highlights: selected?.filter(({ tone }) => tone !== "open" && tone !== "surprise") ?? [],
    row: inspection?.row.range,
  };
});

function complete(before: string): Promise<Completion[]> {
  return tableWorker.call("table", (api) => api.completePayload(before));
}

export function PayloadPane(): JSX.Element {
  const { attached } = scenario.value;
  return (
    <Pane label={t("editor.payloads")} onText={asPayloads}>
      <div class="pane-bar">
        <h2>{t("editor.payloads")}</h2>
        <button
          type="button"
          aria-busy={isRequestRunning.value}
          hidden={isPredicting.value || Boolean(attached)}
          disabled={!results.value?.summary.draft}
          title={t("action.break.help")}
          onClick={tryToBreak}
        >
          {t("action.break")}
        </button>
        <button type="button" class="quiet" onClick={() => pickFile(asPayloads)}>
          {t("action.pickFile")}
        </button>
        <MoreMenu text="payloads" />
      </div>
      {attached ? (
        <AttachedFile file={attached} marks={marks.value} />
      ) : (
        <Editor
          key={documentCount.value}
          content="payloads"
          text={scenario.value.payloads}
          onChange={asPayloads}
          complete={complete}
          marks={marks.value}
          reveal={payloadReveal}
        />
      )}
      <ReadingBar text="payloads" />
    </Pane>
  );
}
