import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../language/catalogue.ts";
import { type Results, rowWindow } from "../results/results.ts";
import { activeColumn, scenario } from "../scenario/scenario.ts";
import { useVirtualRows } from "../shared/virtual-rows.ts";
import { type CellPosition, cellAfterKey } from "./keyboard.ts";
import { TableHead } from "./TableHead.tsx";
import { ROW_HEIGHT, Spacer, selectCell, TableRow } from "./TableRow.tsx";

/** The header grows past this where its columns are narrow. */
const HEADER_HEIGHT = 54;
/** Rows are fetched in blocks of this many, so that most scrolling needs no call. */
const ROWS_PER_FETCH = 24;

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
    const [from, to] = [
      Math.floor(first / ROWS_PER_FETCH) * ROWS_PER_FETCH,
      (Math.floor(end / ROWS_PER_FETCH) + 1) * ROWS_PER_FETCH,
    ];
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
  const pendingCell = useRef<CellPosition>(undefined);
  const selectPendingCell = (): void => {
    const row = pendingCell.current && rows[pendingCell.current.position - query.from];
    if (!pendingCell.current || !row) return;
    selectCell(row, pendingCell.current.column);
    pendingCell.current = undefined;
  };
  useLayoutEffect(selectPendingCell, [rows]);

  const move = (event: KeyboardEvent): void => {
    if (event.target !== event.currentTarget || count === 0) return;
    const [row, column] = [scenario.peek().view.row, activeColumn.peek()];
    const at = rows.findIndex(({ index }) => index === row);
    // With nothing selected, Down leads to the top row in view.
    const position = at >= 0 ? query.from + at : top - Number(event.key === "ArrowDown");
    const page = Math.max(1, inView - 2);
    const last = { position: count - 1, column: columns.length - 1 };
    const next = cellAfterKey(event, pendingCell.current ?? { position, column }, last, page);
    if (!next) return;
    event.preventDefault();
    pendingCell.current = next;
    selectPendingCell();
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
