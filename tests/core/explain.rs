//! One useful error per mistake.

use ajar_engine::{
    json::Range,
    mode::{Keys, Types},
};
use ajar_session::{Detail, Session};
use serde_json::{Value, json};

use crate::support::{cell, column, errors, paths, scenario};

fn closed(schema: &Value, payload: Value) -> Value {
    errors(&cell(schema, &payload.to_string(), Keys::Closed, Types::Strict))
}

fn payment() -> Value {
    json!({
        "properties": { "note": {} },
        "oneOf": [{ "$ref": "#/$defs/Card" }, { "$ref": "#/$defs/Bank" }],
        "$defs": {
            "Card": { "properties": { "kind": { "const": "card" }, "cvv": { "type": "integer" } }, "required": ["kind", "cvv"] },
            "Bank": { "properties": { "kind": { "const": "bank" }, "iban": { "type": "string" }, "days": { "type": "integer" } }, "required": ["kind", "iban"] },
        },
    })
}

#[test]
fn errors_have_ranges_in_both_texts() {
    let schema = "{\n  \"properties\": {\n    \"é\": { \"maximum\": 3 }\n  }\n}";
    let session =
        Session::run(scenario(schema, "1\n{\"😀\":0, \"é\": 4}", &[column(Keys::AsWritten, Types::Strict)]));
    let error = session.inspect(1, 0, Detail::EVERYTHING).unwrap().row.cells.remove(0).errors.remove(0);
    assert_eq!((error.path.as_str(), error.range), ("/é", Range { from: 11, to: 17, line: 2, column: 9 }));
    let place = error.schema.unwrap();
    assert_eq!(
        (place.pointer.as_str(), place.range),
        ("/properties/é/maximum", Range { from: 31, to: 43, line: 3, column: 12 })
    );
}

#[test]
fn every_mistake_is_reported_once_in_the_order_sent() {
    let schema = json!({
        "allOf": [{ "required": ["id"] }, { "required": ["id"] }],
        "properties": { "n": { "type": "integer", "minimum": 5 }, "s": { "type": "string", "enum": ["a"] } },
        "additionalProperties": false,
    });
    assert_eq!(
        closed(&schema, json!({ "n": 1.5, "s": 7, "zebra": 0 })),
        json!([
            ["", { "kind": "missing", "keys": ["id"] }],
            ["/n", { "kind": "type", "expected": ["integer"], "actual": "number", "value": "1.5" }],
            ["/n", { "kind": "minimum", "limit": "5", "actual": "1.5" }],
            ["/s", { "kind": "type", "expected": ["string"], "actual": "number", "value": "7" }],
            ["/zebra", { "kind": "undeclared", "key": "zebra" }],
        ])
    );
}

#[test]
fn a_union_and_a_type_that_say_the_same_leave_one_error() {
    let schema = json!({ "anyOf": [{ "type": "string" }], "if": true, "then": { "type": "string" } });
    assert_eq!(
        closed(&schema, json!(1)),
        json!([["", { "kind": "type", "expected": ["string"], "actual": "number", "value": "1" }]])
    );
}

