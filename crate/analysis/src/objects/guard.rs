//! Conditions on a value, under which a subschema applies to it.

use Guard::{All, Always, Any, Is, Never};
use ajar_engine::schema::SchemaId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact<'s> {
    /// The value passes this branch or `if`.
    Passes(SchemaId),
    /// The object has this key.
    Has(&'s str),
    /// The child in question is left to this subschema's `additionalProperties` or `unevaluated*`, in a case where no
    /// schema can say when that is.
    Unevaluated(SchemaId),
}

/// A fact, and whether it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Literal<'s> {
    pub fact: Fact<'s>,
    pub holds: bool,
}

impl Literal<'_> {
    pub fn passes(id: SchemaId) -> Self {
        Self { fact: Fact::Passes(id), holds: true }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Guard<'s> {
    Always,
    Never,
    Is(Literal<'s>),
    All(Vec<Guard<'s>>),
    Any(Vec<Guard<'s>>),
}

impl<'s> Guard<'s> {
    pub fn holds(fact: Fact<'s>) -> Self {
        Is(Literal { fact, holds: true })
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Always, Self::and)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        parts.into_iter().fold(Never, Self::or)
    }

    pub fn and(self, other: Self) -> Self {
        let parts = |guard| if let All(parts) = guard { parts } else { vec![guard] };
        match (self, other) {
            (Never, _) | (_, Never) => Never,
            (Always, only) | (only, Always) => only,
            (a, b) => join(parts(a), parts(b), All),
        }
    }

    pub fn or(self, other: Self) -> Self {
        let parts = |guard| if let Any(parts) = guard { parts } else { vec![guard] };
        match (self, other) {
            (Always, _) | (_, Always) => Always,
            (Never, only) | (only, Never) => only,
            (a, b) => join(parts(a), parts(b), Any),
        }
    }

    pub fn negated(&self) -> Self {
        match self {
            Always => Never,
            Never => Always,
            Is(literal) => Is(Literal { holds: !literal.holds, ..*literal }),
            All(parts) => Any(parts.iter().map(Self::negated).collect()),
            Any(parts) => All(parts.iter().map(Self::negated).collect()),
        }
    }

    /// Literals that together make it hold.
    pub fn one_way(&self) -> Vec<Literal<'s>> {
        match self {
            Always | Never => Vec::new(),
            Is(literal) => vec![*literal],
            All(parts) => parts.iter().flat_map(Self::one_way).collect(),
            Any(parts) => parts[0].one_way(),
        }
    }

    /// Whether it turns on a fact that meets `test`.
    pub fn mentions(&self, test: &dyn Fn(Fact) -> bool) -> bool {
        match self {
            Always | Never => false,
            Is(literal) => test(literal.fact),
            All(parts) | Any(parts) => parts.iter().any(|part| part.mentions(test)),
        }
    }

    /// Whether the two surely cannot both hold, given which literals cannot.
    pub fn excludes(&self, other: &Self, clash: &dyn Fn(&Literal, &Literal) -> bool) -> bool {
        match (self, other) {
            (Never, _) | (_, Never) => true,
            (Always, _) | (_, Always) => false,
            (Is(a), Is(b)) => clash(a, b),
            (Any(parts), other) | (other, Any(parts)) => parts.iter().all(|part| part.excludes(other, clash)),
            (All(parts), other) | (other, All(parts)) => parts.iter().any(|part| part.excludes(other, clash)),
        }
    }
}

fn join<'s>(
    mut parts: Vec<Guard<'s>>,
    more: Vec<Guard<'s>>,
    wrap: fn(Vec<Guard<'s>>) -> Guard<'s>,
) -> Guard<'s> {
    for part in more {
        if !parts.contains(&part) {
            parts.push(part);
        }
    }
    if parts.len() == 1 { parts.remove(0) } else { wrap(parts) }
}
