import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Row } from "../core/types.ts";
import { type Results, rowWindow } from "../state/results.ts";
import { revealInPayloads, revealInSchema } from "../state/reveal.ts";
import { activeColumn, scenario, updateView } from "../state/scenario.ts";
import { formatNumber, t } from "../text/catalogue.ts";
import { callBadge, callTone, caption, findings } from "../text/findings.ts";
import { Icon, OUTCOME_ICONS } from "./Icon.tsx";
import { PinMark } from "./Pins.tsx";
import { TableHead } from "./TableHead.tsx";
import { useVirtualRows } from "./virtual-rows.ts";

const ROW_HEIGHT = 28;
const HEADER_HEIGHT = 54;
/** Rows are fetched in blocks of this many, so that most scrolling needs no call. */
const BLOCK = 24;

const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

function select(row: Row, column: number): void {
  updateView({ row: row.index, column });
  const cell = row.cells[column];
  const [first] = cell ? findings(row, cell) : [];
  revealInPayloads(first?.range ?? row.range, false);
  if (first?.schema) revealInSchema(first.schema, false);
}

export function Table({ results, stale }: { results: Results; stale: boolean }): JSX.Element {
  const { count, rows, query } = results;
  const { columns } = results.scenario;
  const scroller = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualRows(scroller, count, ROW_HEIGHT, HEADER_HEIGHT);
  const positions = virtualizer.getVirtualIndexes();
  const [first, end] = [positions[0] ?? 0, (positions.at(-1) ?? -1) + 1];
  const selected = { row: scenario.value.view.row, column: activeColumn.value };

  useLayoutEffect(() => {
    const [from, to] = [Math.floor(first / BLOCK) * BLOCK, (Math.floor(end / BLOCK) + 1) * BLOCK];
    if (from < rowWindow.peek().from || to > rowWindow.peek().to) rowWindow.value = { from, to };
  }, [first, end]);

  // A link, or a payload that was just added, may select a row that is far down.
  useLayoutEffect(() => {
    if (query.row !== null && query.row < count && count === results.summary.rows)
      virtualizer.scrollToIndex(query.row);
  }, [query.row]);

  useLayoutEffect(() => {
    const [view, header] = [scroller.current, scroller.current?.querySelector<HTMLElement>("th.active")];
    if (!view || !header) return;
    const pinned = view.querySelector("th")?.offsetWidth ?? 0;
    view.scrollLeft = Math.min(
      header.offsetLeft - pinned,
      Math.max(view.scrollLeft, header.offsetLeft + header.offsetWidth - view.clientWidth),
    );
  }, [selected.column, columns.length]);

  const move = (event: KeyboardEvent): void => {
    const step = MOVES[event.key];
    if (!step || event.target !== event.currentTarget) return;
    event.preventDefault();
    const at = rows.findIndex((row) => row.index === selected.row);
    const index = at < 0 ? first - query.from : at + step[0];
    const row = rows[index];
    if (!row) return;
    select(row, Math.max(0, Math.min(columns.length - 1, selected.column + step[1])));
    virtualizer.scrollToIndex(query.from + index);
  };

  return (
    <div
      class="panel table"
      ref={scroller}
      style={{ "--columns": columns.length, "--row": `${ROW_HEIGHT}px`, "--head": `${HEADER_HEIGHT}px` }}
    >
      <table
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA's grid pattern is built on a table.
        role="grid"
        tabIndex={0}
        aria-label={t("table.title")}
        aria-rowcount={count + 1}
        aria-activedescendant="selected-cell"
        onKeyDown={move}
      >
        <TableHead results={results} />
        <tbody>
          <tr class="spacer" style={{ height: `${first * ROW_HEIGHT}px` }} />
          {positions.map((position) => (
            <TableRow
              key={position}
              position={position}
              row={rows[position - query.from]}
              selected={selected}
              stale={stale}
              labels={scenario.value.labels}
              showsCalls={typeof results.scenario.handler === "string"}
            />
          ))}
          <tr class="spacer" style={{ height: `${(count - end) * ROW_HEIGHT}px` }} />
        </tbody>
      </table>
      {count === 0 && (
        <p class="empty">{t(query.group === undefined ? "table.allAgree" : "table.emptyGroup")}</p>
      )}
    </div>
  );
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

function TableRow({ position, row, selected, stale, labels, showsCalls }: RowProps): JSX.Element {
  if (!row) return <tr />;
  return (
    <tr aria-rowindex={position + 2} class={row.disagrees ? "disagrees" : undefined}>
      <th scope="row" title={row.excerpt} onClick={() => select(row, selected.column)}>
        <div>
          <span class="number">{formatNumber(row.index + 1)}</span>
          {labels?.[row.index] && <span class="row-label">{labels[row.index]}</span>}
          {row.tool && <code class="tool">{row.tool}</code>}
          <code>{row.excerpt}</code>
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
            : caption(cell);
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
            onClick={() => select(row, column)}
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
