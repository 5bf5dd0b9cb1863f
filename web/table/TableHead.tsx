import type { JSX } from "preact";
import { columnName, columnSubtitle, columnTitle } from "../columns/names.ts";
import type { Totals } from "../core/types.ts";
import { counted, formatNumber, t } from "../language/catalogue.ts";
import type { Results } from "../results/results.ts";
import { activeColumn, scenario, setColumns, updateView } from "../scenario/scenario.ts";
import { Icon } from "../shared/Icon.tsx";

function remove(index: number): void {
  const { columns } = scenario.peek();
  const active = activeColumn.peek();
  if (columns.length > 1) setColumns(columns.toSpliced(index, 1), active > index ? active - 1 : active);
}

export function TableHead({
  results: { summary, scenario: judged, query, count },
}: {
  results: Results;
}): JSX.Element {
  const only = scenario.value.view.onlyDisagreements ?? false;
  return (
    <thead>
      <tr aria-rowindex={1}>
        <th scope="col" aria-label={t("editor.payloads")}>
          <div class="corner">
            <b>{counted("table.payloads", summary.rows)}</b>
            {query.group !== undefined && (
              <div class="group-filter">
                {t("table.group", { count })} <code>{query.group}</code>
                <button
                  type="button"
                  class="quiet"
                  aria-label={t("table.allRows")}
                  onClick={() => updateView({ group: undefined })}
                >
                  <Icon name="cross" />
                </button>
              </div>
            )}
            <label hidden={query.group !== undefined || (judged.columns.length === 1 && !only)}>
              <input
                type="checkbox"
                checked={only}
                onChange={() => updateView({ onlyDisagreements: !only })}
              />
              {t("table.onlyDisagreements", { count: summary.disagreements })}
            </label>
          </div>
        </th>
        {judged.columns.map((column, index) => {
          const [title, subtitle, totals] = [
            columnTitle(column),
            columnSubtitle(column),
            summary.totals[index],
          ];
          const isActive = index === activeColumn.value;
          return (
            // The name is read out with each of its cells, and so leaves out the totals and buttons.
            <th scope="col" aria-label={columnName(column)} class={isActive ? "active" : undefined}>
              <button
                type="button"
                class="column"
                aria-pressed={isActive}
                title={t("column.select")}
                onClick={() => updateView({ column: index })}
              >
                <span class="column-name" title={subtitle}>
                  <b>{title}</b> {subtitle}
                </span>
                {totals && <ColumnTotals totals={totals} rows={summary.rows} />}
              </button>
              {judged.columns.length > 1 && (
                <button
                  type="button"
                  class="quiet remove"
                  aria-label={t("column.remove", { title, subtitle })}
                  onClick={() => remove(index)}
                >
                  <Icon name="cross" />
                </button>
              )}
            </th>
          );
        })}
      </tr>
    </thead>
  );
}

function ColumnTotals({ totals, rows }: { totals: Totals; rows: number }): JSX.Element {
  const extras = [
    ["slipped", "warning"],
    ["changed", "swap"],
    ["unknown", "question"],
  ] as const;
  return (
    <span class="tally">
      {t("table.passed", { passed: totals.passed, rows })}
      {extras.map(
        ([outcome, icon]) =>
          totals[outcome] > 0 && (
            <span
              class={`outcome-${outcome}`}
              role="img"
              aria-label={t(`table.total.${outcome}`, totals)}
              title={t(`table.total.${outcome}`, totals)}
            >
              <Icon name={icon} />
              {formatNumber(totals[outcome])}
            </span>
          ),
      )}
    </span>
  );
}
