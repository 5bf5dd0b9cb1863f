// Pins and labels: changing them, and keeping each with its payload while the text is edited.

import { effect } from "@preact/signals";
import type { PinChange, Scenario } from "../core/types.ts";
import { tableWorker } from "../core/workers.ts";
import { parts, t } from "../language/catalogue.ts";
import { completeResults } from "../results/results.ts";
import { documentCount, scenario, sourceOf, update } from "../scenario/scenario.ts";
import { notify } from "../shared/notices.ts";

/** Changes a column's pins. The results must be complete, since the core pins the verdicts that it has reached. */
export async function repin(column: number, change: PinChange): Promise<void> {
  const judged = completeResults.peek();
  const pins =
    judged && (await tableWorker.call("table", (api) => api.repinned(column, change)).catch(() => undefined));
  if (pins && completeResults.peek()?.scenario.payloads === judged.scenario.payloads) update({ pins });
}

export function unpinAll(): void {
  const [{ pins }, document] = [scenario.peek(), documentCount.peek()];
  update({ pins: undefined });
  const run = (): void => {
    if (document === documentCount.peek()) update({ pins });
  };
  notify({ tone: "info", message: parts("pins.cleared"), action: { label: t("action.undo"), run } });
}

export function setLabel(row: number, label: string): void {
  const { [row]: _, ...others } = scenario.peek().labels ?? {};
  update({ labels: label ? { ...others, [row]: label } : others });
}

/**
 * Rows are always followed from the text as it was when the pins and labels were last set. So a payload that is half
 * typed, or deleted and brought back by Undo, loses nothing.
 */
export function startFollowingRows(): void {
  let anchor = scenario.peek();
  let previous = anchor;
  let moved: Pick<Scenario, "pins" | "labels"> = anchor;
  let document = documentCount.peek();
  effect(() => {
    const now = scenario.value;
    if (document !== documentCount.value || now.pins !== moved.pins || now.labels !== moved.labels) {
      [anchor, moved, document] = [now, now, documentCount.value];
    } else if (now.payloads !== previous.payloads) {
      void follow(anchor, now);
    }
    previous = now;
  });

  async function follow(from: Scenario, to: Scenario): Promise<void> {
    const labels = Object.entries(from.labels ?? {});
    if (labels.length === 0 && !from.pins?.some((pin) => pin.row !== undefined)) return;
    const rows = await tableWorker
      .call("table", (api) => api.followRows(sourceOf(to), from.payloads, to.payloads))
      .catch(() => undefined);
    if (!rows || from !== anchor || scenario.peek().payloads !== to.payloads) return;
    /** No row if it was deleted. One that never existed stays as it is, and goes on failing. */
    const rowsOf = (row: number): number[] => [rows[row] ?? row].filter((index) => index >= 0);
    moved = {
      pins: from.pins?.flatMap((pin) =>
        pin.row === undefined ? [pin] : rowsOf(pin.row).map((row) => ({ ...pin, row })),
      ),
      labels: Object.fromEntries(
        labels.flatMap(([row, label]) => rowsOf(Number(row)).map((index) => [index, label])),
      ),
    };
    update(moved);
  }
}
