// The core, off the main thread. Each call is short, so that newer input never waits long.

import { expose } from "comlink";
import init, {
  audit,
  Core,
  checkLesson,
  checkProvider,
  closeSchema,
  completeSchema,
  convertSchema,
  followRows,
  generateCode,
  generateTests,
  openLink,
  openScenario,
  ruleSheet,
  tryToBreak,
  withPayloads,
} from "./pkg/ajar.js";
import type { Answer, Changes, Completion, Pin, PinChange, Query, Row } from "./types.ts";

const SLICE_BYTES = 64 * 1024;
const SLICE_MILLISECONDS = 40;

let core: Core;

const api = {
  async start(module: WebAssembly.Module): Promise<void> {
    await init({ module_or_path: module });
    core = new Core();
  },

  /** Applies the changes and judges for a while. Returns the answer, or the share done so far. */
  judge({ source, payloads, columns, pins, handler }: Changes, query: Query): Answer | number {
    if (source) core.setSchema(source);
    if (payloads) core.setPayloads(payloads);
    if (columns) core.setColumns(columns);
    if (pins) core.setPins(pins);
    if (handler !== undefined) core.setHandler(handler);
    const deadline = performance.now() + SLICE_MILLISECONDS;
    const stages = [() => core.advance(SLICE_BYTES)];
    if (query.withInventory || query.group !== undefined)
      stages.push(() => core.advanceInventory(query.column, SLICE_BYTES));
    for (const advance of stages) {
      for (let done = advance(); done < 1; done = advance()) {
        if (performance.now() > deadline) return done;
      }
    }
    return {
      summary: core.summary(),
      ...core.rows(query.from, query.to, query.onlyDisagreements, query.group),
      inventory: query.withInventory ? core.inventory() : null,
      inspection: query.row === null ? null : core.inspect(query.row, query.column),
    };
  },

  rows: (query: Query): Row[] => core.rows(query.from, query.to, query.onlyDisagreements, query.group).rows,
  repinned: (column: number, change: PinChange): Pin[] => core.repinned(column, change),
  completePayload: (before: string): Completion[] => core.completePayload(before),
  completeSchema,
  audit,
  closeSchema,
  checkProvider,
  convertSchema,
  followRows,
  generateCode,
  generateTests,
  ruleSheet,
  tryToBreak,
  withPayloads,
  openLink,
  openScenario,
  checkLesson,
};

export type Api = typeof api;

expose(api);
