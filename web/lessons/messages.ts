// A lesson's texts, and the outcome of its check, as messages.

import { columnName } from "../columns/names.ts";
import type { Miss } from "../core/types.ts";
import { type Part, parts } from "../language/catalogue.ts";

/** Text between backticks is shown as code. Nothing else is interpreted. */
export function prose(text = ""): Part[] {
  return text.split("`").map((run, index) => ({ text: run, code: index % 2 === 1 }));
}

/** The column is named only where the learner chooses it. */
export function missParts(miss: Miss, namesColumn: boolean): Part[] {
  if (miss.kind === "badSchema" || miss.kind === "notOnePayload") return parts(`miss.${miss.kind}`, miss);
  const fields = { ...miss, column: columnName(miss.column) };
  if (miss.kind === "noColumn" || miss.kind === "notPinned") return parts(`miss.${miss.kind}`, fields);
  const expected = miss.kind === "value" ? "value" : miss.expected;
  const id = expected === "value" || expected === "pass" || expected === "reject" ? expected : "verdict";
  return [...(namesColumn ? parts("miss.in", fields) : []), ...parts(`miss.${id}`, fields)];
}
