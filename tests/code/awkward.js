// Schemas on which a generator, or a library, is likely to go wrong.

const text = { type: "string" };
const integer = { type: "integer" };
const number = { type: "number" };
const object = (properties, required = [], more = {}) => ({ type: "object", properties, required, ...more });
const list = (items, more) => ({ type: "array", items, ...more });
const ref = (name) => ({ $ref: `#/$defs/${name}` });
const tagged = (kind, properties) => object({ kind: { const: kind }, ...properties }, ["kind"]);
const each = (key, values) => values.map((value) => `{"${key}":${value}}`);
const strings = (key, values) => values.map((value) => JSON.stringify({ [key]: value }));

const HOSTILE = '*/ """ \'\'\' \\ \\N{x} `\u0024{a}` \u2028 \u202e \r\n\0 </script> @ts-expect-error "';
const NAMES = [
  ...[
    "class",
    "class_",
    "None",
    "model_config",
    "model_dump",
    "_private",
    "__init__",
    "schema",
    "json",
    "self",
  ],
  ...[
    "str",
    "list",
    "Field",
    "BaseModel",
    "Payload",
    "re",
    "constructor",
    "toString",
    "a-b",
    "a_b",
    "a b",
    "",
  ],
  ...["1st", "$ref", "名字", "ﬁ", "fi", "é", "z", "value", "root", HOSTILE],
];
const FORMATS = {
  date: ["2024-02-29", "2023-02-29", "1900-02-29", "2000-02-29", "2024-04-31", "2024-1-1"],
  uuid: ["00000000-0000-f000-0000-00000000000A", "0000"],
  ipv4: ["1.2.3.4", "01.2.3.4", "256.1.1.1"],
  "json-pointer": ["/a~0", "/~2", ""],
};

