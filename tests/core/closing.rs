//! The closing rule, clause by clause.

use ajar_engine::{
    mode::{Keys, Types},
    report::Outcome,
    schema::Force,
};
use ajar_jobs::explain::OpenReason;
use ajar_session::{Session, scenario::Scenario};
use serde_json::{Value, json};

use crate::support::{cell, column, only_cell, paths, rows, scenario};

/// The keys that `closed` rejects, which must be those that slip through as written and that `strip` drops.
#[track_caller]
fn check(schema: Value, payload: Value, undeclared: &[&str]) {
    let columns = [Keys::AsWritten, Keys::Closed, Keys::Strip].map(|keys| column(keys, Types::Strict));
    let cells = rows(scenario(&schema, &payload.to_string(), &columns)).remove(0).cells;
    assert_eq!(cells[0].errors, []);
    assert_eq!(paths(&cells[0].slipped), undeclared);
    assert_eq!(paths(&cells[1].errors), undeclared);
    assert_eq!(paths(&cells[2].dropped), undeclared);
}

#[test]
fn keys_are_declared_by_name_or_pattern() {
    let schema = json!({ "properties": { "a": {} }, "required": ["b"], "patternProperties": { "^x-": {} } });
    check(schema, json!({ "a": 1, "b": 1, "x-c": 1, "z/~": 1 }), &["/z~1~0"]);
}

#[test]
fn only_triggered_dependencies_declare() {
    let schema = json!({
        "properties": {},
        "dependentRequired": { "a": ["b"], "c": ["d"] },
        "dependentSchemas": { "e": { "properties": { "f": {} } }, "g": { "properties": { "h": {} } } },
    });
    check(schema, json!({ "a": 1, "b": 1, "d": 1, "e": 1, "f": 1, "h": 1 }), &["/d", "/h"]);
}

#[test]
fn branches_share_a_nested_object() {
    let part = |name: &str| json!({ "properties": { "box": { "properties": { name: {} } } } });
    check(
        json!({ "allOf": [part("w"), part("h")] }),
        json!({ "box": { "d": 1, "h": 1, "w": 1 } }),
        &["/box/d"],
    );
}

#[test]
fn every_passing_branch_declares_and_no_failing_one() {
    let branch = |name: &str| json!({ "properties": { name: { "type": "integer" } } });
    check(
        json!({ "anyOf": [branch("a"), branch("b"), branch("c")] }),
        json!({ "a": 1, "b": 2, "c": "x" }),
        &["/c"],
    );
}

#[test]
fn an_if_names_keys_at_any_depth_whether_or_not_it_passes() {
    let schema = json!({
        "properties": { "box": { "properties": {} } },
        "if": { "properties": { "mode": { "const": 1 }, "box": { "required": ["lid"] } } },
        "then": { "properties": { "yes": {} } },
        "else": { "properties": { "no": {} } },
    });
    check(schema, json!({ "box": { "lid": 1 }, "mode": 2, "no": 1, "yes": 1 }), &["/yes"]);
    check(json!({ "if": { "properties": { "a": {} } } }), json!({ "z": 1 }), &[]);
}

#[test]
fn questions_declare_nothing() {
    check(
        json!({ "properties": {}, "not": { "required": ["a", "b"] }, "propertyNames": { "enum": ["a"] } }),
        json!({ "a": 1 }),
        &["/a"],
    );
    check(
        json!({ "items": { "properties": {} }, "contains": { "properties": { "a": {} } } }),
        json!([{ "a": 1 }]),
        &["/0/a"],
    );
    check(json!({ "contains": { "properties": {} } }), json!([{ "a": 1 }]), &[]);
}

#[test]
fn ref_siblings_declare_only_where_they_count() {
    let schema = |uri| json!({ "$schema": uri, "$ref": "#/definitions/d", "properties": { "a": {} }, "definitions": { "d": { "properties": {} } } });
    check(schema("http://json-schema.org/draft-07/schema#"), json!({ "a": 1 }), &["/a"]);
    check(schema("https://json-schema.org/draft/2019-09/schema"), json!({ "a": 1 }), &[]);
}

