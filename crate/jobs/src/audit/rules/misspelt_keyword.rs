//! An unknown keyword is ignored, so a misspelt one checks nothing and nothing reports it.
//!
//! Bad: `"requried"`, `"additionalproperties"`, `"max"`. Good: `"required"`, `"additionalProperties"`, `"maximum"`.

use ajar_engine::{
    issues::distance,
    json::{Kind, NodeId, Tape, value_of},
    schema::{Holds, Keyword},
};
use ajar_input::schemas::{describes_a_value, stated_types};

use crate::{
    audit::{
        Finding, Flaw,
        written::{WrittenSchema, WrittenSubschema},
    },
    edit::PatchBuilder,
};

/// Common annotations that happen to look like a keyword.
const NOT_MISTAKES: [&str; 3] = ["note", "notes", "contents"];

pub(super) fn check(text: &WrittenSchema, subschema: WrittenSubschema, findings: &mut Vec<Finding>) {
    let tape = text.tape();
    for key in tape.keys(subschema.node) {
        let found = tape.text(key);
        if Keyword::named(found).is_some()
            || found.starts_with("x-")
            || found.starts_with('_')
            || NOT_MISTAKES.contains(&found)
        {
            continue;
        }
        let checking = Keyword::ALL.iter().filter(|keyword| keyword.asserts() || keyword.name == "$ref");
        let near = checking.filter_map(|keyword| Some((distance(found, keyword.name)?, keyword)));
        let nearest = near
            .min_by_key(|(distance, _)| *distance)
            .map(|(_, keyword)| keyword)
            .or_else(|| synonym(tape, subschema.node, found));
        // A field that was left outside `properties` may be called anything.
        let fits =
            |keyword: &&Keyword| keyword.holds == Holds::Schemas || !describes_a_value(tape, value_of(key));
        if let Some(keyword) = nearest.filter(fits) {
            let mut patch = PatchBuilder::new(text.document);
            if tape.get(subschema.node, keyword.name).is_none() {
                patch.rename(key, keyword.name);
            }
            let flaw = Flaw::MisspeltKeyword { found: found.to_owned(), keyword: keyword.name };
            findings.push(Finding::in_text(flaw, text.document, key).with_fix(patch));
        }
    }
}

/// What other validators call a keyword.
fn synonym(tape: &Tape, node: NodeId, found: &str) -> Option<&'static Keyword> {
    let is = |kind| stated_types(tape, node).is_some_and(|types| types.has(kind));
    Keyword::named(match found {
        "min" if is(Kind::String) => "minLength",
        "max" if is(Kind::String) => "maxLength",
        "min" if is(Kind::Array) => "minItems",
        "max" if is(Kind::Array) => "maxItems",
        "min" | "minValue" => "minimum",
        "max" | "maxValue" => "maximum",
        "regex" | "regexp" => "pattern",
        "unique" if is(Kind::Array) => "uniqueItems",
        "props" | "property" => "properties",
        _ => return None,
    })
}
