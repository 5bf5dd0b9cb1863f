import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { judge } from "./judge.js";

test("predictions agree with a recording of the real libraries", () => {
  const { compared, unknown, wrong } = judge(
    JSON.parse(readFileSync(new URL("recording.json", import.meta.url), "utf8")),
  );
  assert.deepEqual(wrong, []);
  assert.ok(compared > 4000 && unknown < compared / 5, `${unknown} of ${compared} are unknown`);
});
