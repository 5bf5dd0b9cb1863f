// Owns the workers: starts each on demand, and ends it when it is stuck or no longer wanted.

import { type Remote, wrap } from "comlink";
import wasmUrl from "./pkg/ajar.wasm?url";
import type { Api } from "./worker.ts";
import CoreWorker from "./worker.ts?worker&inline";

/** How long a call may hold up newer work before the worker is replaced. */
const PATIENCE_MILLISECONDS = 500;

/** The reason a call fails when its worker was ended on purpose. */
export class WorkerStopped extends Error {}

/** One worker's life. What was loaded into it is lost with it. */
export interface WorkerInstance {
  worker: Worker;
  api: Remote<Api>;
  ready: Promise<void>;
  /** How to fail each call that it has yet to answer. */
  pending: Set<(reason: Error) => void>;
}

async function compile(): Promise<WebAssembly.Module> {
  // Compiling as it arrives needs wasm's media type, which not every host knows.
  const { body } = await fetch(wasmUrl);
  return WebAssembly.compileStreaming(
    new Response(body, { headers: { "content-type": "application/wasm" } }),
  );
}

/** Every worker runs this one module. */
let compiled: Promise<WebAssembly.Module> | undefined;

class Engine {
  #current: WorkerInstance | undefined;

  /** The live worker, started if there is none. */
  running(): WorkerInstance {
    if (this.#current) return this.#current;
    compiled ??= compile();
    const worker = new CoreWorker();
    const api = wrap<Api>(worker);
    const broken = new Promise<never>((_, reject) => worker.addEventListener("error", reject));
    const ready = Promise.race([compiled.then((module) => api.start(module)), broken]);
    ready.catch(() => {
      compiled = undefined;
    });
    this.#current = { worker, api, ready, pending: new Set() };
    return this.#current;
  }

  stop(): void {
    this.#current?.worker.terminate();
    for (const fail of this.#current?.pending ?? []) fail(new WorkerStopped());
    this.#current = undefined;
  }

  /** Makes one call. A worker that fails is in no state to go on, so the next call gets a new one. */
  async call<Reply>(
    task: (api: Remote<Api>) => Reply,
    run: WorkerInstance = this.running(),
  ): Promise<Awaited<Reply>> {
    let fail: (reason: Error) => void = () => {};
    try {
      return await new Promise<Awaited<Reply>>((resolve, reject) => {
        fail = reject;
        const start = (): void => {
          if (run !== this.#current) throw new WorkerStopped();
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
  replaceIfStuck(): void {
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

/** Fills the table. */
export const tableWorker = new Engine();

/** Works on the schema alone, which can take a while, and so never holds up the table. */
export const backgroundWorker = new Engine();
