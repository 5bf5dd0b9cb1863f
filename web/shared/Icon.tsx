import type { JSX } from "preact";
import type { Outcome } from "../core/types.ts";
import type { Tone } from "./tone.ts";

const CIRCLE = "M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8z";

const PATHS = {
  check: "M3 8.5l3.2 3.2L13 4.5",
  cross: "M4 4l8 8M12 4l-8 8",
  warning: "M8 2.2l6.3 11.2H1.7zM8 6.6v3M8 11.4v.1",
  swap: "M2.5 5.2h10l-2.4-2.4M13.5 10.8h-10l2.4 2.4",
  minus: `${CIRCLE}M5.3 8h5.4`,
  question: `${CIRCLE}M6.2 6.3A1.8 1.8 0 1 1 8 8.3v.8M8 11.3v.1`,
  broken: `${CIRCLE}M3.7 12.3l8.6-8.6`,
  brackets: "M5.5 3H3v10h2.5M10.5 3H13v2.5M13 10.5V13h-2.5",
  twice: "M5.5 5.5h8v8h-8zM2.5 10.5v-8h8",
  plus: "M8 3v10M3 8h10",
  down: "M4.5 6.5L8 10l3.5-3.5",
  link: "M6.8 9.2l2.4-2.4M7 4.5l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 0 1 3.5 8l1-1",
  theme: `${CIRCLE}M8 1.8v12.4M8 5l3.8-1.8M8 8.2l5.8-2.6M8 11.4l6-2.7`,
  lock: "M3.5 7.2h9v6.3h-9zM5.5 7.2V5a2.5 2.5 0 0 1 5 0v2.2",
  stop: "M5.4 1.8h5.2l3.6 3.6v5.2l-3.6 3.6H5.4l-3.6-3.6V5.4zM5.3 8h5.4",
  cut: "M2 4h12M2 8h7M2 12h2.5M7.5 12v.1M10.5 12v.1M13.5 12v.1",
  info: `${CIRCLE}M8 7.4v3.8M8 5v.1`,
  call: "M3.5 2.5v7H13M10 6.5l3 3-3 3",
  edit: "M2.5 13.5l.7-3.2 7.6-7.6 2.5 2.5-7.6 7.6zM9.2 4.3l2.5 2.5",
  more: "M2.6 8a.4.4 0 1 0 .8 0 .4.4 0 0 0-.8 0M7.6 8a.4.4 0 1 0 .8 0 .4.4 0 0 0-.8 0M12.6 8a.4.4 0 1 0 .8 0 .4.4 0 0 0-.8 0",
  pin: "M5.5 2h5M6.3 2v4.2L4 9.5h8L9.7 6.2V2M8 9.5v5",
  differs: "M3 6h10M3 10h10M10.5 2.5l-5 11",
};

export type IconName = keyof typeof PATHS;

export const OUTCOME_ICONS: Record<Outcome, IconName> = {
  clean: "check",
  slipped: "warning",
  changed: "swap",
  rejected: "cross",
  unreadable: "broken",
  unknown: "question",
  refused: "stop",
  truncated: "cut",
};

export const TONE_ICONS: Record<Tone, IconName> = {
  error: "cross",
  slipped: "warning",
  dropped: "minus",
  converted: "swap",
  repeated: "twice",
  open: "brackets",
  surprise: "info",
};

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
