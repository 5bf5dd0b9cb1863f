//! What a column asks of the types.

use ajar_engine::{
    mode::{Conversions, Keys, Mode, Types},
    schema::{Force, Subschema, TypeSet},
};

#[derive(Clone, Copy)]
pub struct Settings {
    /// Its `convert` has only the switches that are in force.
    pub mode: Mode,
    pub formats: Formats,
    /// The column is that of a library which runs a model, and the types are to be that model. What
    /// becomes of undeclared keys is then in each subschema's behaviour.
    pub is_library_model: bool,
    /// A union may demand that exactly one of its members passes. Otherwise a rule says so.
    pub has_exclusive_unions: bool,
}

/// Where `format` is checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Formats {
    Everywhere,
    WhereTheDialectSays,
    Nowhere,
}

impl Settings {
    pub fn new(mut mode: Mode) -> Self {
        match mode.types {
            Types::Controlled => {}
            Types::Loose => mode.convert = Conversions::ALL,
            Types::Strict | Types::Unchecked => mode.convert = Conversions::default(),
        }
        let formats = if mode.assert_format { Formats::Everywhere } else { Formats::WhereTheDialectSays };
        Self { mode, formats, is_library_model: false, has_exclusive_unions: false }
    }

    pub fn closes(&self) -> bool {
        matches!(self.mode.keys, Keys::ClosedRoot | Keys::Closed | Keys::Strip)
    }

    pub fn strips(&self) -> bool {
        self.mode.keys == Keys::Strip
    }

    pub fn guesses(&self) -> bool {
        self.mode.types == Types::Loose
    }

    pub fn ignores_types(&self) -> bool {
        self.mode.types == Types::Unchecked
    }

    /// Whether the value that is delivered may differ from the one that was sent.
    pub fn repairs(&self) -> bool {
        self.mode.convert != Conversions::default() || self.strips()
    }

    /// The kinds that a value may be converted to.
    pub fn conversions(&self) -> TypeSet {
        let Conversions { numbers, booleans, json, .. } = self.mode.convert;
        let switches = [
            (numbers, TypeSet::NUMBERS),
            (booleans, TypeSet::BOOLEAN),
            (json, TypeSet::CONTAINERS),
            (self.guesses(), TypeSet::STRING),
        ];
        switches.into_iter().fold(TypeSet::NONE, |all, (is_on, kinds)| if is_on { all | kinds } else { all })
    }

    /// A subschema's override, which counts only in a column that closes.
    pub fn force(&self, subschema: &Subschema) -> Option<Force> {
        subschema.force.filter(|_| self.closes())
    }

    /// Whether a subschema has a `format` that the column checks.
    pub fn checks_format(&self, subschema: &Subschema) -> bool {
        subschema.string.as_ref().filter(|rules| rules.format.is_some()).is_some_and(|rules| {
            match self.formats {
                Formats::Everywhere => true,
                Formats::WhereTheDialectSays => rules.asserts_format,
                Formats::Nowhere => false,
            }
        })
    }
}
