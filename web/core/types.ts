// The core's types, generated from Rust, and the shapes that the page and the worker exchange.

import type * as Core from "./pkg/data.js";

export type * from "./pkg/data.js";

/** A scenario with its defaults filled in, as the core returns one. */
export type Scenario = Core.Scenario &
  Required<Pick<Core.Scenario, "read" | "draft" | "resources" | "overrides" | "view">> & {
    /** A file that stands in for `payloads`, because it is too large for an editor. Only the worker reads it. */
    attached?: File;
  };

/** The parts of the core's input that have changed. */
export interface Changes {
  source?: Core.SchemaSource;
  payloads?: Uint8Array | File;
  columns?: Core.Column[];
  pins?: Core.Pin[];
  /** Null derives the signature from the schema. */
  handler?: string | null;
}

/** What the page wants to see of the results. */
export interface Query {
  from: number;
  to: number;
  onlyDisagreements: boolean;
  /** Only the rows of this group of the inventory. */
  group: string | undefined;
  withInventory: boolean;
  row: number | null;
  column: number;
}

export interface Answer {
  /** The share of the work that is done. Until it is 1, the rest covers only the rows so far. */
  done: number;
  /** The text near the selected row, where the page has no copy of it. */
  excerpt: Core.Excerpt | null;
  summary: Core.Summary;
  /** How many rows pass the filter. */
  count: number;
  rows: Core.Row[];
  inventory: Core.Inventory | null;
  inspection: Core.Inspection | null;
}
