//! `nullable` is OpenAPI 3.0's keyword. JSON Schema ignores it, so `null` is still rejected.
//!
//! Bad: `{"type": "string", "nullable": true}`. Good: `{"type": ["string", "null"]}`.

use ajar_engine::{
    json::{Kind, Tree},
    schema::Flavour,
};

use crate::{
    audit::{
        Finding, Flaw,
        text::{Spot, Text, stated_types},
    },
    edit::Patch,
};

pub(super) fn check(text: &Text, spot: Spot, findings: &mut Vec<Finding>) {
    if spot.dialect.flavour != Flavour::Standard {
        return;
    }
    let tape = text.tape();
    let Some(flag) = tape.get(spot.node, "nullable").filter(|&flag| tape.boolean(flag) == Some(true)) else {
        return;
    };
    let mut patch = Patch::default();
    let is_plain =
        ["$ref", "allOf", "anyOf", "oneOf", "const"].iter().all(|name| tape.get(spot.node, name).is_none());
    if let (Some(types), Some(value), true) =
        (stated_types(tape, spot.node), tape.get(spot.node, "type"), is_plain)
    {
        patch.remove(spot.node, flag - 1);
        match (types.has(Kind::Null), tape.kind(value)) {
            (true, _) => {}
            (_, Kind::Array) => {
                patch.extend(tape, spot.node, "type", Tree::Array(vec![Tree::string("null")]))
            }
            _ => patch.replace(value, Tree::Array(vec![Tree::copy(tape, value), Tree::string("null")])),
        }
        if tape
            .get(spot.node, "enum")
            .is_some_and(|values| tape.items(values).all(|value| tape.kind(value) != Kind::Null))
        {
            patch.extend(tape, spot.node, "enum", Tree::Array(vec![Tree::scalar("null")]));
        }
    }
    findings.push(Finding::in_text(Flaw::Nullable, &text.document, flag).with_fix(&text.document, &patch));
}
