//! `type`, `const`, `enum`, and the keywords of numbers and strings.

use super::{Cause, Evaluator, Result};
use crate::{
    closing::AnnotationKind,
    json::{Decimal, Kind, NodeId, small_integer},
    schema::{Choices, Counts, NumberRule, NumberTest, SchemaId, Subschema, TypeSet},
};

impl Evaluator<'_> {
    /// `type`, and the schema `false`, which allows no type.
    #[inline]
    pub(super) fn check_type<const THOROUGH: bool>(&mut self, id: SchemaId, node: NodeId) -> Result {
        let subschema = self.schema.get(id);
        if subschema.never {
            return self.fail::<THOROUGH>(id, node, || Cause::Never);
        }
        let fits = |evaluator: &Self, node| evaluator.has_type(subschema, node);
        if fits(self, node) || (THOROUGH && self.convert(id, node, subschema.types, &fits)) {
            return Ok(());
        }
        self.fail::<THOROUGH>(id, node, || Cause::wrong_type(subschema.types))
    }

    #[inline]
    pub(super) fn has_type(&self, subschema: &Subschema, node: NodeId) -> bool {
        let kind = self.tape.kind(node);
        let takes_whole_decimals = || {
            subschema.types.has(Kind::Integer) && !subschema.strict_integers && !self.policy.strict_integers
        };
        subschema.types.has(kind)
            || !self.checks_type
            || (kind == Kind::Decimal
                && takes_whole_decimals()
                && Decimal::parse(self.tape.text(node)).is_integer())
    }

    /// `const` and `enum`.
    #[inline]
    pub(super) fn choices<const THOROUGH: bool>(&mut self, id: SchemaId, node: NodeId) -> Result {
        let subschema = self.schema.get(id);
        for choices in &subschema.choices {
            let mut is_allowed = self.is_among(subschema, choices, node);
            if THOROUGH && !is_allowed {
                is_allowed = self.convert(id, node, choices.kinds, &|evaluator, candidate| {
                    evaluator.has_type(subschema, candidate)
                        && evaluator.is_among(subschema, choices, candidate)
                });
            }
            if self.tape.kind(node).is_container() {
                self.annotate(node, AnnotationKind::Fixed);
            }
            if !is_allowed {
                let cause =
                    || Cause::Expected { keyword: choices.keyword, types: TypeSet::NONE, choices: vec![id] };
                self.fail::<THOROUGH>(id, node, cause)?;
            }
        }
        Ok(())
    }

    pub(super) fn is_among(&self, subschema: &Subschema, choices: &Choices, node: NodeId) -> bool {
        choices.allow(self.schema.tape(subschema), &self.tape, node)
    }

    #[inline(never)]
    pub(super) fn number<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        subschema: &Subschema,
        node: NodeId,
    ) -> Result {
        for rule in &subschema.number {
            let mut holds = holds_exactly(rule, self.tape.text(node));
            if let Some(arithmetic) = &self.behaviour(id).doubles {
                holds = self.holds_in_doubles(id, rule, node, arithmetic, holds)?;
            }
            if !holds {
                self.fail::<THOROUGH>(id, node, || Cause::Number { keyword: rule.keyword, test: rule.test })?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn string<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        subschema: &Subschema,
        node: NodeId,
    ) -> Result {
        let Some(rules) = &subschema.string else { return Ok(()) };
        if !self.length_surely_fits(rules.length, node) {
            let length = self.tape.text(node).chars().count();
            self.count::<THOROUGH>(id, node, rules.length, length, ["minLength", "maxLength"])?;
        }
        if let Some(pattern) = &rules.pattern
            && !self.matches(id, pattern, &self.behaviour(id).pattern, node)?
        {
            self.fail::<THOROUGH>(id, node, || Cause::Pattern)?;
        }
        let asserted = rules.format.filter(|_| self.policy.assert_format || rules.asserts_format);
        if asserted.is_some_and(|format| !format.accepts(self.tape.text(node))) {
            self.fail::<THOROUGH>(id, node, || Cause::Format)?;
        }
        Ok(())
    }

    /// Holds a count to the bounds that the keywords `min` and `max` set.
    #[inline]
    pub(super) fn count<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        node: NodeId,
        bounds: Counts,
        count: usize,
        [min, max]: [&'static str; 2],
    ) -> Result {
        if count < bounds.min {
            self.fail::<THOROUGH>(id, node, || Cause::Count { keyword: min, limit: bounds.min, count })?;
        }
        if count > bounds.max {
            self.fail::<THOROUGH>(id, node, || Cause::Count { keyword: max, limit: bounds.max, count })?;
        }
        Ok(())
    }
}

#[inline]
fn holds_exactly(rule: &NumberRule, number: &str) -> bool {
    let order = || match (rule.whole_limit, small_integer(number)) {
        (Some(limit), Some(value)) => value.cmp(&limit),
        _ => Decimal::parse(number).compare(&rule.limit),
    };
    match rule.test {
        NumberTest::AtLeast => order().is_ge(),
        NumberTest::Above => order().is_gt(),
        NumberTest::AtMost => order().is_le(),
        NumberTest::Below => order().is_lt(),
        NumberTest::MultipleOf => Decimal::parse(number).is_multiple_of(&rule.limit),
    }
}