#[test]
fn a_fixed_value_is_declared_whole() {
    let value = json!({ "a": { "b": 1 } });
    check(json!({ "properties": { "a": { "properties": {} } }, "enum": [value] }), value, &[]);
}

#[test]
fn an_any_of_lists_keys_only_if_all_its_passing_branches_do() {
    check(json!({ "anyOf": [{ "properties": { "a": {} } }, { "type": "object" }] }), json!({ "z": 1 }), &[]);
    check(
        json!({ "anyOf": [{ "properties": { "a": {} } }, { "type": "null" }] }),
        json!({ "z": 1 }),
        &["/z"],
    );
}

#[test]
fn open_objects_are_shown_and_their_children_still_close() {
    let schema = json!({ "properties": {
        "map": { "additionalProperties": { "properties": { "n": {} } } },
        "blob": { "type": "object" },
        "list": { "type": "array" },
    } });
    check(schema.clone(), json!({ "blob": { "z": 1 }, "map": { "k": { "n": 1, "z": 1 } } }), &["/map/k/z"]);
    let passed =
        cell(&schema, r#"{"map":{"k":{}},"blob":{"inner":{}},"list":[{}]}"#, Keys::Closed, Types::Strict);
    let open: Vec<_> = passed.left_open.iter().map(|object| (object.path.as_str(), object.reason)).collect();
    assert_eq!(
        open,
        [
            ("/map", OpenReason::ExtensionZone),
            ("/blob", OpenReason::FreeForm),
            ("/list/0", OpenReason::FreeForm)
        ]
    );
}

fn forced(schema: &Value, payload: &str, address: &str, force: Force, keys: Keys) -> Outcome {
    let overrides = [(address.to_owned(), force)].into();
    only_cell(Scenario { overrides, ..scenario(schema, payload, &[column(keys, Types::Strict)]) }).outcome
}

#[test]
fn forcing_open_lifts_the_schemas_own_closing_at_that_use_only() {
    let schema = json!({
        "properties": { "a": { "$ref": "#/$defs/d" }, "b": { "$ref": "#/$defs/d" } },
        "$defs": { "d": { "properties": { "n": {} }, "additionalProperties": false } },
    });
    let outcome = |payload, keys| forced(&schema, payload, "#/properties/a", Force::Open, keys);
    assert_eq!(outcome(r#"{"a":{"z":1}}"#, Keys::Closed), Outcome::Clean);
    assert_eq!(outcome(r#"{"a":{"z":1}}"#, Keys::Strip), Outcome::Clean);
    assert_eq!(outcome(r#"{"a":{"z":1}}"#, Keys::AsWritten), Outcome::Rejected);
    assert_eq!(outcome(r#"{"b":{"z":1}}"#, Keys::Closed), Outcome::Rejected);
}

#[test]
fn forcing_closed_shuts_an_extension_zone() {
    let schema =
        json!({ "properties": { "a": { "properties": { "n": {} }, "additionalProperties": true } } });
    let outcomes = Keys::ALL
        .map(|keys| forced(&schema, r#"{"a":{"n":1,"z":1}}"#, "#/properties/a", Force::Closed, keys));
    assert_eq!(
        outcomes,
        [Outcome::Slipped, Outcome::Slipped, Outcome::Rejected, Outcome::Rejected, Outcome::Changed]
    );
}

#[test]
fn an_override_that_names_nothing_is_reported() {
    let overrides = [("#/properties/gone".to_owned(), Force::Open), ("#".to_owned(), Force::Open)].into();
    let session = Session::run(Scenario { overrides, ..scenario("{}", "", &[]) });
    assert_eq!(session.summary().idle_overrides, ["#/properties/gone"]);
}
