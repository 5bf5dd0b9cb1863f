//! Reasons to answer `unknown`.

use hashbrown::HashSet;

use crate::{
    json::{NodeId, Tape},
    schema::{InPlace, Schema, SchemaId, TypeSet},
};

/// Values for which a subschema's behaviour is not known: those of one of `kinds` that meet `condition`.
#[derive(Clone, Debug)]
pub struct Unknown {
    pub kinds: TypeSet,
    pub condition: Condition,
    pub reason: Reason,
}

#[derive(Clone, Debug)]
pub enum Condition {
    Always,
    /// The object was sent with one of these keys, even if that has been dropped since.
    HasAnyKey(HashSet<Box<str>>),
    LacksAnyKey(Vec<Box<str>>),
    /// The subschema has a `oneOf` with no [discriminator](Schema::discriminator). This is a condition, and not settled
    /// beforehand, so that only the unions that a payload meets are searched for one.
    NoDiscriminator,
    /// The object lacks the discriminator of the subschema's `oneOf`, and some branch does not require it.
    LacksOptionalDiscriminator,
    Test(fn(&Tape, NodeId) -> bool),
}

/// What an `unknown` cell blames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Keyword(&'static str),
    Value,
}

impl Unknown {
    /// What this keyword does to any value of these kinds is not known.
    pub fn keyword(keyword: &'static str, kinds: TypeSet) -> Self {
        Self { kinds, condition: Condition::Always, reason: Reason::Keyword(keyword) }
    }

    /// No keyword is to blame, but what becomes of any value of these kinds is not known.
    pub fn value(kinds: TypeSet) -> Self {
        Self { kinds, condition: Condition::Always, reason: Reason::Value }
    }

    pub fn when(self, condition: Condition) -> Self {
        Self { condition, ..self }
    }

    /// Whether it holds for a value at the subschema `id`.
    pub(crate) fn applies_to(&self, schema: &Schema, id: SchemaId, tape: &Tape, node: NodeId) -> bool {
        let mut discriminators = schema.get(id).in_place.iter().filter_map(|rule| match rule {
            InPlace::Union(union) if union.exclusive => Some(schema.discriminator(union)),
            _ => None,
        });
        self.kinds.has(tape.kind(node))
            && match &self.condition {
                Condition::Always => true,
                Condition::HasAnyKey(names) => tape.sent_keys(node).any(|key| names.contains(tape.text(key))),
                Condition::LacksAnyKey(names) => names.iter().any(|name| tape.get(node, name).is_none()),
                Condition::NoDiscriminator => discriminators.any(|tag| tag.is_none()),
                Condition::LacksOptionalDiscriminator => discriminators
                    .flatten()
                    .any(|tag| !tag.is_required && tape.get(node, &tag.name).is_none()),
                Condition::Test(test) => test(tape, node),
            }
    }
}
