//! What each keys mode, types mode and switch delivers.

use ajar_engine::{
    draft::Draft,
    mode::{Conversions, Keys, Mode, Types},
    report::Outcome,
};
use ajar_jobs::column::Column;
use ajar_session::scenario::Scenario;
use serde_json::{Value, json};

use crate::support::{cell, column, delivered, errors, only_cell, scenario};

/// Each case is a payload and what is delivered, or "-" for a rejection.
#[track_caller]
fn check(schema: Value, keys: Keys, types: Types, cases: &[(&str, &str)]) {
    for (payload, expected) in cases {
        assert_eq!(
            delivered(&schema, payload, keys, types).as_deref().unwrap_or("-"),
            *expected,
            "{payload}"
        );
    }
}

#[test]
fn keys_modes_differ_on_where_the_extra_key_is() {
    use Outcome::{Changed, Rejected, Slipped};
    let schema =
        json!({ "properties": { "in": { "properties": {} }, "shut": { "additionalProperties": false } } });
    let outcomes = |payload| Keys::ALL.map(|keys| cell(&schema, payload, keys, Types::Strict).outcome);
    assert_eq!(outcomes(r#"{"z":1}"#), [Slipped, Slipped, Rejected, Rejected, Changed]);
    assert_eq!(outcomes(r#"{"in":{"z":1}}"#), [Slipped, Slipped, Slipped, Rejected, Changed]);
    assert_eq!(outcomes(r#"{"shut":{"z":1}}"#), [Rejected, Slipped, Rejected, Rejected, Changed]);
}

#[test]
fn open_keeps_what_passes_as_written() {
    let shut = |name: &str| json!({ "properties": { name: {} }, "additionalProperties": false });
    check(
        json!({ "oneOf": [shut("a"), shut("b")] }),
        Keys::Open,
        Types::Strict,
        &[(r#"{"a":1}"#, r#"{"a":1}"#), (r#"{"z":1}"#, "-")],
    );
}

#[test]
fn strip_takes_the_branch_that_drops_fewest() {
    let shut = |properties: Value| json!({ "properties": properties, "additionalProperties": false });
    let schema = json!({ "anyOf": [shut(json!({ "a": {} })), shut(json!({ "b": {} })), shut(json!({ "b": {}, "c": {} }))] });
    check(
        schema,
        Keys::Strip,
        Types::Strict,
        &[
            (r#"{"a":1,"b":2,"c":3}"#, r#"{"b":2,"c":3}"#),
            (r#"{"a":1,"b":2}"#, r#"{"a":1}"#),
            (r#"{"b":2,"z":0}"#, r#"{"b":2}"#),
        ],
    );
}

#[test]
fn strip_drops_before_it_judges_and_never_drops_a_declared_key() {
    let schema = json!({ "properties": { "a": { "type": "integer" }, "no": false }, "maxProperties": 1, "unevaluatedProperties": false });
    check(
        schema,
        Keys::Strip,
        Types::Strict,
        &[(r#"{"a":1,"y":2,"z":3}"#, r#"{"a":1}"#), (r#"{"a":"x"}"#, "-"), (r#"{"no":1}"#, "-")],
    );
}

#[test]
fn strip_does_not_rescue_a_union_by_a_branch_that_failed() {
    let schema = json!({ "anyOf": [{ "properties": {}, "required": ["a"] }, { "additionalProperties": { "type": "null" } }] });
    check(schema, Keys::Strip, Types::Strict, &[(r#"{"z":1}"#, "-")]);
}

#[test]
fn controlled_converts_only_what_loses_nothing() {
    let controlled = |schema, cases| check(schema, Keys::Closed, Types::Controlled, cases);
    controlled(
        json!({ "type": "integer", "maximum": 1e20 }),
        &[
            (r#""3""#, "3"),
            (r#""9007199254740993""#, "9007199254740993"),
            (r#""1e21""#, "-"),
            (r#""3.5""#, "-"),
            (r#"" 3""#, "-"),
            (r#""03""#, "-"),
            (r#""1 2""#, "-"),
            (r#""""#, "-"),
            ("true", "-"),
            ("null", "-"),
        ],
    );
    controlled(
        json!({ "type": "boolean" }),
        &[(r#""false""#, "false"), (r#""False""#, "-"), (r#""1""#, "-"), ("1", "-")],
    );
    controlled(json!({ "type": "string" }), &[(r#""{}""#, r#""{}""#), ("5", "-")]);
    controlled(json!({ "enum": [1, true] }), &[(r#""1""#, "1"), (r#""true""#, "true"), (r#""2""#, "-")]);
    controlled(
        json!({ "type": "array", "items": { "type": "number" } }),
        &[(r#""[\"1.50\", 2]""#, "[1.50,2]"), ("1", "-")],
    );
    controlled(
        json!({ "type": "object", "properties": { "n": { "type": "integer" } } }),
        &[(r#""{\"n\":\"2\"}""#, r#"{"n":2}"#), (r#""{\"z\":1}""#, "-"), (r#""{\"n\":1,\"n\":2}""#, "-")],
    );
}

#[test]
fn null_is_absent_only_for_a_declared_optional_key_that_cannot_be_null() {
    let schema = json!({
        "properties": { "need": { "type": "string" }, "may": { "type": "string" }, "nullable": { "type": ["string", "null"] } },
        "additionalProperties": { "type": "string" },
        "allOf": [{ "required": ["need"] }],
    });
    check(
        schema.clone(),
        Keys::AsWritten,
        Types::Controlled,
        &[
            (r#"{"need":"a","may":null,"nullable":null}"#, r#"{"need":"a","nullable":null}"#),
            (r#"{"need":"a","other":null}"#, "-"),
        ],
    );
    let rejected = cell(&schema, r#"{"need":null}"#, Keys::AsWritten, Types::Controlled);
    assert_eq!(errors(&rejected), json!([["/need", { "kind": "requiredNull", "key": "need" }]]));
}

#[test]
fn a_value_that_some_branch_takes_as_sent_is_not_converted() {
    let schema = json!({ "properties": { "n": { "type": "integer" }, "either": { "anyOf": [{ "type": "integer" }, { "type": "string" }] } } });
    check(
        schema,
        Keys::Closed,
        Types::Controlled,
        &[(r#"{"either":"1","n":"2"}"#, r#"{"either":"1","n":2}"#)],
    );
}

#[test]
fn every_keyword_sees_the_converted_value_whatever_the_order() {
    let schema = json!({ "allOf": [
        { "if": { "properties": { "n": { "const": 1 } } }, "then": { "properties": { "x": { "type": "string" } } }, "else": { "properties": { "x": { "type": "integer" } } } },
        { "properties": { "n": { "minimum": 1, "minLength": 5 } } },
        { "properties": { "n": { "type": "integer" } } },
    ] });
    check(
        schema,
        Keys::Closed,
        Types::Controlled,
        &[
            (r#"{"n":"1","x":"7"}"#, r#"{"n":1,"x":"7"}"#),
            (r#"{"n":"2","x":"7"}"#, r#"{"n":2,"x":7}"#),
            (r#"{"n":"0"}"#, "-"),
        ],
    );
}

#[test]
fn conversion_and_stripping_meet_inside_a_tagged_union() {
    let branch = |tag: u8, name: &str| json!({ "properties": { "v": { "const": tag }, name: { "type": "number" } }, "required": ["v"], "additionalProperties": false });
    check(
        json!({ "oneOf": [branch(1, "a"), branch(2, "b")] }),
        Keys::Strip,
        Types::Controlled,
        &[(r#"{"v":"2","a":"1","b":"1"}"#, r#"{"v":2,"b":1}"#)],
    );
}

#[test]
fn each_conversion_has_its_own_switch() {
    let schema = json!({ "properties": { "n": { "type": "number" }, "b": { "type": "boolean" }, "l": { "type": "array" } } });
    let all = Conversions::ALL;
    let switches = [
        Conversions { numbers: false, ..all },
        Conversions { booleans: false, ..all },
        Conversions { json: false, ..all },
        Conversions { nulls: false, ..all },
    ];
    for (off, convert) in switches.into_iter().enumerate() {
        for (index, payload) in
            [r#"{"n":"1"}"#, r#"{"b":"true"}"#, r#"{"l":"[]"}"#, r#"{"n":null}"#].into_iter().enumerate()
        {
            let columns = [Column::Mode(Mode { convert, ..Mode::new(Keys::Closed, Types::Controlled) })];
            assert_eq!(
                only_cell(scenario(&schema, payload, &columns)).value.is_some(),
                index != off,
                "{convert:?} {payload}"
            );
        }
    }
}

#[test]
fn loose_guesses() {
    let loose = |schema, cases| check(schema, Keys::Closed, Types::Loose, cases);
    loose(
        json!({ "type": "integer" }),
        &[
            (r#"" 42 ""#, "42"),
            (r#""-007""#, "-7"),
            ("true", "1"),
            (r#""4x""#, "-"),
            ("2.5", "-"),
            ("null", "-"),
        ],
    );
    loose(
        json!({ "type": "boolean" }),
        &[(r#""Yes""#, "true"), (r#""off""#, "false"), ("1", "true"), (r#""0""#, "false"), ("2", "-")],
    );
    loose(
        json!({ "type": "string" }),
        &[("1.50", r#""1.50""#), ("false", r#""false""#), ("null", "-"), ("[]", "-")],
    );
    loose(
        json!({ "type": "array", "items": { "type": "integer" } }),
        &[(r#""5""#, "[5]"), (r#""[5]""#, "[5]"), (r#""x""#, "-")],
    );
    loose(
        json!({ "type": "array", "items": { "properties": { "a": {} } } }),
        &[(r#"{"a":1}"#, r#"[{"a":1}]"#), (r#"{"z":1}"#, "-")],
    );
    loose(json!({ "anyOf": [{ "type": "boolean" }, { "type": "integer" }] }), &[(r#""1""#, "1")]);
    loose(json!({ "type": "array", "items": { "$ref": "#" } }), &[("1", "-")]);
}

#[test]
fn unchecked_skips_type_and_nothing_else() {
    let unchecked = |schema, cases| check(schema, Keys::Closed, Types::Unchecked, cases);
    unchecked(json!({ "type": "integer", "minimum": 5 }), &[(r#""1""#, r#""1""#), ("1", "-")]);
    unchecked(
        json!({ "oneOf": [{ "type": "integer" }, { "type": "string" }] }),
        &[("1", "1"), ("true", "true")],
    );
    unchecked(json!({ "type": "integer", "not": { "type": "null" } }), &[("true", "true"), ("null", "-")]);
}

#[test]
fn format_and_whole_decimals_are_switches() {
    let passes = |schema: Value, payload, mode, draft| {
        only_cell(Scenario { draft, ..scenario(schema, payload, &[Column::Mode(mode)]) }).value.is_some()
    };
    let plain = Mode::new(Keys::AsWritten, Types::Strict);
    assert!(passes(json!({ "format": "date" }), r#""2027-02-29""#, plain, Draft::Draft2020));
    assert!(!passes(
        json!({ "format": "date" }),
        r#""2027-02-29""#,
        Mode { assert_format: true, ..plain },
        Draft::Draft2020
    ));
    assert!(passes(json!({ "type": "integer" }), "1.0", plain, Draft::Draft6));
    assert!(!passes(json!({ "type": "integer" }), "1.0", plain, Draft::Draft4));
    assert!(!passes(
        json!({ "type": "integer" }),
        "1.0",
        Mode { strict_integers: true, ..plain },
        Draft::Draft2020
    ));
    assert!(passes(
        json!({ "type": "number" }),
        "1.0",
        Mode { strict_integers: true, ..plain },
        Draft::Draft2020
    ));
}

#[test]
fn a_runtime_column_is_unknown() {
    let columns = [Column::Runtime { runtime: "abacus".to_owned() }, column(Keys::Closed, Types::Strict)];
    assert_eq!(
        errors(&only_cell(scenario("{}", "1", &columns))),
        json!([["", { "kind": "unknownRuntime", "runtime": "abacus" }]])
    );
}

#[test]
fn unchecked_keeps_to_the_branch_of_the_right_kind() {
    let object = json!({ "type": "object", "properties": { "a": { "type": "integer" } }, "required": ["a"] });
    let schema = json!({ "anyOf": [object, { "type": "integer", "maximum": 5 }, { "type": "null" }] });
    check(
        schema.clone(),
        Keys::Closed,
        Types::Unchecked,
        &[
            (r#"{"a":"1"}"#, r#"{"a":"1"}"#),
            (r#"{"a":"1","z":1}"#, "-"),
            ("{}", "-"),
            ("99", "-"),
            ("true", "true"),
        ],
    );
    check(schema, Keys::Strip, Types::Unchecked, &[(r#"{"a":"1","z":1}"#, r#"{"a":"1"}"#)]);
}

#[test]
fn a_condition_behind_a_reference_sees_converted_values() {
    let schema = json!({
        "allOf": [{ "$ref": "#/$defs/rule" }, { "properties": { "flag": { "type": "boolean" } } }],
        "$defs": { "rule": { "if": { "properties": { "flag": { "const": true } } }, "then": { "properties": { "v": {} } }, "else": { "properties": { "v": { "type": "integer" } } } } },
    });
    check(
        schema,
        Keys::Closed,
        Types::Controlled,
        &[(r#"{"flag":"true","v":"7"}"#, r#"{"flag":true,"v":"7"}"#)],
    );
}

#[test]
fn closing_converts_for_a_further_branch_before_it_objects() {
    let branch = |name: &str| json!({ "properties": { name: { "type": "integer" } }, "required": [name] });
    let schema = json!({ "anyOf": [branch("a"), branch("b")] });
    for keys in [Keys::Closed, Keys::Strip] {
        check(
            schema.clone(),
            keys,
            Types::Controlled,
            &[(r#"{"a":"1","b":"2"}"#, r#"{"a":1,"b":2}"#), (r#"{"a":1,"b":"2"}"#, r#"{"a":1,"b":2}"#)],
        );
    }
    check(schema, Keys::AsWritten, Types::Controlled, &[(r#"{"a":1,"b":"2"}"#, r#"{"a":1,"b":"2"}"#)]);
}

#[test]
fn contains_converts_no_more_items_than_it_needs() {
    check(
        json!({ "contains": { "type": "integer" } }),
        Keys::Closed,
        Types::Controlled,
        &[(r#"["x","3","4"]"#, r#"["x",3,"4"]"#), (r#"["3",4]"#, r#"["3",4]"#)],
    );
}
