import type { JSX } from "preact";
import { t } from "../language/catalogue.ts";
import { results } from "../results/results.ts";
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
