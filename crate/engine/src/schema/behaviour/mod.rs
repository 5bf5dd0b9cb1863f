//! What a validator does at one subschema, where that is not what the specification says.
//!
//! This is plain data, which names no library. Whoever knows the validator fills it in for each subschema and hands it
//! to [`Schema::with_behaviour`]. The evaluator then follows it keyword by keyword, if its policy says so.

mod conversion;
mod unknown;

pub use conversion::{Converted, Converter, Decision, Exactness, TypeRule};
pub use unknown::{Condition, Reason, Unknown};

use super::{Schema, SchemaId, Subschema, TypeSet};
use crate::{
    json::{Kind, NodeId, Tape},
    pattern::Pattern,
};

/// The default is the specification.
#[derive(Clone, Debug, Default)]
pub struct Behaviour {
    /// The values for which no answer is known. They are looked for before any keyword is evaluated.
    pub unknown: Vec<Unknown>,
    /// The same, but only if a keyword other than `type` has edited the value.
    pub unknown_after_edit: Vec<Unknown>,
    pub types: TypeRule,
    /// The keywords that run after `type`, in order. Any that are left out do not run.
    pub order: Option<Vec<KeywordGroup>>,
    /// If this is not set but some other subschema edits values, the first branch that passes is taken.
    pub unions: Option<UnionRule>,
    pub undeclared_keys: UndeclaredKeyRule,
    /// What is filled in for absent keys, in the order of the delivered object. It is not validated.
    pub defaults: Vec<DefaultValue>,
    /// Numbers are compared exactly unless this is set.
    pub doubles: Option<DoubleArithmetic>,
    /// Where `pattern` does not match as in ECMA-262. The first exception that applies to a text decides.
    pub pattern: Vec<PatternException>,
    /// The same for each of `patternProperties`, in order.
    pub key_patterns: Vec<Vec<PatternException>>,
}

/// A remark that the evaluator leaves at a value when it follows some part of a behaviour. The number means something
/// only to whoever wrote the behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Note(pub u16);

/// Keywords of one subschema that are evaluated together.
#[derive(Clone, Copy, Debug)]
pub enum KeywordGroup {
    /// `const` and `enum`.
    Choices,
    /// The keywords of objects, arrays, strings or numbers, whichever the value is.
    ForKind,
    /// One of [`Subschema::in_place`], by its index.
    InPlace(usize),
}

/// How `anyOf`, or a list of types, picks a branch. A `oneOf` always needs exactly one to pass.
#[derive(Clone, Copy, Debug)]
pub enum UnionRule {
    /// Each branch gets its own copy of the value, and the first that passes is taken.
    First {
        /// For when that branch drops keys, and later ones were not tried.
        drop_note: Option<Note>,
    },
    /// Each branch gets its own copy. The one that sets most keys is taken, then the most exact, then the first.
    Best,
    /// The branches edit the one value in turn, and the edits of a branch that fails stay.
    InPlace {
        /// Whether the branches after the first that passes are run too.
        tries_every_branch: bool,
        /// For when a branch fails after it has edited the value.
        failed_edit_note: Note,
        /// For when any branch drops keys.
        drop_note: Note,
    },
}

/// What becomes of a key that the subschema's own `properties` and `patternProperties` do not declare.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UndeclaredKeyRule {
    /// It must meet `additionalProperties`, and is passed on if there is none.
    #[default]
    AsWritten,
    /// It is removed, whatever `additionalProperties` says. A note may be left at each key, or one at the object.
    Drop { key_note: Option<Note>, object_note: Option<Note> },
    /// It is an error, whatever `additionalProperties` says.
    Reject,
}

#[derive(Clone, Debug)]
pub enum DefaultValue {
    /// The key gets this JSON text, which `origin` gives.
    Json { key: Box<str>, json: Box<str>, origin: SchemaId },
    /// The key may get a value that the schema does not show. It stays absent, and the object gets the note.
    Hidden { key: Box<str>, note: Note },
}

/// Bounds and `multipleOf`, worked out in binary floating point.
#[derive(Clone, Copy, Debug)]
pub struct DoubleArithmetic {
    /// The kinds of number for which `multipleOf` is exact after all.
    pub exact_for: TypeSet,
    pub is_multiple: fn(value: f64, divisor: f64) -> bool,
    /// For when that gives another answer than exact arithmetic does.
    pub note: Note,
}

