// Times every contender on one data set.

import { PEERS, ajar as table } from "./contenders.js";
import { spoilHalf } from "./spoil.js";

/** The contenders take turns, so that a busy moment on the machine costs them all alike. */
const TURNS = 3;
const ROUNDS = 5;
/**
 * Runs that are not timed. The engine optimises newly generated code in them, and it ceases to matter whether the
 * contender before left the processor's caches full of the same module.
 */
const WARM_UP = 4;

const FOUR_COLUMNS = ["as-written", "closed"].flatMap((keys) =>
  ["strict", "controlled"].map((types) => ({ keys, types })),
);

const ajar = table(FOUR_COLUMNS.slice(0, 1));
const four = table(FOUR_COLUMNS);

function times(task) {
  return Array.from({ length: WARM_UP + ROUNDS }, () => {
    const start = performance.now();
    task();
    return performance.now() - start;
  }).slice(WARM_UP);
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function takeTurn(compile, schema, { all, mixed }) {
  const cold = times(() => compile(schema)(all));
  const judge = compile(schema);
  return { cold, warm: times(() => judge(all)), mixed: times(() => judge(mixed)) };
}

/** Nothing but the reason for a peer that cannot run the set, or whose verdicts are not Ajar's. */
function objection(compile, schema, files, expected) {
  try {
    const verdicts = verdictsOf(compile(schema), files);
    const differing = expected.filter((passes, row) => passes !== verdicts[row]).length;
    return differing + Math.abs(verdicts.length - expected.length) > 0 ? { differing } : undefined;
  } catch (error) {
    return { refused: String(error).slice(0, 80) };
  }
}

const verdictsOf = (judge, { all, mixed }) => [...judge(all), ...judge(mixed)].map(Boolean);

globalThis.measure = (schema, payloads) => {
  const encoder = new TextEncoder();
  const files = { all: encoder.encode(payloads), mixed: encoder.encode(spoilHalf(payloads, ajar(schema))) };
  const expected = verdictsOf(ajar(schema), files);
  const objections = {};
  const running = { ajar, four };
  for (const [name, compile] of Object.entries(PEERS)) {
    const found = objection(compile, schema, files, expected);
    if (found) objections[name] = found;
    else running[name] = compile;
  }
  const turns = Array.from({ length: TURNS }, () =>
    Object.values(running).map((compile) => takeTurn(compile, schema, files)),
  );
  const medians = (index) =>
    Object.fromEntries(
      ["cold", "warm", "mixed"].map((kind) => [kind, median(turns.flatMap((turn) => turn[index][kind]))]),
    );
  const mixed = expected.slice(expected.length / 2);
  return {
    bytes: files.all.length,
    failing: mixed.filter((passes) => !passes).length / mixed.length,
    objections,
    times: Object.fromEntries(Object.keys(running).map((name, index) => [name, medians(index)])),
  };
};
