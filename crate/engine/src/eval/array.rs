//! The keywords of arrays.

use super::{Cause, Context, Evaluator, Step};
use crate::{
    json::{Kind, NodeId, first_repeat},
    schema::{Contains, SchemaId, Subschema, Types},
};

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn array<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        subschema: &Subschema,
        node: NodeId,
        context: Context,
    ) -> Step {
        let Some(rules) = &subschema.array else { return Ok(()) };
        let mut items = self.tape.cursor_inside(node);
        let count = items.remaining();
        self.spend_on(count);
        self.count::<THOROUGH>(id, node, rules.count, count, ["minItems", "maxItems"])?;
        for &schema in &rules.prefix {
            let Some(item) = items.item(&self.tape) else { break };
            self.descend::<THOROUGH>(schema, item)?;
            self.note_evaluated(item, context);
        }
        if let Some(schema) = rules.rest {
            let plain = if self.editing_runtime::<THOROUGH>().is_some() {
                Types::NONE
            } else {
                self.schema.get(schema).plain_for
            };
            while let Some(item) = items.item(&self.tape) {
                let kind = self.tape.kind(item);
                if !plain.has(kind) {
                    self.hand_down::<THOROUGH>(schema, item, kind)?;
                }
                self.note_evaluated(item, context);
            }
        }
        if let Some(contains) = &rules.contains {
            self.contains::<THOROUGH>(id, contains, node, context)?;
        }
        if rules.unique && count > 1 {
            self.unique::<THOROUGH>(id, node)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn unique<const THOROUGH: bool>(&mut self, id: SchemaId, node: NodeId) -> Step {
        first_repeat(&self.tape, node)
            .map_or(Ok(()), |(item, first)| self.fail::<THOROUGH>(id, item, |_| Cause::Repeated { first }))
    }

    #[inline(never)]
    fn contains<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        rule: &Contains,
        node: NodeId,
        context: Context,
    ) -> Step {
        let mut items = self.tape.cursor(node, Kind::Array);
        let mut matches = 0;
        while let Some(item) = items.item(&self.tape) {
            if self.satisfies(rule.schema, item, Context::default()) {
                matches += 1;
                if rule.evaluates {
                    self.note_evaluated(item, context);
                }
            }
        }
        let mut items = self.tape.cursor(node, Kind::Array);
        while THOROUGH
            && self.policy.converts()
            && matches < rule.count.min
            && let Some(item) = items.item(&self.tape)
        {
            matches += usize::from(self.convert_to_match(rule.schema, item));
        }
        let too_few = if rule.count.min == 1 { "contains" } else { "minContains" };
        self.count::<THOROUGH>(id, node, rule.count, matches, [too_few, "maxContains"])
    }
}
