import assert from "node:assert/strict";

/** Waits until `read` gives `expected`, and fails with the difference if it never does. */
export async function eventually(read, expected) {
  for (let tries = 0; ; tries++) {
    try {
      const actual = await read();
      return expected instanceof RegExp ? assert.match(actual, expected) : assert.deepEqual(actual, expected);
    } catch (error) {
      if (tries === 400) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}
