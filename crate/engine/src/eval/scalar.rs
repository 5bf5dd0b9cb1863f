//! `type`, `const`, `enum`, and the keywords of numbers and strings.

use super::{Cause, Evaluator, Step};
use crate::{
    closing::{Mark, Role},
    json::{Decimal, Kind, NodeId, small_integer},
    schema::{Choices, Counts, NumberTest, SchemaId, StringRules, Subschema, Types},
};

impl Evaluator<'_> {
    /// The keywords of strings and numbers.
    #[inline(always)]
    pub(super) fn scalar<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        subschema: &Subschema,
        node: NodeId,
    ) -> Step {
        match (self.tape.kind(node), &subschema.string) {
            (Kind::String, Some(rules)) => self.string::<THOROUGH>(id, rules, node),
            (Kind::Integer | Kind::Decimal, _) if !subschema.number.is_empty() => {
                self.number::<THOROUGH>(id, subschema, node)
            }
            _ => Ok(()),
        }
    }

    /// The value's kind is not one that `type` lists.
    pub(super) fn other_type<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        subschema: &Subschema,
        node: NodeId,
    ) -> Step {
        if subschema.never {
            return self.fail::<THOROUGH>(id, node, |_| Cause::Never);
        }
        let fits = |evaluator: &Self, node| evaluator.has_type(subschema, node);
        if fits(self, node) || (THOROUGH && self.convert(id, node, subschema.types, &fits)) {
            return Ok(());
        }
        self.fail::<THOROUGH>(id, node, |_| Cause::Expected {
            keyword: "type",
            types: subschema.types,
            choices: Vec::new(),
        })
    }

    pub(super) fn has_type(&self, subschema: &Subschema, node: NodeId) -> bool {
        let kind = self.tape.kind(node);
        let takes_whole_decimals =
            subschema.types.has(Kind::Integer) && !subschema.strict_integers && !self.policy.strict_integers;
        !self.typed
            || subschema.types.has(kind)
            || (kind == Kind::Decimal
                && takes_whole_decimals
                && Decimal::parse(self.tape.text(node)).is_integer())
    }

    #[inline(always)]
    pub(super) fn choices<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        subschema: &Subschema,
        choices: &Choices,
        node: NodeId,
    ) -> Step {
        let mut allowed = self.is_among(subschema, choices, node);
        if THOROUGH && !allowed && self.policy.converts() {
            allowed = self.convert(id, node, choices.kinds, &|evaluator, candidate| {
                evaluator.has_type(subschema, candidate) && evaluator.is_among(subschema, choices, candidate)
            });
        }
        if self.tape.kind(node).is_container() {
            self.trail.push(Mark { node, role: Role::Fixed });
        }
        if allowed {
            return Ok(());
        }
        self.fail::<THOROUGH>(id, node, |_| Cause::Expected {
            keyword: choices.keyword,
            types: Types::NONE,
            choices: vec![id],
        })
    }

    #[inline(never)]
    pub(super) fn is_among(&self, subschema: &Subschema, choices: &Choices, node: NodeId) -> bool {
        choices.allow(self.schema.tape(subschema), &self.tape, node)
    }

    #[inline(never)]
    pub(super) fn number<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        subschema: &Subschema,
        node: NodeId,
    ) -> Step {
        for rule in &subschema.number {
            let text = self.tape.text(node);
            let order = match (rule.whole_limit, small_integer(text)) {
                (Some(limit), Some(value)) => value.cmp(&limit),
                _ => Decimal::parse(text).compare(&rule.limit),
            };
            let holds = match rule.test {
                NumberTest::AtLeast => order.is_ge(),
                NumberTest::Above => order.is_gt(),
                NumberTest::AtMost => order.is_le(),
                NumberTest::Below => order.is_lt(),
                NumberTest::MultipleOf => Decimal::parse(text).is_multiple_of(&rule.limit),
            };
            if !self
                .policy
                .runtime
                .map_or(Ok(holds), |runtime| self.holds_as(runtime, id, rule, node, holds))?
            {
                self.fail::<THOROUGH>(id, node, |_| Cause::Number {
                    keyword: rule.keyword,
                    test: rule.test,
                })?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn string<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        rules: &StringRules,
        node: NodeId,
    ) -> Step {
        // A character is one to four bytes, which usually settles the length without counting.
        let (least, most) = self.tape.size(node);
        if most > rules.length.max || least.div_ceil(4) < rules.length.min {
            self.length::<THOROUGH>(id, rules, node)?;
        }
        if let Some(pattern) = &rules.pattern
            && !self.matches(id, pattern, node)?
        {
            self.fail::<THOROUGH>(id, node, |_| Cause::Pattern)?;
        }
        let asserted = rules.format.filter(|_| self.policy.assert_format || rules.asserts_format);
        if asserted.is_some_and(|format| !format.accepts(self.tape.text(node))) {
            self.fail::<THOROUGH>(id, node, |_| Cause::Format)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn length<const THOROUGH: bool>(&mut self, id: SchemaId, rules: &StringRules, node: NodeId) -> Step {
        let length = self.tape.text(node).chars().count();
        self.count::<THOROUGH>(id, node, rules.length, length, ["minLength", "maxLength"])
    }

    #[inline(always)]
    pub(super) fn count<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        node: NodeId,
        bounds: Counts,
        count: usize,
        [min, max]: [&'static str; 2],
    ) -> Step {
        if count < bounds.min {
            self.fail::<THOROUGH>(id, node, |_| Cause::Count { keyword: min, limit: bounds.min, count })?;
        }
        if count > bounds.max {
            self.fail::<THOROUGH>(id, node, |_| Cause::Count { keyword: max, limit: bounds.max, count })?;
        }
        Ok(())
    }
}
