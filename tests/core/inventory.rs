//! Undeclared keys and errors, grouped across payloads.

use ajar_engine::{
    mode::{Keys, Types},
    report::Outcome,
};
use ajar_session::Session;
use serde_json::{Value, json};

use crate::support::{column, edited, scenario};

const SCHEMA: &str = r#"{"required": ["id"], "properties": {
    "id": {"type": "integer"},
    "lines": {"items": {"properties": {"price": {}}, "additionalProperties": false}},
    "labels": {"additionalProperties": {"properties": {}}}}}"#;

const PAYLOADS: &str = r#"{"id": 1}
{"id": 2, "lines": [{"prise": 1}, {"prise": 2.5}], "labels": {"a": {"on": true}}}
{"id": "3", "lines": [{"prise": null}]}
{"labels": {"b": {"on": true}}}
{"id": "5"}
{"id":"#;

fn surveyed(schema: &str, types: Types) -> Session {
    let mut session = Session::run(scenario(
        schema,
        PAYLOADS,
        &[column(Keys::AsWritten, types), column(Keys::Closed, types)],
    ));
    while session.advance_inventory(0, 1) < 1.0 {}
    session
}

#[test]
fn keys_and_errors_are_grouped_by_path() {
    let session = surveyed(SCHEMA, Types::Strict);
    let groups = session.inventory().unwrap().groups;
    let brief: Value = groups
        .iter()
        .map(|group| json!([group.path, group.count, session.group(&group.id), group.types, group.samples]))
        .collect();
    assert_eq!(
        brief,
        json!([
            ["/lines/*/prise", 3, [1, 2], ["number", "null"], ["1", "2.5", "null"]],
            ["/labels/*/on", 2, [1, 3], ["boolean"], ["true"]],
            ["/id", 2, [2, 4], ["string"], ["\"3\"", "\"5\""]],
            ["", 1, [3], [], []],
        ])
    );
    assert_eq!(json!(groups[0].example.hint), json!({ "kind": "didYouMean", "name": "price" }));
    assert_eq!(surveyed(SCHEMA, Types::Controlled).inventory().unwrap().groups.len(), 3);
}

#[test]
fn declaring_each_key_makes_its_rows_pass_closed() {
    let mut schema = SCHEMA.to_owned();
    while let Some(edit) = &surveyed(&schema, Types::Strict).inventory().unwrap().groups[0].declare {
        schema = edited(&schema, edit);
    }
    assert!(
        schema.contains(r#""prise": {"type": ["number", "null"]}"#)
            && schema.contains(r#"{"on": {"type": "boolean"}}"#),
        "{schema}"
    );
    assert_eq!(surveyed(&schema, Types::Strict).outcomes()[2..4], [Outcome::Clean, Outcome::Clean]);
}
