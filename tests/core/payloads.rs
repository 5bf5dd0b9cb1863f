//! Short ways to write API responses, and to say which rows a text gives.

use ajar_engine::{
    json::Notation,
    mode::{Keys, Types},
};
use ajar_input::reading::{Read, Reading};
use ajar_session::{Row, Session, scenario::Scenario};
use serde_json::{Value, json};

use crate::support::{column, rows_of, scenario};

pub const SCHEMA: &str = r#"{"properties": {"n": {"type": "integer"}, "s": {}}}"#;
pub const TOOLS: &str = r#"[
    {"name": "count", "input_schema": {"properties": {"n": {"type": "integer"}}}},
    {"name": "greet", "input_schema": {"properties": {"who": {"type": "string"}}}}
]"#;
pub const ONE: &str = r#"{"n":1}"#;
pub const TWO: &str = r#"{"n":2}"#;

pub fn run(schema: &str, payloads: &str, reading: Reading) -> Session {
    let plain = scenario(schema, payloads, &[column(Keys::Closed, Types::Strict)]);
    let session = Session::run(Scenario { read: Read::Auto, reading, ..plain });
    assert_eq!(session.summary().schema_errors, []);
    session
}

/// The tool, then what is delivered, or else the verdict and its first cause.
pub fn brief(row: &Row) -> String {
    let (cell, tool) = (&row.cells[0], row.tool.as_ref().map_or(String::new(), |tool| format!("{tool}: ")));
    let failure = || {
        let problem = json!(cell.errors[0].problem);
        let cause = problem["cause"].as_str().or(problem["kind"].as_str()).unwrap().to_owned();
        format!("{} {cause}", json!(cell.verdict).as_str().unwrap())
    };
    tool + &cell.value.clone().unwrap_or_else(failure)
}

/// It also checks that a byte-order mark and CRLF change nothing.
#[track_caller]
pub fn check_as(reading: Reading, schema: &str, payloads: &str, expected: &[&str]) {
    for text in [payloads.to_owned(), format!("\u{feff}{}\r\n\r\n", payloads.replace('\n', "\r\n"))] {
        let found: Vec<_> = rows_of(&run(schema, &text, reading.clone())).iter().map(brief).collect();
        assert_eq!(found, expected, "{text:?}");
    }
}

#[track_caller]
pub fn check(schema: &str, payloads: impl ToString, expected: &[&str]) {
    check_as(Reading::default(), schema, &payloads.to_string(), expected);
}

pub fn written_in(notation: Notation) -> Reading {
    Reading { payloads: Some(notation), ..Reading::default() }
}

pub fn chat(message: Value, finish: &str) -> Value {
    json!({ "id": "r", "object": "chat.completion", "choices": [{ "index": 0, "message": message, "finish_reason": finish }] })
}

pub fn chat_calls(calls: &[(&str, &str)]) -> Value {
    let call = |(name, arguments): &(&str, &str)| json!({ "type": "function", "function": { "name": name, "arguments": arguments } });
    json!({ "role": "assistant", "content": null, "refusal": null, "tool_calls": calls.iter().map(call).collect::<Vec<_>>() })
}

pub fn responses(output: Value, status: &str, reason: Option<&str>) -> Value {
    let details = reason.map(|reason| json!({ "reason": reason }));
    json!({ "object": "response", "status": status, "error": null, "incomplete_details": details, "output": output })
}

pub fn anthropic(content: Value, stop: &str) -> Value {
    json!({ "type": "message", "role": "assistant", "content": content, "stop_reason": stop })
}

pub fn gemini(parts: Value, finish: &str) -> Value {
    json!({ "candidates": [{ "content": { "role": "model", "parts": parts }, "finishReason": finish }] })
}

pub fn bedrock(content: Value, stop: &str) -> Value {
    json!({ "output": { "message": { "role": "assistant", "content": content } }, "stopReason": stop })
}

pub fn tool_use(name: &str, input: Value) -> Value {
    json!({ "type": "tool_use", "id": "c", "name": name, "input": input })
}

pub fn function_call(arguments: &str, status: &str) -> Value {
    json!({ "type": "function_call", "call_id": "c", "name": "count", "arguments": arguments, "status": status })
}

pub fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

/// What became of a text's records.
pub fn account(schema: &str, payloads: &str) -> Value {
    json!(run(schema, payloads, Reading::default()).summary().account)
}
