import type { DiffMark } from "../core/types.ts";

/** What kind of finding something is, which decides its colour and its icon. */
export type Tone = DiffMark | "open" | "surprise";
