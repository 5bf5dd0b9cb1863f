// Small inputs that ask for endless work, for the command and the page alike.

const json = JSON.stringify;
const holding = (value, $defs) => json({ type: "object", properties: { a: value }, required: ["a"], $defs });

/** Forty definitions, each of which `link` makes from a reference to the next. */
function chain(link) {
  const $defs = Array.from({ length: 40 }, (_, index) => link({ $ref: `#/$defs/${index + 1}` }));
  return holding({ $ref: "#/$defs/0" }, { ...$defs, 40: { properties: { z: {} } } });
}

const aliases = Array.from(
  { length: 30 },
  (_, index) => `a${index + 1}: &a${index + 1} [*a${index}, *a${index}]`,
);
export const ALIASES = ["a0: &a0 [x]", ...aliases].join("\n");

/** `verdict` is that of the closed column, and `says` is in its message. */
export const EXPLOSIVE = [
  {
    name: "a reference loop",
    schema: holding({ $ref: "#/$defs/b" }, { b: { allOf: [{ $ref: "#/properties/a" }] } }),
    payloads: '{"a": {}}',
    verdict: "unknown",
    says: /leads back to itself/,
  },
  {
    name: "references that double in place",
    schema: chain((next) => ({ allOf: [next, next] })),
    payloads: '{"a": {}}',
    verdict: "unknown",
    says: /References multiply/,
  },
  {
    name: "references that double in required keys",
    schema: chain((next) => ({ type: "object", properties: { l: next, r: next }, required: ["l", "r"] })),
    payloads: '{"a": {}}',
    verdict: "reject",
    says: /missing/i,
  },
  {
    name: "a backtracking pattern",
    schema: holding({ type: "string", pattern: "^(?i:a+)+(?=b)", minLength: 40, default: "a".repeat(40) }),
    payloads: json({ a: "a".repeat(40) }),
    verdict: "unknown",
    says: /backtracks too much/,
  },
  {
    name: "a backreference that ignores case",
    schema: holding({ type: "string", pattern: "^(?i:(a+)+\\1)$", enum: [`${"a".repeat(80)}!`] }),
    payloads: json({ a: `${"a".repeat(80)}!` }),
    verdict: "unknown",
    says: /backtracks too much/,
  },
  {
    name: "groups that nest too deep",
    schema: holding({ type: "string", pattern: `^${"(".repeat(300)}a${"+)".repeat(300)}$` }),
    payloads: json({ a: `${"a".repeat(80)}!` }),
    verdict: "unknown",
    says: /more than 100 deep/,
  },
  {
    name: "a huge exponent",
    schema: holding({ type: "integer", minimum: "HUGE", multipleOf: 7 }).replace('"HUGE"', "1e999999999"),
    payloads: '{"a": 1e999999999}',
    verdict: "reject",
    says: /multiple of/,
  },
  {
    name: "aliases that double in a payload",
    schema: holding({}),
    payloads: ALIASES,
    verdict: "unreadable",
    says: /YAML aliases/,
  },
];
