//! Logs: every call is judged once, nothing else is, and every record is accounted for.

use ajar_engine::mode::{Keys, Types};
use ajar_input::{
    payloads::Skip,
    reading::{Read, Reading, Wrapper},
};
use ajar_session::{Session, scenario::Scenario};
use serde_json::{Value, json};

use crate::{
    payloads::{
        ONE, SCHEMA, TOOLS, TWO, account, anthropic, bedrock, brief, chat, chat_calls, check, check_as,
        function_call, gemini, lines, responses, run, tool_use,
    },
    support::{column, rows_of, scenario},
};

const COUNTED: &str = r#"count: {"n":1}"#;

#[test]
fn what_the_real_sdks_write_gives_each_call() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("logs");
    let read = |name: &str| std::fs::read_to_string(folder.join(name)).unwrap();
    let expected: serde_json::Map<_, _> = serde_json::from_str(&read("recorded/expected.json")).unwrap();
    assert_eq!(expected.len(), 72);
    for (name, recording) in expected {
        let rows =
            rows_of(&run(&read("tools.json"), &read(&format!("recorded/{name}.log")), Reading::default()));
        let found: Value = rows.iter().map(|row| json!([row.tool, row.cells[0].verdict])).collect();
        assert_eq!(found, recording["rows"], "{name}");
    }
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
    for (text, expected) in [(ONE, ONE), ("Here:\n```json\n{\"n\": 1}\n```", "unreadable unexpected")] {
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
            check(SCHEMA, response, &[expected]);
        }
    }
    let prose = chat(json!({ "role": "assistant", "content": "Run:\n```sh\nls\n```" }), "stop");
    check(SCHEMA, &prose, &["unreadable unexpected"]);
    check(TOOLS, &prose, &[]);
}

