// The cases that Ajar is compared with the real libraries on. A case is a schema and the texts of some payloads.

import { readFileSync } from "node:fs";

const SCALARS =
  String.raw`null true false 0 1 -1 2 1.0 3.7 -0.0 1e2 1e-7 19.99 0.07 1e21 9007199254740993 0.30000000000000000001 1e400
  "" "a" "3" "-3" "+3" "3.0" "3.7" "3." ".5" "1e3" "007" "1_000" "0x10" "NaN" "Infinity" "true" "false" "TRUE" "yes" "off" "1" "0" "null"
  "12\n" "\u00203\u0020" "\u0020" "١٢" "😀" "é" "2030-01-31" "2030-02-30" "2030-01-31T12:00:00Z" "2030-01-31T12:00:00+02:00" "2030-01-31T12:00:00"
  "2030-01-31T12:00:00.120Z" "2030-01-31T12:00:00.000+00:00" "2030-01-31T12:00-00:00" "2030-01-31\u002012:00:00" "2030-01-31T00:00:00Z" "2030-01-31T00:00"
  "2030-01-31T00:00:00.5" "12:00:00.123456-03:30" "Ada.King@example.com" "Info@example.com" "https://example.com" "http://localhost:8000" "https://s3.example.com/a/?b=1#c"
  "12:00" "12:00:00" "12:00:00Z" "ada@example.com" "ada@" "https://example.com/a" "10.0.0.1" "6F9619FF-8B86-4011-B42D-00C04FC964FF"
  [] [5] ["5"] [1,2] [null] {} {"a":1} {"a":"1","b":2} {"a":1,"z":0} {"b":2} {"k":"x","a":"1"} {"k":"y","a":1,"b":2} {"k":"q"}`.split(
    /\s+/,
  );

const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const [integer, number, string, boolean, none] = ["integer", "number", "string", "boolean", "null"].map(
  (type) => ({ type }),
);
const tagged = (tag, properties) => object({ k: { const: tag }, ...properties }, { required: ["k"] });

const TARGETS = [
  ...[integer, number, string, boolean, none, {}, { type: "object" }, { type: "array" }],
  ...[
    ["integer", "null"],
    ["string", "integer"],
    ["boolean", "number"],
    ["null", "string"],
  ].map((type) => ({ type })),
  ...[
    [integer, none],
    [string, integer],
    [integer, string],
    [boolean, number],
    [number, integer],
  ].map((anyOf) => ({ anyOf })),
  { oneOf: [integer, string] },
  { type: "integer", minimum: 1, maximum: 3 },
  { type: "number", exclusiveMinimum: 0 },
  { type: "number", multipleOf: 0.01 },
  { type: "integer", multipleOf: 2 },
  { type: "string", minLength: 1, maxLength: 1 },
  ...["^\\d+$", "^[a-z]+$", "^.$", "^\\w+$", "^(?!a)"].map((pattern) => ({ type: "string", pattern })),
  ...["date", "date-time", "time", "email", "uuid", "uri", "ipv4", "colour"].map((format) => ({
    type: "string",
    format,
  })),
  ...["date", "date-time", "time", "email", "uuid", "uri", "ipv4"].flatMap((format) => [
    { anyOf: [string, { type: "string", format }] },
    { anyOf: [{ type: "string", format }, string] },
  ]),
  { type: "string", format: "uri", minLength: 1 },
  { enum: ["a", "3"] },
  { type: "string", enum: ["true", "1"] },
  { enum: [1, 2] },
  { const: true },
  { type: "string", nullable: true },
  { type: "integer", default: "soon" },
  { type: "array", items: integer, maxItems: 1 },
  { type: "object", additionalProperties: integer },
  ...[undefined, true, false, string].map((additionalProperties) =>
    object({ a: integer }, { additionalProperties }),
  ),
  object({ a: integer, c: { type: "integer", default: 7 } }, { required: ["a"] }),
  { anyOf: [object({ a: integer }), object({ a: integer, b: integer })] },
  { anyOf: [object({ a: integer }), object({ a: string })] },
  { anyOf: [object({ a: number }), object({ a: integer }), { type: "object" }] },
  { anyOf: [{ type: "object" }, object({ a: number })] },
  { anyOf: [{}, object({ a: integer })] },
  { anyOf: [object({ a: integer }), {}] },
  { anyOf: [{}, number] },
  { anyOf: [number, {}] },
  { oneOf: [tagged("x", { a: integer }), tagged("y", { b: integer })] },
  { allOf: [object({ a: integer }), object({ b: integer })] },
  object({ a: integer }, { unevaluatedProperties: false }),
  { $ref: "#/$defs/part", required: ["b"] },
  { $ref: "#/$defs/part" },
];

