//! Payloads as people have them: other notations, fences, arrays, API responses and logs.

use ajar_engine::{
    json::Notation,
    mode::{Keys, Types},
};
use ajar_input::reading::{Read, Reading, Wrapper, YamlVersion};
use ajar_session::{Row, Session, scenario::Scenario};
use serde_json::{Value, json};

use crate::support::{column, rows_of, scenario, typed};

const SCHEMA: &str = r#"{"properties": {"n": {"type": "integer"}, "s": {}}}"#;
const TOOLS: &str = r#"[
    {"name": "count", "input_schema": {"properties": {"n": {"type": "integer"}}}},
    {"name": "greet", "input_schema": {"properties": {"who": {"type": "string"}}}}
]"#;
const ONE: &str = r#"{"n":1}"#;
const TWO: &str = r#"{"n":2}"#;

fn run(schema: &str, payloads: &str, reading: Reading) -> Session {
    let plain = scenario(schema, payloads, &[column(Keys::Closed, Types::Strict)]);
    let session = Session::run(Scenario { read: Read::Auto, reading, ..plain });
    assert_eq!(session.summary().schema_errors, []);
    session
}

/// The tool, then what is delivered, or else the verdict and its first cause.
fn brief(row: &Row) -> String {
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
fn check_as(reading: Reading, schema: &str, payloads: &str, expected: &[&str]) {
    for text in [payloads.to_owned(), format!("\u{feff}{}\r\n\r\n", payloads.replace('\n', "\r\n"))] {
        let found: Vec<_> = rows_of(&run(schema, &text, reading)).iter().map(brief).collect();
        assert_eq!(found, expected, "{text:?}");
    }
}

#[track_caller]
fn check(schema: &str, payloads: impl ToString, expected: &[&str]) {
    check_as(Reading::default(), schema, &payloads.to_string(), expected);
}

fn written_in(notation: Notation) -> Reading {
    Reading { payloads: Some(notation), ..Reading::default() }
}

fn chat(message: Value, finish: &str) -> Value {
    json!({ "id": "r", "object": "chat.completion", "choices": [{ "index": 0, "message": message, "finish_reason": finish }] })
}

fn chat_calls(calls: &[(&str, &str)]) -> Value {
    let call = |(name, arguments): &(&str, &str)| json!({ "id": "c", "type": "function", "function": { "name": name, "arguments": arguments } });
    json!({ "role": "assistant", "content": null, "refusal": null, "tool_calls": calls.iter().map(call).collect::<Vec<_>>() })
}

fn responses(output: Value, status: &str, reason: Option<&str>) -> Value {
    let details = reason.map(|reason| json!({ "reason": reason }));
    json!({ "object": "response", "status": status, "error": null, "incomplete_details": details, "output": output })
}

fn anthropic(content: Value, stop: &str) -> Value {
    json!({ "type": "message", "role": "assistant", "content": content, "stop_reason": stop })
}

fn gemini(parts: Value, finish: &str) -> Value {
    json!({ "candidates": [{ "content": { "role": "model", "parts": parts }, "finishReason": finish }] })
}

fn bedrock(content: Value, stop: &str) -> Value {
    json!({ "output": { "message": { "role": "assistant", "content": content } }, "stopReason": stop })
}

fn tool_use(name: &str, input: Value) -> Value {
    json!({ "type": "tool_use", "id": "c", "name": name, "input": input })
}

fn function_call(arguments: &str, status: &str) -> Value {
    json!({ "type": "function_call", "call_id": "c", "name": "count", "arguments": arguments, "status": status })
}

#[test]
fn every_layout_gives_the_same_payloads() {
    for text in [
        "{\"n\": 1}\n\n{\"n\": 2}",
        "{\"n\": 1}{\"n\": 2}",
        "{\n  \"n\": 1\n}\n{\n  \"n\": 2\n}",
        "[{\"n\": 1},\n {\"n\": 2}]",
        "n: 1\n---\nn: 2",
        "%YAML 1.2\n---\n# één\nn: 1\n...\n---\n\n---\nn: 2 # two",
        "---\n{\"n\": 1}\n--- {\"n\": 2}",
        "- n: 1\n- n: 2",
        "n: 1\r---\rn: 2",
        "So:\r```\r{\"n\": 1}\r{\"n\": 2}\r```\r",
        "Here it is:\n```json\n{\"n\": 1}\n```\nAnd also:\n```yaml\nn: 2\n```\nAnything else?",
        "1. First:\n   ```json\n   {\"n\": 1}\n   ```\n2. Then:\n   ```\n   {\"n\": 2}",
        "```json\n[{\"n\": 1}, {\"n\": 2}]\n```",
        "{\"n\": 1}\n```\n{\"n\": 2}\n```",
        "```\n{\"n\": 1}\n```\nAnd then\n{\"n\": 2}",
    ] {
        check(SCHEMA, text, &[ONE, TWO]);
    }
    for text in [
        "{'n': 1}\n{'n': 2,}",
        "[{'n': 1},\n {'n': 2}]",
        "```python\n{'n':\n 1} {'n': 2}\n```",
        "{'n': 1}  # one\n{'n': 2}",
    ] {
        check_as(written_in(Notation::Python), SCHEMA, text, &[ONE, TWO]);
    }
    for text in ["{n: 1}\n{n: 2}", "{n: 1}\n---\n{n: 2}\n---\n", "[{n: 1}, {n: 2}]"] {
        check_as(written_in(Notation::Yaml), SCHEMA, text, &[ONE, TWO]);
    }
}

#[test]
fn a_fence_inside_a_yaml_string_is_text() {
    check(SCHEMA, "s: |\n  ```\n  a\n  ```\nn: 1", &[r#"{"s":"```\na\n```\n","n":1}"#]);
}

#[test]
fn a_broken_document_spoils_no_other() {
    check(SCHEMA, "n: 1\n---\nn: [\n---\nn: 2", &[ONE, "unreadable yaml", TWO]);
    check_as(
        written_in(Notation::Python),
        SCHEMA,
        "{'n': 1}\n{'n': \n{'n': 2}",
        &[ONE, "unreadable endsEarly", TWO],
    );
}

#[test]
fn an_array_is_split_only_where_that_is_evident_or_asked_for() {
    let (pair, object) = (r#"[{"n":1},{"n":2}]"#, r#"{"type": "object"}"#);
    check(object, pair, &[ONE, TWO]);
    for text in [r#"[{"n":1}]"#, r#"[{"n":1},2]"#, "[]"] {
        check(object, text, &["reject type"]);
    }
    check(object, format!("{pair}\n{ONE}"), &["reject type", ONE]);
    for schema in ["{}", r#"{"type": "array"}"#, r#"{"type": ["object", "array"]}"#, r#"{"items": {}}"#] {
        check(schema, pair, &[pair]);
    }
    let split = |split| Reading { split: Some(split), ..Reading::default() };
    check_as(split(false), object, pair, &["reject type"]);
    check_as(split(true), "{}", "[1, [2], \"a\"]", &["1", "[2]", "\"a\""]);
    assert_eq!(run(object, pair, Reading::default()).summary().payloads_read.wrapper, Some(Wrapper::Array));
}

#[test]
fn a_fault_is_never_laundered() {
    let (python, yaml) = (Some(Notation::Python), Some(Notation::Yaml));
    for (text, cause, offer) in [
        (r#"{"n": 1,}"#, "trailingComma", python),
        ("{'n': 1}", "singleQuotes", python),
        (r#"{"s": None}"#, "foreignLiteral", python),
        ("{'s': true}", "singleQuotes", yaml),
        ("{n: 1}", "unquotedKey", yaml),
        (r#"{"s": NaN}"#, "notFinite", yaml),
        (r#"[{"n": 1}, {"n": 2},]"#, "trailingComma", python),
        ("```json\n{\"n\": 1,}\n```", "trailingComma", python),
        ("---\n{\"n\": 1,}", "trailingComma", python),
        (r#"{"n": 1"#, "endsEarly", None),
        (r#"Here it is: {"n": 1,}"#, "unexpected", None),
        (r#"INFO {"n": 1}"#, "unexpected", None),
        ("{“n”: 1}", "lookAlike", None),
        (r#"{"n"：1}"#, "lookAlike", None),
        (r#"{"n": 1，"s": 2}"#, "lookAlike", None),
        ("｛\"n\": 1｝", "lookAlike", None),
    ] {
        check(SCHEMA, text, &[&format!("unreadable {cause}")]);
        assert_eq!(run(SCHEMA, text, Reading::default()).summary().payloads_read.offer, offer, "{text}");
    }
    check(
        TOOLS,
        chat(chat_calls(&[("count", "{'n': 1}"), ("count", "")]), "tool_calls"),
        &["count: unreadable singleQuotes", "count: unreadable empty"],
    );
    let typed = TOOLS.replace(r#"{"properties""#, r#"{"type": "object", "properties""#);
    check(&typed, tool_use("count", json!(ONE)), &["count: reject type"]);
    check(
        &typed,
        json!({ "method": "tools/call", "params": { "name": "count", "arguments": ONE } }),
        &["count: reject type"],
    );
}

#[test]
fn python_literals_mean_what_they_do_in_python() {
    for (text, expected) in [
        (
            r#"[True, None, -1.5e-07, (1,), (), (1), {1: "it's"}]"#,
            r#"[true,null,-1.5e-07,[1],[],1,{"1":"it's"}]"#,
        ),
        ("['\\xe9\\U0001f600\\d', ('a'\n 'b')]", r#"["é😀\\d","ab"]"#),
        ("[nan]", "unreadable notFinite"),
        ("[true]", "unreadable notAPythonLiteral"),
        ("[open('f')]", "unreadable notAPythonLiteral"),
        ("{'a'： 1}", "unreadable lookAlike"),
        (&"[".repeat(5000), "unreadable tooDeep"),
    ] {
        check_as(written_in(Notation::Python), "{}", text, &[expected]);
    }
}

#[test]
fn yaml_versions_differ_and_the_words_are_pointed_out() {
    let text = "é: [no, 'no', On, y, 010, 1e3, 1_000, 1:30, 0x1f, ~, 2024-01-02, !!str 1]\nb:";
    let old = Reading { yaml: YamlVersion::V1_1, ..Reading::default() };
    check(
        "{}",
        text,
        &[r#"{"é":["no","no","On","y",10,1e3,"1_000","1:30",31,null,"2024-01-02","1"],"b":null}"#],
    );
    check_as(
        old,
        "{}",
        text,
        &[r#"{"é":[false,"no",true,"y",8,"1e3",1000,90,31,null,"2024-01-02","1"],"b":null}"#],
    );
    let words = run("{}", text, Reading::default()).summary().payloads_read.yaml_words;
    assert_eq!(words.into_iter().map(|word| typed(text, word)).collect::<Vec<_>>(), ["no", "On"]);
    check("{}", "a: .nan", &["unreadable notFinite"]);
}

#[test]
fn yaml_aliases_are_followed_but_cannot_multiply() {
    check("{}", "a: &a {x: 1, y: 2}\nb:\n  <<: *a\n  y: 3", &[r#"{"a":{"x":1,"y":2},"b":{"x":1,"y":3}}"#]);
    check("{}", "a: &a [*a]", &["unreadable yaml"]);
    let bomb = |seed: &str, levels: usize| {
        let level = |at: usize| format!("a{at}: &a{at} [{}]\n", format!("*a{}, ", at - 1).repeat(9));
        format!("a0: &a0 {seed}\n{}", (1..=levels).map(level).collect::<String>())
    };
    check("{}", bomb("x", 12), &["unreadable aliasGrowth"]);
    check("{}", bomb(&"x".repeat(20_000), 4), &["unreadable aliasGrowth"]);
}

#[test]
fn each_api_s_calls_are_unwrapped() {
    let (arguments, talk) = (json!({ "n": 1 }), json!({ "type": "text", "text": "Counting." }));
    let whole = chat(chat_calls(&[("count", ONE)]), "tool_calls");
    for response in [
        whole.clone(),
        chat_calls(&[("count", ONE)]),
        chat(
            json!({ "role": "assistant", "function_call": { "name": "count", "arguments": ONE } }),
            "function_call",
        ),
        responses(
            json!([{ "type": "web_search_call", "status": "failed" }, function_call(ONE, "completed")]),
            "completed",
            None,
        ),
        anthropic(json!([talk, tool_use("count", arguments.clone())]), "tool_use"),
        json!([talk, tool_use("count", arguments.clone())]),
        gemini(
            json!([{ "text": "{", "thought": true }, { "functionCall": { "name": "count", "args": arguments } }]),
            "STOP",
        ),
        json!({ "candidates": [{ "content": { "parts": [{ "text": null, "function_call": { "name": "count", "args": arguments } }] }, "finish_reason": "STOP" }] }),
        json!({ "status": "requires_action", "steps": [{ "type": "function_call", "name": "count", "arguments": arguments }] }),
        bedrock(
            json!([{ "text": "Counting." }, { "toolUse": { "toolUseId": "c", "name": "count", "input": arguments } }]),
            "tool_use",
        ),
        json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": "count", "arguments": arguments } }),
        json!({ "custom_id": "a", "response": { "status_code": 200, "body": whole }, "error": null }),
        json!({ "messages": [{ "role": "user", "content": "{}" }, chat_calls(&[("count", ONE)])] }),
        json!([{ "role": "user", "content": "Count." }, chat_calls(&[("count", ONE)])]),
    ] {
        for schema in [TOOLS, SCHEMA] {
            check(schema, format!("{response:#}"), &[r#"count: {"n":1}"#]);
        }
    }
    check(TOOLS, gemini(json!([{ "functionCall": { "name": "greet" } }]), "STOP"), &["greet: {}"]);
    check(
        TOOLS,
        "- name: count\n  arguments: '{\"n\": 1}'\n- name: greet\n  arguments: {}",
        &[r#"count: {"n":1}"#, "greet: {}"],
    );
}

#[test]
fn structured_output_is_taken_from_the_text() {
    for text in [ONE, "Here:\n```json\n{\"n\": 1}\n```"] {
        for response in [
            chat(json!({ "role": "assistant", "content": text }), "stop"),
            responses(
                json!([{ "type": "message", "role": "assistant", "content": [{ "type": "output_text", "text": text }] }]),
                "completed",
                None,
            ),
            anthropic(
                json!([{ "type": "thinking", "thinking": "{" }, { "type": "text", "text": text }]),
                "end_turn",
            ),
            gemini(json!([{ "text": "{", "thought": true }, { "text": text }]), "STOP"),
            bedrock(json!([{ "text": text }]), "end_turn"),
        ] {
            check(SCHEMA, response, &[ONE]);
        }
    }
    let prose = chat(json!({ "role": "assistant", "content": "Run:\n```sh\nls\n```" }), "stop");
    check(SCHEMA, &prose, &["unreadable unexpected"]);
    check(TOOLS, &prose, &["unknown noCall"]);
}

#[test]
fn refusals_and_truncations_have_their_own_verdicts() {
    let (cut, empty) = (r#"{"n": "#, json!([]));
    let (refused, truncated, call) = ("refused refused", "truncated truncated", "count: truncated truncated");
    let (failed, fragment) = ("unknown responseFailed", "unknown streamFragment");
    for (response, expected) in [
        (chat(json!({ "content": null, "refusal": "No." }), "stop"), refused),
        (chat(json!({ "content": cut }), "content_filter"), refused),
        (chat(json!({ "content": cut }), "length"), truncated),
        (chat(chat_calls(&[("count", cut)]), "length"), call),
        (
            responses(
                json!([{ "type": "message", "content": [{ "type": "refusal", "refusal": "No." }] }]),
                "completed",
                None,
            ),
            refused,
        ),
        (responses(empty.clone(), "incomplete", Some("content_filter")), refused),
        (responses(empty.clone(), "incomplete", Some("max_output_tokens")), truncated),
        (responses(json!([function_call(cut, "incomplete")]), "incomplete", Some("max_output_tokens")), call),
        (responses(empty.clone(), "failed", None), failed),
        (anthropic(empty.clone(), "refusal"), refused),
        (anthropic(json!([tool_use("count", json!({}))]), "max_tokens"), call),
        (anthropic(json!([{ "type": "text", "text": cut }]), "model_context_window_exceeded"), truncated),
        (json!({ "candidates": [{ "finishReason": "SAFETY" }] }), refused),
        (json!({ "promptFeedback": { "blockReason": "PROHIBITED_CONTENT" } }), refused),
        (gemini(json!([{ "text": cut }]), "MAX_TOKENS"), truncated),
        (gemini(empty.clone(), "MALFORMED_FUNCTION_CALL"), failed),
        (bedrock(json!([{ "text": "Blocked." }]), "guardrail_intervened"), refused),
        (bedrock(json!([{ "text": cut }]), "max_tokens"), truncated),
        (
            json!({ "type": "error", "error": { "type": "overloaded_error", "message": "Overloaded" } }),
            failed,
        ),
        (json!({ "choices": [{ "delta": { "content": cut } }] }), fragment),
        (json!({ "type": "content_block_delta", "index": 0, "delta": { "partial_json": cut } }), fragment),
        (
            json!({ "type": "response.function_call_arguments.delta", "output_index": 0, "delta": cut }),
            fragment,
        ),
    ] {
        for schema in [TOOLS, SCHEMA] {
            check(schema, &response, &[expected]);
        }
    }
    let whole = r#"count: {"n":1}"#;
    check(TOOLS, chat(chat_calls(&[("count", ONE), ("count", cut)]), "length"), &[whole, call]);
    check(
        TOOLS,
        responses(json!([function_call(ONE, "completed")]), "incomplete", None),
        &[whole, truncated],
    );
}

#[test]
fn a_log_s_calls_are_routed_by_name() {
    let log = [
        anthropic(json!([]), "refusal"),
        chat(chat_calls(&[("greet", r#"{"who":"Åse"}"#), ("greet", ONE), ("count", TWO)]), "tool_calls"),
        tool_use("gret", json!({})),
    ];
    let expected = [
        "refused refused",
        r#"greet: {"who":"Åse"}"#,
        "greet: reject undeclared",
        r#"count: {"n":2}"#,
        "gret: reject unknownTool",
    ];
    let lines = log.each_ref().map(Value::to_string).join("\n");
    check(TOOLS, &lines, &expected);
    for split in [None, Some(false)] {
        check_as(Reading { split, ..Reading::default() }, TOOLS, &json!(log).to_string(), &expected);
    }
    let rows = rows_of(&run(TOOLS, &lines, Reading::default()));
    assert_eq!(json!(rows[4].cells[0].errors[0].hint), json!({ "kind": "didYouMean", "name": "greet" }));
}

#[test]
fn what_the_schema_describes_is_not_taken_for_a_response() {
    let command = r#"{"name":"ls","args":["-l"]}"#;
    check(
        r#"{"name": "run", "input_schema": {"properties": {"name": {}, "args": {}}}}"#,
        command,
        &[command],
    );
    let (user, response) = (
        r#"{"properties": {"role": {}}}"#,
        anthropic(json!([tool_use("add", json!({ "role": "admin" }))]), "tool_use"),
    );
    check(user, &response, &[r#"add: {"role":"admin"}"#]);
    let keep = Reading { keep_responses: true, ..Reading::default() };
    check_as(keep, "{}", &response.to_string(), &[&response.to_string()]);
}

#[test]
fn ranges_point_into_the_text_as_typed() {
    let held = |arguments| chat(chat_calls(&[("count", arguments)]), "tool_calls").to_string();
    for (text, notation, expected) in [
        ("\u{feff}😀\r\n```json\r\n{\"s\": \"é\", \"n\": \"x\"}\r\n```".to_owned(), None, r#""n": "x""#),
        ("s: 1\n---\ns: 😀é\r\nn: x # why".to_owned(), None, "n: x"),
        ("{'s': '😀', 'n': None}".to_owned(), Some(Notation::Python), "'n': None"),
        (held("{\"s\": \"😀\\n\",\n \"n\": \"x\"}"), None, r#"\"n\": \"x\""#),
        (held("{\"s\": \"😀\", \"n\": NaN}").replace('😀', "\\ud83d\\ude00"), None, "NaN"),
        (
            r#"{'function': {'name': 'count', 'arguments': '{"n": "x"}'}}"#.to_owned(),
            Some(Notation::Python),
            r#""n": "x""#,
        ),
    ] {
        let rows = rows_of(&run(SCHEMA, &text, Reading { payloads: notation, ..Reading::default() }));
        assert_eq!(typed(&text, rows.last().unwrap().cells[0].errors[0].range), expected, "{text}");
    }
}

#[test]
fn text_cut_anywhere_is_answered() {
    let log = format!("é\n```\n{}\n```\n", chat(chat_calls(&[("count", "{\"n\": \"é😀\"}")]), "tool_calls"));
    let yaml = "- &a é: |\n   😀\n  b: &b [1, {c: \"é\"}]\n- <<: *b\n---\n? a\n: 'é'\n...\n";
    for text in [&log, yaml, "[{'é': ('a' '\\xe9', None)}, # 😀\n {'n': -1}]"] {
        for (at, _) in text.char_indices() {
            for payloads in [None, Some(Notation::Yaml), Some(Notation::Python)] {
                for part in [&text[..at], &text[at..]] {
                    rows_of(&run(TOOLS, part, Reading { payloads, ..Reading::default() }));
                }
            }
        }
    }
}

#[test]
fn added_payloads_are_written_as_the_text_is() {
    let more = [r#"{"a":true,"b":"null"}"#.to_owned(), r#"{"a":null}"#.to_owned()];
    for (text, payloads) in [
        ("", None),
        ("{\"a\": 1}\n", None),
        ("a: 1", None),
        ("a: 1\n---\na: 2\n", Some(Notation::Yaml)),
        ("- a: 1\n- a: 2\n", None),
        ("[{\"a\": 1}, {\"a\": 2}]", None),
        ("Here:\n```yaml\na: 1\n```\nDone.", None),
        ("{'a': False}", Some(Notation::Python)),
    ] {
        let run = |text: &str| run(r#"{"type": "object"}"#, text, Reading { payloads, ..Reading::default() });
        let values = |text: &str| -> Vec<_> { rows_of(&run(text)).iter().map(brief).collect() };
        let after = run(text).with_payloads(&more).unwrap();
        assert_eq!(values(&after), [values(text), more.to_vec()].concat(), "{after}");
        assert_eq!(run(&after).with_payloads(&more), Some(after));
    }
}

#[test]
fn what_lies_between_the_calls_of_an_mcp_log_is_not_judged() {
    let log = [
        json!({ "jsonrpc": "2.0", "method": "tools/call", "params": { "name": "count", "arguments": { "n": 1 } } }),
        json!({ "jsonrpc": "2.0", "id": 2, "result": { "content": [{ "type": "text", "text": "{}" }] } }),
        json!({ "jsonrpc": "2.0", "method": "prompts/get", "params": { "name": "p", "arguments": {} } }),
    ];
    let expected = [r#"count: {"n":1}"#, "unknown noCall", "unknown noCall"];
    check(TOOLS, log.map(|line| line.to_string()).join("\n"), &expected);
}

#[test]
fn json_is_offered_when_a_chosen_notation_no_longer_fits() {
    let reading = Reading { payloads: Some(Notation::Python), ..Reading::default() };
    assert_eq!(run(SCHEMA, r#"{"s": null}"#, reading).summary().payloads_read.offer, Some(Notation::Json));
}
