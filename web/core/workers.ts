// The two workers that run the core. Each starts on demand, and is replaced when it is stuck or has crashed.

import { type Remote, wrap } from "comlink";
import { compileModule } from "./modules.ts";
import type { Calls, ModuleName, WorkerApi } from "./worker.ts";
import InlineWorker from "./worker.ts?worker&inline";

/** How long a call may hold up newer work before its worker is replaced. */
const STUCK_AFTER_MILLISECONDS = 500;

/** The reason a call fails when its worker was ended on purpose. */
export class WorkerStopped extends Error {}

/** Makes calls to one module. */
export type Task<Name extends ModuleName, Reply> = (api: Remote<Calls[Name]>) => Reply;

/** One worker, from its start to its end. Whatever was loaded into it is lost with it. */
export class WorkerInstance {
  readonly #worker = new InlineWorker();
  readonly #api = wrap<WorkerApi>(this.#worker);
  readonly #loads = new Map<ModuleName, Promise<void>>();
  readonly #loaded = new Set<ModuleName>();
  /** For each message that the worker has yet to answer, a function that makes its promise fail. */
  readonly #unanswered = new Set<(reason: unknown) => void>();
  /** The calls that the worker is running, oldest first. A call that waits for its module is not among them. */
  readonly running = new Set<Promise<unknown>>();
  #failure: unknown;

  constructor() {
    this.#worker.addEventListener("error", (event) => this.end(event));
  }

  hasEnded(): boolean {
    return this.#failure !== undefined;
  }

  has(name: ModuleName): boolean {
    return this.#loaded.has(name);
  }

  /** Loads a module into the worker, unless it is already there. After a failed download, it tries again. */
  load(name: ModuleName): Promise<void> {
    let load = this.#loads.get(name);
    if (!load) {
      load = compileModule(name).then(async (module) => {
        await this.#send(() => this.#api.load(name, module));
        this.#loaded.add(name);
      });
      this.#loads.set(name, load);
      load.catch(() => this.#loads.delete(name));
    }
    return load;
  }

  /** Runs `then` once for each module, after the calls that are now waiting for that module have started. */
  afterEachLoad(then: () => void): void {
    for (const load of this.#loads.values()) load.then(then, () => {});
  }

  async call<Name extends ModuleName, Reply>(name: Name, task: Task<Name, Reply>): Promise<Awaited<Reply>> {
    await this.load(name);
    const reply = this.#send(() => task(this.#api as unknown as Remote<Calls[Name]>));
    this.running.add(reply);
    return await reply.finally(() => this.running.delete(reply));
  }

  /** Every unanswered call fails for this reason, and so does every later one. */
  end(reason: unknown = new WorkerStopped()): void {
    this.#failure ??= reason;
    this.#worker.terminate();
    for (const fail of this.#unanswered) fail(reason);
  }

  #send<Reply>(message: () => Reply): Promise<Awaited<Reply>> {
    return new Promise((resolve, reject) => {
      if (this.#failure) throw this.#failure;
      this.#unanswered.add(reject);
      Promise.resolve(message())
        .then(resolve, reject)
        .finally(() => this.#unanswered.delete(reject));
    });
  }
}

class ReplaceableWorker {
  #instance: WorkerInstance | undefined;

  /** The live worker, started if there is none. */
  instance(): WorkerInstance {
    if (!this.#instance || this.#instance.hasEnded()) this.#instance = new WorkerInstance();
    return this.#instance;
  }

  /** Runs a task once its module is loaded. A worker that fails cannot go on, so the next call gets a new one. */
  async call<Name extends ModuleName, Reply>(name: Name, task: Task<Name, Reply>): Promise<Awaited<Reply>> {
    const instance = this.instance();
    try {
      return await instance.call(name, task);
    } catch (error) {
      instance.end();
      throw error;
    }
  }

  /** As `call`, for a task that needs no earlier state and must not wait behind a call that may be stuck. */
  callNow<Name extends ModuleName, Reply>(name: Name, task: Task<Name, Reply>): Promise<Awaited<Reply>> {
    if (this.#instance?.running.size) this.#instance.end();
    return this.call(name, task);
  }

  /** Says that newer work is waiting. The worker is replaced if one call keeps it busy for much longer. */
  replaceIfStuck(): void {
    const instance = this.#instance;
    instance?.afterEachLoad(() => {
      const [oldest] = instance.running;
      if (!oldest) return;
      setTimeout(() => instance.running.has(oldest) && instance.end(), STUCK_AFTER_MILLISECONDS);
    });
  }
}

/** Fills the table. */
export const tableWorker = new ReplaceableWorker();

/** Audits, exports and checks lessons. Those can take a while, and must never hold up the table. */
export const backgroundWorker = new ReplaceableWorker();
