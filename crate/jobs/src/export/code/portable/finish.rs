//! What is done to the rewritten schema as a whole: closing it, and then translating its patterns.

use ajar_engine::{
    draft::Draft,
    json::{Change, Tape, Tree, key_of, pointer_steps},
    mode::Keys,
    schema::{Holds, InPlace, Keyword, Schema, SchemaId, Subschema},
};

use super::write::Writer;
use crate::{
    close::{close_root, close_schema},
    export::code::{CodeLoss, CodeLossKind, export::Export, syntax::PatternDialect},
};

/// The most keys that closing may copy into the branches of one subschema.
const MAX_COPIES: usize = 4000;

/// The column as one schema that needs nothing else.
pub fn portable(export: &mut Export) -> Tree {
    let mut writer = Writer::new(export);
    let mut root = writer.document();
    if writer.export.settings.closes() {
        root = writer.closed(&root).unwrap_or_else(|| {
            writer.export.lose(Schema::ROOT, "", CodeLossKind::LeftOpen);
            root
        });
    }
    if export.runtime.is_none() {
        translate_patterns(&mut root, export.target.syntax.patterns);
    }
    root
}

impl Writer<'_, '_> {
    fn closed(&mut self, root: &Tree) -> Option<Tree> {
        self.source.schema = root.inline("");
        // Closing copies the keys beside a union into its branches, unless the draft promises `unevaluatedProperties`.
        let copies = |part: &Subschema| {
            part.object.as_ref().map_or(0, |rules| rules.properties.len())
                * part.in_place.iter().flat_map(InPlace::branches).count()
        };
        let crowded = self.export.schema.subschemas().iter().position(|part| copies(part) > MAX_COPIES);
        if let Some(id) = crowded {
            self.source
                .schema
                .replace_range(..1, &format!("{{\"$schema\":\"{}\",", Draft::Draft2020.meta_uri()));
            self.export.lose(
                id as SchemaId,
                "",
                CodeLossKind::Unevaluated { keyword: "unevaluatedProperties" },
            );
        }
        let closed = if self.export.settings.mode.keys == Keys::ClosedRoot {
            close_root(&self.source).ok()?
        } else {
            close_schema(&self.source, None).ok()?
        };
        for open in closed.left_open {
            let steps: Vec<_> = pointer_steps(&open.place.pointer).collect();
            let steps: Vec<_> = steps.iter().map(String::as_str).collect();
            let (id, steps) = match steps.as_slice() {
                ["$defs", name, steps @ ..] => (
                    self.definitions.iter().find(|(_, own)| own == name).map_or(Schema::ROOT, |(id, _)| *id),
                    steps,
                ),
                steps => (Schema::ROOT, steps),
            };
            let place = self.export.schema.place(id, steps);
            self.export.losses.push(CodeLoss { place, kind: CodeLossKind::LeftOpen, inherent: false });
        }
        let mut tape = Tape::new(closed.text);
        tape.read_document().ok()?;
        // python-jsonschema would go back to the draft's own validator on each recursion.
        if let Some(draft) = tape.get(Tape::ROOT, "$schema") {
            tape.hide(key_of(draft), Change::Dropped, Schema::ROOT);
        }
        Some(Tree::copy(&tape, Tape::ROOT))
    }
}

/// Closing reads patterns as ECMA-262, so they are translated last. One with no translation matches anything.
fn translate_patterns(tree: &mut Tree, dialect: PatternDialect) {
    let translate = |source: &str| dialect.translate(source).unwrap_or_default();
    let members = match tree {
        Tree::Array(items) => return items.iter_mut().for_each(|item| translate_patterns(item, dialect)),
        Tree::Object(members) => members,
        Tree::Scalar(_) => return,
    };
    for (keyword, value) in members {
        match (Keyword::named(keyword).map(|keyword| keyword.holds), &mut *value) {
            (Some(Holds::Schemas), _) => translate_patterns(value, dialect),
            (Some(Holds::SchemaMap), Tree::Object(entries)) => {
                for (name, inner) in entries {
                    if keyword == "patternProperties" {
                        *name = translate(name);
                    }
                    translate_patterns(inner, dialect);
                }
            }
            (_, Tree::Scalar(json)) if keyword == "pattern" => {
                let mut tape = Tape::new(json.clone());
                if tape.read_document().is_ok() {
                    *value = Tree::string(&translate(tape.text(Tape::ROOT)));
                }
            }
            _ => {}
        }
    }
}
