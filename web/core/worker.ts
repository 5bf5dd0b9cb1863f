// The script of a worker. It has the bindings of every wasm module, and is sent a module itself when that is needed.

import { expose } from "comlink";
import * as audit from "./pkg/audit.js";
import * as exporting from "./pkg/export.js";
import * as table from "./pkg/table.js";
import { tableCalls } from "./table-calls.ts";

/** Each module's calls, by the name of its folder in crate/wasm. `default` is the function that instantiates it. */
const MODULES = {
  table: { ...table, ...tableCalls },
  audit,
  export: exporting,
};

export type Calls = typeof MODULES;
export type ModuleName = keyof Calls;

const api = {
  async load(name: ModuleName, module: WebAssembly.Module): Promise<void> {
    await MODULES[name].default({ module_or_path: module });
  },
};

export type WorkerApi = typeof api;

expose(Object.assign({}, ...Object.values(MODULES), api));
