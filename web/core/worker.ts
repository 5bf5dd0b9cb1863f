// The core, off the main thread. Each call that fills the table is short, so that newer input never waits long.

import { expose } from "comlink";
import { inflate } from "./inflate.ts";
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
  Link,
  openScenario,
  ruleSheet,
  tryToBreak,
  Upload,
  withPayloads,
} from "./pkg/ajar.js";
import { TURN_MILLISECONDS, workInSlices } from "./slices.ts";
import { textStream } from "./text-stream.ts";
import type { Answer, Changes, Completion, Pin, PinChange, Query, Row } from "./types.ts";

let core: Core;
let isAttached = false;
let isGarbled = false;

async function upload(file: File): Promise<void> {
  core.setPayloads(new Uint8Array());
  const [text, encoder] = [new Upload(file.size), new TextEncoder()];
  const write = (piece: string): void => {
    isGarbled ||= piece.includes("\uFFFD");
    text.push(encoder.encode(piece));
  };
  isGarbled = false;
  await (await textStream(file)).pipeTo(new WritableStream({ write }));
  core.takePayloads(text);
}

const api = {
  async start(module: WebAssembly.Module): Promise<void> {
    await init({ module_or_path: module });
    core = new Core();
  },

  /** Applies the changes, judges for a while unless `isPaused`, and answers with what there is so far. */
  async judge(
    { source, payloads, columns, pins, handler }: Changes,
    query: Query,
    isPaused: boolean,
  ): Promise<Answer> {
    if (source) core.setSchema(source);
    if (payloads) isAttached = payloads instanceof File;
    if (payloads instanceof File) await upload(payloads);
    else if (payloads) core.setPayloads(payloads);
    if (columns) core.setColumns(columns);
    if (pins) core.setPins(pins);
    if (handler !== undefined) core.setHandler(handler);
    const deadline = performance.now() + TURN_MILLISECONDS;
    const work = (advance: (bytes: number) => number): number =>
      isPaused ? advance(0) : workInSlices(advance, deadline);
    let done = work((bytes) => core.advance(bytes));
    if (done === 1 && (query.withInventory || query.group !== undefined))
      done = work((bytes) => core.advanceInventory(query.column, bytes));
    const shown = core.rows(query.from, query.to, query.onlyDisagreements, query.group);
    return {
      done,
      summary: core.summary(),
      ...shown,
      inventory: query.withInventory && done === 1 ? core.inventory() : null,
      inspection: query.row === null ? null : core.inspect(query.row, query.column),
      excerpt: isAttached ? { ...core.excerpt(query.row ?? 0), isGarbled } : null,
    };
  },

  rows: (query: Query): Row[] => core.rows(query.from, query.to, query.onlyDisagreements, query.group).rows,
  repinned: (column: number, change: PinChange): Pin[] => core.repinned(column, change),
  completePayload: (before: string): Completion[] => core.completePayload(before),
  completeSchema,
  followRows,
  async openLink(address: string): Promise<ReturnType<Link["open"]>> {
    const link = new Link(address);
    return link.open(await inflate(link.packed(), Link.limit()));
  },
  openScenario,

  audit,
  closeSchema,
  checkProvider,
  convertSchema,
  generateCode,
  generateTests,
  ruleSheet,
  tryToBreak,
  withPayloads,
  checkLesson,
};

export type Api = typeof api;

expose(api);
