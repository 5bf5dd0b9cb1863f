// The table as Markdown and as CSV. In both, the user's text stays text.

import { markdownTable } from "markdown-table";
import Papa from "papaparse";
import { columnName } from "../columns/names.ts";
import type { Cell, Row } from "../core/types.ts";
import { tableWorker, WorkerStopped } from "../core/workers.ts";
import { plain, t } from "../language/catalogue.ts";
import { cellCaption, findings } from "../results/findings.ts";
import { completeResults, type Results } from "../results/results.ts";
import { withPayloadText } from "../scenario/attachment.ts";
import { newScenario, sameInput } from "../scenario/scenario.ts";

/** Rows are fetched this many at a time, so that the worker is never long busy. */
const BATCH = 500;
/** What a spreadsheet would run, in ASCII and in full width, even after blanks. */
const FORMULA = /^(?:\s*[=+\-@＝＋－＠]|[\t\r\n])/;

/** The table's first rows, as it is filtered. */
async function* batches({ scenario, query, count }: Results, most: number): AsyncGenerator<Row[]> {
  for (let from = 0; from < Math.min(count, most); from += BATCH) {
    const rows = await tableWorker.call("table", (api) =>
      api.rows({ ...query, from, to: Math.min(from + BATCH, most) }),
    );
    if (!sameInput(completeResults.peek()?.scenario ?? newScenario({}), scenario)) throw new WorkerStopped();
    yield rows;
  }
}

export async function csv(results: Results, most: number): Promise<string> {
  const { scenario, summary } = results;
  const { payloads } = await withPayloadText(scenario);
  const names = scenario.columns.map(columnName);
  const extras = (label: string, tool: string): string[] => [
    ...(Object.keys(scenario.labels ?? {}).length > 0 ? [label] : []),
    ...(summary.tools.length > 0 ? [tool] : []),
  ];
  const why = (row: Row, cell: Cell): string =>
    findings(row, cell)
      .map(({ path, message }) => `${path} ${plain(message)}`.trim())
      .join(" ");
  const lines = (records: unknown[][]): string =>
    `${Papa.unparse(records, { escapeFormulae: FORMULA, quotes: true })}\r\n`;
  const head = [t("report.row"), ...extras(t("report.label"), t("report.tool")), t("report.payload")];
  let text = lines([[...head, ...names.flatMap((column) => [column, t("report.why", { column })])]]);
  for await (const rows of batches(results, most)) {
    text += lines(
      rows.map((row) => [
        row.index + 1,
        ...extras(scenario.labels?.[row.index] ?? "", row.tool ?? ""),
        payloads.slice(row.range.from, row.range.to),
        ...row.cells.flatMap((cell) => [cell.verdict, why(row, cell)]),
      ]),
    );
  }
  return text;
}

/** A code span: nothing in it is markup, a link or a mention. */
function literal(text: string): string {
  // In a table, a pipe ends the cell even inside code. A backslash before it is written as JSON may write one.
  const line = text
    .replace(/\s+/g, " ")
    .replace(/\\\\(?=\|)/g, "\\u005c")
    .replace(/\\(?=\|)/g, "\\ ")
    .replaceAll("|", "\\|")
    .trim();
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return line && (fence.length > 1 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`);
}

export async function markdown(results: Results, most: number, link: string | undefined): Promise<string> {
  const { scenario, summary, count } = results;
  const word = (cell: Cell): string => {
    const outcome = t(`outcome.${cell.outcome}.short`);
    const pin =
      cell.pin && cell.pin !== cell.verdict
        ? ` **${t("pin.broken", { verdict: t(`verdict.${cell.pin}`) })}**`
        : "";
    return `${cell.outcome === "slipped" ? `**${outcome}**` : outcome} ${literal(cellCaption(cell))}${pin}`.trim();
  };
  // A link can name a runtime that this release lacks, so a column's name may be anyone's text too.
  const name = (text: string): string => (/^[\p{L}\p{N} ,，·-]*$/u.test(text) ? text : literal(text));
  const table = [["#", t("report.payload"), ...scenario.columns.map(columnName).map(name)]];
  for await (const rows of batches(results, most)) {
    for (const row of rows) {
      const payload = [scenario.labels?.[row.index], row.tool, row.excerpt].map((text) =>
        literal(text ?? ""),
      );
      table.push([String(row.index + 1), payload.filter(Boolean).join(" "), ...row.cells.map(word)]);
    }
  }
  table.push([
    "",
    "",
    ...summary.totals.map(({ passed }) => t("table.passed", { passed, rows: summary.rows })),
  ]);
  const paragraphs = [
    markdownTable(table, { alignDelimiters: false }),
    count > most && t("report.more", { shown: most, count }),
    link ? `[${t("report.open")}](<${link}>)` : t("report.noLink"),
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
