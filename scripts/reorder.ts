// Puts a module's like functions side by side, so that it compresses better.

import { readFileSync, writeFileSync } from "node:fs";
import varint from "varint";
import { bySimilarity } from "./similar.ts";
import { wasmOpt } from "./toolchain.ts";

// From the WebAssembly specification's binary format, and its appendix on the name section.
const HEADER_BYTES = 8;
const CUSTOM_SECTION = 0;
const CODE_SECTION = 10;
const FUNCTION_NAMES = 1;
/** A call to a function whose index is below this is a byte shorter. */
const SHORT_INDEXES = 128;

const number = (value: number): Buffer => Buffer.from(varint.encode(value));
const sized = (bytes: Buffer): Buffer => Buffer.concat([number(bytes.length), bytes]);
const section = (id: number, parts: Buffer[]): Buffer =>
  Buffer.concat([number(id), sized(Buffer.concat(parts))]);

function functionBodies(module: Buffer): Buffer[] {
  let at = HEADER_BYTES;
  const take = (length: number): Buffer => {
    at += length;
    return module.subarray(at - length, at);
  };
  const takeNumber = (): number => {
    const value = varint.decode(module, at);
    at += varint.decode.bytes ?? 0;
    return value;
  };
  while (takeNumber() !== CODE_SECTION) take(takeNumber());
  takeNumber(); // The size of the section.
  return Array.from({ length: takeNumber() }, () => take(takeNumber()));
}

/**
 * Takes a module with no names, whose functions are sorted by how often they are called. `wasm-opt` cannot be given
 * an order, but it can sort by name, so each function is named for its place.
 */
export function reorderFunctions(file: string): void {
  const module = readFileSync(file);
  const imports = WebAssembly.Module.imports(new WebAssembly.Module(module));
  // The imports come first, and the functions that are called most keep the short indexes that are left.
  const kept = SHORT_INDEXES - imports.filter(({ kind }) => kind === "function").length;
  const rest = bySimilarity(functionBodies(module).slice(kept)).map((index) => SHORT_INDEXES + index);
  const names = [...Array(SHORT_INDEXES).keys(), ...rest]
    .map((index, place) => ({ index, name: String(place).padStart(8, "0") }))
    .sort((first, second) => first.index - second.index)
    .flatMap(({ index, name }) => [number(index), sized(Buffer.from(name))]);
  const functionNames = section(FUNCTION_NAMES, [number(SHORT_INDEXES + rest.length), ...names]);
  writeFileSync(
    file,
    Buffer.concat([module, section(CUSTOM_SECTION, [sized(Buffer.from("name")), functionNames])]),
  );
  const strip = ["--strip-debug", "--strip-producers", "--strip-target-features"];
  // Reading a module gives a local to each value that waits on the stack. These take such locals away again.
  const stack = ["--shrink-level=1", "--generate-stack-ir", "--optimize-stack-ir"];
  wasmOpt([file, "--reorder-functions-by-name", ...stack, ...strip, "-o", file]);
}
