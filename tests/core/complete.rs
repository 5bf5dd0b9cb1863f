//! Completion in both editors.

use ajar_engine::draft::Draft;
use ajar_jobs::complete::{Completion, in_payloads, in_schema};
use ajar_session::Session;
use serde_json::json;

use crate::support::scenario;

fn texts(completions: Vec<Completion>) -> Vec<String> {
    completions.into_iter().map(|completion| completion.text.replace('"', "")).collect()
}

#[test]
fn keywords_are_offered_where_a_subschema_is() {
    let offers =
        |before, keyword: &str| texts(in_schema(before, Draft::Draft2020)).contains(&keyword.to_owned());
    for before in [
        "{",
        r#"{"properties": {"default": {"#,
        r#"{"anyOf": [{}, {"title": "", "#,
        r#"{"items": {"not": { "#,
    ] {
        assert!(offers(before, "required"), "{before}");
    }
    for before in [
        r#"{"properties": {"#,
        r#"{"default": {"#,
        r#"{"enum": [{"#,
        r#"{"required": [], "#,
        "{}",
        r#"{"title": "#,
    ] {
        assert!(!offers(before, "required"), "{before}");
    }
    assert!(offers("{", "prefixItems"));
    assert!(!offers(r#"{"$schema": "http://json-schema.org/draft-07/schema#", "#, "prefixItems"));
    assert!(offers(r#"{"type": ["null", "#, "integer") && offers(r#"{"format": "#, "uuid"));
}

#[test]
fn payloads_are_offered_declared_keys_and_allowed_values() {
    let schema = json!({ "properties": { "list": { "items": { "$ref": "#/$defs/d" } }, "n": {} }, "$defs": { "d": { "properties": { "unit": { "enum": ["kg", "lb"] } } } } });
    let session = Session::run(scenario(schema, "", &[]));
    let offered = |before| texts(in_payloads(before, session.schema().unwrap()));
    assert_eq!(offered("{}\n{\"n\": 1, "), ["list"]);
    assert_eq!(offered(r#"{"list": [{}, {"#), ["unit"]);
    assert_eq!(offered(r#"{"list": [{"unit": "#), ["kg", "lb"]);
}