#[test]
fn refusals_and_truncations_have_their_own_verdicts() {
    let (cut, empty) = (r#"{"n": "#, json!([]));
    let (refused, truncated, call) = ("refused refused", "truncated truncated", "count: truncated truncated");
    let failed = "unknown responseFailed";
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
        (json!({ "custom_id": "a", "result": { "type": "expired" } }), failed),
        (json!({ "custom_id": "a", "response": null, "error": { "message": "Expired." } }), failed),
        (gemini(empty.clone(), "OTHER"), failed),
        (anthropic(empty.clone(), "server_timeout"), truncated),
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
fn a_service_s_own_lines_give_their_calls() {
    for line in [
        r#"{"ts": 1, "event": "tool_call", "tool": "count", "arguments": {"n": 1}}"#,
        r#"{"level": "info", "data": {"tool_name": "count", "tool_input": "{\"n\": 1}"}}"#,
        r#"{"time": 1, "msg": "calling count", "args": {"n": 1}}"#,
        r#"{"action": "count", "params": {"n": 1}}"#,
        r#"{"name": "count", "input": {"args": [], "kwargs": {"n": 1}}}"#,
        r#"{"jsonrpc": "2.0", "id": 1, "method": "count", "params": {"n": 1}}"#,
        r#"{"log": "12:00 INFO {\"tool\": \"count\", \"args\": {\"n\": 1}}\n", "stream": "stdout"}"#,
        r#"[2026-01-02 10:00:00] [7] INFO calling count with {"n": 1} (3 ms)"#,
        r#"INFO: {"tool": "count", "args": {"n": 1}} { metadata: undefined }"#,
        r#"INFO tool_call arguments={"n": 1} tool=count"#,
        r#"level=info call="{\"name\":\"count\",\"arguments\":{\"n\":1}}" took=3"#,
        "INFO request {\n  \"tool\": \"count\",\n  \"args\": {\"n\": 1}\n} done",
    ] {
        check(
            TOOLS,
            format!("INFO: starting\n{line}\n{{\"level\": \"info\", \"event\": \"stop\"}}"),
            &[COUNTED],
        );
    }
}

#[test]
fn what_may_be_a_call_and_cannot_be_judged_is_never_skipped() {
    for (line, expected) in [
        (r#"{"what": "count", "with": {"n": 1}}"#, "unknown unknownShape"),
        (r#"{"level": "info", "meta": {"what": "count"}, "with": {"n": 1}}"#, "unknown unknownShape"),
        (r#"{"count": {"n": 1}}"#, "unknown unknownShape"),
        (r#"{"tool": "count", "n": 1}"#, "unknown unknownShape"),
        (r#"{"event": "tool_call", "tool": "count"}"#, "count: unknown unrecordedArguments"),
        (r#"{"attributes": {"gen_ai.tool.name": "count"}}"#, "count: unknown unrecordedArguments"),
        (r#"{"who": "Åse"}"#, "unknown unrouted"),
        ("INFO count(n=1)", "unknown unknownShape"),
        ("INFO tool=count n=1", "unknown unknownShape"),
        ("app-1 |   \"name\": \"count\",", "unknown unknownShape"),
        ("Response: {'name': 'count', 'arguments': {'n': 1}}", "unreadable singleQuotes"),
        (r#"INFO Arguments: {"x": 1}"#, "unknown unrouted"),
        (r#"{"level": "info", "event": "used", "tool": "count", "n": 1}"#, "unknown unknownShape"),
        (
            r#"{"choices": [{"message": {"content": null}, "finish_reason": "tool_calls"}]}"#,
            "unknown emptyResponse",
        ),
        (r#"INFO {"tool": "count", "args": {"n""#, "unreadable endsEarly"),
        (r#"{"body": "{\"tool\": \"count\", \"args\": {\"n...[cut]"}"#, "unreadable unclosedString"),
    ] {
        check(TOOLS, format!("{}\n{line}", tool_use("count", json!({ "n": 1 }))), &[COUNTED, expected]);
    }
}

#[test]
fn arguments_results_prompts_and_definitions_are_not_searched() {
    let decoy = tool_use("greet", json!({ "bad": 1 }));
    let as_text = decoy.to_string();
    let log = lines(&[
        json!({ "role": "system", "content": as_text }),
        json!({ "system": as_text, "messages": [{ "role": "user", "content": [{ "type": "text", "text": as_text }] }] }),
        json!({ "tools": [{ "name": "greet", "parameters": {} }], "tool_choice": { "type": "tool", "name": "greet" }, "messages": [{ "role": "user", "content": "Hi" }] }),
        json!({ "tool": "count", "arguments": { "n": 1 }, "returned": decoy }),
        json!({ "role": "tool", "content": as_text }),
        json!({ "role": "user", "content": [{ "type": "tool_result", "content": [decoy] }] }),
        json!({ "event": "tool_result", "tool": "count", "result": decoy }),
        json!({ "jsonrpc": "2.0", "id": 2, "result": { "content": [{ "type": "text", "text": as_text }] } }),
        json!({ "jsonrpc": "2.0", "id": 3, "method": "prompts/get", "params": { "name": "greet", "arguments": {} } }),
        json!({ "event": "registered", "tool": "greet" }),
        chat(json!({ "role": "assistant", "content": "Done." }), "stop"),
    ]);
    check(TOOLS, &log, &[COUNTED]);
    let skipped = json!({ "toolResult": 4, "userTurn": 3, "protocol": 1, "other": 1, "prose": 1 });
    assert_eq!(
        account(TOOLS, &log),
        json!({ "records": 11, "judged": 1, "unjudged": 0, "chunks": 0, "skipped": skipped })
    );
    let session = run(TOOLS, &log, Reading::default());
    assert_eq!(Vec::from_iter(session.skipped(Skip::UserTurn).map(|record| record.range.line)), [1, 2, 3]);
    let nested = json!({ "n": 1, "inner": decoy });
    check(TOOLS, tool_use("count", nested), &["count: reject undeclared"]);
}

#[test]
fn a_call_counts_once_in_its_record_its_trace_and_its_list() {
    let call = |id: &str| json!({ "type": "tool_use", "id": id, "name": "count", "input": { "n": 1 } });
    let nameless = json!({ "functionCall": { "name": "count", "args": { "n": 1 } } });
    let (output, history) =
        (json!({ "trace_id": "t", "output": call("a") }), json!({ "trace_id": "t", "history": [call("a")] }));
    for (log, count) in [
        (json!({ "first": call("a"), "copy": call("a") }).to_string(), 1),
        (json!({ "first": call("a"), "second": call("b") }).to_string(), 2),
        (json!({ "parts": [nameless, nameless] }).to_string(), 2),
        (json!({ "parts": [nameless, nameless], "copy": [nameless, nameless] }).to_string(), 2),
        (lines(&[call("a"), call("a")]), 2),
        (json!([call("a"), call("a")]).to_string(), 2),
        (json!([{ "output": call("a") }, { "history": [call("a")] }]).to_string(), 1),
        (lines(&[output.clone(), history.clone(), history]), 1),
        (lines(&[output, json!({ "trace_id": "u", "history": [call("a")] })]), 2),
    ] {
        check(TOOLS, log, &vec![COUNTED; count]);
    }
    let other = json!({ "type": "tool_use", "id": "a", "name": "count", "input": { "n": 2 } });
    check(TOOLS, json!({ "first": call("a"), "second": other }), &[COUNTED, r#"count: {"n":2}"#]);
}

#[test]
fn a_name_finds_its_tool_or_says_that_two_fit() {
    let tool = |name: &str, key: &str| json!({ "type": "function", "name": name, "parameters": { "properties": { key: {} } } });
    let space = |name: &str, key| json!({ "type": "namespace", "name": name, "tools": [tool("get", key)] });
    let tools =
        json!([space("geo", "city"), space("crm", "n"), tool("count", "n"), tool("mcp__notes__open", "n")])
            .to_string();
    for (name, namespace, expected) in [
        ("mcp__any__count", None, COUNTED),
        ("functions.count", None, COUNTED),
        ("open", None, r#"mcp__notes__open: {"n":1}"#),
        ("get", Some("crm"), r#"get: {"n":1}"#),
        ("mcp__crm__get", None, r#"get: {"n":1}"#),
        ("geo.get", None, "get: reject undeclared"),
        ("get", None, "get: unknown ambiguousTool"),
        ("get", Some("hr"), "get: reject unknownTool"),
        ("bulk_count", None, "bulk_count: reject unknownTool"),
    ] {
        check(
            &tools,
            json!({ "type": "function_call", "name": name, "namespace": namespace, "arguments": ONE }),
            &[expected],
        );
    }
}

#[test]
fn pointers_find_the_calls_of_any_shape() {
    let at = |name: Option<&str>, arguments: &str| Reading {
        name_at: name.map(Into::into),
        arguments_at: Some(arguments.into()),
        ..Reading::default()
    };
    let held = json!({ "body": json!({ "what": "count", "with": ONE }).to_string() }).to_string();
    check_as(at(Some("/body/what"), "/body/with"), TOOLS, &held, &[COUNTED]);
    let list = json!({ "did": [{ "a": "greet", "b": {} }, { "a": "count", "b": { "n": 1 } }, { "b": {} }] })
        .to_string();
    check_as(at(Some("/did/*/a"), "/did/*/b"), TOOLS, &list, &["greet: {}", COUNTED, "unknown unrouted"]);
    let bare = json!({ "did": [{ "a": "count" }] }).to_string();
    check_as(at(Some("/did/*/a"), "/did/*/b"), TOOLS, &bare, &["unknown unrecordedArguments"]);
    check_as(at(None, "/got"), SCHEMA, "{\"ts\": 1}\n{\"ts\": 2, \"got\": {\"n\": 2}}", &[TWO]);
}

#[test]
fn a_text_is_a_log_or_a_run_of_payloads_as_a_whole() {
    let is_log = |schema, text: &str| {
        run(schema, text, Reading::default()).summary().payloads_read.wrapper == Some(Wrapper::Log)
    };
    let response = chat(json!({ "role": "assistant", "content": ONE }), "stop");
    let invented =
        json!({ "n": 1, "tool_calls": [{ "function": { "name": "x", "arguments": ONE } }], "a": 1, "b": 2 });
    check(SCHEMA, &invented, &["reject undeclared"]);
    let message = json!({ "role": "user", "content": "Hi", "a": 1, "b": 2 });
    check(r#"{"properties": {"role": {}, "content": {}}}"#, message, &["reject undeclared"]);
    check(SCHEMA, format!("{ONE}\n{response}\n{TWO}"), &[ONE, "reject undeclared", TWO]);
    check(
        SCHEMA,
        format!("{response}\n{TWO}\n{response}\n{response}\n{{\"x\": 1}}"),
        &[ONE, TWO, ONE, ONE, "unknown unrouted"],
    );
    check(SCHEMA, format!("12:00 {ONE}\n12:01 {TWO}"), &[ONE, TWO]);
    assert!(is_log(
        TOOLS,
        &format!("{}{}", "{\"level\": \"info\"}\n".repeat(20_000), tool_use("count", json!({})))
    ));
    assert!(is_log(TOOLS, &format!("{}{}", "12:00 Waiting.\n".repeat(20_000), tool_use("count", json!({})))));
    assert!(!is_log(SCHEMA, "s:\n  - {\"role\": \"user\", \"content\": \"Hi\"}"));
    check_as(Reading { log: true, ..Reading::default() }, SCHEMA, &invented.to_string(), &[r#"x: {"n":1}"#]);
}

#[test]
fn a_payload_is_judged_by_an_unpicked_tool_only_if_it_plainly_is_its_arguments() {
    let text = "{\"n\": 1, \"extra\": 1}\n{\"who\": \"Åse\"}\n{\"a\": 1}\n7";
    check(TOOLS, text, &["reject undeclared", "unknown unrouted", "unknown unrouted", "unknown unrouted"]);
    let rows = rows_of(&run(TOOLS, text, Reading::default()));
    assert_eq!(json!(rows[1].cells[0].errors[0].hint), json!({ "kind": "argumentsOf", "name": "greet" }));
    let picked = Scenario {
        read: Read::Auto,
        tool: Some("greet".into()),
        ..scenario(TOOLS, text, &[column(Keys::Closed, Types::Strict)])
    };
    let found: Vec<_> = rows_of(&Session::run(picked)).iter().map(brief).collect();
    assert_eq!(found[..3], ["reject undeclared", r#"{"who":"Åse"}"#, "reject undeclared"]);
}

#[test]
fn every_answer_is_judged_and_nothing_else() {
    let message = |text: &str, phase| json!({ "type": "message", "role": "assistant", "phase": phase, "content": [{ "type": "output_text", "text": text }] });
    check(
        SCHEMA,
        responses(
            json!([message(TWO, json!("commentary")), message(ONE, json!("final_answer"))]),
            "completed",
            None,
        ),
        &[ONE],
    );
    check(
        SCHEMA,
        responses(
            json!([message("Counting.", json!(null)), function_call(ONE, "completed")]),
            "completed",
            None,
        ),
        &[COUNTED],
    );
    let turn = |role, content| json!({ "role": role, "content": content });
    let turns = [
        turn("developer", "{}"),
        turn("assistant", ONE),
        turn("user", "{}"),
        turn("assistant", ONE),
        turn("assistant", TWO),
    ];
    check(SCHEMA, json!({ "messages": turns }), &[ONE, ONE, TWO]);
    check(SCHEMA, gemini(json!([{ "text": "{\"n\"" }, { "text": ":1}" }]), "STOP"), &[ONE]);
    let cut_after = anthropic(
        json!([tool_use("count", json!({ "n": 1 })), { "type": "text", "text": "And th" }]),
        "max_tokens",
    );
    check(TOOLS, cut_after, &[COUNTED]);
}

#[test]
fn a_malformed_call_is_named_and_recovered_by_the_modes_that_say_so() {
    let arguments = |text: &str| chat(chat_calls(&[("count", text)]), "tool_calls");
    let said = |text: &str| chat(json!({ "role": "assistant", "content": text }), "stop");
    let tools = TOOLS.replace(r#"{"properties""#, r#"{"type": "object", "properties""#);
    let (no, bad, yes) = ("unreadable", "rejected", "changed");
    for (response, how, expected) in [
        (arguments(""), "emptyArguments", [no, yes, yes]),
        (arguments(&json!(ONE).to_string()), "encodedTwice", [bad, yes, yes]),
        (tool_use("count", json!(ONE)), "encodedTwice", [bad, yes, yes]),
        (arguments(&format!("{ONE}{TWO}")), "mergedCalls", [no, no, no]),
        (arguments(r#"{"arguments": {"n": 1}}"#), "wrappedIn", [bad, bad, bad]),
        (arguments(&format!("<think>{TWO}</think>\n{ONE}")), "behindThinkBlock", [no, no, yes]),
        (arguments(&format!("```json\n{ONE}\n```")), "inFence", [no, no, yes]),
        (
            said(r#"<tool_call>{"name": "count", "arguments": {"n": 1}}</tool_call>"#),
            "writtenAsText",
            [no, no, yes],
        ),
        (said(r#"{"name": "count", "parameters": {"n": 1}}"#), "writtenAsText", [no, no, yes]),
        (said("Action: count\nAction Input: {\"n\": 1}"), "writtenAsText", [no, no, yes]),
        (said(r#"to=functions.count <|constrain|>json<|message|>{"n": 1}"#), "writtenAsText", [no, no, yes]),
        (said(r#"{"name": "count", "arguments": {"n": 1}"#), "writtenAsMarkup", [no, no, no]),
        (said("[count(n=1)]"), "writtenAsMarkup", [no, no, no]),
        (said("<count>\n<n>{}</n>\n</count>"), "writtenAsMarkup", [no, no, no]),
        (said(r#"<function=count>{"n": 1}</function>"#), "writtenAsText", [no, no, yes]),
        (said(r#"[TOOL_CALLS][{"name": "count", "arguments": {"x": 1}}]"#), "writtenAsText", [no, no, bad]),
        (said("<tool_call>\n<function=count>\n<parameter=n>1</parameter>"), "writtenAsMarkup", [no, no, no]),
    ] {
        let columns =
            [Types::Strict, Types::Controlled, Types::Loose].map(|types| column(Keys::Closed, types));
        let session =
            Session::run(Scenario { read: Read::Auto, ..scenario(&tools, &response.to_string(), &columns) });
        let [row] = &rows_of(&session)[..] else { panic!("{response} is not one row") };
        assert_eq!(json!(session.outcomes()), json!(expected), "{response}");
        assert_eq!(
            (row.tool.as_deref(), &json!(row.cells[0].errors[0].hint)["kind"]),
            (Some("count"), &json!(how))
        );
    }
}

#[test]
fn a_row_has_its_id_and_a_cut_one_what_had_been_sent() {
    let cut = chat(chat_calls(&[("count", r#"{"n": 12"#)]), "length");
    let log =
        lines(&[json!({ "custom_id": "row-7", "response": { "body": cut } }), tool_use("count", json!({}))]);
    let rows = rows_of(&run(TOOLS, &log, Reading::default()));
    let shown: Vec<_> = rows.iter().map(|row| (row.id.as_deref(), &*row.excerpt)).collect();
    assert_eq!(shown, [(Some("row-7"), r#"{"n": 12"#), (Some("c"), "{}")]);
}

#[test]
fn a_list_that_is_cut_off_gives_one_error() {
    let call = tool_use("count", json!({ "n": 1 }));
    for end in ["", ",", ",\n{\"type\":"] {
        check(TOOLS, format!("[{call},\n{call}{end}"), &[COUNTED, COUNTED, "unreadable endsEarly"]);
    }
    check(TOOLS, format!("[{call},{{\"a\": NaN}},{call}]"), &[COUNTED, "unreadable notFinite", COUNTED]);
}

#[test]
fn nothing_beside_a_call_hides_it() {
    let response = chat(chat_calls(&[("count", ONE)]), "tool_calls");
    let (call, calls) = (
        json!({ "name": "count", "arguments": { "n": 1 } }),
        &response["choices"][0]["message"]["tool_calls"],
    );
    for record in [
        json!({ "msg": "tool call response", "response": response }),
        json!({ "msg": "model finished thinking", "body": response }),
        json!({ "event": "response.received", "body": response }),
        json!({ "type": "response.received", "body": response }),
        json!({ "event": "tool_calls_completed", "tool_calls": calls }),
        json!({ "type": "finish", "toolCalls": [call] }),
        json!({ "call_id": "phone-1", "result": response }),
        json!({ "call_id": "phone-1", "role": "assistant", "content": "", "tool_calls": calls }),
        json!({ "role": "user", "content": "Count.", "response": response }),
        json!({ "jsonrpc": "2.0", "id": 1, "result": { "role": "assistant", "content": [tool_use("count", json!({ "n": 1 }))] } }),
        json!({ "jsonrpc": "2.0", "method": "session/update", "params": { "title": "count", "rawInput": { "n": 1 } } }),
    ] {
        check(TOOLS, record, &[COUNTED]);
    }
    check(TOOLS, json!({ "tool": "greet", "args": {}, "next": call }), &["greet: {}", COUNTED]);
    check(
        TOOLS,
        json!({ "tool_calls": [{ "function": { "name": null, "arguments": ONE } }] }),
        &[": reject unknownTool"],
    );
    check(
        TOOLS,
        json!({ "level": "info", "msg": "tool call", "name": "wipe", "arguments": {} }),
        &["wipe: reject unknownTool"],
    );
    check(TOOLS, format!("INFO {{\n  \"cut\": [\nINFO {call}"), &["unreadable endsEarly", COUNTED]);
}

#[test]
fn a_line_that_only_mentions_a_tool_fails_nothing() {
    for line in [
        "    total = items.count(x)",
        "INFO GET /count?input=x 200",
        "INFO registered count and greet",
        r#"INFO count returned {"n": 3}"#,
        r#"{"msg": "tool call took 3 ms", "tool": "count", "ms": 3}"#,
        r#"{"type": "init", "servers": [{"name": "count", "status": "connected"}]}"#,
        r#"{"name": "count", "output": "{\"name\": \"greet\", \"arguments\": {}}"}"#,
        r#"INFO from server: {"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"cou[900 chars truncated]"#,
        r#"{"role": "assistant", "content": "Some models write <tool_call> in their answers."}"#,
    ] {
        check(TOOLS, format!("{}\n{line}", tool_use("count", json!({ "n": 1 }))), &[COUNTED]);
    }
}

#[test]
fn an_answer_that_is_in_no_message_is_judged_or_unknown() {
    let first = chat(json!({ "role": "assistant", "content": ONE }), "stop");
    for (record, expected) in [
        (
            json!({ "type": "GENERATION", "input": [{ "role": "user", "content": "{}" }], "output": { "x": 1 } }),
            "reject undeclared",
        ),
        (json!({ "level": "info", "answer": { "n": 2 } }), TWO),
        (json!({ "level": "info", "attributes": { "ai.response.object": TWO } }), TWO),
        (json!({ "level": "info", "seen": { "n": 2 } }), "unknown unrouted"),
        (chat(json!({ "role": "assistant", "content": "" }), "stop"), "unknown emptyResponse"),
        (anthropic(json!([]), "end_turn"), "unknown emptyResponse"),
    ] {
        check(SCHEMA, lines(&[first.clone(), record]), &[ONE, expected]);
    }
    check(SCHEMA, "1. {\"n\": 1}\n2. {n: 2}", &[ONE, "unknown unrouted"]);
}
