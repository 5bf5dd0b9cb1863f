//! The limits of the audit, closing, the inventory and the exports, each from both sides.

use ajar_engine::mode::{Keys, Types};
use ajar_jobs::{
    audit::{Flaw, Severity, audit},
    close::{Obstacle, close_schema},
    export::{
        code::{CodeLossKind, Language, generate},
        provider::{Form, Profile, Provider, convert},
    },
};
use ajar_session::Session;
use serde_json::{Value, json};

use crate::{
    limits::{chain, keyed},
    support::{column, scenario, source},
};

fn left_open(schema: &Value) -> Vec<Obstacle> {
    let mut reasons: Vec<_> =
        close_schema(&source(schema), None).unwrap().left_open.iter().map(|open| open.reason).collect();
    reasons.dedup();
    reasons
}

#[test]
fn an_object_may_have_4000_subschemas_48_deep() {
    let wide =
        |count: usize| json!({ "properties": {}, "allOf": vec![json!({ "minProperties": 0 }); count - 1] });
    let deep = |depth| (1..depth).fold(json!({}), |inner, _| json!({ "properties": {}, "allOf": [inner] }));
    for (schema, is_past) in [(wide(4000), false), (wide(4001), true), (deep(48), false), (deep(49), true)] {
        let findings = audit(&source(&schema)).findings;
        assert_eq!(findings.iter().any(|finding| finding.flaw == Flaw::TooTangled), is_past);
        assert_eq!(left_open(&schema), Vec::from_iter(is_past.then_some(Obstacle::Tangled)));
    }
}

#[test]
fn a_key_may_have_32_combinations_of_branches() {
    let branch = |index| json!({ "properties": { "a": { "properties": { format!("k{index}"): {} } } } });
    let union = |count| json!({ "anyOf": (0..count).map(branch).collect::<Value>() });
    // Two or more of five branches combine in 26 ways, and of six in 57.
    assert_eq!(left_open(&union(5)), []);
    assert_eq!(left_open(&union(6)), [Obstacle::TooManyCases]);
}

/// For each leak in order, whether it has a witness.
fn witnessed(schema: &Value) -> Vec<bool> {
    let findings = audit(&source(schema)).findings.into_iter();
    findings.filter(|finding| finding.severity == Severity::Leak).map(|leak| leak.witness.is_some()).collect()
}

fn requiring(value: Value) -> Value {
    json!({ "type": "object", "properties": { "a": value }, "required": ["a"] })
}

fn shut(mut object: Value) -> Value {
    object["additionalProperties"] = json!(false);
    object
}

#[test]
fn a_witness_may_have_24_levels_and_values_of_5000() {
    let deep = |levels| (1..levels).fold(json!({ "type": "null" }), |inner, _| shut(requiring(inner)));
    let text = |length| json!({ "type": "string", "minLength": length });
    let list = |length| json!({ "type": "array", "minItems": length });
    for (within, past) in [(deep(24), deep(25)), (text(5000), text(5001)), (list(5000), list(5001))] {
        assert_eq!([within, past].map(|value| witnessed(&requiring(value))), [[true], [false]]);
    }
}

/// An open object whose smallest value has so many strings of 5,000 characters.
fn bulky(strings: usize) -> Value {
    requiring(
        json!({ "type": "array", "minItems": strings, "items": { "type": "string", "minLength": 5000 } }),
    )
}

#[test]
fn the_search_for_witnesses_is_limited_for_each_and_in_all() {
    assert_eq!([20, 100].map(|strings| witnessed(&bulky(strings))), [[true], [false]]);
    let found = witnessed(&shut(json!({ "properties": keyed(40, |_| bulky(20)) })));
    assert_eq!((found.len(), found[0], found[39]), (40, true, false));
}

#[test]
fn the_outline_lists_2000_objects() {
    let schema = json!({ "properties": keyed(2100, |_| json!({ "type": "object" })) });
    assert_eq!(audit(&source(schema)).objects.len(), 2000);
}

#[test]
fn the_inventory_has_1000_groups_and_counts_the_rest() {
    let payloads: String = (0..1005).chain([0]).map(|index| format!("{{\"k{index}\": 1}}\n")).collect();
    let columns = [column(Keys::Closed, Types::Strict)];
    let mut session = Session::run(scenario(json!({ "properties": {} }), &payloads, &columns));
    session.advance_inventory(0, usize::MAX);
    let inventory = session.inventory().unwrap();
    assert_eq!((inventory.groups.len(), inventory.groups[0].count, inventory.ungrouped), (1000, 2, 5));
}

/// Written out, the references make `levels` levels of objects that each have `keys` keys.
fn is_too_large(profile: &Profile, levels: usize, keys: usize) -> bool {
    let mut schema =
        chain(levels, |next| json!({ "type": "object", "properties": keyed(keys, |_| next.clone()) }));
    schema["$defs"][levels.to_string()] = json!({ "type": "string" });
    let obstacles = convert(&source(schema), profile, Form::Schema, true).unwrap().obstacles;
    obstacles.iter().any(|obstacle| json!(obstacle.kind)["kind"] == "tooLarge")
}

#[test]
fn a_provider_s_copy_may_add_20_000_subschemas_and_be_90_deep() {
    let sizes = [(2, 135), (2, 150), (85, 1), (95, 1)];
    let found = sizes.map(|(levels, keys)| is_too_large(&Provider::GeminiOpenapi.into(), levels, keys));
    assert_eq!(found, [false, true, false, true]);
}

#[test]
fn the_generic_profile_writes_out_50_000_subschemas_90_deep() {
    let profile = Profile { provider: Provider::Generic, drop: vec!["$ref".into()] };
    // A reference and what it leads to are a subschema each, and the definitions are written out too.
    let found =
        [(2, 105), (2, 120), (42, 1), (48, 1)].map(|(levels, keys)| is_too_large(&profile, levels, keys));
    assert_eq!(found, [false, true, false, true]);
}

#[test]
fn types_that_take_too_many_steps_are_a_loss() {
    // Each type extends the next, so it has the keys of all that follow.
    let extended =
        |length| chain(length, |next| json!({ "allOf": [next], "properties": { next.to_string(): next } }));
    for language in [Language::Zod, Language::Pydantic, Language::Typescript] {
        let is_lost = |length| {
            let code = generate(&source(extended(length)), language, &column(Keys::AsWritten, Types::Strict));
            code.unwrap().losses.iter().any(|loss| loss.kind == CodeLossKind::TooIntricate)
        };
        assert_eq!([10, 300].map(is_lost), [false, true], "{language:?}");
    }
}
