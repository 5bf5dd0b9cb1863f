// The worker's side of the table. It holds one session, and keeps each call short so that newer input never waits long.

import { ProviderCopier } from "./pkg/export.js";
import { Session, Upload } from "./pkg/table.js";
import { TURN_MILLISECONDS, workInSlices } from "./slices.ts";
import type {
  Answer,
  Changes,
  Completion,
  Pin,
  PinChange,
  Profile,
  Query,
  Row,
  SchemaSource,
  Skip,
  SkippedRecord,
} from "./types.ts";
import { utf8Stream } from "./utf8-stream.ts";

let instance: Session | undefined;
let schemaSource: SchemaSource | undefined;
let copier: ProviderCopier | undefined;
let isAttached = false;

/** It is made on first use, since the module is loaded after this script. */
function session(): Session {
  instance ??= new Session(copyForProvider);
  return instance;
}

/** The session asks for this only in a provider's column, and the page loads the export module before it sends one. */
function copyForProvider(tool: number, profile: Profile): string | undefined {
  copier ??= schemaSource && new ProviderCopier(schemaSource);
  return copier?.copy(tool, profile);
}

function setSchema(source: SchemaSource): void {
  copier?.free();
  [copier, schemaSource] = [undefined, source];
  session().setSchema(source);
}

async function upload(file: Blob): Promise<Upload> {
  const bytes = new Upload(file.size);
  await (await utf8Stream(file)).pipeTo(new WritableStream({ write: (piece) => bytes.push(piece) }));
  return bytes;
}

async function attach(file: File): Promise<void> {
  session().setPayloads(new Uint8Array());
  session().takePayloads(await upload(file));
}

async function apply({ source, payloads, columns, pins, handler }: Changes): Promise<void> {
  if (source) setSchema(source);
  if (payloads) isAttached = payloads instanceof File;
  if (payloads instanceof File) await attach(payloads);
  else if (payloads) session().setPayloads(payloads);
  if (columns) session().setColumns(columns);
  if (pins) session().setPins(pins);
  if (handler !== undefined) session().setHandler(handler);
}

function rowsInView(query: Query): { count: number; rows: Row[] } {
  return session().rows(query.from, query.to, query.onlyDisagreements, query.group);
}

export const tableCalls = {
  /** Applies the changes, judges for a while unless `isPaused`, and answers with what there is so far. */
  async judge(changes: Changes, query: Query, isPaused: boolean): Promise<Answer> {
    await apply(changes);
    const deadline = performance.now() + TURN_MILLISECONDS;
    const work = (advance: (bytes: number) => number): number =>
      isPaused ? advance(0) : workInSlices(advance, deadline);
    let done = work((bytes) => session().advance(bytes));
    if (done === 1 && (query.withInventory || query.group !== undefined))
      done = work((bytes) => session().advanceInventory(query.column, bytes));
    return {
      done,
      ...rowsInView(query),
      summary: session().summary(),
      inventory: query.withInventory && done === 1 ? session().inventory() : null,
      inspection: query.row === null ? null : session().inspect(query.row, query.column),
      excerpt: isAttached ? session().excerpt(query.row ?? 0) : null,
    };
  },

  rows: (query: Query): Row[] => rowsInView(query).rows,
  skipped: (kind: Skip, count: number): SkippedRecord[] => session().skipped(kind, count),
  decodeFile: async (file: Blob): Promise<string> => (await upload(file)).intoText(),
  repinned: (column: number, change: PinChange): Pin[] => session().repinned(column, change),
  completePayload: (before: string): Completion[] => session().completePayload(before),
};
