//! The keywords of arrays.

use super::{Cause, Context, Evaluator, Result};
use crate::{
    json::{Kind, NodeId, first_repeat},
    schema::{Contains, SchemaId, Subschema},
};

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn array<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        subschema: &Subschema,
        node: NodeId,
        context: Context,
    ) -> Result {
        let Some(rules) = &subschema.array else { return Ok(()) };
        let mut items = self.tape.cursor_inside(node);
        let count = items.remaining();
        self.spend_on(count);
        self.count::<THOROUGH>(id, node, rules.count, count, ["minItems", "maxItems"])?;
        for &schema in &rules.prefix {
            let Some(item) = items.item(&self.tape) else { break };
            self.apply_to_value::<THOROUGH>(schema, item)?;
            self.record_evaluated(item, context);
        }
        if let Some(schema) = rules.rest {
            let skipped = self.kinds_to_skip(schema);
            while let Some(item) = items.item(&self.tape) {
                if !skipped.has(self.tape.kind(item)) {
                    self.apply_to_value::<THOROUGH>(schema, item)?;
                }
                self.record_evaluated(item, context);
            }
        }
        if let Some(contains) = &rules.contains {
            self.contains::<THOROUGH>(id, contains, node, context)?;
        }
        if rules.unique
            && count > 1
            && let Some((item, first)) = first_repeat(&self.tape, node)
        {
            self.fail::<THOROUGH>(id, item, || Cause::Repeated { first })?;
        }
        Ok(())
    }

    fn contains<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        rule: &Contains,
        node: NodeId,
        context: Context,
    ) -> Result {
        let mut items = self.tape.cursor(node, Kind::Array);
        let mut matches = 0;
        while let Some(item) = items.item(&self.tape) {
            if self.satisfies(rule.schema, item, Context::default()) {
                matches += 1;
                if rule.evaluates {
                    self.record_evaluated(item, context);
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
