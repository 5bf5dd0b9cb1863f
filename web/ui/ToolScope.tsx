import type { JSX } from "preact";
import { results } from "../state/results.ts";
import { t } from "../text/catalogue.ts";
import { ToolPicker } from "./ReadingBar.tsx";

/** The audit and the inventory are of one tool, and must not read as a verdict on them all. */
export function ToolScope(): JSX.Element | null {
  const count = results.value?.summary.tools.length ?? 0;
  if (count < 2) return null;
  return (
    <div class="tool-scope">
      {t("reading.scope", { count })}
      <ToolPicker />
    </div>
  );
}
