// Owns the workers: starts each on demand, and ends it when it is stuck or no longer wanted.

import { type Remote, wrap } from "comlink";
import tableUrl from "./pkg/ajar.wasm?url";
import toolsUrl from "./pkg/tools.wasm?url";
import type { ToolsApi } from "./tools-worker.ts";
import ToolsWorker from "./tools-worker.ts?worker&inline";
import type { Api as TableApi } from "./worker.ts";
import TableWorker from "./worker.ts?worker&inline";

/** How long a call may hold up newer work before the worker is replaced. */
const PATIENCE_MILLISECONDS = 500;

/** The reason a call fails when its worker was ended on purpose. */
export class Stopped extends Error {}

/** One worker's life. What was loaded into it is lost with it. */
export interface Run<Api = TableApi> {
  worker: Worker;
  api: Remote<Api>;
  ready: Promise<void>;
  /** How to fail each call that it has yet to answer. */
  pending: Set<(reason: Error) => void>;
}

async function compile(url: string): Promise<WebAssembly.Module> {
  // Compiling as it arrives needs wasm's media type, which not every host knows.
  const { body } = await fetch(url);
  return WebAssembly.compileStreaming(
    new Response(body, { headers: { "content-type": "application/wasm" } }),
  );
}

class Engine<Api extends TableApi | ToolsApi> {
  readonly #Worker: new () => Worker;
  readonly #compile: () => Promise<WebAssembly.Module>;
  #compiled: Promise<WebAssembly.Module> | undefined;
  #current: Run<Api> | undefined;

  constructor(worker: new () => Worker, compile: () => Promise<WebAssembly.Module>) {
    this.#Worker = worker;
    this.#compile = compile;
  }

  /** The live worker, started if there is none. */
  running(): Run<Api> {
    if (this.#current) return this.#current;
    this.#compiled ??= this.#compile();
    const worker = new this.#Worker();
    const api = wrap<Api>(worker);
    const broken = new Promise<never>((_, reject) => worker.addEventListener("error", reject));
    const ready = Promise.race([this.#compiled.then((module) => api.start(module)), broken]);
    ready.catch(() => {
      this.#compiled = undefined;
    });
    this.#current = { worker, api, ready, pending: new Set() };
    return this.#current;
  }

  stop(): void {
    this.#current?.worker.terminate();
    for (const fail of this.#current?.pending ?? []) fail(new Stopped());
    this.#current = undefined;
  }

  /** Makes one call. A worker that fails is in no state to go on, so the next call gets a new one. */
  async call<Reply>(
    task: (api: Remote<Api>) => Reply,
    run: Run<Api> = this.running(),
  ): Promise<Awaited<Reply>> {
    let fail: (reason: Error) => void = () => {};
    try {
      return await new Promise<Awaited<Reply>>((resolve, reject) => {
        fail = reject;
        const start = (): void => {
          if (run !== this.#current) throw new Stopped();
          run.pending.add(fail);
          Promise.resolve(task(run.api)).then(resolve, reject);
        };
        run.ready.then(start).catch(reject);
      });
    } catch (error) {
      if (run === this.#current) this.stop();
      throw error;
    } finally {
      run.pending.delete(fail);
    }
  }

  /** Newer work is waiting: replaces the worker unless the call that it is busy with ends soon. */
  hurry(): void {
    const run = this.#current;
    // A call that waits for its worker to start is pending only from then.
    run?.ready.then(
      () => {
        const [oldest] = run.pending;
        const isStuck = (): boolean =>
          run === this.#current && oldest !== undefined && run.pending.has(oldest);
        setTimeout(() => isStuck() && this.stop(), PATIENCE_MILLISECONDS);
      },
      () => {},
    );
  }

  /** A call that needs nothing loaded, and must get through even if the worker is stuck. */
  callNow<Reply>(task: (api: Remote<Api>) => Reply): Promise<Awaited<Reply>> {
    if (this.#current?.pending.size) this.stop();
    return this.call(task);
  }
}

/** Says that the first attempt at a table is over, so that the tools' download no longer competes with it. */
export let releaseTools: () => void;
const firstTable = new Promise<void>((resolve) => {
  releaseTools = resolve;
});

/** Fills the table. */
export const judge = new Engine<TableApi>(TableWorker, () => compile(tableUrl));

/** Works on the schema alone, which can take a while, and so never holds up the table. Nor does its download. */
export const auditor = new Engine<ToolsApi>(ToolsWorker, () => firstTable.then(() => compile(toolsUrl)));
