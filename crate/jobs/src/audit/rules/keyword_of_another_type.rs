//! A keyword speaks of one kind of value and passes all others, so beside a `type` that excludes that kind it checks nothing.
//!
//! Bad: `{"type": "array", "maxLength": 3}`. Good: `{"type": "array", "maxItems": 3}`.

use ajar_engine::json::{Kind, key_of};
use ajar_input::schemas::stated_types;

use crate::{
    audit::{
        Finding, Flaw,
        written::{WrittenSchema, WrittenSubschema},
    },
    edit::PatchBuilder,
};

const BY_KIND: [(&str, Kind, &[&str]); 4] = [
    ("string", Kind::String, &["minLength", "maxLength", "pattern"]),
    ("number", Kind::Integer, &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"]),
    ("array", Kind::Array, &["minItems", "maxItems", "items", "prefixItems", "uniqueItems", "contains"]),
    (
        "object",
        Kind::Object,
        &[
            "minProperties",
            "maxProperties",
            "properties",
            "required",
            "patternProperties",
            "additionalProperties",
        ],
    ),
];

pub(super) fn check(text: &WrittenSchema, subschema: WrittenSubschema, findings: &mut Vec<Finding>) {
    let tape = text.tape();
    let Some(types) = stated_types(tape, subschema.node) else { return };
    let (own, foreign): (Vec<_>, Vec<_>) = BY_KIND.iter().partition(|entry| types.has(entry.1));
    for &(applies, _, keywords) in foreign {
        for (index, keyword) in keywords.iter().enumerate() {
            // A boolean `required` has a rule of its own.
            let Some(value) = tape
                .get(subschema.node, keyword)
                .filter(|&value| *keyword != "required" || tape.kind(value) == Kind::Array)
            else {
                continue;
            };
            // Each list starts with its least and its most. Between sizes, the right one is plain; for a number it is a guess.
            let mut patch = PatchBuilder::new(text.document);
            if let [(name, _, counterparts)] = own.as_slice()
                && index < 2
                && ![*name, applies].contains(&"number")
                && tape.get(subschema.node, counterparts[index]).is_none()
            {
                patch.rename(key_of(value), counterparts[index]);
            }
            let flaw = Flaw::KeywordOfAnotherType { keyword: (*keyword).to_owned(), applies };
            findings.push(Finding::in_text(flaw, text.document, value).with_fix(patch));
        }
    }
}