/** By name: a schema, its payloads, its columns, and more. With `isExact`, the code may list no loss. */
export const AWKWARD = {
  "an ordinary tool": [
    object(
      {
        city: { ...text, description: "Where to look", minLength: 2, maxLength: 3 },
        mood: text,
        days: { ...integer, minimum: 1, exclusiveMaximum: 10, default: 3 },
        exact: { type: "boolean" },
        note: { type: ["string", "null"] },
        unit: { enum: ["c", "f"] },
        stops: list(object({ at: number, tag: text }, ["at"]), { maxItems: 2 }),
        extra: { type: "object", additionalProperties: integer },
      },
      ["city"],
      { title: "Get weather", description: "Looks up the weather." },
    ),
    [
      '{"city":"😀😀😀","days":1.0,"note":null,"stops":[{"at":1,"tag":null}]}',
      '{"city":"😀"}',
      '{"city":"ab","stops":[{"at":1}]}',
      '{"extra":{},"stops":[]}',
      '{"city":"ab","days":null,"unit":null,"exact":"true","extra":{"a":"1"}}',
      '{"city":"ab","stops":"[{\\"at\\":1,\\"at\\":2}]"}',
      '{"city":12,"stops":{"at":" 07"},"exact":"ON"}',
    ],
    [
      "closed",
      "nulls",
      "as-written",
      "open",
      "closed-root",
      "strip",
      "controlled",
      "loose",
      "unchecked",
      "runtimes",
    ],
    { isExact: true },
  ],
  "hostile names": [
    object(
      Object.fromEntries(NAMES.map((name) => [name, object({ a: integer }, [], { description: name })])),
      [],
      { title: "Field", description: HOSTILE },
    ),
    [
      "{}",
      ...NAMES.flatMap((name) =>
        [{ a: 1 }, { b: 1 }, null].map((value) => JSON.stringify({ [name]: value })),
      ),
    ],
    ["closed", "nulls"],
    { isExact: true },
  ],
  "an attribute's name is no key": [
    object({ "a-b": integer, from: integer }),
    ['{"a_b":1}', '{"from_":1}', '{"from":1,"from_":2}', '{"from":1,"a-b":2}'],
    ["closed", "strip"],
    { isExact: true },
  ],
  "hostile values": [
    object({
      a: { enum: [HOSTILE, "__proto__", "1"], default: HOSTILE },
      b: { const: { $ref: "#", pattern: "$" } },
    }),
    [
      ...strings("a", [HOSTILE, "__proto__", "1", 1, "toString"]),
      '{"b":{"pattern":"$","$ref":"#"}}',
      '{"__proto__":1}',
    ],
    ["closed"],
    { isExact: true },
  ],
  "a key named __proto__": [
    '{"type":"object","properties":{"__proto__":{"type":"integer"}}}',
    ["{}", '{"__proto__":1}', '{"__proto__":"a"}'],
    ["closed"],
  ],
  "fixed values": [
    object({
      a: { enum: [0, 1] },
      b: { const: true },
      c: { enum: [1.5, [1], { a: false }, null] },
      d: { enum: ["a", "bb"], maxLength: 1 },
    }),
    [
      ...each("a", ["true", "1.0", "false", "2"]),
      ...each("b", ["1", "true"]),
      ...each("c", ["[true]", "[1.0]", '{"a":0}', '{"a":false}', "null"]),
      '{"d":"bb"}',
    ],
    ["closed", "nulls"],
    { isExact: true },
  ],
  "values that are spelt alike": [
    object({
      a: { enum: [true, "true", null, "null", false, "false"] },
      b: { allOf: [{ enum: [true, "x"] }, { enum: ["true", "x"] }] },
      c: { oneOf: [{ const: true }, { const: "true" }, { enum: [1, true] }] },
    }),
    ["a", "b", "c"].flatMap((key) => each(key, ["true", '"true"', "null", '"null"', '"x"', 1])),
    ["closed"],
    { isExact: true },
  ],
  "children beside unevaluated keywords": [
    object({
      keys: { type: "object", allOf: [object({ k: object({ a: text }) })], unevaluatedProperties: false },
      items: { type: "array", allOf: [{ prefixItems: [object({ a: text })] }], unevaluatedItems: integer },
    }),
    [
      ...each("keys", ['{"k":{"a":""}}', '{"k":{"b":1}}', '{"m":1}']),
      ...each("items", ['[{"a":""},1]', '[{"b":1}]', '[{},""]']),
    ],
    ["closed", "as-written"],
    { isExact: true },
  ],
  numbers: [
    object({
      a: { ...number, multipleOf: 0.01 },
      b: { ...integer, minimum: 0.5, multipleOf: 3 },
      c: integer,
    }),
    [
      ...each("a", [19.99, 19.995, 0.30000000000000004, 1e21, 1e-12]),
      ...each("b", [0, 3, 4, "3.0"]),
      ...each("c", ["1e2", "9007199254740992"]),
    ],
    ["closed"],
    { isExact: true },
  ],
  "strict integers": [
    object({ a: integer, b: { ...integer, enum: [1] } }),
    [...each("a", ["1.0", 1]), '{"b":1.0}'],
    ["switches"],
  ],
  patterns: [
    object({
      a: { ...text, pattern: "^\\d+$" },
      b: { ...text, pattern: "^[\\w-.]+\\_/{$" },
      c: { ...text, pattern: "^(?!x)(?<name>.)\\s[^\\S]?[[&&]?$" },
      d: { ...text, pattern: 'b"[^]' },
    }),
    [
      ...strings("a", ["12", "12\n", "١٢"]),
      ...strings("b", ["a-._/{", "é_/{"]),
      ...strings("c", ["😀\u00a0", "\r ", "x ", "a\u001c", "a\ufeff &"]),
      ...strings("d", ['ab"\n', 'b"']),
    ],
    ["closed"],
    { isExact: true },
  ],
  "a pattern that Python lacks": [
    object({ a: { ...text, pattern: "^\\p{L}+$" } }),
    strings("a", ["é", "1"]),
    ["closed"],
  ],
  formats: [
    object(Object.fromEntries(Object.keys(FORMATS).map((format) => [format, { ...text, format }]))),
    Object.entries(FORMATS).flatMap(([format, values]) => strings(format, values)),
    ["closed", "switches"],
    { isExact: true },
  ],
  "a tagged union": [
    object({
      shape: {
        oneOf: [tagged("circle", { radius: number }), tagged("box", { side: integer }), { type: "null" }],
      },
    }),
    each("shape", [
      '{"kind":"circle","radius":null}',
      '{"kind":"box","radius":null}',
      '{"kind":"box","side":"2"}',
      "null",
    ]),
    ["closed", "nulls", "controlled", "strip"],
    { isExact: true },
  ],
  "one of some keys": [
    object({ a: number, b: number, c: number }, [], {
      oneOf: [{ required: ["a"] }, { required: ["b", "c"] }],
    }),
    ['{"a":1}', '{"a":1,"b":1,"c":1}', '{"a":1,"b":null,"c":null}', '{"b":1}'],
    ["closed", "nulls"],
    { isExact: true },
  ],
  "branches that overlap": [
    object({
      one: { oneOf: [object({ a: text }), object({ a: text, b: text })] },
      n: { oneOf: [integer, { ...number, minimum: 2 }] },
    }),
    [...each("one", ['{"a":"x"}', '{"b":1}', '{"b":"x"}']), ...each("n", [1, 3, 2.5])],
    ["closed", "as-written"],
    { isExact: true },
  ],
  "keys from two branches": [
    { anyOf: [object({ a: text }), object({ b: text })] },
    ['{"a":"x","b":"y"}'],
    ["closed"],
  ],
  conditions: [
    object({ kind: text, inner: object({ a: text }) }, ["kind"], {
      if: { properties: { kind: { const: "x" } } },
      ...JSON.parse('{"then":{"properties":{"more":{"type":"integer"},"inner":{"properties":{"b":{}}}}}}'),
      dependentRequired: { inner: ["why"] },
    }),
    ["x", "y"].flatMap((kind) =>
      ['"more":1', '"why":1', '"why":1,"inner":{"b":1}'].map((rest) => `{"kind":"${kind}",${rest}}`),
    ),
    ["closed"],
    { isExact: true },
  ],
  recursion: [
    {
      ...object({ next: { $ref: "#" }, sum: ref("Sum"), data: ref("List") }),
      $defs: {
        Sum: { oneOf: [tagged("add", { terms: list(ref("Sum")) }), tagged("leaf", { value: number })] },
        List: { anyOf: [text, list(ref("List"))] },
      },
    },
    [
      '{"next":{"next":{"x":1}}}',
      '{"next":{"next":null}}',
      '{"sum":{"kind":"add","terms":[{"kind":"leaf","value":1}]},"data":[["a"]]}',
      '{"data":[[1]]}',
    ],
    ["closed", "nulls", "closed-root"],
    { isExact: true },
  ],
  "a base and its extension": [
    {
      allOf: [ref("Base"), object({ b: integer, in: object({ y: text }) }, ["b"])],
      $defs: { Base: object({ a: text, in: object({ x: text }) }) },
    },
    ['{"a":"x","b":1,"in":{"x":"","y":""}}', '{"b":1,"in":{"z":1}}', '{"b":1,"a":null}'],
    ["closed", "nulls"],
    { isExact: true },
  ],
  arrays: [
    object({
      pair: { type: "array", prefixItems: [text, object({ a: integer })], items: false, minItems: 2 },
      some: { type: "array", prefixItems: [text, text], items: integer, maxItems: 3 },
      set: { type: "array", uniqueItems: true, contains: number, maxContains: 2 },
    }),
    [
      ...each("pair", ['["a",{"a":1}]', '["a"]', '["a",{"b":1}]']),
      ...each("some", ["[]", '["a"]', '["a","b",1]', '["a","b",1,2]', '["a",1]']),
      ...each("set", ["[1,true]", "[1,1.0]", '[1,{"a":1,"b":2},{"b":2,"a":1}]', "[1,2,3]"]),
    ],
    ["closed"],
    { isExact: true },
  ],
  maps: [
    object({
      byName: { type: "object", patternProperties: { "^x\\d$": object({ a: text }) }, maxProperties: 1 },
      names: { type: "object", propertyNames: { maxLength: 1 } },
      mixed: object({ a: text }, [], { additionalProperties: integer }),
    }),
    [
      ...each("byName", ['{"x1":{}}', '{"y":{}}', '{"x1":{"b":1}}', '{"x1":{},"x2":{}}']),
      '{"names":{"ab":1}}',
      '{"mixed":{"a":"","b":1}}',
      '{"mixed":{"b":""}}',
    ],
    ["closed"],
    { isExact: true },
  ],
  "a root that is no object": [
    list(object({ a: integer }), { description: "Rows" }),
    ['[{"a":1}]', '[{"b":1}]', '"[]"'],
    ["closed", "controlled"],
    { isExact: true },
  ],
  overrides: [
    object({
      a: object({ x: text }, [], { additionalProperties: false }),
      b: { type: "object" },
      c: object({}),
    }),
    ["a", "b", "c"].map((key) => `{"${key}":{"z":1}}`),
    ["closed", "closed-root"],
    { isExact: true, overrides: { "#/properties/a": "open", "#/properties/b": "closed" } },
  ],
  "draft 4 and another document": [
    {
      $schema: "http://json-schema.org/draft-04/schema#",
      ...object(
        {
          n: { ...number, minimum: 1, exclusiveMinimum: true },
          at: { $ref: "https://example.com/place", type: "null" },
        },
        ["n"],
      ),
    },
    ['{"n":1}', '{"n":2,"at":{"city":"a"}}', '{"n":2,"at":{"town":"a"}}'],
    ["closed"],
    {
      isExact: true,
      resources: { "https://example.com/place": JSON.stringify(object({ city: text }, ["city"])) },
    },
  ],
  "a Gemini declaration": [
    {
      functionDeclarations: [
        {
          name: "find",
          parameters: {
            type: "OBJECT",
            properties: {
              unit: { type: "STRING", enum: ["c"], nullable: true },
              at: { type: "OBJECT", properties: { x: { type: "NUMBER" } }, nullable: true },
              n: { type: "NULL", nullable: true },
            },
          },
        },
      ],
    },
    ['{"unit":null,"at":null,"n":null}', '{"unit":"f"}', '{"at":{"y":1}}', '{"at":{"x":null}}', '{"n":1}'],
    ["closed", "nulls"],
    { isExact: true, read: "auto" },
  ],
  "an OpenAPI document in YAML, with an alias": [
    `openapi: 3.0.3
components:
  schemas:
    Pet:
      type: object
      properties:
        home: &place { type: object, nullable: true, properties: { city: { type: string } } }
        vet: *place
        mother: { $ref: "#/components/schemas/Pet" }
`,
    ['{"home":null,"vet":{"city":"a"}}', '{"vet":{"town":"a"}}', '{"mother":{"mother":{"x":1}}}'],
    ["closed", "closed-root"],
    { isExact: true, read: "auto" },
  ],
  "a recursion through many models": [
    Array.from({ length: 45 }).reduce((inner) => object({ a: list(inner) }), { $ref: "#" }),
    ['{"a":[{"b":1}]}'],
    ["closed"],
  ],
  "a loop": [
    { ...object({ a: ref("A") }), $defs: { A: { anyOf: [text, ref("A")] } } },
    ['{"a":"x"}', "{}"],
    ["closed"],
  ],
  nothing: [false, ["1"], ["closed"], { isExact: true }],
  anything: [true, ["1"], ["nulls"], { isExact: true }],
};
