//! Each rule, its fix, witnesses and the outline.

use ajar_engine::{
    mode::{Keys, Types},
    report::Outcome,
};
use ajar_input::schemas::looks_like_a_schema;
use ajar_jobs::audit::{Finding, Severity, audit, try_to_break};
use serde_json::{Value, json};

use crate::support::{cell, edited, source};

const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";

fn findings(schema: &str, rule: &str) -> Vec<Finding> {
    audit(&source(schema))
        .findings
        .into_iter()
        .filter(|finding| json!(finding.flaw)["rule"] == rule)
        .collect()
}

#[track_caller]
fn check(rule: &str, schema: Value, pointers: &[&str]) {
    let found = findings(&schema.to_string(), rule);
    assert_eq!(found.iter().map(|finding| finding.place.pointer.as_str()).collect::<Vec<_>>(), pointers);
}

/// The rule fires, and its fix gives `expected`, on which it no longer does. In any layout.
#[track_caller]
fn check_fix(rule: &str, schema: Value, expected: Value) {
    for text in [schema.to_string(), serde_json::to_string_pretty(&schema).unwrap()] {
        let fixed = edited(&text, findings(&text, rule)[0].fix.as_ref().unwrap());
        assert_eq!(serde_json::from_str::<Value>(&fixed).unwrap(), expected);
        assert_eq!(findings(&fixed, rule), []);
    }
}

