// Writes a starting corpus for each fuzz target, from the lessons, the fixtures and a few texts of each notation.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/run.ts";

const read = (folder: string, suffix: string): string[] =>
  readdirSync(join(root, folder))
    .filter((name) => name.endsWith(suffix))
    .map((name) => readFileSync(join(root, folder, name), "utf8"));

const scenarios: { schema: string; payloads: string; lesson?: unknown }[] = [
  ...read("lessons", ".ajar.json"),
  ...read("tests/fixtures", ".ajar.json"),
].map((text) => JSON.parse(text));

const SCHEMAS = [
  '{"type": "object", // a note\n /* more */ "properties": {"a": {"enum": [1, "é",]},},}',
  "type: object\nproperties:\n  a: &a\n    type: object # a note\n    properties: {b: {type: string}}\n  c:\n    <<: *a\nrequired:\n- a\n",
  "properties:\r\n  a:\r\n    description: |\r\n      text\r\n    allOf:\r\n      - properties:\r\n          b: {}\r\n",
  "{'type': 'object', 'properties': {'a': {'default': None, 'enum': (True, 1_0, 'x' \"y\")}}}",
  'Here:\n```json\n{"properties": {"a": {"required": true, "nullable": true}}}\n```\n',
  '{"tools": [{"type": "function", "function": {"name": "f", "parameters": {"properties": {}}}}, {"type": "function", "name": "g"}]}',
  '{"functionDeclarations": [{"name": "f", "parameters": {"type": "OBJECT", "min_properties": "1", "properties": {"a": {"ref": "#/defs/a"}}, "defs": {"a": {}}}}]}',
  '{"outputConfig": {"textFormat": {"structure": {"jsonSchema": {"name": "o", "schema": "{\\"properties\\": {}}"}}}}}',
  'openapi: 3.0.3\ncomponents:\n  schemas:\n    A:\n      properties:\n        b:\n          $ref: "#/components/schemas/B"\n    B:\n      allOf: [{$ref: "#/components/schemas/A"}]\n',
  "const a = z.object({})\nclass A(BaseModel):\n  a: int\n",
];

const PAYLOADS = [
  '{"a": [1, -0.5e+3, null, true], "a": "\\u00e9\\ud83d\\ude00\\n\\"", "é": {}}\n[{"a": 1},\n{"a": \n{“a”: 1}',
  '[{"a": 1}, {"a": "[2]"}]',
  "---\na: &x [1, 0x1f, 0o7, 1:30, .5, no]\nb: *x\n...\n---\n- a: 'it''s'\n- a: >\n    folded\n",
  "{'a': (1, None), 'b': '\\x41\\u00e9', 'c': r'\\d', 'd': '''x'''}\n[True]",
  'Two:\n```json\n{"a": 1}\n```\nand\n```yaml\na: 2\n```\n',
  '{"choices": [{"finish_reason": "length", "message": {"role": "assistant", "refusal": null, "content": "```json\\n{}\\n```", "tool_calls": [{"type": "function", "function": {"name": "f", "arguments": "{\\"a\\": \\"\\u00e9\\"}"}}]}}]}',
  '{"type": "message", "role": "assistant", "stop_reason": "tool_use", "content": [{"type": "tool_use", "name": "f", "input": {"a": 1}}]}',
  '{"candidates": [{"finishReason": "SAFETY", "content": {"parts": [{"functionCall": {"name": "f", "args": {}}}, {"text": "{}"}]}}]}',
  '{"object": "response", "status": "incomplete", "output": [{"type": "function_call", "name": "f", "arguments": "{"}]}',
  '[{"role": "user", "content": "x"}, {"jsonrpc": "2.0", "method": "tools/call", "params": {"name": "f", "arguments": {}}}]',
];

const schemas = [...SCHEMAS, ...scenarios.map(({ schema }) => schema)];
const payloads = [...PAYLOADS, ...scenarios.map(({ payloads }) => payloads)];
const cases = scenarios.map(({ schema, payloads }) => {
  const rows = payloads.split("\n").filter((line) => /^\{.*\}$/.test(line));
  return `[${[schema, ...rows.slice(0, 2)].join(",")}]`;
});
const small =
  '[{"type": "object", "properties": {"a": {"properties": {"b": {}}}}}, {"a": {"b": "1", "c": 2}}]';

const corpora: Record<string, string[]> = {
  json: [...schemas, ...payloads],
  payloads: payloads.map((text) => `@${text}`),
  schemas: schemas.map((text) => `@${text}`),
  link: [
    ...scenarios.map((all) => JSON.stringify({ ...all, lesson: undefined })),
    ...read("tests/fixtures", ".link"),
  ],
  evaluate: [small, ...cases],
  rewrite: [small, ...cases],
};

for (const [target, seeds] of Object.entries(corpora)) {
  const folder = join(root, "fuzz", "corpus", target);
  mkdirSync(folder, { recursive: true });
  for (const [index, seed] of seeds.entries()) writeFileSync(join(folder, `seed-${index}`), seed);
}
