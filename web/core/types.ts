// The core's types, generated from Rust, and the shapes that the page and the worker exchange.

import type * as Core from "./pkg/ajar.js";

export type * from "./pkg/ajar.js";

/** A scenario with its defaults filled in, as the core returns one. */
export type Scenario = Core.Scenario &
  Required<Pick<Core.Scenario, "read" | "draft" | "resources" | "overrides" | "view">>;

/** The parts of the core's input that have changed. */
export interface Changes {
  source?: Core.SchemaSource;
  payloads?: Uint8Array;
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
  summary: Core.Summary;
  /** How many rows pass the filter. */
  count: number;
  rows: Core.Row[];
  inventory: Core.Inventory | null;
  inspection: Core.Inspection | null;
}
