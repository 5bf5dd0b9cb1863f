//! How a subschema is applied to a value: in full, or by the shortest way that gives the same result.

use super::{Context, Evaluator, Halt, SHALLOW, Shape, Step, Stop};
use crate::{
    closing::{Mark, Role},
    json::{Kind, NodeId},
    schema::{Force, SchemaId, Subschema},
};

/// The most subschemas in progress, a union counting up to three. Their frames, with those of the most deeply nested
/// value, fit the stack that Chromium gives a worker.
const MAX_DEPTH: u32 = 1000;

/// Of a chain of subschemas that merely lead to the next, only so many are marked. They declare nothing.
const MAX_SKIPPED: usize = 32;

impl<'schema> Evaluator<'schema> {
    /// Applies a subschema that was handed down to a value.
    #[inline(always)]
    pub(super) fn descend<const THOROUGH: bool>(&mut self, id: SchemaId, node: NodeId) -> Step {
        if THOROUGH { self.descend_thoroughly(id, node) } else { self.descend_quickly(id, node) }
    }

    #[inline(never)]
    pub(super) fn descend_quickly(&mut self, id: SchemaId, node: NodeId) -> Step {
        self.hand_down::<false>(id, node, self.tape.kind(node))
    }

    /// The same, written out in the loops over keys and items.
    #[inline(always)]
    pub(super) fn hand_down<const THOROUGH: bool>(&mut self, id: SchemaId, node: NodeId, kind: Kind) -> Step {
        if THOROUGH {
            return self.descend_thoroughly(id, node);
        }
        let shape = self.apply_quickly(id, node, kind, Context::default())?;
        self.mark_shape(node, shape);
        Ok(())
    }

