// An audit's findings in words.

import type { Flaw } from "../core/types.ts";
import { hasMessage, type Part, parts, problemParts, t, withHint } from "../language/catalogue.ts";

/** The most keys that a message lists. */
const LISTED_KEYS = 8;

export function flawParts(flaw: Flaw): Part[] {
  if (flaw.rule === "invalid-schema") return withHint(problemParts(flaw.problem), flaw.hint);
  if ("path" in flaw && flaw.path === "") return parts(`flaw.${flaw.rule}.root`);
  const isLong = "keys" in flaw && flaw.keys.length > LISTED_KEYS;
  return parts(
    `flaw.${flaw.rule}`,
    isLong ? { ...flaw, keys: [...flaw.keys.slice(0, LISTED_KEYS), "…"] } : flaw,
  );
}

export function reasonParts(flaw: Flaw): Part[] {
  return parts(`flaw.${flaw.rule}.why`, flaw);
}

export function fixLabel(flaw: Flaw): string {
  const id = `flaw.${flaw.rule}.fix`;
  return hasMessage(id) ? t(id, flaw) : t("action.apply");
}
