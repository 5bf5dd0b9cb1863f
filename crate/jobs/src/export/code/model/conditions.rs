//! Tests of a value, for what a type cannot say: conditions, exclusive branches, and keys that depend on them.

use ajar_analysis::objects::{Fact, Guard, Literal};
use ajar_engine::{
    mode::Keys,
    schema::{Counts, InPlace, NumberTest, SchemaId},
};

use super::{
    Rule, TypeId,
    build::{Builder, Place, Request, Stance, speaks_of},
};
use crate::export::code::job::{ANY, KINDS, NUMBER, OBJECT};

#[derive(Clone, PartialEq, Eq)]
pub enum Test<'s> {
    Always(bool),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
    One(Vec<Self>),
    Is(TypeId),
    Number(NumberTest, &'s str),
    Has(&'s str),
    /// The key is absent, or its value is of this type.
    At(&'s str, TypeId),
    KeyCount(Counts),
    /// Every key meets a test, which may be of the next four kinds.
    Entries(Box<Self>),
    KeyIn(Vec<&'s str>),
    KeyMatches(String),
    KeyIs(TypeId),
    ItemIs(TypeId),
    Items(TypeId),
    Contains(TypeId, Counts),
    Unique,
}

impl Test<'_> {
    pub fn not(self) -> Self {
        match self {
            Self::Always(holds) => Self::Always(!holds),
            Self::Not(inner) => *inner,
            other => Self::Not(Box::new(other)),
        }
    }

    pub fn all(parts: Vec<Self>) -> Self {
        Self::join(parts, true)
    }

    pub fn any(parts: Vec<Self>) -> Self {
        Self::join(parts, false)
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

    pub fn one(mut parts: Vec<Self>) -> Self {
        let sure = parts.iter().filter(|part| **part == Self::Always(true)).count();
        parts.retain(|part| !matches!(part, Self::Always(_)));
        match sure {
            0 if parts.len() > 1 => Self::One(parts),
            0 => Self::any(parts),
            1 => Self::any(parts).not(),
            _ => Self::Always(false),
        }
    }

    pub fn entries(self) -> Self {
        if self == Self::Always(true) { self } else { Self::Entries(Box::new(self)) }
    }

    /// Adds the types that it asks about.
    pub fn types(&self, found: &mut Vec<TypeId>) {
        match self {
            Self::Not(inner) | Self::Entries(inner) => inner.types(found),
            Self::All(parts) | Self::Any(parts) | Self::One(parts) => {
                parts.iter().for_each(|part| part.types(found))
            }
            Self::Is(id)
            | Self::At(_, id)
            | Self::KeyIs(id)
            | Self::ItemIs(id)
            | Self::Items(id)
            | Self::Contains(id, _) => found.push(*id),
            _ => {}
        }
    }
}

impl<'s> Builder<'_, 's> {
    pub fn rule(
        &mut self,
        place: &mut Place<'s>,
        id: SchemaId,
        keyword: &'static str,
        test: Test<'s>,
        message: &'static str,
    ) {
        if test == Test::Always(false) || (test != Test::Always(true) && self.checks(id, keyword)) {
            place.rules.push(Rule { test, message });
        }
    }

    pub fn undecided_rules(&mut self, place: &mut Place<'s>) {
        for (id, rule) in place.undecided.clone() {
            let message = match rule {
                InPlace::Union(union) if union.exclusive => "Exactly one of the alternatives must hold",
                InPlace::Union(_) => "At least one of the alternatives must hold",
                InPlace::Not(_) => "This value is ruled out",
                _ => "The value does not meet a condition",
            };
            let test = self.holds(rule, place);
            self.rule(place, id, rule.keyword(), test, message);
        }
    }

    /// Whether the place's value meets a rule.
    pub fn holds(&mut self, rule: &'s InPlace, place: &Place) -> Test<'s> {
        let mut passes = |id: Option<SchemaId>| id.map_or(Test::Always(true), |id| self.passes(id, place));
        match rule {
            InPlace::Ref(reference) => self.passes_whole(reference.target, place),
            InPlace::AllOf(id) => passes(Some(*id)),
            InPlace::Not(id) => passes(Some(*id)).not(),
            InPlace::Union(union) => {
                let branches = union.branches.iter().map(|&id| passes(Some(id))).collect();
                if union.exclusive { Test::one(branches) } else { Test::any(branches) }
            }
            InPlace::Dependent { .. } if place.kinds & OBJECT == 0 => Test::Always(true),
            InPlace::Dependent { trigger, schema } => {
                Test::any(vec![Test::Has(trigger).not(), passes(Some(*schema))])
            }
            InPlace::If(rule) => {
                // A nested `if` is asked about whole, or each level would double the test.
                let is_flat = self.schema.get(rule.test).in_place.is_empty();
                let asked =
                    if is_flat { self.passes(rule.test, place) } else { self.passes_whole(rule.test, place) };
                let [then, otherwise] = [rule.then, rule.otherwise]
                    .map(|id| id.map_or(Test::Always(true), |id| self.passes(id, place)));
                Test::all(vec![Test::any(vec![asked.clone().not(), then]), Test::any(vec![asked, otherwise])])
            }
        }
    }

    /// Whether the place's value passes a subschema as it is written: spelt out where that is short.
    fn passes(&mut self, id: SchemaId, place: &Place) -> Test<'s> {
        let (subschema, kinds) = (self.schema.get(id), place.kinds);
        let is_one_kind = KINDS.iter().any(|kind| kinds & !kind.1 == 0);
        let rules = subschema.object.as_deref().filter(|_| kinds == OBJECT);
        let lists_only = rules.is_some_and(|rules| {
            let others = subschema
                .other_keys()
                .any(|id| !(self.job.mode.keys == Keys::Open && self.schema.get(id).never));
            rules.patterns.is_empty()
                && rules.dependent_required.is_empty()
                && rules.names.is_none()
                && rules.count == Counts::default()
                && !others
        });
        let is_simple = is_one_kind
            && subschema.choices.is_empty()
            && !subschema.admits_null
            && (lists_only || !speaks_of(subschema, kinds))
            && (kinds & NUMBER == 0 || subschema.types.0 & NUMBER == NUMBER);
        self.spend(1 + rules.map_or(0, |rules| rules.properties.len()));
        if !is_simple || subschema.kinds.0 & kinds == 0 || self.work_left == 0 {
            return self.passes_whole(id, place);
        }
        let mut parts = Vec::new();
        for key in rules.iter().flat_map(|rules| &rules.properties) {
            parts.extend(key.required.then_some(Test::Has(&key.name)));
            let Some(inner) = key.schema.filter(|&id| !self.takes_anything(id)) else { continue };
            parts.push(match self.schema.get(inner).kinds.0 {
                0 => Test::Has(&key.name).not(),
                _ => Test::At(&key.name, self.ask(Request::new(&[inner], Stance::Question), &key.name)),
            });
        }
        parts.extend(subschema.in_place.iter().map(|rule| self.holds(rule, place)));
        Test::all(parts)
    }

    fn passes_whole(&mut self, id: SchemaId, place: &Place) -> Test<'s> {
        match self.schema.get(id).kinds.0 & place.kinds {
            0 => Test::Always(false),
            _ if self.takes_anything(id) => Test::Always(true),
            _ => {
                let kinds = if place.kinds == OBJECT { OBJECT } else { ANY };
                Test::Is(self.ask(
                    Request { kinds, ..Request::new(&[id], Stance::Question) },
                    &format!("{} case", place.hint),
                ))
            }
        }
    }

    pub fn takes_anything(&self, id: SchemaId) -> bool {
        !self.schema.get(id).has_own_rules() && self.schema.get(id).in_place.is_empty()
    }

    pub fn guard(&mut self, guard: &Guard<'s>, place: &Place) -> Test<'s> {
        self.spend(1);
        let mut each = |parts: &[Guard<'s>]| parts.iter().map(|part| self.guard(part, place)).collect();
        match guard {
            Guard::Always | Guard::Never => Test::Always(*guard == Guard::Always),
            Guard::All(parts) => Test::all(each(parts)),
            Guard::Any(parts) => Test::any(each(parts)),
            Guard::Is(Literal { fact, holds }) => {
                let test = match *fact {
                    Fact::Has(name) => Test::Has(name),
                    Fact::Unevaluated(_) => Test::Always(*holds),
                    Fact::Passes(id) => self.passes(id, place),
                };
                if *holds { test } else { test.not() }
            }
        }
    }
}