#[test]
fn a_misspelt_required_key_is_one_mistake() {
    let schema = json!({ "properties": { "reason_code": {} }, "required": ["reason_code"] });
    for sent in ["reasn_code", "reasonCode"] {
        let expected = json!([[format!("/{sent}"), { "kind": "undeclared", "key": sent }, { "kind": "didYouMean", "name": "reason_code" }]]);
        assert_eq!(closed(&schema, json!({ sent: 1 })), expected);
    }
    let as_written = errors(&cell(&schema, r#"{"reasn_code":1}"#, Keys::AsWritten, Types::Strict));
    assert_eq!(
        as_written,
        json!([["", { "kind": "missing", "keys": ["reason_code"] }, { "kind": "sentAs", "name": "reasn_code" }]])
    );
}

#[test]
fn a_misplaced_key_is_told_where_it_belongs() {
    let schema = json!({ "properties": { "name": {}, "address": { "properties": { "zip": {} } }, "job": { "properties": {} } } });
    let hint = |payload| closed(&schema, payload)[0][2].clone();
    assert_eq!(hint(json!({ "zip": 1 })), json!({ "kind": "belongsUnder", "path": "/address" }));
    assert_eq!(hint(json!({ "job": { "zip": 1 } })), json!({ "kind": "belongsUnder", "path": "/address" }));
    assert_eq!(hint(json!({ "address": { "name": 1 } })), json!({ "kind": "belongsAtTop" }));
    assert_eq!(hint(json!({ "address": { "zip": 1 }, "zip": 1 })), Value::Null);
}

#[test]
fn a_key_of_another_branch_is_told_its_condition() {
    let hint = |schema: &Value, payload| closed(schema, payload)[0][2].clone();
    assert_eq!(
        hint(&payment(), json!({ "kind": "bank", "iban": "x", "cvv": 1 })),
        json!({ "kind": "declaredWhen", "key": "kind", "values": ["\"card\""] })
    );
    let conditional = json!({ "properties": {}, "if": { "properties": { "m": { "const": 1 } } }, "then": { "properties": { "a": {} } }, "else": { "properties": { "b": {} } } });
    assert_eq!(
        hint(&conditional, json!({ "m": 2, "a": 0 })),
        json!({ "kind": "declaredWhen", "key": "m", "values": ["1"] })
    );
    assert_eq!(
        hint(&conditional, json!({ "m": 1, "b": 0 })),
        json!({ "kind": "declaredUnless", "key": "m", "values": ["1"] })
    );
}

#[test]
fn a_condition_that_holds_is_not_given_as_the_reason() {
    let schema = json!({ "properties": {}, "dependentSchemas": { "a": { "dependentRequired": { "b": [] }, "dependentSchemas": { "c": { "required": ["d"] } } } } });
    assert_eq!(
        closed(&schema, json!({ "a": 1, "d": 1 }))[0][2],
        json!({ "kind": "declaredWith", "key": "c" })
    );
}

#[test]
fn a_union_explains_the_branch_its_tag_names() {
    let rejected = cell(&payment(), r#"{"kind":"bank","cvv":1,"days":"2"}"#, Keys::AsWritten, Types::Strict);
    assert_eq!(paths(&rejected.errors), ["", "/days"]);
    let union = &rejected.errors[0].unions[0];
    assert_eq!(
        (union.meant.as_deref(), union.tag.as_ref().unwrap().value.as_str()),
        (Some("Bank"), "\"bank\"")
    );
    assert_eq!((union.others[0].name.as_str(), paths(&union.others[0].errors)), ("Card", vec!["/kind"]));
    assert_eq!(rejected.errors[1].unions, []);
}

#[test]
fn a_bad_or_missing_tag_is_the_only_error() {
    assert_eq!(
        closed(&payment(), json!({ "kind": "Card", "cvv": 1 })),
        json!([
            ["/kind", { "kind": "choice", "allowed": ["\"card\"", "\"bank\""], "value": "\"Card\"" }, { "kind": "didYouMean", "name": "\"card\"" }],
        ])
    );
    assert_eq!(
        closed(&payment(), json!({ "cvv": 1 })),
        json!([["", { "kind": "missing", "keys": ["kind"] }]])
    );
}

#[test]
fn an_untagged_union_explains_its_closest_branch() {
    let step = |name: &str| json!({ "type": "object", "properties": { name: { "type": "integer" } }, "required": [name] });
    let schema = json!({ "anyOf": [{ "type": "null" }, step("mix"), step("bake")] });
    assert_eq!(
        closed(&schema, json!({ "bake": true })),
        json!([["/bake", { "kind": "type", "expected": ["integer"], "actual": "boolean", "value": "true" }]])
    );
    assert_eq!(closed(&schema, json!({})), json!([["", { "kind": "missing", "keys": ["mix", "bake"] }]]));
    assert_eq!(
        closed(&schema, json!(3)),
        json!([["", { "kind": "type", "expected": ["object", "null"], "actual": "number", "value": "3" }]])
    );
}

#[test]
fn a_bad_value_sets_off_no_cascade() {
    let unevaluated = json!({ "anyOf": [{ "properties": { "a": { "type": "string" }, "b": {} } }], "unevaluatedProperties": false });
    assert_eq!(paths(&cell(&unevaluated, r#"{"a":1,"b":1}"#, Keys::Closed, Types::Strict).errors), ["/a"]);
    let conditional = json!({
        "properties": { "m": { "enum": ["x", "y"] } },
        "required": ["m"],
        "if": { "properties": { "m": { "const": "x" } } },
        "then": { "required": ["a"] },
        "else": { "required": ["b"] },
        "unevaluatedProperties": false,
    });
    assert_eq!(paths(&cell(&conditional, r#"{"m":"q","a":1}"#, Keys::Closed, Types::Strict).errors), ["/m"]);
    assert_eq!(paths(&cell(&conditional, r#"{"b":1}"#, Keys::Closed, Types::Strict).errors), [""]);
}

#[test]
fn what_a_column_would_repair_is_not_an_error_in_it() {
    let rejected =
        cell(&payment(), r#"{"kind":"bank","iban":5,"days":"2","cvv":1}"#, Keys::Strip, Types::Controlled);
    assert_eq!(paths(&rejected.errors), ["/iban"]);
}

#[test]
fn a_key_hidden_from_additional_properties_is_not_called_undeclared() {
    let schema = json!({ "allOf": [{ "properties": { "a": {} } }, { "additionalProperties": false }] });
    assert_eq!(
        closed(&schema, json!({ "a": 1 })),
        json!([["/a", { "kind": "unseen", "key": "a", "keyword": "additionalProperties" }]])
    );
}

#[test]
fn the_diff_lines_up_what_was_sent_and_received() {
    let schema = json!({ "properties": { "n": { "type": "integer" }, "o": { "type": "object" }, "k": {} } });
    let payload = r#"{"k":0,"n":"3","z":1,"o":"{\"a\":1}","k":1}"#;
    let session = Session::run(scenario(schema, payload, &[column(Keys::Strip, Types::Controlled)]));
    let inspection = session.inspect(0, 0, Detail::EVERYTHING).unwrap();
    let lines: Value =
        inspection.diff.iter().map(|line| json!([line.sent, line.received, line.mark])).collect();
    assert_eq!(
        lines,
        json!([
            ["{", "{", null],
            ["\"k\": 0", null, "repeated"],
            ["\"n\": \"3\"", "\"n\": 3", "converted"],
            ["\"z\": 1", null, "dropped"],
            [r#""o": "{\"a\":1}""#, "\"o\": {", "converted"],
            [null, "\"a\": 1", "converted"],
            [null, "}", "converted"],
            ["\"k\": 1", "\"k\": 1", null],
            ["}", "}", null],
        ])
    );
    assert_eq!(inspection.row.repeated[0].path, "/k");
}

#[test]
fn the_diff_of_a_long_payload_keeps_its_error_in_view() {
    let payload: Value =
        (0..5000).map(|index| if index == 4000 { json!("x") } else { json!(index) }).collect();
    let session = Session::run(scenario(
        json!({ "items": { "type": "integer" } }),
        &payload.to_string(),
        &[column(Keys::Closed, Types::Strict)],
    ));
    let diff = session.inspect(0, 0, Detail::EVERYTHING).unwrap().diff;
    assert_eq!(
        diff[9..].iter().map(|line| line.sent.as_deref().unwrap()).collect::<Vec<_>>(),
        ["…", "\"x\"", "…", "]"]
    );
}

#[test]
fn a_tag_that_is_right_is_not_blamed() {
    let tagged = |tag: &str, name: &str| json!({ "properties": { "k": { "const": tag }, name: { "type": "integer" } } });
    let schema =
        json!({ "anyOf": [tagged("card", "n"), tagged("cash", "m"), { "properties": { "k": {} } }] });
    assert_eq!(
        closed(&schema, json!({ "k": "card", "n": "z" }))[0][2],
        json!({ "kind": "declaredInBranch", "branch": "#1" })
    );
}
