//! `required` is a list in the parent. The boolean on a property is draft 3's form, and fails every later meta-schema.
//!
//! Bad: `{"properties": {"city": {"required": true}}}`. Good: `{"properties": {"city": {}}, "required": ["city"]}`.

use ajar_engine::json::{Kind, Tree, key_of};

use crate::{
    audit::{
        Finding, Flaw,
        written::{Parent, WrittenSchema, WrittenSubschema},
    },
    edit::PatchBuilder,
};

pub(super) fn check(text: &WrittenSchema, subschema: WrittenSubschema, findings: &mut Vec<Finding>) {
    let tape = text.tape();
    let Some((flag, is_required)) =
        tape.get(subschema.node, "required").and_then(|flag| Some((flag, tape.boolean(flag)?)))
    else {
        return;
    };
    let mut patch = PatchBuilder::new(text.document);
    match subschema.parent.filter(|parent| is_required && parent.keyword == "properties") {
        None => patch.remove(key_of(flag)),
        Some(Parent { node: parent, .. }) => {
            let (name, list) = (tape.text(key_of(subschema.node)), tape.get(parent, "required"));
            let is_listed =
                list.is_some_and(|list| tape.items(list).any(|item| tape.string(item) == Some(name)));
            // A parent with a boolean of its own has to be fixed first.
            if list.is_none_or(|list| tape.kind(list) == Kind::Array) {
                let names = (!is_listed).then(|| Tree::string(name)).into_iter().collect();
                patch.remove(key_of(flag));
                patch.extend(parent, "required", &Tree::Array(names));
            }
        }
    }
    findings.push(Finding::in_text(Flaw::BooleanRequired, text.document, flag).with_fix(patch));
}
