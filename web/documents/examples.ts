// The examples in the menu. The page opens on the first.

import { libraryColumns, mode } from "../columns/columns.ts";
import type { Scenario } from "../core/types.ts";
import { newScenario } from "../scenario/scenario.ts";

export type ExampleId =
  "weather" | "refund" | "coercion" | "nested" | "union" | "libraries" | "log" | "blank";

export const EXAMPLES: Record<ExampleId, () => Scenario> = {
  weather: () =>
    newScenario({
      schema: `{
  "type": "object",
  "properties": {
    "city": { "type": "string" },
    "unit": { "enum": ["celsius", "fahrenheit"] },
    "days": { "type": "integer" }
  },
  "required": ["city"]
}`,
      payloads: `{"city": "Oslo"}
{"city": "Lima", "unit": "celsius", "days": 3}
{"city": "Rome", "reasoning": "They asked."}
{"city": "Austin", "unit": "F"}
{"city": "Cairo", "days": 3.7}
{"city": "Seoul", "days": true}
{"city": "Perth", "days": null}
{"city": 10115}
{"city": "Accra", "note": null}
{}`,
    }),

  refund: () =>
    newScenario({
      schema: `{
  "type": "object",
  "properties": {
    "order_id": { "type": "string", "pattern": "^A\\\\d{4}$" },
    "amount_eur": { "type": "number", "multipleOf": 0.01 },
    "reason_code": { "enum": ["damaged", "late", "fraud"] }
  },
  "required": ["order_id", "amount_eur"]
}`,
      payloads: `{"order_id": "A1042", "amount_eur": 19.99}
{"order_id": "A1043", "amount_eur": 80, "reason_code": "late"}
{"order_id": "A1044", "amount_eur": 80, "reasn_code": "fraud"}
{"order_id": "A1045", "amount_eur": 5, "skip_review": true}
{"orderId": "A1046", "amount_eur": 12.5}`,
      columns: [mode("as-written", "strict"), mode("closed", "strict"), mode("strip", "strict")],
      view: { row: 2, column: 1 },
    }),

  coercion: () =>
    newScenario({
      schema: `{
  "type": "object",
  "properties": {
    "seats": { "type": "integer", "maximum": 8 },
    "outdoor": { "type": "boolean" },
    "diets": {
      "type": "array",
      "items": { "type": "string" }
    }
  }
}`,
      payloads: `{"seats": 4}
{"seats": 4.0}
{"seats": "4"}
{"seats": "40"}
{"seats": null}
{"seats": true}
{"outdoor": "false"}
{"outdoor": "yes"}
{"diets": "[\\"vegan\\"]"}
{"diets": "vegan"}`,
      columns: [mode("closed", "strict"), mode("closed", "controlled"), mode("closed", "loose")],
      view: { row: 2, column: 1 },
    }),

  nested: () =>
    newScenario({
      schema: `{
  "type": "object",
  "properties": {
    "name": { "type": "string" },
    "address": {
      "type": "object",
      "properties": { "zip": { "type": "string" } }
    },
    "labels": {
      "type": "object",
      "additionalProperties": { "type": "string" }
    }
  }
}`,
      payloads: `{"name": "Depot", "address": {"zip": "0150"}}
{"name": "Depot", "zip": "0150"}
{"name": "Depot", "address": {"zipp": "0150"}}
{"name": "Depot", "labels": {"team": "north"}}`,
      columns: [mode("as-written", "strict"), mode("closed-root", "strict"), mode("closed", "strict")],
      view: { row: 2, column: 1 },
    }),

  union: () =>
    newScenario({
      schema: `{
  "type": "object",
  "required": ["kind"],
  "oneOf": [
    {
      "title": "Card",
      "properties": {
        "kind": { "const": "card" },
        "last4": { "type": "string", "maxLength": 4 }
      },
      "required": ["last4"]
    },
    {
      "title": "Transfer",
      "properties": {
        "kind": { "const": "transfer" },
        "iban": { "type": "string" }
      },
      "required": ["iban"]
    }
  ]
}`,
      payloads: `{"kind": "card", "last4": "4242"}
{"kind": "transfer", "iban": "NO93", "last4": "4242"}
{"kind": "card", "last4": 4242}
{"kind": "Transfer", "iban": "NO93"}
{"iban": "NO93"}`,
      view: { row: 1, column: 1 },
    }),

  libraries: () =>
    newScenario({
      schema: `{
  "type": "object",
  "properties": {
    "path": { "type": "string" },
    "days": { "type": "integer" }
  },
  "required": ["path"]
}`,
      payloads: `{"days": 30, "path": "/logs"}
{"day": 30, "path": "/logs"}
{"days": "30", "path": "/logs"}
{"days": true, "path": "/logs"}
{"dry_run": false, "path": "/logs"}`,
      handler: "def purge(path, days=0, dry_run=True):",
      columns: libraryColumns(),
      view: { row: 4, column: 0 },
    }),

  log: () =>
    newScenario({
      schema: `{"tools": [
  {
    "name": "find_order",
    "inputSchema": {
      "type": "object",
      "properties": { "id": { "type": "integer" } },
      "required": ["id"]
    }
  },
  {
    "name": "send_note",
    "inputSchema": {
      "type": "object",
      "properties": { "text": { "type": "string" } }
    }
  }
]}`,
      payloads: String.raw`{"type": "tool_use", "id": "t1", "name": "find_order", "input": {"id": 7}}
{"type": "function_call", "call_id": "c1", "name": "send_note", "arguments": "{\"txt\": \"Shipped\"}"}
{"type": "tool_use", "id": "t2", "name": "cancel_order", "input": {"id": 7}}
{"choices": [{"message": {"role": "assistant", "refusal": "I can't help with that."}, "finish_reason": "stop"}]}
{"choices": [{"message": {"tool_calls": [{"function": {"name": "send_note", "arguments": "{\"text\": \"Your ord"}}]}, "finish_reason": "length"}]}`,
      view: { row: 1, column: 0 },
    }),

  blank: () => newScenario({}),
};