/// Texts on which another dialect of regular expressions parts from ECMA-262.
#[derive(Clone, Debug)]
pub struct PatternException {
    pub applies_to: fn(text: &str) -> bool,
    pub answer: PatternAnswer,
}

/// Each note is left only if the answer differs from that of ECMA-262.
#[derive(Clone, Debug)]
pub enum PatternAnswer {
    Unknown,
    /// The text also matches if it does so without its final line break.
    AlsoWithoutFinalLineBreak(Note),
    /// This pattern decides in place of the one written.
    Instead(Pattern, Note),
}

/// What a validator does to a payload as a whole, and not at any one subschema.
#[derive(Clone, Copy, Debug)]
pub struct PayloadBehaviour {
    /// What its JSON parser makes of a number.
    pub number: Converter,
    /// Whether a key that was sent, even one that a later key repeats, makes the answer unknown.
    pub is_unknown_key: fn(&Tape, key: NodeId) -> bool,
    /// A payload that is a lone scalar is judged as converted, but delivered as it was parsed.
    pub keeps_root_scalar: bool,
}

impl Default for PayloadBehaviour {
    fn default() -> Self {
        Self {
            number: |_, _| Decision::Accept.into(),
            is_unknown_key: |_, _| false,
            keeps_root_scalar: false,
        }
    }
}

/// The behaviour that is compiled onto a schema.
#[derive(Debug, Default)]
pub(super) struct Behaviours {
    payload: PayloadBehaviour,
    /// By [`SchemaId`]. It is empty for a plain JSON Schema.
    by_subschema: Vec<Behaviour>,
    edits_values: bool,
}

impl Behaviour {
    pub const STANDARD: &Self = &Self {
        unknown: Vec::new(),
        unknown_after_edit: Vec::new(),
        types: TypeRule::Check,
        order: None,
        unions: None,
        undeclared_keys: UndeclaredKeyRule::AsWritten,
        defaults: Vec::new(),
        doubles: None,
        pattern: Vec::new(),
        key_patterns: Vec::new(),
    };

    /// Whether it only changes which numbers and strings pass, which any walk can follow.
    fn is_read_only(&self) -> bool {
        self.unknown.is_empty()
            && self.unknown_after_edit.is_empty()
            && matches!(self.types, TypeRule::Check)
            && self.order.is_none()
            && self.unions.is_none()
            && self.undeclared_keys == UndeclaredKeyRule::AsWritten
            && self.defaults.is_empty()
    }
}

impl Schema {
    /// Compiles behaviour onto each subschema.
    pub fn with_behaviour(
        mut self,
        payload: PayloadBehaviour,
        mut behaviour_of: impl FnMut(&Self, SchemaId) -> Behaviour,
    ) -> Self {
        let mut by_subschema: Vec<_> = self.ids().map(|id| behaviour_of(&self, id)).collect();
        let edits_values = !by_subschema.iter().all(Behaviour::is_read_only);
        if edits_values {
            for (behaviour, subschema) in by_subschema.iter_mut().zip(&self.subschemas) {
                behaviour.unknown.extend(keywords_that_edits_upset(subschema));
            }
        }
        self.behaviours = Behaviours { payload, by_subschema, edits_values };
        self
    }

    pub fn behaviour(&self, id: SchemaId) -> &Behaviour {
        self.behaviours.by_subschema.get(id as usize).unwrap_or(Behaviour::STANDARD)
    }

    pub fn payload_behaviour(&self) -> &PayloadBehaviour {
        &self.behaviours.payload
    }

    /// Whether its behaviour may change the value on the way, so that the verdict and the value come from one walk.
    pub fn edits_values(&self) -> bool {
        self.behaviours.edits_values
    }
}

/// These keywords look at a value that other keywords edit, and no behaviour can say which of the edits they see.
fn keywords_that_edits_upset(subschema: &Subschema) -> impl Iterator<Item = Unknown> {
    let contains = subschema.array.as_ref().is_some_and(|rules| rules.contains.is_some());
    [
        (contains, Kind::Array, "contains"),
        (subschema.unevaluated_items.is_some(), Kind::Array, "unevaluatedItems"),
        (subschema.unevaluated_properties.is_some(), Kind::Object, "unevaluatedProperties"),
    ]
    .into_iter()
    .filter(|&(is_present, ..)| is_present)
    .map(|(_, kind, keyword)| Unknown::keyword(keyword, TypeSet::of(kind)))
}
