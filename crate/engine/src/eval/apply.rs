//! The plain path: how one subschema is applied to one value.

use super::{Context, Coverage, Evaluator, Halt, Result};
use crate::{
    closing::AnnotationKind,
    json::{Kind, NodeId},
    schema::{
        Force, SchemaId,
        behaviour::{KeywordGroup, TypeRule},
    },
};

/// The most subschemas in progress, a union counting up to three. Their frames, with those of the most deeply nested
/// value, fit the 500 kB of stack that Chromium gives a worker.
///
/// That holds only if a subschema takes one small frame, that of `evaluate`. So the functions on the way from it to its
/// next call are `inline(always)`, and the large ones beside that way are `inline(never)`. Left to the compiler, the
/// deepest walk took 810 kB.
const MAX_DEPTH: u32 = 1000;

impl Evaluator<'_> {
    /// Applies a subschema to a value that the walk has just reached: the payload, an item, or the value of a key.
    #[inline]
    pub(super) fn apply_to_value<const THOROUGH: bool>(&mut self, id: SchemaId, node: NodeId) -> Result {
        let coverage = if THOROUGH {
            if self.passes_as_it_stands(id, node)? {
                return Ok(());
            }
            let start = self.checkpoint();
            let outer = std::mem::replace(&mut self.at_value, start);
            let coverage = self.apply::<true>(id, node, Context::default());
            self.at_value = outer;
            coverage?
        } else {
            self.apply::<false>(id, node, Context::default())?
        };
        self.annotate_coverage(node, coverage);
        Ok(())
    }

    /// Applies a subschema to the current value, beside any others that apply to it.
    #[inline(always)]
    pub(super) fn apply<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        node: NodeId,
        context: Context,
    ) -> Result<Coverage> {
        match THOROUGH {
            true => self.evaluate::<true>(id, node, context),
            false => self.take_shortcut_or_evaluate(id, node, context),
        }
    }

    /// Evaluates every keyword of a subschema, within the limit on depth and in the subschema's dynamic scope.
    #[inline(never)]
    pub(super) fn evaluate<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        node: NodeId,
        context: Context,
    ) -> Result<Coverage> {
        if self.depth >= MAX_DEPTH {
            return self.give_up(Halt::TooDeep(id));
        }
        let id = self.skip_aliases(id, node);
        let resource = self.schema.get(id).resource;
        let enters_resource = self.schema.has_dynamic_references() && self.scope.last() != Some(&resource);
        if enters_resource {
            self.scope.push(resource);
        }
        self.depth += 1;
        let coverage = self.type_then_other_keywords::<THOROUGH>(id, node, context);
        self.depth -= 1;
        if enters_resource {
            self.scope.pop();
        }
        coverage
    }

    /// `type` comes first, since it may convert the value that the other keywords see.
    #[inline(always)]
    fn type_then_other_keywords<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        node: NodeId,
        context: Context,
    ) -> Result<Coverage> {
        let behaviour = self.editing_behaviour::<THOROUGH>(id);
        self.halt_if_unknown(id, node, &behaviour.unknown)?;
        if self.schema.get(id).admits_null && self.tape.kind(node) == Kind::Null {
            return Ok(Coverage::default());
        }
        match &behaviour.types {
            TypeRule::Check => self.check_type::<THOROUGH>(id, node)?,
            TypeRule::Convert(converters) => {
                self.convert_by_first(id, node, converters)?;
                self.check_type::<THOROUGH>(id, node)?;
            }
            TypeRule::Parse(converters) => {
                if !self.parse(id, node, converters)? {
                    return Ok(Coverage::default());
                }
            }
            TypeRule::ParseAny(types) => return self.pick_type(id, node, context, types),
            TypeRule::Literal => return self.literal(id, node).map(|()| Coverage::default()),
            TypeRule::Skip => {}
        }
        self.other_keywords::<THOROUGH>(id, node, context)
    }

    /// Every keyword but `type`.
    #[inline(always)]
    pub(super) fn other_keywords<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        node: NodeId,
        outer: Context,
    ) -> Result<Coverage> {
        let (subschema, behaviour) = (self.schema.get(id), self.editing_behaviour::<THOROUGH>(id));
        let mut context = Context {
            collects_evaluated: outer.collects_evaluated || subschema.has_unevaluated(),
            is_forced_open: outer.is_forced_open || subschema.force == Some(Force::Open),
            ..outer
        };
        let (start, mut coverage) = (self.checkpoint(), Coverage::default());
        if let Some(order) = &behaviour.order {
            coverage = self.keywords_in_order(id, node, context, order)?;
        } else {
            self.choices::<THOROUGH>(id, node)?;
            coverage.add(self.keywords_for_kind::<THOROUGH>(id, node, context)?);
            for rule in &subschema.in_place {
                context.keys_are_listed |= THOROUGH && coverage.lists_keys;
                coverage.add(self.in_place::<THOROUGH>(id, rule, node, context)?);
            }
        }
        if subschema.has_unevaluated() {
            coverage.add(self.unevaluated::<THOROUGH>(id, node, context, start.evaluated)?);
            if !outer.collects_evaluated {
                self.evaluated.truncate(start.evaluated);
            }
        }
        if THOROUGH && self.tape.edits().len() > start.edits {
            self.halt_if_unknown(id, node, &behaviour.unknown_after_edit)?;
        }
        Ok(coverage)
    }

    #[inline(always)]
    fn keywords_in_order(
        &mut self,
        id: SchemaId,
        node: NodeId,
        context: Context,
        order: &[KeywordGroup],
    ) -> Result<Coverage> {
        let (subschema, mut coverage) = (self.schema.get(id), Coverage::default());
        for &group in order {
            match group {
                KeywordGroup::Choices => self.choices::<true>(id, node)?,
                KeywordGroup::ForKind => coverage.add(self.keywords_for_kind::<true>(id, node, context)?),
                KeywordGroup::InPlace(index) => {
                    coverage.add(self.in_place::<true>(id, &subschema.in_place[index], node, context)?)
                }
            }
        }
        Ok(coverage)
    }

    /// The keywords of objects, arrays, strings or numbers, whichever the value is.
    #[inline]
    pub(super) fn keywords_for_kind<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        node: NodeId,
        context: Context,
    ) -> Result<Coverage> {
        let subschema = self.schema.get(id);
        match self.tape.kind(node) {
            Kind::Object => return self.object::<THOROUGH>(id, subschema, node, context),
            Kind::Array => self.array::<THOROUGH>(id, subschema, node, context)?,
            Kind::String => self.string::<THOROUGH>(id, subschema, node)?,
            Kind::Integer | Kind::Decimal => self.number::<THOROUGH>(id, subschema, node)?,
            Kind::Null | Kind::Boolean => {}
        }
        Ok(Coverage::default())
    }

    /// Tells the closing rule that an object is not free-form, once every subschema has had its say.
    #[inline]
    pub(super) fn annotate_coverage(&mut self, node: NodeId, coverage: Coverage) {
        if coverage.lists_keys {
            self.has_unconfirmed_keys |= !coverage.unconfirmed.is_empty();
            self.annotate(node, AnnotationKind::ListsKeys { unconfirmed: coverage.unconfirmed });
        }
    }
}
