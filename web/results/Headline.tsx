import type { JSX } from "preact";
import { columnPhrase } from "../columns/names.ts";
import { counted, t } from "../language/catalogue.ts";
import { cancel, completeResults, type Results, refresh, results, status } from "./results.ts";

/** The result in one sentence, and whether it is still being worked out. */
export function Headline(): JSX.Element {
  const shown = results.value;
  return (
    <div class="headline">
      <p class="sentence" role="status" data-stale={!completeResults.value}>
        {shown ? <Sentence results={shown} /> : t("status.loading")}
      </p>
      <Progress />
    </div>
  );
}

/** Compares the first column with the active one, or with the second if the first is active. */
function Sentence({ results: { summary, scenario, query } }: { results: Results }): JSX.Element | null {
  if (scenario.schema.trim() === "") return <>{t("headline.noSchema")}</>;
  if (summary.schemaErrors.length > 0)
    return <>{counted("headline.badSchema", summary.schemaErrors.length)}</>;
  if (summary.rows === 0)
    return <>{t(summary.payloadsRead.wrapper === "log" ? "headline.noCalls" : "headline.noPayloads")}</>;
  const [first, second] = [0, query.column || 1].map((index) => {
    const [column, totals] = [scenario.columns[index], summary.totals[index]];
    return column && totals && { ...totals, rows: summary.rows, phrase: columnPhrase(column) };
  });
  if (!first) return null;
  const opening = first.unknown === first.rows ? t("headline.unknown", first) : t("headline.first", first);
  const comparison =
    second && second.unknown < second.rows ? t("headline.second", { ...second, opening }) : opening;
  const slipped = Math.max(first.slipped, second?.slipped ?? 0);
  return (
    <>
      {slipped > 0 ? t("headline.beforeSlips", { comparison }) : t("headline.noSlips", { comparison })}
      {slipped > 0 && <mark>{counted("headline.slips", slipped)}</mark>}
      {(["unreadable", "refused", "truncated"] as const).map(
        (outcome) => first[outcome] > 0 && <small>{counted(`headline.${outcome}`, first[outcome])}</small>,
      )}
    </>
  );
}

export function Progress(): JSX.Element | null {
  const now = status.value;
  if (completeResults.value && now.kind === "idle") return null;
  if (now.kind === "cancelled" || now.kind === "failed") {
    return (
      <div class="progress" role="alert">
        {t(`status.${now.kind}`)}
        <button type="button" onClick={refresh}>
          {t("action.restart")}
        </button>
      </div>
    );
  }
  return (
    <div class="progress delayed">
      {t("status.working")}
      {now.kind === "working" && now.done > 0 && <progress value={now.done} />}
      <button type="button" onClick={cancel}>
        {t("action.cancel")}
      </button>
    </div>
  );
}
