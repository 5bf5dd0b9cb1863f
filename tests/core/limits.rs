//! Input that is too deep, too large or too much work gets an answer that says so.

use ajar_engine::{
    json::MAX_NESTING,
    mode::{Keys, Types},
    pattern::{Matcher, Pattern},
    report::{Problem, Verdict},
};
use ajar_input::schemas::MAX_SCHEMA_BYTES;
use ajar_session::Session;
use serde_json::{Map, Value, json};

use crate::support::{cell, column, errors, rows_of, scenario};

/// Runs with the stack that the command and the page have, not a test thread's.
fn judge(schema: Value, payload: String, keys: Keys) -> (Verdict, Value) {
    let run = move || {
        let cell = cell(&schema, &payload, keys, Types::Loose);
        (cell.verdict, errors(&cell)[0][1].clone())
    };
    std::thread::Builder::new().stack_size(8 << 20).spawn(run).unwrap().join().unwrap()
}

pub fn chain(length: usize, link: impl Fn(Value) -> Value) -> Value {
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
        judge(chain(5000, |next| json!({ "allOf": [next], "minimum": 0 })), "1".into(), Keys::Closed),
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
fn a_number_may_have_so_many_digits_and_no_more() {
    for (start, digits) in [("", 4300), ("-0.", 4299), ("1e", 18)] {
        let read = |digits| judge(json!({}), format!("{start}{}", "7".repeat(digits)), Keys::Closed);
        assert_eq!(read(digits).0, Verdict::Pass);
        assert_eq!(read(digits + 1).1["cause"], "hugeNumber");
    }
}

#[test]
fn a_walk_may_be_a_thousand_deep() {
    let link = |next| json!({ "allOf": [next], "minimum": 0 });
    let walk = |length| judge(chain(length, link), "1".into(), Keys::Closed);
    assert_eq!(walk(990).0, Verdict::Pass);
    assert_eq!(walk(1010).1, json!({ "kind": "tooDeep" }));
    // A subschema that only leads to another is never in progress.
    let plain = chain(5000, |next| json!({ "allOf": [next] }));
    assert_eq!(judge(plain, "{}".into(), Keys::Closed).0, Verdict::Pass);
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
    for pattern in ["^(?=a)(a+)+$", r"^(a+)+\1$", "^(?!(a+)+$)", r"^(?i:(a+)+\1)$", r"^\k<b>(?<\u0062>a+)+$"]
    {
        assert_eq!(
            matched(pattern, format!("{}!", "a".repeat(40))),
            (Verdict::Unknown, json!({ "kind": "slowPattern" }))
        );
    }
    assert_eq!(matched("^(?:(?!ab).)*$", "a".repeat(200_000)).0, Verdict::Pass);
}

#[test]
fn a_search_cannot_fill_the_memory() {
    // The text has steps enough for every round, but each round leaves records.
    let pattern = Pattern::unicode("^(?=a)(?:){3000000}").unwrap();
    assert_eq!(Matcher::default().test(&pattern, &"a".repeat(200_000)), None);
}

#[test]
fn a_pattern_is_taken_apart_only_so_far() {
    let unknown = (Verdict::Unknown, json!({ "kind": "intricatePattern" }));
    let nested = |depth| format!("^{}a{}$", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(matched(&nested(100), "a".into()).0, Verdict::Pass);
    // The command's engine would refuse the deeper one, and a browser's would not.
    for depth in [101, 5000] {
        assert_eq!(matched(&nested(depth), "a".into()), unknown);
    }
    let for_keys = json!({ "patternProperties": { nested(101): {} } });
    assert_eq!(judge(for_keys, r#"{"a": 1}"#.into(), Keys::Closed), unknown);
    let caseless = |length| matched(&format!("^(?i:{})", "a".repeat(length)), "A".repeat(length));
    assert_eq!(caseless(10_000).0, Verdict::Pass);
    assert_eq!(caseless(10_001), unknown);
    let greek = |length| matched(&r"\p{Script=Greek}".repeat(length), "α".repeat(length));
    assert_eq!((greek(1000).0, greek(1001)), (Verdict::Pass, unknown));
}

#[test]
fn long_searches_share_a_reserve_that_each_table_has_anew() {
    // From each letter it runs over all the rest, which takes many steps and little time.
    let (schema, text) = (json!({ "pattern": "(?=a*)b" }), |length| format!("\"{}\"\n", "a".repeat(length)));
    let slow: String = (0..20).map(|more| text(5000 + more)).collect();
    let payloads = [text(500), slow, text(501), text(20), text(500)].concat();
    let mut session = Session::run(scenario(&schema, &payloads, &[column(Keys::Closed, Types::Strict)]));
    let verdicts: Vec<_> = rows_of(&session).iter().map(|row| row.cells[0].verdict).collect();
    assert_eq!(verdicts, [&[Verdict::Reject][..], &[Verdict::Unknown; 21], &[Verdict::Reject; 2]].concat());
    session.set_payloads(text(501));
    session.advance(usize::MAX);
    assert_eq!(session.outcomes()[0].verdict(), Verdict::Reject);
}

#[test]
fn references_that_double_pay_for_the_size_of_the_value() {
    let doubling = |leaf| {
        let mut schema = chain(60, |next| json!({ "allOf": [next, next] }));
        schema["$defs"]["60"] = leaf;
        schema
    };
    for (leaf, payload) in [
        (json!({ "additionalProperties": { "type": "integer" } }), keyed(5000, |index| json!(index))),
        (json!({ "items": { "type": "integer" } }), (0..5000).collect()),
        (json!({ "pattern": "^a*$" }), json!("a".repeat(100_000))),
    ] {
        let cell = cell(&doubling(leaf), &payload.to_string(), Keys::AsWritten, Types::Strict);
        assert_eq!(errors(&cell)[0][1], json!({ "kind": "tooMuchWork" }));
    }
}

/// Large enough that quadratic work would take minutes.
const MANY: usize = 40_000;

pub fn keyed(count: usize, value: impl Fn(usize) -> Value) -> Value {
    Value::Object((0..count).map(|index| (format!("key_{index}"), value(index))).collect())
}

fn names(prefix: &str) -> Value {
    (0..MANY).map(|index| format!("{prefix}_{index}")).collect()
}

fn error_count(schema: &Value, payload: Value) -> usize {
    cell(schema, &payload.to_string(), Keys::Closed, Types::Controlled).errors.len()
}

#[test]
fn each_of_many_keys_is_found_missed_or_undeclared() {
    let schema =
        json!({ "properties": keyed(MANY, |_| json!({ "type": "integer" })), "required": names("key") });
    assert_eq!(error_count(&schema, keyed(MANY, |index| json!(index.to_string()))), 0);
    assert_eq!(error_count(&schema, keyed(10, |index| json!(index))), MANY - 10);
    assert_eq!(
        error_count(&json!({ "properties": keyed(MANY / 2, |_| json!({})) }), keyed(MANY, |_| json!(0))),
        MANY / 2
    );
}

#[test]
fn the_last_of_many_repeats_of_a_key_counts() {
    let members: Vec<_> = (0..MANY).map(|index| format!(r#""a":{index}"#)).collect();
    let schema = json!({ "properties": { "a": { "const": MANY - 1 } } });
    let payload = format!("{{{}}}", members.join(","));
    assert_eq!(cell(&schema, &payload, Keys::Closed, Types::Strict).verdict, Verdict::Pass);
}

#[test]
fn many_items_meet_a_large_enum_and_differ() {
    let schema = json!({ "items": { "enum": names("key") }, "uniqueItems": true });
    assert_eq!(error_count(&schema, names("key")), 0);
    assert_eq!(error_count(&schema, names("kex")), MANY);
    let large = keyed(MANY, |index| json!(index));
    assert_eq!(error_count(&json!({ "uniqueItems": true }), json!([large, 1, large])), 1);
}

#[test]
fn many_resources_each_have_a_draft() {
    let draft = "http://json-schema.org/draft-07/schema#";
    let resources =
        keyed(MANY / 2, |index| json!({ "$id": index.to_string(), "$schema": draft, "items": [false] }));
    assert_eq!(error_count(&json!({ "properties": resources }), json!({ "key_7": [1] })), 1);
}

#[test]
fn a_large_value_with_one_mistake_deep_inside_is_converted_and_explained() {
    let schema = json!({ "type": ["array", "integer"], "items": { "$ref": "#" } });
    let payload = format!("{}{}\"5\"{}", "[".repeat(13), "[],".repeat(100_000), "]".repeat(13));
    assert_eq!(errors(&cell(&schema, &payload, Keys::Closed, Types::Strict))[0][1]["kind"], "type");
    assert_eq!(cell(&schema, &payload, Keys::Closed, Types::Controlled).counts.converted, 1);
}
