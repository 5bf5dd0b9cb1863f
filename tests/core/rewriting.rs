//! Witnesses and closed schemas, checked by the `jsonschema` crate.

use ajar_engine::{
    mode::{Keys, Types},
    report::{Outcome, Verdict},
    schema::Force,
};
use ajar_input::workspace::SchemaSource;
use ajar_jobs::{
    audit::{Severity, audit, try_to_break},
    close::{Obstacle, close_schema},
};
use ajar_session::Session;
use serde_json::{Value, json};

use crate::{
    laws::{generated, lines, seeds},
    support::{column, rows, scenario, source},
};

pub struct Checked {
    /// The audit or one of the payloads says so.
    pub leaks: bool,
    pub proved: bool,
    pub exact: bool,
    pub payloads: usize,
}

fn oracle(schema: &str) -> jsonschema::Validator {
    let built =
        jsonschema::options().should_validate_formats(false).build(&serde_json::from_str(schema).unwrap());
    built.unwrap_or_else(|error| panic!("{error}\n{schema:.3000}"))
}

fn outcomes(schema: &str, payloads: &[Value], keys: Keys) -> Vec<Outcome> {
    let session = Session::run(scenario(schema, &lines(payloads), &[column(keys, Types::Strict)]));
    assert_eq!(session.summary().schema_errors, [], "{schema:.3000}");
    session.outcomes().to_vec()
}

fn without_repeated_keys(payload: &str) -> Value {
    assert_eq!(
        rows(scenario(true, payload, &[column(Keys::AsWritten, Types::Strict)]))[0].repeated,
        [],
        "{payload}"
    );
    serde_json::from_str(payload).unwrap()
}

/// Panics if a witness is false, or if closing breaks the schema, claims too much, or would change it again.
pub fn check(schema: &str, payloads: &[Value]) -> Checked {
    let leaks: Vec<_> = audit(&source(schema))
        .findings
        .into_iter()
        .filter(|finding| finding.severity == Severity::Leak)
        .collect();
    let witnesses: Vec<Value> =
        leaks.iter().filter_map(|leak| leak.witness.as_deref().map(without_repeated_keys)).collect();
    let attempts = try_to_break(&source(schema))
        .unwrap()
        .into_iter()
        .map(|attempt| without_repeated_keys(&attempt.payload));
    let payloads = [witnesses.clone(), attempts.collect(), payloads.to_vec()].concat();
    let closed = close_schema(&source(schema), None).unwrap();
    let context = format!("\nschema: {schema:.4000}\nclosed: {:.6000}", closed.text);
    let (before, after) = (oracle(schema), oracle(&closed.text));
    let judged = outcomes(schema, &payloads, Keys::AsWritten).into_iter().zip(outcomes(
        &closed.text,
        &payloads,
        Keys::AsWritten,
    ));
    let mut slips = false;
    for (index, (payload, (written, rewritten))) in payloads.iter().zip(judged).enumerate() {
        let (was_valid, is_valid) = (before.is_valid(payload), after.is_valid(payload));
        assert!(
            index >= witnesses.len() || (was_valid && written == Outcome::Slipped),
            "a false witness: {payload}{context}"
        );
        assert!(was_valid || !is_valid, "closing let through {payload}{context}");
        // The two validators read a few patterns and numbers differently. That is no matter of closing.
        if was_valid == (written.verdict() == Verdict::Pass) && rewritten != Outcome::Unknown {
            assert_eq!(
                is_valid,
                rewritten.verdict() == Verdict::Pass,
                "validators disagree on {payload}{context}"
            );
            assert!(is_valid || written != Outcome::Clean, "closing rejected {payload}{context}");
            assert!(
                !is_valid || written != Outcome::Slipped || !closed.left_open.is_empty(),
                "closing missed {payload}{context}"
            );
        }
        slips |= written == Outcome::Slipped;
    }
    assert!(!slips || !leaks.is_empty() || !closed.left_open.is_empty(), "the audit missed a leak{context}");
    let again = close_schema(&source(&closed.text), None).unwrap();
    assert!(!again.changed, "closing twice changed it{context}\nagain: {:.6000}", again.text);
    Checked {
        leaks: slips || !leaks.is_empty(),
        proved: !witnesses.is_empty(),
        exact: closed.left_open.is_empty(),
        payloads: payloads.len(),
    }
}

