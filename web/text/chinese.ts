// The Chinese catalogue, every topic in one module, which is loaded only for those who read it.

import type { Messages } from "../state/language.ts";

const topics = import.meta.glob<Messages>("../../crate/locales/zh/*.json", {
  eager: true,
  import: "default",
});

export const chinese: Messages = Object.assign({}, ...Object.values(topics));
