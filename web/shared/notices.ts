// Messages about what the user just did. An error stays until it is dismissed.

import { signal } from "@preact/signals";
import type { Part } from "../language/catalogue.ts";

export interface Notice {
  tone: "info" | "error";
  message: Part[];
  action?: { label: string; run: () => void };
  /** Text for the user to copy by hand. */
  copyable?: string;
}

const INFO_MILLISECONDS = 4000;

export const notice = signal<Notice | null>(null);

export function notify(next: Notice): void {
  notice.value = next;
  if (next.tone === "info" && !next.action && !next.copyable) {
    setTimeout(() => notice.value === next && dismiss(), INFO_MILLISECONDS);
  }
}

export function dismiss(): void {
  notice.value = null;
}
