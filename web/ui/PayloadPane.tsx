import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { judge } from "../core/engine.ts";
import type { Completion } from "../core/types.ts";
import { Editor } from "../editor/Editor.tsx";
import { type Marks, NO_MARKS, yamlWords } from "../editor/marks.ts";
import { asking, tryToBreak } from "../state/changes.ts";
import { asPayloads, pickFile } from "../state/files.ts";
import { isPredicting } from "../state/lesson.ts";
import { current, results } from "../state/results.ts";
import { payloadReveal } from "../state/reveal.ts";
import { opened, scenario } from "../state/scenario.ts";
import { t } from "../text/catalogue.ts";
import { findings, fromError } from "../text/findings.ts";
import { AttachedFile } from "./AttachedFile.tsx";
import { Pane } from "./Pane.tsx";
import { MoreMenu, ReadingBar } from "./ReadingBar.tsx";

/** Underlines syntax errors, and what the active column says of the rows in the table's view. */
const marks = computed((): Marks | null => {
  if (isPredicting.value) return NO_MARKS;
  if (!current.value) return null;
  const { summary, rows, inspection, query } = current.value;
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
  return judge.call((api) => api.completePayload(before));
}

export function PayloadPane(): JSX.Element {
  const { attached } = scenario.value;
  return (
    <Pane label={t("editor.payloads")} onText={asPayloads}>
      <div class="pane-bar">
        <h2>{t("editor.payloads")}</h2>
        <button
          type="button"
          aria-busy={asking.value}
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
          key={opened.value}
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
