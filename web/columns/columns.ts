// The columns that the page offers.

import type { Column, Keys, Mode, Profile, Provider, Types } from "../core/types.ts";

export const KEYS: readonly Keys[] = ["open", "as-written", "closed-root", "closed", "strip"];
export const TYPES: readonly Types[] = ["strict", "controlled", "loose", "unchecked"];
export const CONVERSIONS = ["numbers", "booleans", "json", "nulls"] as const;
export const SWITCHES = ["assertFormat", "strictIntegers"] as const;

/** The runtimes by library, its defaults first. */
export const LIBRARIES = [
  ["ajv", "ajv-coerce", "ajv-strip"],
  ["zod", "zod-strict", "zod-coerce"],
  ["pydantic", "pydantic-forbid", "pydantic-strict"],
  ["python-jsonschema"],
] as const;

export const PROVIDERS: readonly Provider[] = ["openai", "anthropic", "gemini", "gemini-openapi", "generic"];

export type Runtime = (typeof LIBRARIES)[number][number];

/** A link from a later release may name a runtime that this one lacks. */
export function runtimeOf(column: Column): Runtime | undefined {
  return "runtime" in column ? LIBRARIES.flat().find((name) => name === column.runtime) : undefined;
}

export function isProvider(column: Column): column is Profile {
  return "provider" in column;
}

/** Pass through, silently drop and reject. */
export function libraryColumns(): Column[] {
  return [{ runtime: "ajv" }, { runtime: "zod" }, { runtime: "pydantic" }, mode("closed", "strict")];
}

export function mode(keys: Keys, types: Types): Mode {
  return { keys, types, convert: {}, assertFormat: false, strictIntegers: false };
}

export function isMode(column: Column): column is Mode {
  return "keys" in column;
}

export function defaultColumns(): Column[] {
  return [mode("as-written", "strict"), mode("closed", "strict")];
}

export function grid(): Mode[] {
  return TYPES.flatMap((types) => KEYS.map((keys) => mode(keys, types)));
}

/** A column that is not yet in the table, the most instructive first. */
export function nextColumn(columns: Column[]): Mode | undefined {
  const isNew = ({ keys, types }: Mode): boolean =>
    !columns.some((column) => isMode(column) && column.keys === keys && column.types === types);
  return [mode("closed", "strict"), mode("closed", "controlled"), mode("strip", "strict"), ...grid()].find(
    isNew,
  );
}
