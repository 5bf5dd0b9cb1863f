//! A node's constraints on the value itself, merged: the tightest of each limit, and the values that every list allows.

use std::cmp::Ordering;

use ajar_engine::{
    json::Value,
    pattern::Pattern,
    schema::{Counts, NumberRule, NumberTest, SchemaId, Subschema},
};

use super::{Node, OrderedSet, Written};

/// The values that every `const` and `enum` of a node allows. Other keywords may still refuse some.
pub struct Choices<'s> {
    /// The first of those keywords.
    pub keyword: Written<&'static str>,
    /// In its order, and each once.
    pub values: OrderedSet<Value<'s>>,
}

/// The tightest limits on a length or a count, where there are any.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Limits {
    pub min: Option<Written<usize>>,
    pub max: Option<Written<usize>>,
}

/// A bound on a number, or a `multipleOf`.
#[derive(Clone, Copy)]
pub struct Bound<'s> {
    pub by: SchemaId,
    pub rule: &'s NumberRule,
    /// The number as it is written.
    pub limit: &'s str,
}

impl Limits {
    pub fn counts(self) -> Counts {
        let free = Counts::default();
        Counts {
            min: self.min.map_or(free.min, |min| min.value),
            max: self.max.map_or(free.max, |max| max.value),
        }
    }
}

impl<'s> Node<'s> {
    pub fn choices(&self) -> Option<Choices<'s>> {
        let schema = self.graph.schema;
        let mut lists = self.each(|part| &part.choices).map(|Written { by, value: list }| {
            let tape = schema.tape(schema.get(by));
            let values = list.values.iter().map(|&node| Value { tape, node }).collect();
            Choices { keyword: Written { by, value: list.keyword }, values }
        });
        let mut choices = lists.next()?;
        lists.for_each(|other| choices.values.retain(|value| other.values.contains(value)));
        Some(choices)
    }

    /// The tightest `minimum` or `exclusiveMinimum`.
    pub fn lower_bound(&self) -> Option<Bound<'s>> {
        self.tightest(NumberTest::AtLeast, NumberTest::Above, |order| order)
    }

    /// The tightest `maximum` or `exclusiveMaximum`.
    pub fn upper_bound(&self) -> Option<Bound<'s>> {
        self.tightest(NumberTest::AtMost, NumberTest::Below, Ordering::reverse)
    }

    pub fn multiples(&self) -> impl Iterator<Item = Bound<'s>> {
        self.written_bounds().filter(|bound| bound.rule.test == NumberTest::MultipleOf)
    }

    /// The two tightest bounds and every `multipleOf`, in the order in which they are written.
    pub fn bounds(&self) -> impl Iterator<Item = Bound<'s>> {
        let tightest = [self.lower_bound(), self.upper_bound()];
        self.written_bounds().filter(move |bound| {
            bound.rule.test == NumberTest::MultipleOf
                || tightest.iter().flatten().any(|kept| std::ptr::eq(kept.rule, bound.rule))
        })
    }

    fn written_bounds(&self) -> impl Iterator<Item = Bound<'s>> {
        self.each(|part| &part.number).map(|Written { by, value: rule }| Bound {
            by,
            rule,
            limit: self.graph.schema.keyword_text(by, rule.keyword),
        })
    }

    fn tightest(
        &self,
        inclusive: NumberTest,
        exclusive: NumberTest,
        inwards: fn(Ordering) -> Ordering,
    ) -> Option<Bound<'s>> {
        let is_exclusive = |bound: &Bound| bound.rule.test == exclusive;
        self.written_bounds().filter(|bound| bound.rule.test == inclusive || is_exclusive(bound)).max_by(
            |a, b| inwards(a.rule.limit.compare(&b.rule.limit)).then(is_exclusive(a).cmp(&is_exclusive(b))),
        )
    }

    /// `minLength` and `maxLength`.
    pub fn length(&self) -> Limits {
        self.limits(|part| Some(part.string.as_ref()?.length))
    }

    /// `minItems` and `maxItems`.
    pub fn item_count(&self) -> Limits {
        self.limits(|part| Some(part.array.as_ref()?.count))
    }

    /// `minProperties` and `maxProperties`.
    pub fn key_count(&self) -> Limits {
        self.limits(|part| Some(part.object.as_ref()?.count))
    }

    fn limits(&self, pick: fn(&Subschema) -> Option<Counts>) -> Limits {
        let free = Counts::default();
        let mins = self.each(|part| pick(part).map(|counts| counts.min).filter(|&min| min > free.min));
        let maxes = self.each(|part| pick(part).map(|counts| counts.max).filter(|&max| max < free.max));
        Limits { min: mins.max_by_key(|min| min.value), max: maxes.min_by_key(|max| max.value) }
    }

    /// Each `pattern` that a string must match.
    pub fn patterns(&self) -> impl Iterator<Item = Written<&'s Pattern>> {
        self.each(|part| part.string.as_ref()?.pattern.as_ref())
    }

    /// The name in each `format`, be it one that Ajar knows or not.
    pub fn formats(&self) -> impl Iterator<Item = Written<&'s str>> {
        let name = |&by: &SchemaId| Written { by, value: self.graph.schema.keyword_text(by, "format") };
        self.parts().iter().map(name).filter(|format| !format.value.is_empty())
    }
}
