//! `nullable` is OpenAPI 3.0's keyword. JSON Schema ignores it, so `null` is still rejected.
//!
//! Bad: `{"type": "string", "nullable": true}`. Good: `{"type": ["string", "null"]}`.

use ajar_engine::{
    json::{Kind, Tree, key_of},
    schema::Nullable,
};
use ajar_input::schemas::stated_types;

use crate::{
    audit::{
        Finding, Flaw,
        written::{WrittenSchema, WrittenSubschema},
    },
    edit::PatchBuilder,
};

pub(super) fn check(text: &WrittenSchema, subschema: WrittenSubschema, findings: &mut Vec<Finding>) {
    if subschema.dialect.options.nullable != Nullable::Ignored {
        return;
    }
    let tape = text.tape();
    let Some(flag) = tape.get(subschema.node, "nullable").filter(|&flag| tape.boolean(flag) == Some(true))
    else {
        return;
    };
    let mut patch = PatchBuilder::new(text.document);
    let is_plain = ["$ref", "allOf", "anyOf", "oneOf", "const"]
        .iter()
        .all(|name| tape.get(subschema.node, name).is_none());
    if let (Some(types), Some(value), true) =
        (stated_types(tape, subschema.node), tape.get(subschema.node, "type"), is_plain)
    {
        patch.remove(key_of(flag));
        match (types.has(Kind::Null), tape.kind(value)) {
            (true, _) => {}
            (_, Kind::Array) => {
                patch.extend(subschema.node, "type", &Tree::Array(vec![Tree::string("null")]))
            }
            _ => patch.replace(value, &Tree::Array(vec![Tree::copy(tape, value), Tree::string("null")])),
        }
        if tape
            .get(subschema.node, "enum")
            .is_some_and(|values| tape.items(values).all(|value| tape.kind(value) != Kind::Null))
        {
            patch.extend(subschema.node, "enum", &Tree::Array(vec![Tree::scalar("null")]));
        }
    }
    findings.push(Finding::in_text(Flaw::Nullable, text.document, flag).with_fix(patch));
}
