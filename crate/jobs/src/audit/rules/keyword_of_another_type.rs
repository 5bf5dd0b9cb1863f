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

/// The keywords that speak of one kind of value.
struct Family {
    type_name: &'static str,
    kind: Kind,
    /// The keywords for its least and greatest size. A number has none.
    sizes: &'static [&'static str],
    others: &'static [&'static str],
}

const FAMILIES: [Family; 4] = [
    Family {
        type_name: "string",
        kind: Kind::String,
        sizes: &["minLength", "maxLength"],
        others: &["pattern"],
    },
    Family {
        type_name: "number",
        kind: Kind::Integer,
        sizes: &[],
        others: &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"],
    },
    Family {
        type_name: "array",
        kind: Kind::Array,
        sizes: &["minItems", "maxItems"],
        others: &["items", "prefixItems", "uniqueItems", "contains"],
    },
    Family {
        type_name: "object",
        kind: Kind::Object,
        sizes: &["minProperties", "maxProperties"],
        others: &["properties", "required", "patternProperties", "additionalProperties"],
    },
];

pub(super) fn check(text: &WrittenSchema, subschema: WrittenSubschema, findings: &mut Vec<Finding>) {
    let tape = text.tape();
    let Some(types) = stated_types(tape, subschema.node) else { return };
    let (own, foreign): (Vec<_>, Vec<_>) = FAMILIES.iter().partition(|family| types.has(family.kind));
    for family in foreign {
        for (index, keyword) in family.sizes.iter().chain(family.others).enumerate() {
            // A boolean `required` has a rule of its own.
            let Some(value) = tape
                .get(subschema.node, keyword)
                .filter(|&value| *keyword != "required" || tape.kind(value) == Kind::Array)
            else {
                continue;
            };
            // One size stands for another. What was meant by a bound on a number would be a guess.
            let mut patch = PatchBuilder::new(text.document);
            if let [own] = own.as_slice()
                && let Some(counterpart) = own.sizes.get(index).filter(|_| family.sizes.contains(keyword))
                && tape.get(subschema.node, counterpart).is_none()
            {
                patch.rename(key_of(value), counterpart);
            }
            let flaw =
                Flaw::KeywordOfAnotherType { keyword: (*keyword).to_owned(), applies: family.type_name };
            findings.push(Finding::in_text(flaw, text.document, value).with_fix(patch));
        }
    }
}
