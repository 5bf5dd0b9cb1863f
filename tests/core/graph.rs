//! What the type graph claims of a schema, held to what the evaluator does with payloads.

use ajar_analysis::graph::{Graph, Selector};
use ajar_engine::{
    json::Tree,
    mode::{Keys, Types},
    report::{Outcome, Verdict},
    schema::Schema,
};
use ajar_jobs::audit::{Severity, audit};
use ajar_session::Session;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::{
    laws::{generated, lines, seeds},
    rewriting::{self, variations},
    support::{column, scenario, source},
};

fn outcomes(schema: &Value, payloads: &[Value]) -> Vec<Outcome> {
    let columns = [column(Keys::AsWritten, Types::Strict)];
    Session::run(scenario(schema, &lines(payloads), &columns)).outcomes().to_vec()
}

fn leak_paths(schema: &Value) -> Vec<Value> {
    let leaks = audit(&source(schema)).findings.into_iter().filter(|found| found.severity == Severity::Leak);
    leaks.map(|leak| json!(leak.flaw)["path"].clone()).collect()
}

#[test]
fn a_node_merges_its_references_and_all_of() {
    let schema = json!({
        "$defs": { "base": { "minimum": 1, "maxLength": 9, "enum": [1, "1", true, "true", 7], "required": ["b"] } },
        "allOf": [{ "$ref": "#/$defs/base" }, { "exclusiveMinimum": 1, "maxLength": 4, "enum": ["true", 1.0, "1"] }],
        "properties": { "a": {} },
    });
    let schema = source(&schema).compile().unwrap();
    let graph = Graph::new(&schema);
    let node = graph.node(&[Schema::ROOT]);
    let values = node.choices().unwrap().values.into_iter();
    let values: Vec<_> = values.map(|value| Tree::copy(value.tape, value.node).inline("")).collect();
    assert_eq!(values, ["1", r#""1""#, r#""true""#]);
    assert_eq!(node.lower_bound().unwrap().rule.keyword, "exclusiveMinimum");
    let longest = node.length().max.unwrap();
    assert_eq!((longest.value, schema.place(longest.by, &[]).pointer.as_str()), (4, "/allOf/1"));
    assert_eq!(Vec::from_iter(node.keys()), ["a", "b"]);
}

#[test]
fn a_child_is_handed_unevaluated_only_if_nothing_evaluates_it() {
    let schema = json!({
        "allOf": [{ "properties": { "always": {} } }],
        "anyOf": [{ "properties": { "sometimes": {} } }, true],
        "unevaluatedProperties": { "type": "null" },
    });
    let schema = source(&schema).compile().unwrap();
    let graph = Graph::new(&schema);
    let handed = |name| {
        let ids = graph.node(&[Schema::ROOT]).child(Selector::Key(name));
        ids.into_iter().map(|id| schema.place(id, &[]).pointer).collect::<Vec<_>>()
    };
    assert_eq!(handed("always"), ["/allOf/0/properties/always"]);
    assert_eq!(handed("sometimes"), [""; 0]);
    assert_eq!(handed("never"), ["/unevaluatedProperties"]);
}

#[test]
fn branches_that_are_said_not_to_overlap_share_no_payload() {
    let mut proved = 0;
    for (schema, payloads) in seeds().map(generated) {
        let Some(branches) = schema.get("oneOf").or(schema.get("anyOf")) else { continue };
        let with = |keyword: &str| json!({ "type": "object", keyword: branches, "$defs": schema["$defs"] });
        let compiled = source(with("oneOf")).compile().unwrap();
        let graph = Graph::new(&compiled);
        let node = graph.node(&[Schema::ROOT]);
        if !node.may_overlap(node.unions().next().unwrap().value, false) {
            proved += 1;
            let both = outcomes(&with("allOf"), &variations(&payloads));
            assert!(both.iter().all(|outcome| outcome.verdict() != Verdict::Pass), "{}", with("oneOf"));
        }
    }
    assert!(proved > 0);
}

#[test]
fn a_leak_is_found_in_a_child_that_is_evaluated_beside_unevaluated() {
    let listed = json!({ "type": "object", "properties": { "id": {} } });
    for others in [json!({ "additionalProperties": { "type": "string" } }), json!({ "type": "array" })] {
        let keyed =
            json!({ "allOf": [{ "properties": { "owner": listed } }], "unevaluatedProperties": others });
        assert_eq!(leak_paths(&keyed), ["/owner"]);
        let tuple = json!({ "allOf": [{ "prefixItems": [listed] }], "unevaluatedItems": others });
        assert_eq!(leak_paths(&tuple), ["/0"]);
    }
}

#[test]
fn a_leak_is_found_in_a_key_that_one_pattern_of_two_keeps_from_additional_properties() {
    let schema = json!({ "allOf": [
        { "patternProperties": { "^x": { "properties": { "id": {} } } } },
        { "patternProperties": { "^x-": true }, "additionalProperties": { "additionalProperties": true } },
    ] });
    assert_eq!(outcomes(&schema, &[json!({ "x-a": { "zz": 1 } })]), [Outcome::Slipped]);
    assert_eq!(leak_paths(&schema), ["/*"]);
}

/// A schema whose top value cannot leak, and whose children are reached in place, through `unevaluated*`, or both.
fn beside_unevaluated(random: &mut Rng, is_array: bool) -> Value {
    let child = |random: &mut Rng| {
        let children = [
            json!({ "type": "object", "properties": { "a": {} } }),
            json!({ "properties": { "b": {} }, "required": ["b"] }),
            json!({ "additionalProperties": { "type": "integer" } }),
            json!({ "properties": { "a": {}, "b": {} }, "additionalProperties": false }),
            json!({ "type": "array" }),
            json!(true),
        ];
        random.choice(children).unwrap()
    };
    let part = |random: &mut Rng| match (is_array, random.usize(..4)) {
        (true, 0) => json!({ "contains": child(random) }),
        (true, 1) => json!({ "minItems": 2 }),
        (true, 2) => json!({ "prefixItems": [true, child(random)] }),
        (true, _) => json!({ "prefixItems": [child(random)] }),
        (false, 0) => json!({ "patternProperties": { "^k": child(random) } }),
        (false, 1) => json!({ "required": ["m"] }),
        (false, _) => json!({ "properties": { "k": child(random) } }),
    };
    let mut schema = match random.usize(..5) {
        0 => json!({ "if": part(random), "then": part(random), "else": part(random) }),
        1 => json!({ "dependentSchemas": { "m": part(random) }, "allOf": [part(random)] }),
        _ => json!({ random.choice(["allOf", "anyOf", "oneOf"]).unwrap(): [part(random), part(random)] }),
    };
    schema[if is_array { "unevaluatedItems" } else { "unevaluatedProperties" }] = child(random);
    schema["type"] = json!(if is_array { "array" } else { "object" });
    schema
}

#[test]
fn whatever_slips_beside_unevaluated_is_a_leak_in_the_audit() {
    let children = [json!({ "a": 1 }), json!({ "b": 1 }), json!({ "b": 1, "zz": 1 }), json!([])];
    let mut payloads = Vec::new();
    for first in &children {
        payloads.extend([json!([first]), json!({ "k": first })]);
        payloads.extend(
            children.iter().flat_map(|next| [json!([first, next]), json!({ "k": first, "m": next })]),
        );
    }
    let mut slipping = 0;
    for seed in seeds() {
        let schema = beside_unevaluated(&mut Rng::with_seed(seed), seed % 2 == 0);
        if outcomes(&schema, &payloads).contains(&Outcome::Slipped) {
            slipping += 1;
            assert_ne!(leak_paths(&schema), [Value::Null; 0], "{schema}");
        }
        rewriting::check(&schema.to_string(), &payloads);
    }
    assert!(slipping > 0);
}
