//! Keywords that apply further subschemas to the same value: references, `allOf`, conditions and `not`.

use super::{Cause, Context, Coverage, Evaluator, Followed, Halt, Result};
use crate::{
    closing::AnnotationKind,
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
    ) -> Result<Coverage> {
        match rule {
            InPlace::Ref(reference) => self.follow::<THOROUGH>(id, reference, node, context),
            InPlace::AllOf(branch) => self.apply::<THOROUGH>(*branch, node, context),
            InPlace::Union(union) if THOROUGH && self.follows_edits => {
                self.pick_branch(id, union, node, context)
            }
            InPlace::Union(union) => {
                let frames = if THOROUGH { 2 } else { 1 };
                self.depth += frames;
                let coverage = self.union::<THOROUGH>(id, union, node, context);
                self.depth -= frames;
                coverage
            }
            InPlace::If(rule) => self.conditional::<THOROUGH>(id, rule, node, context),
            InPlace::Dependent { trigger, schema } => match self.tape.get(node, trigger) {
                Some(_) => self.apply::<THOROUGH>(*schema, node, context),
                None => Ok(Coverage::default()),
            },
            InPlace::Not(inner) => {
                if self.ask::<THOROUGH>(id, "not", *inner, node, Context::default())? {
                    self.fail::<THOROUGH>(id, node, || Cause::Not)?;
                }
                Ok(Coverage::default())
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
    ) -> Result<Coverage> {
        let outermost =
            |name| self.scope.iter().find_map(|&resource| self.schema.dynamic_anchor(resource, name));
        let target = reference.anchor.as_deref().and_then(outermost).unwrap_or(reference.target);
        if self.fuel <= 0 {
            return self.give_up(Halt::TooMuchWork(id, reference.keyword));
        }
        self.fuel -= 1;
        let mut at_this_value = self.following.iter().rev().take_while(|followed| followed.node == node);
        if at_this_value.any(|followed| followed.target == target) {
            return self.give_up(Halt::Loop(id, reference.keyword));
        }
        self.following.push(Followed { target, node });
        let coverage = self.apply::<THOROUGH>(target, node, context);
        self.following.pop();
        coverage
    }

    /// Answers the question that an `if` or a `not` asks. A question enforces nothing, so `type` always counts.
    /// What a passing subschema evaluated is kept, as the specification says; nothing else is.
    fn ask<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        keyword: &'static str,
        question: SchemaId,
        node: NodeId,
        context: Context,
    ) -> Result<bool> {
        if THOROUGH && self.follows_edits {
            return self.ask_with_edits(id, keyword, question, node);
        }
        let (start, checks_type) = (self.checkpoint(), std::mem::replace(&mut self.checks_type, true));
        let passes = self.apply::<false>(question, node, context).is_ok();
        self.checks_type = checks_type;
        self.annotations.truncate(start.annotations);
        if !passes {
            self.evaluated.truncate(start.evaluated);
        }
        Ok(passes)
    }

    fn conditional<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        rule: &Conditional,
        node: NodeId,
        context: Context,
    ) -> Result<Coverage> {
        let only_explains = THOROUGH && !self.policy.repairs() && !self.follows_edits;
        if only_explains && self.tests_a_bad_key(rule.test, node) {
            self.excuse(InPlace::If(*rule).branches(), node, context);
            return Ok(Coverage::default());
        }
        let for_test = Context { collects_evaluated: context.collects_evaluated, ..Context::default() };
        let holds = self.ask::<THOROUGH>(id, "if", rule.test, node, for_test)?;
        if self.tape.kind(node).is_container() {
            self.annotate(node, AnnotationKind::Names(rule.test));
        }
        match if holds { rule.then } else { rule.otherwise } {
            Some(branch) => self.apply::<THOROUGH>(branch, node, context),
            None => Ok(Coverage::default()),
        }
    }

    /// Whether a condition looks at a key already reported as missing or of the wrong kind. Either branch would then
    /// be a guess, and its errors would only follow from the first.
    fn tests_a_bad_key(&self, test: SchemaId, node: NodeId) -> bool {
        let faults = &self.faults[self.at_value.faults..];
        let is_bad = |key: &str| {
            let value = self.tape.get(node, key);
            faults.iter().any(|fault| match &fault.cause {
                Cause::Expected { .. } => Some(fault.node) == value,
                Cause::Missing { names, .. } => fault.node == node && names.iter().any(|name| **name == *key),
                _ => false,
            })
        };
        !faults.is_empty()
            && self
                .schema
                .properties(self.schema.possible(test))
                .any(|key| key.schema.is_some() && is_bad(&key.name))
    }

    /// When no one can tell which of `branches` was meant, no key that any of them names is held against the value.
    pub(super) fn excuse(
        &mut self,
        branches: impl Iterator<Item = SchemaId>,
        node: NodeId,
        context: Context,
    ) {
        for branch in branches {
            self.annotate(node, AnnotationKind::Names(branch));
        }
        if context.collects_evaluated {
            self.evaluated.extend(self.tape.keys(node).chain(self.tape.items(node)));
        }
    }
}
