// The part of the core that works on the schema alone, off the main thread.

import { expose } from "comlink";
import init, {
  audit,
  checkLesson,
  checkProvider,
  closeSchema,
  convertSchema,
  generateCode,
  generateTests,
  ruleSheet,
  tryToBreak,
  withPayloads,
} from "./pkg/tools.js";

const api = {
  async start(module: WebAssembly.Module): Promise<void> {
    await init({ module_or_path: module });
  },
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

export type ToolsApi = typeof api;

expose(api);
