//! Keywords that apply further subschemas to the same value: references, `allOf`, conditions and `not`.

use super::{Cause, Context, Evaluator, Halt, Shape, Step};
use crate::{
    closing::{Mark, Role},
    json::NodeId,
    schema::{Conditional, InPlace, Reference, SchemaId},
};

impl<'schema> Evaluator<'schema> {
    #[inline(always)]
    pub(super) fn in_place<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        rule: &'schema InPlace,
        node: NodeId,
        context: Context,
    ) -> Step<Shape> {
        match rule {
            InPlace::Ref(reference) => self.follow::<THOROUGH>(id, reference, node, context),
            InPlace::AllOf(branch) => self.apply::<THOROUGH>(*branch, node, context),
            InPlace::Union(union) => {
                let frames = 1 + u32::from(THOROUGH);
                self.depth += frames;
                let shape = self.union::<THOROUGH>(id, union, node, context);
                self.depth -= frames;
                shape
            }
            InPlace::If(rule) => self.conditional::<THOROUGH>(rule, node, context),
            InPlace::Dependent { trigger, schema } => match self.tape.get(node, trigger) {
                Some(_) => self.apply::<THOROUGH>(*schema, node, context),
                None => Ok(Shape::default()),
            },
            InPlace::Not(schema) => {
                if self.ask(*schema, node, Context::default()) {
                    self.fail::<THOROUGH>(id, node, |_| Cause::Not)?;
                }
                Ok(Shape::default())
            }
        }
    }

    #[inline(always)]
    fn follow<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        reference: &Reference,
        node: NodeId,
        context: Context,
    ) -> Step<Shape> {
        let outermost =
            |name| self.scope.iter().find_map(|&resource| self.schema.dynamic_anchor(resource, name));
        let target = reference.anchor.as_deref().and_then(outermost).unwrap_or(reference.target);
        if self.fuel <= 0 {
            return self.give_up(Halt::TooMuchWork(id, reference.keyword));
        }
        self.fuel -= 1;
        if self.following.iter().rev().take_while(|step| step.1 == node).any(|step| step.0 == target) {
            return self.give_up(Halt::Loop(id, reference.keyword));
        }
        self.following.push((target, node));
        let shape = self.apply::<THOROUGH>(target, node, context);
        self.following.pop();
        shape
    }

    /// Answers the question that an `if` or a `not` asks. A question enforces nothing, so `type` always counts.
    /// What a passing subschema evaluated is kept, as the specification says; nothing else is.
    fn ask(&mut self, id: SchemaId, node: NodeId, context: Context) -> bool {
        let (start, typed) = (self.checkpoint(), std::mem::replace(&mut self.typed, true));
        let passes = self.apply::<false>(id, node, context).is_ok();
        self.typed = typed;
        self.trail.truncate(start.trail);
        if !passes {
            self.evaluated.truncate(start.evaluated);
        }
        passes
    }

    fn conditional<const THOROUGH: bool>(
        &mut self,
        rule: &Conditional,
        node: NodeId,
        context: Context,
    ) -> Step<Shape> {
        if THOROUGH && !self.policy.repairs() && self.tests_a_bad_key(rule.test, node) {
            self.excuse(InPlace::If(*rule).branches(), node, context);
            return Ok(Shape::default());
        }
        let holds = self.ask(
            rule.test,
            node,
            Context::default().with(Context::COLLECTING, context.has(Context::COLLECTING)),
        );
        if self.tape.kind(node).is_container() {
            self.trail.push(Mark { node, role: Role::Names(rule.test) });
        }
        match if holds { rule.then } else { rule.otherwise } {
            Some(branch) => self.apply::<THOROUGH>(branch, node, context),
            None => Ok(Shape::default()),
        }
    }

    /// Whether a condition looks at a key already reported as missing or of the wrong kind. Either branch would then
    /// be a guess, and its errors a cascade.
    fn tests_a_bad_key(&self, test: SchemaId, node: NodeId) -> bool {
        let faults = &self.faults[self.entered.faults..];
        !faults.is_empty()
            && self.schema.properties(self.schema.possible(test)).filter(|key| key.schema.is_some()).any(
                |key| {
                    let value = self.tape.get(node, &key.name);
                    faults.iter().any(|fault| match &fault.cause {
                        Cause::Expected { .. } => Some(fault.node) == value,
                        Cause::Missing { names, .. } => {
                            fault.node == node && names.iter().any(|name| **name == *key.name)
                        }
                        _ => false,
                    })
                },
            )
    }

    /// When no one can tell which of `branches` was meant, no key that any of them names is held against the value.
    pub(super) fn excuse(
        &mut self,
        branches: impl Iterator<Item = SchemaId>,
        node: NodeId,
        context: Context,
    ) {
        self.trail.extend(branches.map(|branch| Mark { node, role: Role::Names(branch) }));
        if context.has(Context::COLLECTING) {
            self.evaluated.extend(self.tape.keys(node).chain(self.tape.items(node)));
        }
    }
}