/** Every awkward value, for every kind of field. */
export function grid() {
  return TARGETS.flatMap((target, index) =>
    [true, false].map((isRequired) => ({
      schema: object(
        { v: target },
        {
          required: isRequired ? ["v"] : [],
          ...(JSON.stringify(target).includes("$ref") && { $defs: { part: object({ a: integer }) } }),
        },
      ),
      payloads: [
        "{}",
        '{"v":1,"z":1}',
        ...SCALARS.filter((_, at) => isRequired || (at + index) % 8 === 0).map((value) => `{"v":${value}}`),
      ],
    })),
  );
}

function seeded(seed) {
  let state = seed;
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  return { below, pick: (options) => options[below(options.length)] };
}

/** The same fields, nested and combined at random, in each draft that Ajv has a class for. */
export function combinations(count) {
  const { below, pick } = seeded(1);
  const fields = TARGETS.filter((target) => !target.$ref);
  const schema = (depth) => {
    const inner = () => schema(depth - 1);
    const choices = [
      () => pick(fields),
      () => pick([integer, number, string, boolean]),
      () =>
        object(
          { a: inner(), [pick(["b", "k"])]: inner() },
          { required: pick([[], ["a"]]), additionalProperties: pick([undefined, undefined, true, false]) },
        ),
      () => ({ [pick(["anyOf", "anyOf", "oneOf"])]: [inner(), inner()] }),
      () => ({ type: "array", items: inner() }),
      () =>
        object(
          { a: inner() },
          pick([
            { not: inner() },
            { if: inner(), else: inner() },
            { dependencies: { a: pick([["b"], inner()]) } },
            { allOf: [inner()] },
          ]),
        ),
    ];
    return choices[below(depth === 0 ? 2 : choices.length)]();
  };
  const value = (depth) =>
    depth > 0 && below(2)
      ? pick([
          `{"a":${value(depth - 1)},"b":${value(depth - 1)}}`,
          `{"a":${value(depth - 1)}}`,
          `[${value(depth - 1)}]`,
        ])
      : pick(below(2) ? SCALARS : ["1", '"1"', "null", "true", "2.5"]);
  const drafts = [
    undefined,
    "http://json-schema.org/draft-07/schema#",
    "https://json-schema.org/draft/2019-09/schema",
    "https://json-schema.org/draft/2020-12/schema",
  ];
  return Array.from({ length: count }, () => ({
    schema: object({ v: schema(2) }, { $schema: pick(drafts) }),
    payloads: Array.from({ length: 12 }, () => `{"v":${value(2)}}`),
  }));
}

/** Real tool schemas, with their own payloads and with the mistakes that models make in those. */
export function tools(file) {
  const { below, pick } = seeded(2);
  const mutate = (original) => {
    const copy = structuredClone(original);
    let holder = copy;
    let key = pick(Object.keys(holder));
    while (
      holder[key] &&
      typeof holder[key] === "object" &&
      Object.keys(holder[key]).length > 0 &&
      below(3)
    ) {
      holder = holder[key];
      key = pick(Object.keys(holder));
    }
    const old = holder[key];
    const changes = [
      () => Object.assign(holder, { [key]: "@awkward" }),
      () => Object.assign(holder, { [key]: JSON.stringify(old) }),
      () => Object.assign(holder, { [key]: null }),
      () => Object.assign(holder, { reasoning: "why" }),
      () => Object.assign(holder, { [`${key}s`]: old }) && delete holder[key],
      () => delete holder[key],
    ];
    if (key !== undefined) pick(changes)();
    return JSON.stringify(copy).replace('"@awkward"', () => pick(SCALARS));
  };
  return readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => {
      const { schema, tests } = JSON.parse(line);
      const originals = tests.map((test) => test.data).filter((data) => data && typeof data === "object");
      return {
        schema,
        payloads: originals.flatMap((data) => [
          JSON.stringify(data),
          mutate(data),
          mutate(data),
          mutate(data),
        ]),
      };
    })
    .filter(({ payloads }) => payloads.length > 0);
}

const SIGNATURES = [
  "def f(a, b=None):",
  "def f(a, *, dry_run=False):",
  "def f(**kwargs):",
  "def f(a, dry_run=True, **rest):",
  "def f():",
  "def f(a, /, **rest):",
  "def f(self, a, **rest):",
  "def f(a=1, *more, b):",
  "def f(a: dict[str, int] = {'x,': (1, 2)}, b: 'it\\'s' = ')') -> None:",
  "@tool(name='x')\nasync def f(\n    a,  # first, of two)\n    b=2,\n):",
  "def f(a=1, b):",
  "def f(a, a):",
  "def f(**rest, a):",
  "def f(class):",
];

/** Each signature with each value. The schema declares `a` and `b`. */
export function handlers() {
  const payloads = [
    "{}",
    '{"a":1}',
    '{"a":1,"b":2}',
    '{"b":2}',
    '{"a":1,"dry_run":false}',
    '{"a":1,"z-z":1}',
    '{"a":1,"self":1}',
    '{"a":1,"more":1}',
    "[1]",
  ];
  return SIGNATURES.map((handler) => ({ schema: { properties: { a: {}, b: {} } }, handler, payloads }));
}
