import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Row } from "../core/types.ts";
import { type Results, rowWindow } from "../state/results.ts";
import { revealInPayloads, revealInSchema } from "../state/reveal.ts";
import { activeColumn, scenario, updateView } from "../state/scenario.ts";
import { formatNumber, t } from "../text/catalogue.ts";
import { callBadge, callTone, caption, findings } from "../text/findings.ts";
import { Icon, OUTCOME_ICONS } from "./Icon.tsx";
import { PinMark } from "./Pins.tsx";
import { TableHead } from "./TableHead.tsx";
import { type Spot, spotAfter } from "./table-keys.ts";
import { useVirtualRows } from "./virtual-rows.ts";

const ROW_HEIGHT = 28;
/** The header grows past this where its columns are narrow. */
const HEADER_HEIGHT = 54;
/** Rows are fetched in blocks of this many, so that most scrolling needs no call. */
const BLOCK = 24;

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
  const [headerHeight, setHeaderHeight] = useState(HEADER_HEIGHT);
  // Observed, since asking at every render would lay the page out each time.
  useLayoutEffect(() => {
    const head = scroller.current?.querySelector("thead");
    const observer = new ResizeObserver(() => setHeaderHeight(head?.offsetHeight ?? HEADER_HEIGHT));
    if (head) observer.observe(head);
    return () => observer.disconnect();
  }, []);
  const { positions, above, below, top, inView, scrollTo } = useVirtualRows(
    scroller,
    count,
    ROW_HEIGHT,
    headerHeight,
  );
  const [first, end] = [positions[0] ?? 0, (positions.at(-1) ?? -1) + 1];
  const selected = { row: scenario.value.view.row, column: activeColumn.value };
  const selectedPosition = positions.find(
    (position) => rows[position - query.from]?.index === selected.row && typeof selected.row === "number",
  );

  useLayoutEffect(() => {
    const [from, to] = [Math.floor(first / BLOCK) * BLOCK, (Math.floor(end / BLOCK) + 1) * BLOCK];
    if (from < rowWindow.peek().from || to > rowWindow.peek().to) rowWindow.value = { from, to };
  }, [first, end]);

  // A link may select a row that is far down. The first of some added rows goes to the top, to show the others too.
  const earlierCount = useRef(count);
  useLayoutEffect(() => {
    if (query.row !== null && query.row < count && count === results.summary.rows)
      scrollTo(query.row, query.row === earlierCount.current ? "start" : "auto");
  }, [query.row, results.done === 1]);
  useLayoutEffect(() => {
    earlierCount.current = count;
  });

  useLayoutEffect(() => {
    const view = scroller.current;
    const [corner, header] = ["th", "th.active"].map((part) =>
      view?.querySelector(part)?.getBoundingClientRect(),
    );
    if (!view || !corner || !header) return;
    const beyond = header.right - corner.left - view.clientWidth;
    view.scrollLeft += Math.min(header.left - corner.right, Math.max(0, beyond));
  }, [selected.column, columns.length]);

  // A key may lead to a row that has yet to be fetched.
  const wanted = useRef<Spot>(undefined);
  const selectWanted = (): void => {
    const row = wanted.current && rows[wanted.current.position - query.from];
    if (!wanted.current || !row) return;
    select(row, wanted.current.column);
    wanted.current = undefined;
  };
  useLayoutEffect(selectWanted, [rows]);

  const move = (event: KeyboardEvent): void => {
    if (event.target !== event.currentTarget || count === 0) return;
    const [row, column] = [scenario.peek().view.row, activeColumn.peek()];
    const at = rows.findIndex(({ index }) => index === row);
    // With nothing selected, Down leads to the top row in view.
    const position = at >= 0 ? query.from + at : top - Number(event.key === "ArrowDown");
    const page = Math.max(1, inView - 2);
    const last = { position: count - 1, column: columns.length - 1 };
    const next = spotAfter(event, wanted.current ?? { position, column }, last, page);
    if (!next) return;
    event.preventDefault();
    wanted.current = next;
    selectWanted();
    scrollTo(next.position);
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
        aria-activedescendant={selectedPosition === undefined ? undefined : "selected-cell"}
        onKeyDown={move}
      >
        <TableHead results={results} />
        <tbody>
          <Spacer rows={above} />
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
          <Spacer rows={below} />
        </tbody>
      </table>
      {count === 0 && (
        <p class="empty">{t(query.group === undefined ? "table.allAgree" : "table.emptyGroup")}</p>
      )}
    </div>
  );
}

/** The room of rows that are not drawn. A screen reader must not count it as one. */
function Spacer({ rows }: { rows: number }): JSX.Element {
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

function TableRow({ position, row, selected, stale, labels, showsCalls }: RowProps): JSX.Element {
  if (!row) return <Spacer rows={1} />;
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
