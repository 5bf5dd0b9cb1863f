//! A definition is open, and nothing in this schema uses it. It is no leak here, but would be one wherever it is used.
//!
//! Audit the schema that refers to it, which can close it at that use.

use ajar_engine::json::key_of;

use crate::audit::{
    Finding, Flaw, Severity,
    written::{WrittenSchema, WrittenSubschema},
};

pub(super) fn check(text: &WrittenSchema, subschema: WrittenSubschema, findings: &mut Vec<Finding>) {
    let tape = text.tape();
    let has = |name| tape.get(subschema.node, name).is_some();
    let is_definition =
        subschema.parent.is_some_and(|parent| matches!(parent.keyword, "$defs" | "definitions"));
    let is_unused = text.in_use.as_ref().is_some_and(|in_use| !in_use.contains(&subschema.node));
    if is_definition
        && is_unused
        && has("properties")
        && !has("additionalProperties")
        && !has("unevaluatedProperties")
    {
        let flaw = Flaw::UnusedOpenDefinition { name: tape.text(key_of(subschema.node)).to_owned() };
        findings.push(Finding::new(Severity::Advice, flaw, text.document.place(subschema.node)));
    }
}
