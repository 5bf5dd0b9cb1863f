// Downloads and compiles the core's wasm modules, each when it is first needed. The workers share what is compiled.

import type { ModuleName } from "./worker.ts";

const ADDRESSES = import.meta.glob<string>("./pkg/*.wasm", { eager: true, query: "?url", import: "default" });

const compilations = new Map<ModuleName, Promise<WebAssembly.Module>>();

/** A download that fails is forgotten, so the next call tries again. */
export function compileModule(name: ModuleName): Promise<WebAssembly.Module> {
  let compilation = compilations.get(name);
  if (!compilation) {
    compilation = download(name);
    compilations.set(name, compilation);
    compilation.catch(() => compilations.delete(name));
  }
  return compilation;
}

async function download(name: ModuleName): Promise<WebAssembly.Module> {
  // The table's module has the network to itself until it has arrived.
  if (name !== "table") await compileModule("table");
  const { body } = await fetch(ADDRESSES[`./pkg/${name}.wasm`] as string);
  // Compiling as it arrives needs wasm's media type, which not every host knows.
  const response = new Response(body, { headers: { "content-type": "application/wasm" } });
  return WebAssembly.compileStreaming(response);
}