/// The instances, and each with one of its objects given an invented key, given a member from elsewhere, or less one.
pub fn variations(instances: &[Value]) -> Vec<Value> {
    fn objects<'a>(
        value: &'a Value,
        path: String,
        found: &mut Vec<(String, &'a serde_json::Map<String, Value>)>,
    ) {
        for (index, item) in value.as_array().into_iter().flatten().enumerate().take(3) {
            objects(item, format!("{path}/{index}"), found);
        }
        for (key, member) in value.as_object().into_iter().flatten() {
            objects(member, format!("{path}/{}", key.replace('~', "~0").replace('/', "~1")), found);
        }
        found.extend(value.as_object().map(|members| (path, members)));
    }
    let (mut all, mut random) = (instances.to_vec(), fastrand::Rng::with_seed(0));
    for instance in instances {
        let mut found = Vec::new();
        objects(instance, String::new(), &mut found);
        let members: Vec<_> = found.iter().flat_map(|object| object.1).collect();
        for (path, own) in found.iter().rev().take(40) {
            let mut vary = |change: &dyn Fn(&mut serde_json::Map<String, Value>)| {
                let mut copy = instance.clone();
                change(copy.pointer_mut(path).unwrap().as_object_mut().unwrap());
                all.push(copy);
            };
            vary(&|object| drop(object.insert("zz_invented".to_owned(), json!(1))));
            if let Some((key, value)) = random.choice(&members) {
                vary(&|object| drop(object.insert((*key).clone(), (*value).clone())));
            }
            if let Some(key) = random.choice(own.keys()) {
                vary(&|object| drop(object.remove(key)));
            }
        }
    }
    all
}

#[test]
fn random_schemas_are_proved_and_closed() {
    let drafts = [
        None,
        Some("https://json-schema.org/draft/2020-12/schema"),
        Some("http://json-schema.org/draft-07/schema#"),
    ];
    let (mut leaking, mut proved, mut exact) = (0, 0, 0);
    for seed in seeds() {
        let (mut schema, payloads) = generated(seed);
        if let Some(uri) = drafts[seed as usize % drafts.len()] {
            schema["$schema"] = json!(uri);
        }
        let result = check(&schema.to_string(), &variations(&payloads));
        (leaking, proved, exact) = (
            leaking + usize::from(result.leaks),
            proved + usize::from(result.proved),
            exact + usize::from(result.leaks && result.exact),
        );
    }
    // Many random schemas admit nothing, or recurse under `unevaluated*`. This only shows that the checks had work to do.
    assert!(
        proved * 2 > leaking && exact * 2 > leaking,
        "{leaking} leak, {proved} are proved, {exact} close exactly"
    );
}

#[test]
fn closing_one_object_breaks_nothing() {
    for (schema, payloads) in seeds().step_by(3).map(generated) {
        let (text, payloads) = (schema.to_string(), variations(&payloads));
        let written = outcomes(&text, &payloads, Keys::AsWritten);
        for leak in audit(&source(&text)).findings.iter().filter(|finding| finding.object.is_some()).take(3) {
            let closed = close_schema(&source(&text), leak.object).unwrap().text;
            for (payload, (before, after)) in
                payloads.iter().zip(written.iter().zip(outcomes(&closed, &payloads, Keys::AsWritten)))
            {
                assert!(
                    *before == Outcome::Slipped || before.verdict() == after.verdict(),
                    "{payload}\nschema: {text}\nclosed: {closed}"
                );
            }
        }
    }
}

fn closed(schema: Value) -> Value {
    let text = schema.to_string();
    assert!(check(&text, &[]).exact);
    serde_json::from_str(&close_schema(&source(text), None).unwrap().text).unwrap()
}

