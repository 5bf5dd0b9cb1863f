//! A keyword is one level too deep, where it declares a key of that name and checks nothing.
//!
//! Bad: `{"properties": {"additionalProperties": false}}`. Good: `{"properties": {}, "additionalProperties": false}`.

use ajar_engine::json::{Kind, Tree, value_of};

use crate::{
    audit::{
        Finding, Flaw,
        written::{WrittenSchema, WrittenSubschema},
    },
    edit::PatchBuilder,
};

pub(super) fn check(text: &WrittenSchema, subschema: WrittenSubschema, findings: &mut Vec<Finding>) {
    let tape = text.tape();
    let Some(properties) = tape.get(subschema.node, "properties") else { return };
    for key in tape.keys(properties) {
        let (keyword, value) = (tape.text(key), value_of(key));
        // Real keys may have these names too, but their schemas do not look like this.
        let is_misplaced = match keyword {
            "additionalProperties" | "unevaluatedProperties" => tape.boolean(value) == Some(false),
            "required" | "anyOf" | "oneOf" | "allOf" => tape.kind(value) == Kind::Array,
            "type" => tape.string(value) == Some("object"),
            _ => false,
        };
        if is_misplaced {
            let mut patch = PatchBuilder::new(text.document);
            match tape.get(subschema.node, keyword) {
                None => {
                    patch.remove(key);
                    patch.add(subschema.node, keyword, &Tree::copy(tape, value));
                }
                Some(outer) if tape.to_json(outer) == tape.to_json(value) => patch.remove(key),
                Some(_) => {}
            }
            let flaw = Flaw::KeywordInsideProperties { keyword: keyword.to_owned() };
            findings.push(Finding::in_text(flaw, text.document, key).with_fix(patch));
        }
    }
}
