//! Fields are written straight into an object's schema, where they are unknown keywords and check nothing.
//!
//! Bad: `{"type": "object", "city": {"type": "string"}}`. Good: the same, with `city` inside `"properties"`.

use ajar_engine::{
    issues::distance,
    json::{Kind, NodeId, Tree, value_of},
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

pub(super) fn check(text: &WrittenSchema, subschema: WrittenSubschema, findings: &mut Vec<Finding>) {
    let tape = text.tape();
    let properties = tape.get(subschema.node, "properties");
    let is_field = |&key: &NodeId| {
        let name = tape.text(key);
        let takes_a_schema =
            |keyword: &Keyword| keyword.holds == Holds::Schemas && distance(name, keyword.name).is_some();
        // A field may be named like a keyword that takes only text.
        (Keyword::named(name).is_none()
            || matches!(name, "description" | "title" | "format" | "pattern" | "id"))
            && !name.starts_with(['$', '_'])
            && !name.starts_with("x-")
            && describes_a_value(tape, value_of(key))
            && !Keyword::ALL.iter().any(takes_a_schema)
            && !text.in_use.as_ref().is_some_and(|in_use| in_use.contains(&value_of(key)))
    };
    let fields: Vec<_> = tape.keys(subschema.node).filter(is_field).collect();
    if fields.is_empty() || stated_types(tape, subschema.node).is_some_and(|types| !types.has(Kind::Object)) {
        return;
    }
    let mut patch = PatchBuilder::new(text.document);
    if properties.is_none_or(|listed| {
        tape.kind(listed) == Kind::Object
            && fields.iter().all(|&key| tape.get(listed, tape.text(key)).is_none())
    }) {
        fields.iter().for_each(|&key| patch.remove(key));
        let moved = fields.iter().map(|&key| (tape.text(key).to_owned(), Tree::copy(tape, value_of(key))));
        patch.extend(subschema.node, "properties", &Tree::Object(moved.collect()));
    }
    let flaw = Flaw::MissingPropertiesWrapper {
        keys: fields.iter().map(|&key| tape.text(key).to_owned()).collect(),
    };
    findings.push(Finding::in_text(flaw, text.document, fields[0]).with_fix(patch));
}
