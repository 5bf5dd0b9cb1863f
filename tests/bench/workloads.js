// Generated inputs of any size, for timing each feature. None is tuned to: each is one shape, repeated.

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const keyed = (count, make) => Object.fromEntries(times(count, (index) => [`key_${index}`, make(index)]));
const json = JSON.stringify;

export const order = {
  type: "object",
  properties: {
    id: { type: "integer", minimum: 0 },
    status: { enum: ["new", "paid", "sent"] },
    email: { type: "string", pattern: "^[^@]+@[^@]+$" },
    items: {
      type: "array",
      items: {
        type: "object",
        properties: { sku: { type: "string" }, count: { type: "integer" } },
        required: ["sku"],
      },
    },
  },
  required: ["id", "status"],
};

/** One in fifty has an undeclared key, and one in fifty a number as a string. */
export const row = (index) => ({
  id: index % 50 === 7 ? String(index) : index,
  status: "paid",
  email: `user${index}@example.com`,
  items: [{ sku: `A-${index % 997}`, count: 2 }],
  ...(index % 50 === 3 && { reasoning: "asked" }),
});

export const rows = (count) => times(count, (index) => json(row(index))).join("\n");

const responses = (count) =>
  times(count, (index) => {
    const call = {
      id: "c",
      type: "function",
      function: { name: `tool_${index % 20}`, arguments: json(row(index)) },
    };
    return json({
      choices: [{ finish_reason: "tool_calls", message: { role: "assistant", tool_calls: [call] } }],
    });
  }).join("\n");

/** Each call comes in two chunks and an ending, as server-sent events. */
const streams = (count) =>
  times(count, (index) => {
    const [text, id] = [json(row(index)), `stream_${index}`];
    const deltas = [
      {
        tool_calls: [
          { index: 0, id, function: { name: `tool_${index % 20}`, arguments: text.slice(0, 20) } },
        ],
      },
      { tool_calls: [{ index: 0, function: { arguments: text.slice(20) } }] },
    ];
    const choices = [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason: "tool_calls" }];
    return choices.map((choice) => `data: ${json({ id, choices: [choice] })}\n\n`).join("");
  }).join("");

const yaml = (count) =>
  times(count, (index) => `---\nid: ${index}\nstatus: paid\nitems:\n  - sku: A-${index}\n`).join("");

/** A schema of this many small objects, each in a definition of its own. */
export const schemaOf = (count) =>
  json({
    type: "object",
    properties: keyed(count, (index) => ({ $ref: `#/$defs/key_${index}` })),
    $defs: keyed(count, (index) => ({ ...order, title: `Order ${index}` })),
  });

const wide = (count) =>
  json({ type: "object", properties: keyed(count, () => ({ type: "integer", minimum: 0 })) });
const tools = (count) =>
  json(
    times(count, (index) => ({ name: `tool_${index}`, input_schema: order })),
    null,
    2,
  );
const openapi = (count) =>
  json({ openapi: "3.1.0", components: { schemas: keyed(count, () => order) } }, null, 2);
const check = (...options) => ["check", "schema", "payloads", ...options];
const exported = (target) => ["export", "--to", target, "schema"];

/** Each is a name, the smaller size, the command's arguments, and its files for a size. */
export const WORKLOADS = [
  ["check: rows", 100_000, check(), (size) => [json(order), rows(size)]],
  ["check --json: rows", 20_000, check("--json"), (size) => [json(order), rows(size)]],
  [
    "check: items of one list of payloads",
    20_000,
    check("--split"),
    (size) => [json(order), json(times(size, row))],
  ],
  [
    "check: keys in one object",
    50_000,
    check(),
    (size) => ['{"additionalProperties": {"type": "integer"}}', json(keyed(size, Number))],
  ],
  [
    "check: undeclared keys in one object",
    20_000,
    check(),
    (size) => [json(order), json(keyed(size, Number))],
  ],
  [
    "check: array length, uniqueItems",
    50_000,
    check(),
    (size) => ['{"type": "array", "uniqueItems": true}', json(times(size, (n) => [n]))],
  ],
  ["check: definitions in the schema", 1000, check(), (size) => [schemaOf(size), "{}"]],
  [
    "check: strip and controlled, rows",
    20_000,
    check("--keys=strip", "--types=controlled"),
    (size) => [json(order), rows(size)],
  ],
  ["check: Pydantic column, rows", 20_000, check("--runtime=pydantic"), (size) => [json(order), rows(size)]],
  ["check: API responses", 10_000, check(), (size) => [tools(20), responses(size)]],
  ["check: streamed calls", 10_000, check(), (size) => [tools(20), streams(size)]],
  [
    "check: rejected items of a YAML list",
    20_000,
    check("--split"),
    (size) => [json(order), times(size, (index) => `- id: x${index}\n`).join("")],
  ],
  ["check: YAML documents", 10_000, check(), (size) => [json(order), yaml(size)]],
  ["audit: definitions", 200, ["audit", "schema"], (size) => [schemaOf(size)]],
  ["audit: keys", 500, ["audit", "schema"], (size) => [wide(size)]],
  ["audit: tools", 100, ["audit", "schema"], (size) => [tools(size)]],
  ["audit: OpenAPI components", 100, ["audit", "schema"], (size) => [openapi(size)]],
  ["close: definitions", 200, ["close", "schema"], (size) => [schemaOf(size)]],
  ["close: tools", 100, ["close", "schema"], (size) => [tools(size)]],
  ["close: OpenAPI components", 100, ["close", "schema"], (size) => [openapi(size)]],
  ["export openai: definitions", 200, exported("openai"), (size) => [schemaOf(size)]],
  ["export anthropic: keys", 500, exported("anthropic"), (size) => [wide(size)]],
  ["export gemini: tools", 50, exported("gemini"), (size) => [tools(size)]],
  ["export zod: definitions", 200, exported("zod"), (size) => [schemaOf(size)]],
  ["export pydantic: keys", 500, exported("pydantic"), (size) => [wide(size)]],
  ["export ajv: definitions", 200, exported("ajv"), (size) => [schemaOf(size)]],
];
