// The public test data, which is kept outside the project in the folder that AJAR_SHARED names.

import { join } from "node:path";

/** The options of a test that reads the data. Without it, the runner counts the test as skipped. */
export const NEEDS_SHARED = { skip: !process.env.AJAR_SHARED && "AJAR_SHARED is not set" };

export const shared = (path) => join(process.env.AJAR_SHARED, path);
