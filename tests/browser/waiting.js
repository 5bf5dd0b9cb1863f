import assert from "node:assert/strict";

/** Waits until `read` gives `expected`, and fails with the difference if it never does. */
export async function eventually(read, expected) {
  const deadline = Date.now() + 20_000;
  for (;;) {
    try {
      const actual = await read();
      return expected instanceof RegExp ? assert.match(actual, expected) : assert.deepEqual(actual, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}
