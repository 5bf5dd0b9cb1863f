//! What varies from one walk to another.

use crate::mode::Conversions;

/// The default is the specification.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Policy {
    pub assert_format: bool,
    pub strict_integers: bool,
    pub reopen: Reopen,
    /// `type` is not enforced, though it still tells apart the branches of an `if` or a union.
    pub unchecked: bool,
    pub convert: Conversions,
    pub guess: bool,
    /// An `anyOf` that passes still converts for its other branches, where that gets their keys declared.
    pub widen: bool,
    /// A union's branch may be rescued by dropping undeclared keys.
    pub strip: bool,
    /// A union that cannot be rescued keeps its closest branch's conversions, so that only real mistakes remain to
    /// be explained. It is never set for a value that is delivered.
    pub keep_closest: bool,
    /// Each subschema's [`Behaviour`](crate::schema::behaviour::Behaviour) is followed.
    pub follows_behaviour: bool,
}

/// Where `additionalProperties: false` and `unevaluatedProperties: false` are treated as deleted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reopen {
    #[default]
    Nowhere,
    WhereForced,
    Everywhere,
}

impl Policy {
    pub fn converts(self) -> bool {
        self.convert != Conversions::default()
    }

    /// Whether it converts values or drops keys.
    pub fn repairs(self) -> bool {
        self.converts() || self.strip
    }

    pub fn without_repairs(self) -> Self {
        Self {
            convert: Conversions::default(),
            guess: false,
            widen: false,
            strip: false,
            keep_closest: false,
            ..self
        }
    }
}
