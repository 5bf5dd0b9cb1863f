//! The keyword belongs to an earlier or later draft than the schema's, so validators ignore it, or may.
//!
//! Bad: `"dependencies"` in 2020-12, `"const"` in draft 4. Good: `"dependentRequired"`, `"enum"`.

use ajar_engine::{
    json::{Kind, Tree, value_of},
    schema::Keyword,
};

use crate::{
    audit::{
        Finding, Flaw,
        written::{WrittenSchema, WrittenSubschema},
    },
    edit::PatchBuilder,
};

pub(super) fn check(text: &WrittenSchema, subschema: WrittenSubschema, findings: &mut Vec<Finding>) {
    let tape = text.tape();
    for key in tape.keys(subschema.node) {
        let (name, value) = (tape.text(key), value_of(key));
        let checks = |keyword: &&Keyword| keyword.asserts() || keyword.name.ends_with("Ref");
        if Keyword::named(name).filter(checks).is_none_or(|keyword| {
            subschema.dialect.knows(keyword) && !keyword.is_retired_in(subschema.dialect.draft)
        }) {
            continue;
        }
        let lists = || tape.children(value).map(|child| tape.kind(child) == Kind::Array);
        let counterpart = match name {
            "const" => Some("enum"),
            "prefixItems" => Some("items"),
            "dependentRequired" | "dependentSchemas" => Some("dependencies"),
            "dependencies" if lists().all(|is_list| is_list) => Some("dependentRequired"),
            "dependencies" if !lists().any(|is_list| is_list) => Some("dependentSchemas"),
            _ => None,
        };
        let mut patch = PatchBuilder::new(text.document);
        if let Some(counterpart) = counterpart.filter(|name| tape.get(subschema.node, name).is_none()) {
            patch.rename(key, counterpart);
            if name == "const" {
                patch.replace(value, &Tree::Array(vec![Tree::copy(tape, value)]));
            }
        }
        let flaw = Flaw::KeywordOfAnotherDraft { keyword: name.to_owned(), draft: subschema.dialect.draft };
        findings.push(Finding::in_text(flaw, text.document, key).with_fix(patch));
    }
}
