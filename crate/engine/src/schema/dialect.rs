//! Dialects: a draft, its vocabularies, and the ways in which some readers of schemas part from it.

use super::{Keyword, keyword::Vocabulary};
use crate::draft::Draft;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dialect {
    pub draft: Draft,
    pub options: DialectOptions,
    /// By [`Vocabulary`], whether its keywords are in use. A custom meta-schema may leave some out.
    vocabularies: [bool; Vocabulary::COUNT],
    asserts_format: bool,
}

/// How a reader of schemas parts from the specification. The default is not at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DialectOptions {
    pub nullable: Nullable,
    /// The keywords beside a `$ref` count even in the drafts that ignore them.
    pub applies_ref_siblings: bool,
    /// `dependencies` is no keyword after draft 7. Most validators go on honouring it.
    pub retires_dependencies: bool,
    /// The draft of a schema with no `$schema`, whichever the user picked.
    pub default_draft: Option<Draft>,
}

/// What `nullable: true` does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Nullable {
    #[default]
    Ignored,
    /// It adds `null` to `type`, as in OpenAPI 3.0. Other keywords may still reject a `null`.
    AddsType,
    /// `null` passes, whatever else the subschema says.
    AdmitsNull,
}

impl DialectOptions {
    pub const STANDARD: Self = Self {
        nullable: Nullable::Ignored,
        applies_ref_siblings: false,
        retires_dependencies: false,
        default_draft: None,
    };
}

impl Dialect {
    pub fn standard(draft: Draft) -> Self {
        let (options, vocabularies) = (DialectOptions::STANDARD, [true; Vocabulary::COUNT]);
        Self { draft, options, vocabularies, asserts_format: false }
    }

    pub fn core_only(draft: Draft) -> Self {
        Self { vocabularies: [false; Vocabulary::COUNT], ..Self::standard(draft) }.with(Vocabulary::Core)
    }

    /// This dialect with one more vocabulary, or nothing if the vocabulary is not a standard one.
    pub fn with_vocabulary(self, uri: &str, required: bool) -> Option<Self> {
        let (draft, name) = uri.strip_prefix("https://json-schema.org/draft/")?.split_once("/vocab/")?;
        let asserting_format = Self { asserts_format: true, ..self.with(Vocabulary::Format) };
        Some(match (draft, name) {
            ("2019-09", "applicator") => self.with(Vocabulary::Applicator).with(Vocabulary::Unevaluated),
            ("2019-09", "format") if required => asserting_format,
            (_, "applicator") => self.with(Vocabulary::Applicator),
            (_, "unevaluated") => self.with(Vocabulary::Unevaluated),
            (_, "validation") => self.with(Vocabulary::Validation),
            (_, "format" | "format-annotation") => self.with(Vocabulary::Format),
            (_, "format-assertion") => asserting_format,
            (_, "core" | "meta-data" | "content") => self.with(Vocabulary::Core),
            _ => return None,
        })
    }

    fn with(mut self, vocabulary: Vocabulary) -> Self {
        self.vocabularies[vocabulary as usize] = true;
        self
    }

    pub fn with_options(self, options: DialectOptions) -> Self {
        Self { options, ..self }
    }

    pub fn asserts_format(self) -> bool {
        self.asserts_format
    }

    pub fn ignores_ref_siblings(self) -> bool {
        self.draft.ignores_ref_siblings() && !self.options.applies_ref_siblings
    }

    pub fn knows(self, keyword: &Keyword) -> bool {
        keyword.is_in(self.draft)
            && self.vocabularies[keyword.vocabulary as usize]
            && !(self.options.retires_dependencies && keyword.is_retired_in(self.draft))
    }

    pub fn keyword(self, name: &str) -> Option<&'static Keyword> {
        Keyword::named(name).filter(|keyword| self.knows(keyword))
    }
}
