// What columns are called.

import type { Column, Mode } from "../core/types.ts";
import { listed, t } from "../language/catalogue.ts";
import { CONVERSIONS, isMode, isProvider, LIBRARIES, runtimeOf, SWITCHES } from "./columns.ts";

export function columnTitle(column: Column): string {
  if (isMode(column)) return t(`keys.${column.keys}`);
  if (isProvider(column)) return t(`target.${column.provider}`);
  const runtime = runtimeOf(column);
  return runtime ? t(`runtime.${runtime}`) : column.runtime;
}

export function columnSubtitle(column: Column): string {
  if (isMode(column)) return [t(`types.${column.types}.subtitle`), ...changedSwitches(column)].join(" · ");
  if (isProvider(column)) return t("provider.subtitle");
  const runtime = runtimeOf(column);
  return runtime ? t(`runtime.${runtime}.options`) : "";
}

/** The title and subtitle together, for naming a column outside the table. */
export function columnName(column: Column): string {
  const [title, subtitle] = [columnTitle(column), columnSubtitle(column)];
  return subtitle ? t("export.columnName", { title, subtitle }) : title;
}

/** The column in a sentence: "once closed, with safe conversions". */
export function columnPhrase(column: Column): string {
  if (isProvider(column)) return t("provider.phrase", { provider: columnTitle(column) });
  if (!isMode(column)) {
    const phrase = t("phrase.runtime", { runtime: columnTitle(column) });
    const isVariant = LIBRARIES.some((library) => library.slice(1).some((name) => name === column.runtime));
    return isVariant ? t("phrase.switches", { phrase, switches: columnSubtitle(column) }) : phrase;
  }
  const phrase = t(`types.${column.types}.phrase`, { keys: t(`keys.${column.keys}.phrase`) });
  const switches = listed(changedSwitches(column));
  return switches ? t("phrase.switches", { phrase, switches }) : phrase;
}

/** A short name for each switch that is not at its default. */
export function changedSwitches(mode: Mode): string[] {
  const off = mode.types === "controlled" ? CONVERSIONS.filter((name) => mode.convert[name] === false) : [];
  return [...SWITCHES.filter((name) => mode[name]), ...off].map((name) => t(`switch.${name}.short`));
}