#[test]
fn formatting_and_order_are_kept() {
    let text = |source: SchemaSource| close_schema(&source, None).unwrap().text;
    let spread = "\u{feff}{\r\n\t\"required\": [\"é\"],\r\n\t\"properties\": {\r\n\t\t\"n\": { \"properties\": {}, \"maximum\": 1.0 }\r\n\t}\r\n}\r\n";
    let expected = "\u{feff}{\r\n\t\"required\": [\"é\"],\r\n\t\"properties\": {\r\n\t\t\"n\": { \"properties\": {}, \"maximum\": 1.0, \"additionalProperties\": false },\r\n\t\t\"é\": {}\r\n\t},\r\n\t\"additionalProperties\": false\r\n}\r\n";
    assert_eq!(text(source(spread)), expected);
    assert_eq!(
        text(source(r#"{"properties":{},"required":["a"]}"#)),
        r#"{"properties":{"a":{}},"required":["a"],"additionalProperties":false}"#
    );
}

#[test]
fn a_definition_is_closed_itself_unless_a_use_extends_it() {
    let (part, reference) = (json!({ "properties": { "a": {} } }), json!({ "$ref": "#/$defs/part" }));
    let alone = closed(json!({ "items": reference, "$defs": { "part": part } }));
    assert_eq!(
        alone,
        json!({ "items": reference, "$defs": { "part": { "properties": { "a": {} }, "additionalProperties": false } } })
    );

    let mut schema = json!({ "prefixItems": [reference, { "allOf": [reference], "properties": { "b": {} } }], "$defs": { "part": part } });
    let hoisted = closed(schema.clone());
    assert_eq!(hoisted["$defs"]["part"], part);
    assert_eq!(
        hoisted["prefixItems"],
        json!([
            { "allOf": [reference], "properties": { "a": {} }, "additionalProperties": false },
            { "allOf": [reference], "properties": { "a": {}, "b": {} }, "additionalProperties": false },
        ])
    );

    schema["$schema"] = json!("https://json-schema.org/draft/2020-12/schema");
    assert_eq!(
        closed(schema)["prefixItems"],
        json!([
            { "$ref": "#/$defs/part", "unevaluatedProperties": false },
            { "allOf": [reference], "properties": { "b": {} }, "unevaluatedProperties": false },
        ])
    );
}

#[test]
fn a_tagged_union_is_closed_branch_by_branch() {
    let branch = |tag: u8, name: &str| json!({ "properties": { "kind": { "const": tag }, name: {} } });
    let result = closed(
        json!({ "properties": { "id": {} }, "required": ["kind"], "oneOf": [branch(1, "a"), branch(2, "b")] }),
    );
    assert_eq!(
        result["oneOf"][0],
        json!({ "properties": { "kind": { "const": 1 }, "a": {}, "id": {} }, "additionalProperties": false })
    );
    assert_eq!(result.as_object().unwrap().len(), 3);
}

#[test]
fn questions_maps_and_extension_zones_are_left_alone() {
    let listed = json!({ "properties": { "a": { "const": 1 } } });
    let schema = json!({ "additionalProperties": { "type": "object" }, "properties": {}, "if": listed, "not": listed, "contains": listed });
    assert_eq!(closed(schema.clone()), schema);
}

#[test]
fn a_recursive_object_under_an_ambiguous_union_closes_exactly() {
    let node =
        |name: &str| json!({ "properties": { name: {}, "next": { "$ref": format!("#/$defs/{name}") } } });
    let schema = json!({ "oneOf": [{ "$ref": "#/$defs/a", "minProperties": 2 }, { "$ref": "#/$defs/b", "required": ["next"] }], "$defs": { "a": node("a"), "b": node("b") } });
    let result = check(
        &schema.to_string(),
        &variations(&[
            json!({ "next": { "b": 1, "next": { "b": 1, "next": {} } } }),
            json!({ "a": 1, "next": { "a": 1 } }),
        ]),
    );
    assert!(result.exact && result.proved);
}

#[test]
fn what_cannot_be_closed_exactly_is_left_open_with_the_reason() {
    let schema = json!({ "patternProperties": { "a": { "properties": { "x": {} } }, "b": { "properties": { "y": {} } } } });
    let result = close_schema(&source(&schema), None).unwrap();
    let reasons: Vec<_> =
        result.left_open.iter().map(|open| (open.place.pointer.as_str(), open.reason)).collect();
    assert_eq!(
        reasons,
        [
            ("/patternProperties/a", Obstacle::OverlappingPatterns),
            ("/patternProperties/b", Obstacle::OverlappingPatterns)
        ]
    );
    assert_eq!(result.text.matches("additionalProperties").count(), 1);
}

#[test]
fn overrides_decide_what_is_closed() {
    let schema = json!({ "properties": { "keep": { "properties": {} }, "shut": { "type": "object" } } });
    let overrides =
        [("#/properties/keep".to_owned(), Force::Open), ("#/properties/shut".to_owned(), Force::Closed)]
            .into();
    let text = close_schema(&SchemaSource { overrides, ..source(&schema) }, None).unwrap().text;
    assert_eq!(
        serde_json::from_str::<Value>(&text).unwrap(),
        json!({
            "properties": { "keep": { "properties": {} }, "shut": { "type": "object", "additionalProperties": false } },
            "additionalProperties": false,
        })
    );
}

#[test]
fn an_object_of_a_referenced_schema_is_closed_at_its_use() {
    let resources = [("urn:part".to_owned(), r#"{"properties": {"a": {}}}"#.to_owned())].into();
    let text =
        close_schema(&SchemaSource { resources, ..source(r#"{"items": {"$ref": "urn:part"}}"#) }, None)
            .unwrap()
            .text;
    assert_eq!(
        text,
        r#"{"items": {"allOf": [{"$ref": "urn:part"}], "properties": {"a": {}}, "additionalProperties": false}}"#
    );
}
