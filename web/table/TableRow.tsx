import type { JSX } from "preact";
import type { Row } from "../core/types.ts";
import { revealInPayloads, revealInSchema } from "../editor/reveal.ts";
import { formatNumber, t } from "../language/catalogue.ts";
import { PinMark } from "../pins/Pins.tsx";
import { callBadge, callTone, cellCaption, findings } from "../results/findings.ts";
import { updateView } from "../scenario/scenario.ts";
import { Icon, OUTCOME_ICONS } from "../shared/Icon.tsx";

export const ROW_HEIGHT = 28;

export function selectCell(row: Row, column: number): void {
  updateView({ row: row.index, column });
  const cell = row.cells[column];
  const [first] = cell ? findings(row, cell) : [];
  revealInPayloads(first?.range ?? row.range, false);
  if (first?.schema) revealInSchema(first.schema, false);
}

/** Takes up the height of the rows that are not drawn. A screen reader must not count it as a row. */
export function Spacer({ rows }: { rows: number }): JSX.Element {
  // biome-ignore lint/a11y/noAriaHiddenOnFocusable: an empty row cannot take the focus.
  return <tr class="spacer" aria-hidden="true" style={{ height: `${rows * ROW_HEIGHT}px` }} />;
}

interface RowProps {
  position: number;
  /** Missing while it is being fetched. */
  row: Row | undefined;
  selected: { row: number | null | undefined; column: number };
  stale: boolean;
  labels: Record<number, string> | undefined;
  /** What the handler does is in the table once the user has given its signature. */
  showsCalls: boolean;
}

export function TableRow({ position, row, selected, stale, labels, showsCalls }: RowProps): JSX.Element {
  if (!row) return <Spacer rows={1} />;
  return (
    <tr aria-rowindex={position + 2} class={row.disagrees ? "disagrees" : undefined}>
      <th scope="row" title={row.excerpt} onClick={() => selectCell(row, selected.column)}>
        <div>
          <span class="number">{formatNumber(row.index + 1)}</span>
          {labels?.[row.index] && <span class="row-label">{labels[row.index]}</span>}
          {row.tool && <code class="tool">{row.tool}</code>}
          <code>{row.excerpt}</code>
          {row.id && (
            <span class="row-id" title={row.id}>
              {row.id}
            </span>
          )}
          {row.repeated.length > 0 && <span class="badge tone-repeated">{t("table.repeated")}</span>}
          {row.disagrees && (
            <span class="differs" role="img" aria-label={t("table.disagrees")} title={t("table.disagrees")}>
              <Icon name="differs" />
            </span>
          )}
        </div>
      </th>
      {row.cells.map((cell, column) => {
        const isSelected = row.index === selected.row && column === selected.column;
        const why =
          cell.pin && cell.pin !== cell.verdict
            ? t("pin.broken", { verdict: t(`verdict.${cell.pin}`) })
            : cellCaption(cell);
        const badge = showsCalls && cell.call && callBadge(cell.call);
        return (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the grid handles the keys for its cells.
          // biome-ignore lint/a11y/useAriaPropsSupportedByRole: inside a grid, a td is a gridcell.
          <td
            id={isSelected ? "selected-cell" : undefined}
            class={`outcome-${cell.outcome}`}
            data-verdict={stale ? undefined : cell.verdict}
            data-outcome={stale ? undefined : cell.outcome}
            data-pin={cell.pin && !stale ? (cell.pin === cell.verdict ? "holds" : "broken") : undefined}
            aria-selected={isSelected}
            title={why}
            onClick={() => selectCell(row, column)}
          >
            <div>
              <Icon name={OUTCOME_ICONS[cell.outcome]} />
              <b>{t(`outcome.${badge ? "clean" : cell.outcome}.short`)}</b> {!badge && <span>{why}</span>}
              {badge && cell.call && <small class={`badge tone-${callTone(cell.call)}`}>{badge}</small>}
              <PinMark cell={cell} />
            </div>
          </td>
        );
      })}
    </tr>
  );
}
