// A cell's errors and notes in one worded form, for the table, the inspector and the editors.

import type { Call, Cell, Force, Issue, Range, Row, SchemaPlace, UnionNote } from "../core/types.ts";
import {
  counted,
  hasMessage,
  type Part,
  parts,
  plain,
  problemParts,
  t,
  withHint,
} from "../language/catalogue.ts";
import type { Tone } from "../shared/tone.ts";

export interface Finding {
  tone: Tone;
  path: string;
  range: Range;
  message: Part[];
  schema?: SchemaPlace | null;
  unions?: UnionNote[];
  /** The object that it is about, and which way the user might force it. */
  force?: { address: string; to: Force };
  /** For a payload that names no tool, the tool that it seems to be for, or null if there is none. */
  pick?: string | null;
}

export function fromError(issue: Issue): Finding {
  return fromIssue(issue, "error", problemParts(issue.problem));
}

function fromIssue(issue: Issue, tone: Tone, message: Part[]): Finding {
  const force = issue.object === null ? undefined : { address: issue.object, to: "open" as const };
  // A message that names a key of the top object has said all that its path would.
  const path = "key" in issue.problem && issue.path === `/${issue.problem.key}` ? "" : issue.path;
  const owner = issue.hint?.kind === "argumentsOf" ? issue.hint.name : null;
  const pick = issue.problem.kind === "unrouted" ? owner : undefined;
  return { ...issue, path, tone, message: withHint(message, issue.hint), force, pick };
}

export function findings(row: Row, cell: Cell): Finding[] {
  const recovered = `recovered.${cell.recovered?.kind}`;
  return [
    ...cell.errors.map(fromError),
    ...(hasMessage(recovered)
      ? [{ tone: "converted" as const, path: "", range: row.range, message: parts(recovered) }]
      : []),
    ...cell.slipped.map((issue) => fromIssue(issue, "slipped", parts("note.slipped", issue.problem))),
    ...cell.dropped.map((issue) => fromIssue(issue, "dropped", parts("note.dropped", issue.problem))),
    ...cell.converted.map(
      (change): Finding => ({ ...change, tone: "converted", message: parts(`note.${change.kind}`, change) }),
    ),
    ...cell.surprises.map(
      (place): Finding => ({ ...place, tone: "surprise", message: parts(`surprise.${place.kind}`) }),
    ),
    ...row.repeated.map(
      (place): Finding => ({ ...place, tone: "repeated", message: parts("note.repeated") }),
    ),
    ...cell.leftOpen.map(
      (open): Finding => ({
        ...open,
        tone: "open",
        message: parts(`note.${open.reason}`),
        force: open.object === null ? undefined : { address: open.object, to: "closed" },
      }),
    ),
  ];
}

/** How many entries the core left off the cell's lists. */
export function unlisted({ counts, ...cell }: Cell): number {
  const lists = ["errors", "slipped", "dropped", "converted", "leftOpen"] as const;
  return lists.reduce((sum, list) => sum + counts[list] - cell[list].length, 0);
}

/** The few words that follow the outcome in a table cell. */
export function cellCaption(cell: Cell): string {
  const { errors, slipped, dropped, converted, leftOpen } = cell.counts;
  const name = ({ path }: { path: string }): string => path.slice(1) || t("brief.root");
  const more = (text: string, count: number): string =>
    count > 1 ? t("brief.more", { text, count: count - 1 }) : text;
  const how =
    cell.errors[0]?.hint ?? cell.slipped[0]?.hint ?? (errors + slipped === 0 ? cell.recovered : null);
  const malformed = `malformed.${how?.kind}`;
  if (how && hasMessage(malformed)) return t(malformed, how);
  if (cell.errors[0]) {
    const { problem } = cell.errors[0];
    const id = `brief.${problem.kind}`;
    const fields = { ...problem, ...cell.errors[0].range, name: name(cell.errors[0]) };
    const isExplained = ["unknown", "refused", "truncated"].includes(cell.outcome);
    if (isExplained) return hasMessage(id) ? t(id, fields) : "";
    return more(t(hasMessage(id) ? id : "brief.invalid", fields), errors);
  }
  if (cell.slipped[0]) return more(name(cell.slipped[0]), slipped);
  if (cell.dropped[0]) return more(t("brief.dropped", { name: name(cell.dropped[0]) }), dropped + converted);
  if (cell.converted[0])
    return more(
      t(`brief.${cell.converted[0].kind}`, { ...cell.converted[0], name: name(cell.converted[0]) }),
      converted,
    );
  return leftOpen > 0 ? counted("brief.leftOpen", leftOpen) : "";
}

export function callTone({ kind }: Call): Tone {
  return kind === "runs" ? "open" : kind === "swallows" ? "slipped" : "error";
}

/** One word for a call that does more than run. */
export function callBadge({ kind }: Call): string | undefined {
  if (kind === "runs") return undefined;
  return t(kind === "swallows" || kind === "overrides" ? `call.${kind}.short` : "call.error.short");
}

/** What to tell the model whose call was rejected. */
export function retryMessage(cell: Cell): string {
  const lines = cell.errors.map((error) =>
    t("retry.line", { path: error.path || t("retry.root"), message: plain(fromError(error).message) }),
  );
  const rest = cell.counts.errors - lines.length;
  return [t("retry.intro"), ...lines, ...(rest > 0 ? [t("note.more", { count: rest })] : [])].join("\n");
}
