// Ajar's own lessons, in order. They are loaded when first needed.

import type { Scenario } from "../core/pkg/data.js";

export const COURSE: Scenario[] = Object.values(
  import.meta.glob<Scenario>("../../lessons/*.ajar.json", { eager: true, import: "default" }),
);
