//! In drafts 4 to 7, everything beside a `$ref` is ignored.
//!
//! Bad: `{"$ref": "#/definitions/name", "maxLength": 9}`. Good: `{"allOf": [{"$ref": "#/definitions/name"}], "maxLength": 9}`.

use ajar_engine::json::Tree;

use crate::{
    audit::{
        Finding, Flaw,
        text::{Spot, Text},
    },
    edit::Patch,
};

pub(super) fn check(text: &Text, spot: Spot, findings: &mut Vec<Finding>) {
    let tape = text.tape();
    let Some(target) = tape.get(spot.node, "$ref").filter(|_| spot.dialect.draft.ignores_ref_siblings())
    else {
        return;
    };
    let ignored: Vec<_> = tape
        .keys(spot.node)
        .filter(|&key| spot.dialect.keyword(tape.text(key)).is_some_and(|keyword| keyword.asserts()))
        .collect();
    let Some(&first) = ignored.first() else { return };
    let (mut patch, wrapped) =
        (Patch::default(), Tree::Array(vec![Tree::pair("$ref", Tree::copy(tape, target))]));
    match tape.get(spot.node, "allOf") {
        None => patch.replace_member(target, "allOf", wrapped),
        Some(_) => {
            patch.remove(spot.node, target - 1);
            patch.extend(tape, spot.node, "allOf", wrapped);
        }
    }
    let flaw = Flaw::IgnoredRefSiblings {
        keywords: ignored.iter().map(|&key| tape.text(key).to_owned()).collect(),
        draft: spot.dialect.draft,
    };
    findings.push(Finding::in_text(flaw, &text.document, first).with_fix(&text.document, &patch));
}