    /// Applies a subschema to a value.
    #[inline(always)]
    pub(super) fn apply<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        node: NodeId,
        context: Context,
    ) -> Step<Shape> {
        if THOROUGH {
            self.apply_in_full::<true>(id, node, context)
        } else {
            self.apply_quickly(id, node, self.tape.kind(node), context)
        }
    }

    /// Goes straight to the keywords for the value's kind, where those are all that there is.
    #[inline(always)]
    fn apply_quickly(&mut self, mut id: SchemaId, node: NodeId, kind: Kind, context: Context) -> Step<Shape> {
        let mut subschema = self.schema.get(id);
        if !subschema.simple_for.has(kind) {
            let last = subschema.stands_for[kind.index() % 8];
            if last == id || !self.typed || self.fuel <= 0 {
                return self.apply_in_full::<false>(id, node, context);
            }
            // However many are skipped, they cost one reference.
            self.fuel -= 1;
            if self.marks_every_step {
                self.mark_skipped(id, last, node);
            }
            (id, subschema) = (last, self.schema.get(last));
            if !subschema.simple_for.has(kind) {
                return self.apply_in_full::<false>(id, node, context);
            }
        }
        if !kind.is_container() {
            return self.scalar_quickly(id, subschema, node).map(|()| Shape::default());
        }
        // The value's nesting is limited, so this alone cannot run out of stack.
        self.depth += 1;
        let shape = match kind {
            Kind::Object => self.object::<false>(id, subschema, node, context),
            _ => self.array::<false>(id, subschema, node, context).map(|()| Shape::default()),
        };
        self.depth -= 1;
        shape
    }

    #[inline(never)]
    fn scalar_quickly(&mut self, id: SchemaId, subschema: &Subschema, node: NodeId) -> Step {
        for choices in &subschema.choices {
            self.choices::<false>(id, subschema, choices, node)?;
        }
        self.scalar::<false>(id, subschema, node)
    }

    fn descend_thoroughly(&mut self, id: SchemaId, node: NodeId) -> Step {
        if self.schema.get(id).plain_for.has(self.tape.kind(node)) && self.editing_runtime::<true>().is_none()
        {
            return Ok(());
        }
        let start = self.checkpoint();
        // Most parts of a payload pass as they stand, and then there is nothing to record or repair. Asking at every
        // level would go through the part that fails over and over.
        if (1..SHALLOW).contains(&self.depth)
            && self.fuel_to_waste > 0
            && !self.policy.widen
            && self.policy.runtime.is_none()
            && self.halt.is_none()
        {
            let fuel = self.fuel;
            if self.descend_quickly(id, node).is_ok() && self.halt.is_none() {
                return Ok(());
            }
            self.forget(start);
            self.halt.take_if(|halt| matches!(halt, Halt::Loop(..)));
            if self.halt.is_some() {
                return Err(Stop);
            }
            self.fuel_to_waste -= fuel - std::mem::replace(&mut self.fuel, fuel);
        }
        let outer = std::mem::replace(&mut self.entered, start);
        let shape = self.apply::<true>(id, node, Context::default());
        self.entered = outer;
        self.mark_shape(node, shape?);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn mark_shape(&mut self, node: NodeId, shape: Shape) {
        if shape.has(Shape::LISTED) {
            let doubts = shape.doubts();
            self.doubts |= doubts;
            self.trail.push(Mark { node, role: Role::Listed { doubts } });
        }
    }

    #[inline(never)]
    fn apply_in_full<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        node: NodeId,
        context: Context,
    ) -> Step<Shape> {
        if self.depth >= MAX_DEPTH {
            return self.give_up(Halt::TooDeep(id));
        }
        let (id, subschema) = match self.editing_runtime::<THOROUGH>() {
            None => self.skip_aliases(id, node),
            Some(_) => (id, self.schema.get(id)),
        };
        let enters = self.schema.has_dynamic_references() && self.scope.last() != Some(&subschema.resource);
        if enters {
            self.scope.push(subschema.resource);
        }
        self.depth += 1;
        let shape = match self.editing_runtime::<THOROUGH>() {
            None => self.keywords::<THOROUGH>(id, subschema, node, context),
            Some(runtime) => self.apply_as(runtime, id, node, context),
        };
        self.depth -= 1;
        if enters {
            self.scope.pop();
        }
        shape
    }

    #[cold]
    fn mark_skipped(&mut self, mut id: SchemaId, last: SchemaId, node: NodeId) {
        let most = self.trail.len() + MAX_SKIPPED;
        while id != last && self.tape.kind(node) == Kind::Object && self.trail.len() < most {
            self.trail.push(Mark { node, role: Role::Applies(id) });
            id = self.schema.deputy(id, Kind::Object).unwrap_or(last);
        }
    }

    /// Steps over subschemas that are only a `$ref`, which then cost no stack. They still apply, for the record.
    #[inline(always)]
    fn skip_aliases(&mut self, mut id: SchemaId, node: NodeId) -> (SchemaId, &'schema Subschema) {
        while let Some(target) = self.schema.get(id).alias_of
            && self.fuel > 0
        {
            self.fuel -= 1;
            if self.tape.kind(node) == Kind::Object {
                self.trail.push(Mark { node, role: Role::Applies(id) });
            }
            id = target;
        }
        (id, self.schema.get(id))
    }

    #[inline(always)]
    fn keywords<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        subschema: &'schema Subschema,
        node: NodeId,
        outer: Context,
    ) -> Step<Shape> {
        if subschema.admits_null && self.tape.kind(node) == Kind::Null {
            return Ok(Shape::default());
        }
        if !subschema.types.has(self.tape.kind(node)) {
            self.other_type::<THOROUGH>(id, subschema, node)?;
        }
        for choices in &subschema.choices {
            self.choices::<THOROUGH>(id, subschema, choices, node)?;
        }
        let waits = subschema.unevaluated_properties.is_some() || subschema.unevaluated_items.is_some();
        let context = outer
            .with(Context::COLLECTING, waits)
            .with(Context::FORCED_OPEN, subschema.force == Some(Force::Open));
        let first_evaluated = self.evaluated.len();
        let mut shape = self.own_keywords::<THOROUGH>(id, subschema, node, context)?;
        for rule in &subschema.in_place {
            let context = context.with(Context::LISTED, THOROUGH && shape.has(Shape::LISTED));
            shape.add(self.in_place::<THOROUGH>(id, rule, node, context)?, true);
        }
        if waits {
            shape.add(self.unevaluated::<THOROUGH>(id, subschema, node, context, first_evaluated)?, true);
            if !outer.has(Context::COLLECTING) {
                self.evaluated.truncate(first_evaluated);
            }
        }
        Ok(shape)
    }

    /// The keywords for the value's own kind.
    #[inline(always)]
    pub(super) fn own_keywords<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        subschema: &Subschema,
        node: NodeId,
        context: Context,
    ) -> Step<Shape> {
        match self.tape.kind(node) {
            Kind::Object => self.object::<THOROUGH>(id, subschema, node, context),
            Kind::Array => self.array::<THOROUGH>(id, subschema, node, context).map(|()| Shape::default()),
            _ => self.scalar::<THOROUGH>(id, subschema, node).map(|()| Shape::default()),
        }
    }
}
