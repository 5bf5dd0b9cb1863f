//! Payloads that one schema allows and another rejects at a given place.

use ajar_analysis::{
    graph::Graph,
    sample::{Counterexamples, Violation},
};
use ajar_engine::json::Tree;
use serde_json::{Value, json};

use crate::support::source;

/// A payload that passes `allowing`, and breaks `keyword` in the subschema of `rejecting` at `pointer`.
fn counterexample(allowing: &Value, rejecting: &Value, pointer: &str, keyword: &str) -> Option<Value> {
    let (allowing, rejecting) = (source(allowing).compile().unwrap(), source(rejecting).compile().unwrap());
    let id = (0..).find(|&id| rejecting.place(id, &[]).pointer == pointer).unwrap();
    let graph = Graph::new(&rejecting);
    let found = Counterexamples::new(&graph, &allowing, &Tree::clone).find(id, Violation::Keyword(keyword));
    found.map(|payload| serde_json::from_str(&payload.inline("")).unwrap())
}

#[test]
fn a_counterexample_is_valid_but_for_its_place() {
    let order = |most: usize| {
        let line = json!({ "properties": { "count": { "type": "integer", "maximum": most } } });
        json!({ "required": ["id"], "properties": {
            "id": { "type": "integer", "minimum": 100 }, "lines": { "type": "array", "items": line } } })
    };
    let pointer = "/properties/lines/items/properties/count";
    assert_eq!(
        counterexample(&order(50), &order(9), pointer, "maximum"),
        Some(json!({ "id": 100, "lines": [{ "count": 10 }] }))
    );
    assert_eq!(counterexample(&order(9), &order(9), pointer, "maximum"), None);
    assert_eq!(counterexample(&order(5), &order(9), pointer, "maximum"), None);
}

#[test]
fn it_takes_the_branches_that_lead_to_its_place() {
    let guarded = json!({ "properties": { "by": { "enum": ["sea", "air"] } },
        "if": { "properties": { "by": { "const": "air" } } },
        "then": { "properties": { "kilos": { "type": "integer", "maximum": 30 } } } });
    assert_eq!(
        counterexample(&json!({}), &guarded, "/then/properties/kilos", "maximum"),
        Some(json!({ "by": "air", "kilos": 31 }))
    );
}

#[test]
fn it_breaks_the_keyword_that_was_asked_for() {
    let schema = json!({ "type": "object", "properties": { "a": { "type": "boolean" }, "b": { "type": "boolean" } },
        "oneOf": [{ "required": ["a"] }, { "required": ["b"] }], "not": { "required": ["c"] } });
    assert_eq!(counterexample(&json!({}), &schema, "", "oneOf"), Some(json!({ "a": true, "b": true })));
    assert_eq!(counterexample(&json!({}), &schema, "", "not"), Some(json!({ "a": true, "c": "text" })));
    let banned = json!({ "type": "string", "not": { "enum": ["root"] } });
    assert_eq!(counterexample(&json!({ "type": "string" }), &banned, "", "not"), Some(json!("root")));
}

#[test]
fn a_place_that_no_value_passes_has_one_too() {
    let twice = json!({ "properties": { "v": { "oneOf": [{ "type": "boolean" }, { "type": "boolean" }] } } });
    assert_eq!(counterexample(&json!({}), &twice, "/properties/v", "oneOf"), Some(json!({ "v": true })));
}
