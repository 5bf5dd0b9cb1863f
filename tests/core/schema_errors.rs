//! Schemas that cannot be used, and references between documents.

use ajar_engine::{
    mode::{Keys, Types},
    report::Verdict,
};
use ajar_session::{Session, scenario::Scenario};
use serde_json::{Value, json};

use crate::support::{column, delivered, only_cell, scenario};

/// Each error as `[address, kind, hint]`.
fn errors_of(scenario: Scenario) -> Value {
    let errors = Session::run(scenario).summary().schema_errors;
    errors
        .iter()
        .map(|error| json!([error.place.address(), json!(error.problem)["kind"], json!(error.hint)["kind"]]))
        .collect()
}

fn errors(schema: Value) -> Value {
    errors_of(scenario(schema, "", &[]))
}

#[test]
fn a_meta_schema_failure_is_reported_at_its_keyword() {
    assert_eq!(
        errors(json!({ "properties": { "a": { "required": true } } })),
        json!([["#/properties/a/required", "type", "requiredIsAList"]])
    );
    assert_eq!(errors(json!({ "type": "strng" })), json!([["#/type", "choice", "didYouMean"]]));
    assert_eq!(
        errors(json!({ "items": { "minLength": -1 } })),
        json!([["#/items/minLength", "minimum", null]])
    );
    assert_eq!(errors(json!({ "properties": { "a": "string" } })), json!([["#/properties/a", "type", null]]));
    assert_eq!(errors(json!([])), json!([["#", "type", null]]));
}

#[test]
fn a_schema_of_an_older_draft_is_told_so() {
    assert_eq!(
        errors(json!({ "minimum": 0, "exclusiveMinimum": true })),
        json!([["#/exclusiveMinimum", "type", "validInDraft"]])
    );
    assert_eq!(
        errors(
            json!({ "$schema": "https://json-schema.org/draft-04/schema", "minimum": 0, "exclusiveMinimum": true })
        ),
        json!([])
    );
}

#[test]
fn what_cannot_be_resolved_or_compiled_is_an_error_not_a_pass() {
    assert_eq!(errors(json!({ "$ref": "#/$defs/gone" })), json!([["#/$ref", "brokenReference", null]]));
    assert_eq!(
        errors(json!({ "$ref": "https://example.com/a.json" })),
        json!([["#/$ref", "missingResource", null]])
    );
    assert_eq!(
        errors(json!({ "$schema": "http://json-schema.org/draft-03/schema#" })),
        json!([["#/$schema", "unknownDialect", null]])
    );
    assert_eq!(
        errors(json!({ "patternProperties": { "(": {} } })),
        json!([["#/patternProperties/(", "badPattern", null]])
    );
    assert_eq!(errors(json!({ "pattern": "\\Aa\\Z" })), json!([["#/pattern", "badPattern", null]]));
    assert_eq!(
        errors(json!({ "$ref": "#/parts/a", "parts": { "a": { "minimum": "1" } } })),
        json!([["#/parts/a/minimum", "type", null]])
    );
}

#[test]
fn patterns_and_references_as_people_write_them_work() {
    let schema = json!({ "$ref": "#/$defs/List<my name>", "$defs": { "List<my name>": { "pattern": "^[\\w-.]+\\_$" } } });
    let passes = |payload| delivered(&schema, payload, Keys::AsWritten, Types::Strict).is_some();
    assert_eq!([passes(r#""a-b._""#), passes(r#""a b_""#)], [true, false]);
}

#[test]
fn resources_are_found_by_uri_and_errors_point_into_them() {
    let with = |root: Value, name: &str, text: &str| Scenario {
        resources: [(name.to_owned(), text.to_owned())].into(),
        ..scenario(root, "1", &[column(Keys::AsWritten, Types::Strict)])
    };
    let relative = json!({ "$id": "https://example.com/dir/main.json", "$ref": "part.json" });
    for name in ["part.json", "https://example.com/dir/part.json", "HTTPS://EXAMPLE.COM/dir/part.json#"] {
        let cell = only_cell(with(relative.clone(), name, r#"{"minimum": 2}"#));
        assert_eq!(
            (cell.verdict, cell.errors[0].schema.as_ref().unwrap().address()),
            (Verdict::Reject, format!("{name}#/minimum"))
        );
    }
    assert_eq!(
        errors_of(with(json!({ "$ref": "p" }), "p", r#"{"minimum": []}"#)),
        json!([["p#/minimum", "type", null]])
    );
    assert_eq!(errors_of(with(json!({ "$ref": "p" }), "p", "{,}")), json!([["p#", "syntax", null]]));
}

#[test]
fn an_embedded_resource_meets_its_own_meta_schema() {
    let old = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "$id": "urn:old", "items": [{ "type": "string" }] });
    let schema = json!({ "$ref": "urn:old", "$defs": { "old": old } });
    assert_eq!(delivered(&schema, "[1]", Keys::AsWritten, Types::Strict), None);
    assert_eq!(
        delivered(&schema, r#"["a",1]"#, Keys::AsWritten, Types::Strict).as_deref(),
        Some(r#"["a",1]"#)
    );
}
