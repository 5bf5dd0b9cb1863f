//! One schema on its way into one target: what the column asks for, and the losses so far.

use ajar_analysis::{graph::Graph, model::Settings};
use ajar_engine::{
    json::abridge,
    schema::{Schema, SchemaId},
};
use hashbrown::HashSet;

use super::{CodeLoss, CodeLossKind, syntax::format_pattern, target::Target};
use crate::predict::RuntimeOptions;

/// The most characters of a pattern that a loss quotes.
const QUOTED_LENGTH: usize = 60;

pub struct Export<'s> {
    pub graph: &'s Graph<'s>,
    pub schema: &'s Schema,
    pub target: &'static Target,
    pub settings: Settings,
    /// The code is the one that this column of the target's library stands for, surprises included.
    pub runtime: Option<RuntimeOptions>,
    pub losses: Vec<CodeLoss>,
    /// An inherent loss has no subschema here, since it is listed only once.
    reported: HashSet<(Option<SchemaId>, CodeLossKind)>,
}

impl<'s> Export<'s> {
    pub fn new(
        graph: &'s Graph<'s>,
        target: &'static Target,
        settings: Settings,
        runtime: Option<RuntimeOptions>,
    ) -> Self {
        Self {
            graph,
            schema: graph.schema,
            target,
            settings,
            runtime,
            losses: Vec::new(),
            reported: HashSet::new(),
        }
    }

    pub fn lose(&mut self, id: SchemaId, keyword: &str, kind: CodeLossKind) {
        self.report(id, keyword, kind, false);
    }

    /// A loss that no code for the target could avoid. Each kind is listed at its first place only.
    pub fn lose_inherently(&mut self, id: SchemaId, keyword: &str, kind: CodeLossKind) {
        self.report(id, keyword, kind, true);
    }

    pub fn report(&mut self, id: SchemaId, keyword: &str, kind: CodeLossKind, inherent: bool) {
        if self.reported.insert(((!inherent).then_some(id), kind.clone())) {
            self.losses.push(CodeLoss { place: self.schema.place(id, &[keyword]), kind, inherent });
        }
    }

    /// A keyword that the code does not check in full.
    pub fn skip(&mut self, id: SchemaId, keyword: &'static str) {
        match self.target.is_static() {
            true => self.lose_inherently(id, keyword, CodeLossKind::StaticType { keyword }),
            false => self.lose(id, keyword, CodeLossKind::Unchecked { keyword }),
        }
    }

    /// A pattern in the target's dialect. One that has no translation is a loss.
    pub fn pattern(&mut self, id: SchemaId, source: &str) -> Option<String> {
        let translated = self.target.syntax.patterns.translate(source);
        if translated.is_none() {
            self.lose(id, "pattern", CodeLossKind::Pattern { pattern: abridge(source, QUOTED_LENGTH) });
        }
        translated
    }

    /// The same, but that a library's column hands the library the pattern as it is written.
    pub fn pattern_for_column(&mut self, id: SchemaId, source: &str) -> Option<String> {
        if self.runtime.is_some() { Some(source.to_owned()) } else { self.pattern(id, source) }
    }

    /// The ECMA-262 pattern that stands in for a format.
    pub fn format_pattern(&mut self, id: SchemaId, format: &str) -> Option<String> {
        let Some((pattern, is_exact)) = format_pattern(format) else {
            self.skip(id, "format");
            return None;
        };
        if !is_exact {
            self.lose(id, "format", CodeLossKind::Format { format: format.to_owned() });
        }
        Some(pattern)
    }
}
