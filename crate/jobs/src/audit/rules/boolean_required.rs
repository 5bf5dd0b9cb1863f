//! `required` is a list in the parent. The boolean on a property is draft 3's form, and fails every later meta-schema.
//!
//! Bad: `{"properties": {"city": {"required": true}}}`. Good: `{"properties": {"city": {}}, "required": ["city"]}`.

use ajar_engine::json::{Kind, Tree, key_of};

use crate::{
    audit::{
        Finding, Flaw,
        text::{Spot, Text},
    },
    edit::Patch,
};

pub(super) fn check(text: &Text, spot: Spot, findings: &mut Vec<Finding>) {
    let tape = text.tape();
    let Some((flag, is_required)) =
        tape.get(spot.node, "required").and_then(|flag| Some((flag, tape.boolean(flag)?)))
    else {
        return;
    };
    let mut patch = Patch::default();
    match spot.parent.filter(|parent| is_required && tape.text(parent.1) == "properties") {
        None => patch.remove(spot.node, flag - 1),
        Some((parent, _)) => {
            let (name, list) = (tape.text(key_of(spot.node)), tape.get(parent, "required"));
            let is_listed =
                list.is_some_and(|list| tape.items(list).any(|item| tape.string(item) == Some(name)));
            // A parent with a boolean of its own has to be fixed first.
            if list.is_none_or(|list| tape.kind(list) == Kind::Array) {
                let names = (!is_listed).then(|| Tree::string(name)).into_iter().collect();
                patch.remove(spot.node, flag - 1);
                patch.extend(tape, parent, "required", Tree::Array(names));
            }
        }
    }
    findings
        .push(Finding::in_text(Flaw::BooleanRequired, &text.document, flag).with_fix(&text.document, &patch));
}
