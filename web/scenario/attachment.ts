// Payloads that are too many for an editor stay in a file, which only the worker reads.

import type { Scenario } from "../core/types.ts";
import { tableWorker } from "../core/workers.ts";

/** An editor that held more bytes than this would slow the page down. */
export const LARGEST_EDITED = 2 * 2 ** 20;

/** Unlike `File.text`, a FileReader honours the byte-order mark of UTF-16. */
export function textOf(file: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve(String(reader.result)));
    reader.addEventListener("error", () => reject(reader.error));
    reader.readAsText(file);
  });
}

/** The browser puts U+FFFD for bytes that are not UTF-8, and that would pass as text. The core marks them as unreadable. */
export async function payloadsOf(file: Blob): Promise<string> {
  const text = await textOf(file);
  return text.includes("\uFFFD") ? tableWorker.call("table", (api) => api.decodeFile(file)) : text;
}

/** A scenario as its file or link holds it, with all of its payloads as text. */
export async function withPayloadText({ attached, ...rest }: Scenario): Promise<Scenario> {
  return attached ? { ...rest, payloads: await payloadsOf(attached) } : rest;
}
