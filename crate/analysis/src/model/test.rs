//! Tests of a value, for what a type cannot say.

use ajar_engine::{
    pattern::Pattern,
    schema::{Counts, NumberTest},
};

use super::TypeId;
use crate::graph::Limits;

#[derive(Clone, PartialEq, Eq)]
pub enum Test<'s> {
    Always(bool),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
    ExactlyOne(Vec<Self>),
    Is(TypeId),
    Number(NumberTest, &'s str),
    Has(&'s str),
    /// The key is absent, or its value is of this type.
    At(&'s str, TypeId),
    KeyCount(Limits),
    /// Every key meets a test, which may be of the next four kinds.
    EveryKey(Box<Self>),
    KeyIn(Vec<&'s str>),
    KeyMatches(&'s Pattern),
    KeyIs(TypeId),
    ValueIs(TypeId),
    Items(TypeId),
    Contains(TypeId, Counts),
    Unique,
}

impl<'s> Test<'s> {
    pub fn negated(self) -> Self {
        match self {
            Self::Always(holds) => Self::Always(!holds),
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts.into_iter().collect(), true)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join(parts.into_iter().collect(), false)
    }

    fn join(parts: Vec<Self>, is_all: bool) -> Self {
        let mut kept = Vec::new();
        for part in parts {
            match part {
                Self::Always(holds) if holds != is_all => return part,
                Self::Always(_) => {}
                Self::All(inner) if is_all => kept.extend(inner),
                Self::Any(inner) if !is_all => kept.extend(inner),
                _ => kept.push(part),
            }
        }
        match kept.len() {
            0 | 1 => kept.pop().unwrap_or(Self::Always(is_all)),
            _ if is_all => Self::All(kept),
            _ => Self::Any(kept),
        }
    }

    pub fn exactly_one(mut parts: Vec<Self>) -> Self {
        let sure = parts.iter().filter(|part| **part == Self::Always(true)).count();
        parts.retain(|part| !matches!(part, Self::Always(_)));
        match sure {
            0 if parts.len() > 1 => Self::ExactlyOne(parts),
            0 => Self::any(parts),
            1 => Self::any(parts).negated(),
            _ => Self::Always(false),
        }
    }

    pub fn for_every_key(self) -> Self {
        if self == Self::Always(true) { self } else { Self::EveryKey(Box::new(self)) }
    }

    pub fn key_in(names: &[&'s str]) -> Self {
        if names.is_empty() { Self::Always(false) } else { Self::KeyIn(names.to_vec()) }
    }

    /// The same test, but that a pattern which cannot be checked gives the answer that lets the key pass.
    pub fn retain_patterns(self, can_check: &mut dyn FnMut(&Pattern) -> bool) -> Self {
        let mut each = |parts: Vec<Self>| {
            parts.into_iter().map(|part| part.retain_patterns(can_check)).collect::<Vec<_>>()
        };
        match self {
            Self::All(parts) => Self::all(each(parts)),
            Self::Any(parts) => Self::any(each(parts)),
            Self::EveryKey(inner) => inner.retain_patterns(can_check).for_every_key(),
            Self::KeyMatches(pattern) if !can_check(pattern) => Self::Always(true),
            Self::Not(inner) if matches!(*inner, Self::KeyMatches(pattern) if !can_check(pattern)) => {
                Self::Always(true)
            }
            other => other,
        }
    }

    /// The types that it asks about.
    pub fn types(&self) -> Vec<TypeId> {
        match self {
            Self::Not(inner) | Self::EveryKey(inner) => inner.types(),
            Self::All(parts) | Self::Any(parts) | Self::ExactlyOne(parts) => {
                parts.iter().flat_map(Self::types).collect()
            }
            Self::Is(id)
            | Self::At(_, id)
            | Self::KeyIs(id)
            | Self::ValueIs(id)
            | Self::Items(id)
            | Self::Contains(id, _) => {
                vec![*id]
            }
            _ => Vec::new(),
        }
    }
}
