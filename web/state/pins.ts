// Pins and labels: changing them, and keeping each with its payload while the text is edited.

import { effect } from "@preact/signals";
import { judge } from "../core/engine.ts";
import type { PinChange, Scenario } from "../core/types.ts";
import { parts, t } from "../text/catalogue.ts";
import { notify } from "./notices.ts";
import { fresh } from "./results.ts";
import { opened, scenario, sourceOf, update } from "./scenario.ts";

/** The results must be fresh, since the core works on what it has judged. */
export async function repin(column: number, change: PinChange): Promise<void> {
  const judged = fresh.peek();
  const pins = judged && (await judge.call((api) => api.repinned(column, change)).catch(() => undefined));
  if (pins && fresh.peek()?.scenario.payloads === judged.scenario.payloads) update({ pins });
}

export function unpinAll(): void {
  const [{ pins }, document] = [scenario.peek(), opened.peek()];
  update({ pins: undefined });
  const run = (): void => {
    if (document === opened.peek()) update({ pins });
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
  let document = opened.peek();
  effect(() => {
    const now = scenario.value;
    if (document !== opened.value || now.pins !== moved.pins || now.labels !== moved.labels) {
      [anchor, moved, document] = [now, now, opened.value];
    } else if (now.payloads !== previous.payloads) {
      void follow(anchor, now);
    }
    previous = now;
  });

  async function follow(from: Scenario, to: Scenario): Promise<void> {
    const labels = Object.entries(from.labels ?? {});
    if (labels.length === 0 && !from.pins?.some((pin) => pin.row !== undefined)) return;
    const rows = await judge
      .call((api) => api.followRows(sourceOf(to), from.payloads, to.payloads))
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
