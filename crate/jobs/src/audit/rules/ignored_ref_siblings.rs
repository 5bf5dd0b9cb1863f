//! In drafts 4 to 7, everything beside a `$ref` is ignored.
//!
//! Bad: `{"$ref": "#/definitions/name", "maxLength": 9}`. Good: `{"allOf": [{"$ref": "#/definitions/name"}], "maxLength": 9}`.

use ajar_engine::json::{Tree, key_of};

use crate::{
    audit::{
        Finding, Flaw,
        written::{WrittenSchema, WrittenSubschema},
    },
    edit::PatchBuilder,
};

pub(super) fn check(text: &WrittenSchema, subschema: WrittenSubschema, findings: &mut Vec<Finding>) {
    let tape = text.tape();
    let Some(target) =
        tape.get(subschema.node, "$ref").filter(|_| subschema.dialect.draft.ignores_ref_siblings())
    else {
        return;
    };
    let ignored: Vec<_> = tape
        .keys(subschema.node)
        .filter(|&key| subschema.dialect.keyword(tape.text(key)).is_some_and(|keyword| keyword.asserts()))
        .collect();
    let Some(&first) = ignored.first() else { return };
    let (mut patch, wrapped) =
        (PatchBuilder::new(text.document), Tree::Array(vec![Tree::pair("$ref", Tree::copy(tape, target))]));
    match tape.get(subschema.node, "allOf") {
        None => {
            patch.rename(key_of(target), "allOf");
            patch.replace(target, &wrapped);
        }
        Some(_) => {
            patch.remove(key_of(target));
            patch.extend(subschema.node, "allOf", &wrapped);
        }
    }
    let flaw = Flaw::IgnoredRefSiblings {
        keywords: ignored.iter().map(|&key| tape.text(key).to_owned()).collect(),
        draft: subschema.dialect.draft,
    };
    findings.push(Finding::in_text(flaw, text.document, first).with_fix(patch));
}
