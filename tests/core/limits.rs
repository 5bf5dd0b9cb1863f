//! Input that is too deep, too large or too much work gets an answer that says so.

use ajar::{
    Session,
    column::{Keys, Types},
    json::MAX_NESTING,
    report::{Problem, Verdict},
    schema::MAX_SCHEMA_BYTES,
};
use serde_json::{Map, Value, json};

use crate::support::{cell, errors, scenario};

/// Runs with the stack that the command and the page have, not a test thread's.
fn judge(schema: Value, payload: String, keys: Keys) -> (Verdict, Value) {
    let run = move || {
        let cell = cell(&schema, &payload, keys, Types::Loose);
        (cell.verdict, errors(&cell)[0][1].clone())
    };
    std::thread::Builder::new().stack_size(8 << 20).spawn(run).unwrap().join().unwrap()
}

fn chain(length: usize, link: impl Fn(Value) -> Value) -> Value {
    let mut definitions: Map<_, _> = (0..length)
        .map(|index| (index.to_string(), link(json!({ "$ref": format!("#/$defs/{}", index + 1) }))))
        .collect();
    definitions.insert(length.to_string(), json!(true));
    json!({ "$ref": "#/$defs/0", "$defs": definitions })
}

#[test]
fn nesting_is_read_up_to_the_limit() {
    let schema = json!({ "anyOf": [{ "type": "array", "items": { "$ref": "#" } }, { "const": 0 }] });
    let nested = |depth: usize, leaf| format!("{}{leaf}{}", "[".repeat(depth), "]".repeat(depth));
    assert_eq!(judge(schema.clone(), nested(MAX_NESTING, "0"), Keys::Strip).0, Verdict::Pass);
    assert_eq!(judge(schema.clone(), nested(MAX_NESTING, "null"), Keys::Strip).0, Verdict::Reject);
    assert_eq!(
        judge(schema, nested(100_000, "0"), Keys::Strip),
        (Verdict::Unreadable, json!({ "kind": "syntax", "cause": "tooDeep", "limit": 200 }))
    );
}

#[test]
fn a_reference_loop_is_unknown_unless_another_branch_decides() {
    assert_eq!(
        judge(json!({ "$ref": "#" }), "1".into(), Keys::Closed),
        (Verdict::Unknown, json!({ "kind": "referenceLoop" }))
    );
    assert_eq!(judge(json!({ "not": { "$ref": "#" } }), "1".into(), Keys::Closed).0, Verdict::Unknown);
    assert_eq!(
        judge(json!({ "anyOf": [{ "$ref": "#" }, { "type": "object" }] }), "{}".into(), Keys::Closed).0,
        Verdict::Pass
    );
}

#[test]
fn endless_and_doubling_references_are_unknown() {
    assert_eq!(
        judge(chain(5000, |next| json!({ "allOf": [next] })), "1".into(), Keys::Closed),
        (Verdict::Unknown, json!({ "kind": "tooDeep" }))
    );
    let doubling = chain(60, |next| json!({ "allOf": [next, next] }));
    assert_eq!(
        judge(doubling, "{}".into(), Keys::Closed),
        (Verdict::Unknown, json!({ "kind": "tooMuchWork" }))
    );
}

#[test]
fn a_deep_tagged_tree_is_explained_without_trying_every_branch() {
    let node = |op| json!({ "type": "object", "properties": { "arg": { "$ref": "#" }, "op": { "const": op } }, "required": ["op"] });
    let schema = json!({ "oneOf": [node("a"), node("b"), node("c"), { "type": "integer" }] });
    let payload = format!("{}[]{}", r#"{"arg":"#.repeat(100), r#","op":"c"}"#.repeat(100));
    assert_eq!(judge(schema, payload, Keys::Strip).1["kind"], "type");
}

#[test]
fn huge_numbers_are_exact_or_refused() {
    assert_eq!(
        judge(
            json!({ "type": "integer", "multipleOf": 0.5, "minimum": 1 }),
            "1e999999999".into(),
            Keys::Closed
        )
        .0,
        Verdict::Pass
    );
    assert_eq!(judge(json!({}), "1e9999999999999999999".into(), Keys::Closed).1["cause"], "hugeNumber");
}

#[test]
fn an_oversized_schema_is_refused() {
    let errors = Session::run(scenario(" ".repeat(MAX_SCHEMA_BYTES + 1), "", &[])).summary().schema_errors;
    assert_eq!(errors[0].problem, Problem::TooLarge { megabytes: 16 });
}

#[test]
fn a_deep_untagged_tree_is_judged_without_trying_every_branch() {
    let node = |key: &str| json!({ "properties": { "next": { "$ref": "#" }, key: {} }, "required": [key] });
    let payload = format!("{}{}{}", r#"{"next":"#.repeat(100), r#"{"x":1}"#, r#","z":1}"#.repeat(100));
    assert_eq!(
        judge(json!({ "anyOf": [node("x"), node("y"), node("z")] }), payload, Keys::Closed).0,
        Verdict::Pass
    );
}

fn matched(pattern: &str, text: String) -> (Verdict, Value) {
    judge(json!({ "pattern": pattern }), json!(text).to_string(), Keys::Closed)
}

#[test]
fn a_regular_pattern_never_backtracks() {
    for pattern in ["^(a+)+$", r"^(\p{L}+\s?)*$", "(a|aa|é)+$", r"^(?:a*\B)*\b$"] {
        for start in ["", "é"] {
            assert_eq!(matched(pattern, format!("{start}{}!", "a".repeat(100_000))).0, Verdict::Reject);
        }
    }
}

#[test]
fn any_other_pattern_backtracks_only_so_far() {
    for pattern in ["^(?=a)(a+)+$", r"^(a+)+\1$", "^(?!(a+)+$)"] {
        assert_eq!(
            matched(pattern, format!("{}!", "a".repeat(40))),
            (Verdict::Unknown, json!({ "kind": "slowPattern" }))
        );
    }
    assert_eq!(matched("^(?:(?!ab).)*$", "a".repeat(200_000)).0, Verdict::Pass);
}
