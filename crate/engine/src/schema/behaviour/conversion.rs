//! The conversion table: how a value comes to be of a subschema's type.

use super::{Note, Reason};
use crate::json::{NodeId, Tape};

/// What takes the place of the `type` keyword.
#[derive(Clone, Debug, Default)]
pub enum TypeRule {
    /// The value must have one of the types, as the specification says.
    #[default]
    Check,
    /// The same, but a value that has none of them first goes to the first of these converters that takes its type.
    Convert(Vec<Converter>),
    /// The value goes through these converters in turn. If one rejects it, no other keyword is evaluated.
    Parse(Vec<Converter>),
    /// A union with one branch for each type, each of which is parsed so. `null` passes at once if `type` lists it.
    ParseAny(Vec<Vec<Converter>>),
    /// `const` or `enum` is the whole check. The answer is unknown for a listed value that another keyword rejects.
    Literal,
    /// The type is left to the subschemas that apply in place.
    Skip,
}

/// One entry of a conversion table. It looks at a value, and says what becomes of it.
pub type Converter = fn(&Tape, NodeId) -> Converted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Converted {
    pub decision: Decision,
    pub exactness: Exactness,
    pub note: Option<Note>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Decision {
    /// The value stays as it is.
    Accept,
    /// The value is replaced by this JSON text.
    Replace(String),
    /// The number is replaced by this one, which is the nearest double.
    Round(String),
    WrongType,
    WrongFormat,
    /// The value is rejected for a reason that only the note gives.
    Reject,
    Unknown(Reason),
}

/// How closely a value fits a type, from best to worst. [`UnionRule::Best`](super::UnionRule::Best) goes by it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exactness {
    #[default]
    Exact,
    /// It is not the very type, but would be taken even with conversions off, as an integer is for a float.
    Compatible,
    Converted,
}

impl From<Decision> for Converted {
    fn from(decision: Decision) -> Self {
        Self { decision, exactness: Exactness::Exact, note: None }
    }
}

impl Converted {
    pub fn with_note(self, note: impl Into<Note>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    pub fn with_exactness(self, exactness: Exactness) -> Self {
        Self { exactness, ..self }
    }
}
