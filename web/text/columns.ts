// What columns are called.

import type { Column, Mode } from "../core/types.ts";
import { CONVERSIONS, isMode, SWITCHES } from "../state/columns.ts";
import { t } from "./catalogue.ts";

export function columnTitle(column: Column): string {
  return isMode(column) ? t(`keys.${column.keys}`) : column.runtime;
}

export function columnSubtitle(column: Column): string {
  return isMode(column)
    ? [t(`types.${column.types}.subtitle`), ...changedSwitches(column)].join(" · ")
    : t("column.runtime");
}

/** The column in a sentence: "once closed, with safe conversions". */
export function columnPhrase(column: Column): string {
  if (!isMode(column)) return t("phrase.runtime", column);
  const phrase = t(`types.${column.types}.phrase`, { keys: t(`keys.${column.keys}.phrase`) });
  const switches = changedSwitches(column).join(", ");
  return switches ? t("phrase.switches", { phrase, switches }) : phrase;
}

/** A short name for each switch that is not at its default. */
export function changedSwitches(mode: Mode): string[] {
  const off = mode.types === "controlled" ? CONVERSIONS.filter((name) => mode.convert[name] === false) : [];
  return [...SWITCHES.filter((name) => mode[name]), ...off].map((name) => t(`switch.${name}.short`));
}