#[test]
fn leaks_are_found_at_any_depth_and_come_first() {
    let schema = json!({
        "$defs": { "line": { "properties": { "n": { "type": "integer" } } } },
        "additionalProperties": false,
        "properties": { "blob": { "type": "object" }, "lines": { "items": { "$ref": "#/$defs/line" } }, "map": { "additionalProperties": { "$ref": "#/$defs/line" } } },
    });
    let found = audit(&source(&schema)).findings;
    assert!(found.is_sorted_by_key(|finding| finding.severity));
    assert_eq!(
        (json!(found[0].flaw), found[0].place.pointer.as_str()),
        (json!({ "rule": "open-object", "path": "/lines/*" }), "/$defs/line")
    );
    assert_eq!(found[0].witness.as_deref(), Some(r#"{"lines": [{"unexpected": true}]}"#));
    assert_ne!(found[1].severity, Severity::Leak);
}

#[test]
fn what_admits_no_undeclared_key_is_no_leak() {
    for schema in [
        json!({ "properties": { "a": {} }, "propertyNames": { "enum": ["a"] } }),
        json!({ "patternProperties": { ".*": {} } }),
        json!({ "allOf": [{ "properties": { "a": {} } }], "unevaluatedProperties": false }),
        json!({ "properties": { "k": {} }, "oneOf": [{ "additionalProperties": false }, { "required": ["k"], "additionalProperties": true }] }),
        json!({ "not": { "properties": { "a": {} } } }),
    ] {
        check("open-object", schema, &[]);
    }
}

#[test]
fn witnesses_meet_bounds_formats_patterns_and_conditions() {
    for value in [
        json!({ "type": "number", "exclusiveMinimum": 0.2, "exclusiveMaximum": 0.3, "multipleOf": 0.07 }),
        json!({ "type": "integer", "maximum": -40, "multipleOf": 7 }),
        json!({ "type": "string", "pattern": "^(?!0)[A-F\\d]{2}(:[\\w-.]+)?\\/v\\d+$", "minLength": 12 }),
        json!({ "type": "array", "items": { "type": "string", "maxLength": 2 }, "minItems": 3, "uniqueItems": true }),
        json!({ "type": "array", "contains": { "const": 5 }, "minContains": 2 }),
        json!({ "type": "object", "minProperties": 2, "propertyNames": { "pattern": "^id-\\d$" } }),
        json!({ "type": "object", "required": ["k"], "properties": { "k": { "enum": [1, 2] } }, "if": { "properties": { "k": { "const": 1 } } }, "then": { "required": ["x"] }, "else": false }),
        json!({ "oneOf": [{ "type": "integer" }, { "type": "number", "maximum": 10 }] }),
        json!({ "anyOf": [{ "$ref": "#" }, { "type": "null" }] }),
    ] {
        let schema = json!({ "type": "object", "properties": { "v": value }, "required": ["v"] });
        let witness = findings(&schema.to_string(), "open-object")
            .into_iter()
            .find(|leak| leak.place.pointer.is_empty())
            .unwrap()
            .witness;
        assert_eq!(
            cell(&schema, &witness.unwrap_or_else(|| panic!("{value}")), Keys::AsWritten, Types::Strict)
                .outcome,
            Outcome::Slipped
        );
    }
    let dated = json!({ "properties": { "on": { "type": "string", "format": "date" } }, "required": ["on"] });
    assert_eq!(
        findings(&dated.to_string(), "open-object")[0].witness.as_deref(),
        Some(r#"{"on": "2030-01-31", "unexpected": true}"#)
    );
}

#[test]
fn a_witness_leaves_a_recursion_by_the_branch_that_ends_it() {
    let leaf =
        json!({ "type": "object", "required": ["a", "b"], "additionalProperties": { "type": "null" } });
    let list = json!({ "type": "array", "minItems": 1, "items": { "anyOf": [{ "$ref": "#" }, leaf] } });
    let schema = json!({ "type": "object", "properties": { "all": list }, "required": ["all"] });
    assert_eq!(
        findings(&schema.to_string(), "open-object")[0].witness.as_deref(),
        Some(r#"{"all": [{"a": null, "b": null}], "unexpected": true}"#)
    );
}

#[test]
fn a_leak_that_cannot_be_proved_has_no_witness() {
    let schema = json!({ "properties": { "a": { "type": "string", "minLength": 2, "maxLength": 1 } }, "required": ["a"] });
    assert_eq!(findings(&schema.to_string(), "open-object")[0].witness, None);
}

#[test]
fn trying_to_break_it_makes_each_mistake_once() {
    let schema = r#"{"type": "object", "required": ["city"], "additionalProperties": false, "properties": {
        "city": {"type": "string"}, "unit": {"enum": ["kg"]}, "box": {"type": "object", "properties": {"n": {"type": "integer"}}}}}"#;
    let attempts: Value = try_to_break(&source(schema))
        .unwrap()
        .iter()
        .map(|attempt| json!([attempt.mistake, attempt.payload]))
        .collect();
    assert_eq!(
        attempts,
        json!([
            ["none", r#"{"city": "text"}"#],
            ["inventedKey", r#"{"city": "text", "unexpected": true}"#],
            ["inventedKey", r#"{"city": "text", "box": {"unexpected": true}}"#],
            ["misspeltKey", r#"{"city": "text", "uint": "kg"}"#],
            ["stringifiedNumber", r#"{"city": "text", "box": {"n": "1"}}"#],
            ["stringifiedObject", r#"{"city": "text", "box": "{}"}"#],
            ["nullForOptional", r#"{"city": "text", "unit": null}"#],
            ["enumCase", r#"{"city": "text", "unit": "KG"}"#],
        ])
    );
    assert_eq!(try_to_break(&source("false")).unwrap(), []);
}

#[test]
fn a_made_up_key_is_neither_sent_already_nor_declared() {
    let made = |schema: Value, mistake: &str| -> Vec<String> {
        let attempts = try_to_break(&source(schema)).unwrap().into_iter();
        attempts.filter(|attempt| json!(attempt.mistake) == mistake).map(|attempt| attempt.payload).collect()
    };
    let map = json!({ "type": "object", "minProperties": 1, "additionalProperties": { "type": "null" } });
    assert_eq!(made(map, "inventedKey"), [r#"{"unexpected": null, "Extra_1": true}"#]);
    let declared = json!({ "properties": { "unexpected": {} }, "additionalProperties": false });
    assert_eq!(made(declared, "inventedKey"), [r#"{"Extra_1": true}"#]);
    for required in [json!([]), json!(["from"])] {
        let empty = json!({ "type": "null" });
        let schema =
            json!({ "properties": { "form": empty, "from": empty, "unit": empty }, "required": required });
        assert!(made(schema, "misspeltKey")[0].ends_with(r#""uint": null}"#));
    }
}

#[test]
fn the_outline_shows_each_use_of_an_object() {
    let schema = r##"{"additionalProperties": false, "properties": {
        "plain": {"$ref": "#/$defs/spot"},
        "more": {"allOf": [{"$ref": "#/$defs/spot"}], "additionalProperties": true},
        "list": {"type": "array", "items": {"type": "object"}},
        "again": {"$ref": "#"}},
        "$defs": {"spot": {"properties": {}}}}"##;
    let nodes: Value = audit(&source(schema))
        .objects
        .iter()
        .map(|node| json!([node.depth, node.name, node.standing, node.address, node.repeats]))
        .collect();
    assert_eq!(
        nodes,
        json!([
            [0, "", "closed", "#", false],
            [1, "plain", "open", "#/properties/plain", false],
            [1, "more", "extensionZone", "#/properties/more", false],
            [1, "list[]", "freeForm", "#/properties/list/items", false],
            [1, "again", "closed", "#/properties/again", true],
        ])
    );
}

#[test]
fn a_free_form_object_is_advice_unless_it_is_the_root() {
    let severities = |schema: Value| {
        findings(&schema.to_string(), "free-form-object")
            .iter()
            .map(|finding| finding.severity)
            .collect::<Vec<_>>()
    };
    assert_eq!(severities(json!({ "type": "object" })), [Severity::Warning]);
    assert_eq!(
        severities(
            json!({ "properties": { "a": { "type": "object" }, "map": { "additionalProperties": true } } })
        ),
        [Severity::Advice]
    );
    assert_eq!(severities(json!({ "type": "string" })), []);
}

#[test]
fn arrays_and_properties_must_say_what_they_hold() {
    check(
        "array-without-items",
        json!({ "properties": { "a": { "type": "array" }, "b": { "type": "array", "allOf": [{ "items": true }] } } }),
        &["/properties/a"],
    );
    check(
        "untyped-property",
        json!({ "properties": { "a": { "title": "A" }, "b": {}, "c": { "enum": [1] } }, "allOf": [{ "properties": { "b": { "type": "null" } } }] }),
        &["/properties/a"],
    );
}

#[test]
fn misspelt_keywords() {
    check_fix(
        "misspelt-keyword",
        json!({ "additionalproperties": false }),
        json!({ "additionalProperties": false }),
    );
    check_fix(
        "misspelt-keyword",
        json!({ "items": { "requried": ["a"] } }),
        json!({ "items": { "required": ["a"] } }),
    );
    check_fix(
        "misspelt-keyword",
        json!({ "type": "string", "max": 3 }),
        json!({ "type": "string", "maxLength": 3 }),
    );
    check(
        "misspelt-keyword",
        json!({ "properties": { "requried": {} }, "default": { "tpye": 1 }, "x-type": 1, "readOnly": true, "note": "" }),
        &[],
    );
}

#[test]
fn misplaced_keywords() {
    let field = json!({ "type": "string" });
    check_fix(
        "missing-properties-wrapper",
        json!({ "a": field, "type": "object", "z": field }),
        json!({ "type": "object", "properties": { "a": field, "z": field } }),
    );
    check_fix("missing-properties-wrapper", json!({ "a": field }), json!({ "properties": { "a": field } }));
    check("missing-properties-wrapper", json!({ "items": { "$ref": "#/part" }, "part": field }), &[]);
    check_fix(
        "keyword-inside-properties",
        json!({ "properties": { "a": {}, "additionalProperties": false } }),
        json!({ "properties": { "a": {} }, "additionalProperties": false }),
    );
    check_fix(
        "keyword-inside-properties",
        json!({ "properties": { "required": ["a"] } }),
        json!({ "properties": {}, "required": ["a"] }),
    );
    check(
        "keyword-inside-properties",
        json!({ "properties": { "required": { "type": "boolean" }, "type": field } }),
        &[],
    );
    check_fix(
        "boolean-required",
        json!({ "properties": { "a": { "required": true } }, "required": ["b"] }),
        json!({ "properties": { "a": {} }, "required": ["b", "a"] }),
    );
    check("invalid-schema", json!({ "properties": { "a": { "required": true } } }), &[]);
}

#[test]
fn keywords_that_check_nothing() {
    check_fix(
        "invalid-schema",
        json!({ "additionalProperties": "false" }),
        json!({ "additionalProperties": false }),
    );
    check_fix("invalid-schema", json!({ "type": "String" }), json!({ "type": "string" }));
    check_fix(
        "keyword-of-another-type",
        json!({ "type": "array", "maxLength": 3 }),
        json!({ "type": "array", "maxItems": 3 }),
    );
    check(
        "keyword-of-another-type",
        json!({ "type": ["integer", "string"], "maxLength": 3, "minimum": 1, "items": {} }),
        &["/items"],
    );
    check_fix(
        "keyword-of-another-draft",
        json!({ "dependencies": { "a": ["b"] } }),
        json!({ "dependentRequired": { "a": ["b"] } }),
    );
    check(
        "keyword-of-another-draft",
        json!({ "$schema": DRAFT_7, "$defs": {}, "unevaluatedProperties": false }),
        &["/unevaluatedProperties"],
    );
    check("keyword-without-partner", json!({ "then": {}, "items": { "if": {}, "else": {} } }), &["/then"]);
    let sibling = |items: Value| json!({ "$schema": DRAFT_7, "items": items });
    check_fix(
        "ignored-ref-siblings",
        sibling(json!({ "$ref": "#", "maxItems": 1 })),
        sibling(json!({ "allOf": [{ "$ref": "#" }], "maxItems": 1 })),
    );
    check("ignored-ref-siblings", sibling(json!({ "$ref": "#", "title": "fine" })), &[]);
    check_fix(
        "nullable",
        json!({ "type": "string", "enum": ["a"], "nullable": true }),
        json!({ "type": ["string", "null"], "enum": ["a", null] }),
    );
}

#[test]
fn closed_so_that_nothing_fits() {
    let closed = |properties: Value| json!({ "properties": properties, "additionalProperties": false });
    let extension = json!({ "properties": { "b": {} } });
    check_fix(
        "closed-against-sibling",
        json!({ "allOf": [closed(json!({ "a": {} })), extension] }),
        json!({ "allOf": [closed(json!({ "a": {}, "b": {} })), extension] }),
    );
    check(
        "closed-against-sibling",
        json!({ "oneOf": [closed(json!({ "a": {} })), closed(json!({ "b": {} }))] }),
        &[],
    );
    check_fix(
        "forbidden-required-key",
        json!({ "required": ["a"], "additionalProperties": false }),
        json!({ "required": ["a"], "additionalProperties": false, "properties": { "a": {} } }),
    );
    check(
        "forbidden-required-key",
        json!({ "required": ["a"], "properties": { "a": false } }),
        &["/properties/a"],
    );
}

#[test]
fn advice() {
    let flaws = |schema: Value, rule| {
        findings(&schema.to_string(), rule).iter().map(|finding| json!(finding.flaw)).collect::<Vec<_>>()
    };
    let schema = json!({ "required": ["retryDelay"], "properties": {
        "retryDelay": { "type": "integer", "maximum": 9 }, "timeout_ms": { "type": "integer", "default": 5 }, "tag": { "enum": ["a"] },
    } });
    assert_eq!(flaws(schema.clone(), "optional-keys")[0]["keys"], json!(["tag"]));
    assert_eq!(flaws(schema.clone(), "unbounded-values")[0]["keys"], json!(["timeout_ms"]));
    check("name-without-unit", schema, &["/properties/retryDelay"]);
    check(
        "name-without-unit",
        json!({ "properties": { "amount": { "type": "number" }, "currency": {} } }),
        &[],
    );
    check("unused-open-definition", json!({ "$defs": { "a": { "properties": {} } } }), &["/$defs/a"]);
}

#[test]
fn other_json_is_not_taken_for_a_schema() {
    for other in [
        json!({ "name": "app", "type": "module" }),
        json!({ "$schema": "https://example.com/tsconfig", "compilerOptions": {} }),
        json!({ "type": "Feature", "properties": { "name": "Oslo" } }),
        json!({ "title": "A book", "description": "Long" }),
        json!([{ "type": "object" }]),
        json!({}),
    ] {
        assert_eq!(looks_like_a_schema(&source(&other).schema_text()), Some(false), "{other}");
    }
    for schema in [
        json!({ "$schema": DRAFT_7 }),
        json!({ "type": "object" }),
        json!({ "properties": { "a": { "type": "string" } }, "x": 1 }),
    ] {
        assert_eq!(looks_like_a_schema(&source(&schema).schema_text()), Some(true), "{schema}");
    }
}
