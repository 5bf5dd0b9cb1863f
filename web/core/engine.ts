// Owns the worker: starts it on demand, and ends it when it is stuck or no longer wanted.

import { type Remote, wrap } from "comlink";
import wasmUrl from "./pkg/ajar.wasm?url";
import type { Api } from "./worker.ts";

/** How long a call may hold up newer work before the worker is replaced. */
const PATIENCE_MILLISECONDS = 500;

/** The reason a call fails when its worker was ended on purpose. */
export class Stopped extends Error {}

/** One worker's life. What was loaded into it is lost with it. */
export interface Run {
  worker: Worker;
  api: Remote<Api>;
  ready: Promise<void>;
  /** How to fail each call that it has yet to answer. */
  pending: Set<(reason: Error) => void>;
}

let compiled: Promise<WebAssembly.Module> | undefined;
let current: Run | undefined;

async function compile(): Promise<WebAssembly.Module> {
  // Not streamed, because that needs the host to know wasm's media type.
  return WebAssembly.compile(await (await fetch(wasmUrl)).arrayBuffer());
}

/** The live worker, started if there is none. */
export function running(): Run {
  if (current) return current;
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const api = wrap<Api>(worker);
  compiled ??= compile();
  const broken = new Promise<never>((_, reject) => worker.addEventListener("error", reject));
  const ready = Promise.race([compiled.then((module) => api.start(module)), broken]);
  ready.catch(() => {
    compiled = undefined;
  });
  current = { worker, api, ready, pending: new Set() };
  return current;
}

export function stop(): void {
  current?.worker.terminate();
  for (const fail of current?.pending ?? []) fail(new Stopped());
  current = undefined;
}

/** Makes one call. A worker that fails is in no state to go on, so the next call gets a new one. */
export async function call<Reply>(
  task: (api: Remote<Api>) => Reply,
  run: Run = running(),
): Promise<Awaited<Reply>> {
  let fail: (reason: Error) => void = () => {};
  try {
    await run.ready;
    if (run !== current) throw new Stopped();
    return await new Promise<Awaited<Reply>>((resolve, reject) => {
      fail = reject;
      run.pending.add(fail);
      Promise.resolve(task(run.api)).then(resolve, reject);
    });
  } catch (error) {
    if (run === current) stop();
    throw error;
  } finally {
    run.pending.delete(fail);
  }
}

/** Newer work is waiting: replaces the worker unless the call that it is busy with ends soon. */
export function hurry(): void {
  const run = current;
  const [oldest] = run?.pending ?? [];
  if (!run || !oldest) return;
  setTimeout(() => run === current && run.pending.has(oldest) && stop(), PATIENCE_MILLISECONDS);
}

/** A call that needs nothing loaded, and must get through even if judging is stuck. */
export function callNow<Reply>(task: (api: Remote<Api>) => Reply): Promise<Awaited<Reply>> {
  if (current?.pending.size) stop();
  return call(task);
}
