//! `anyOf` and `oneOf`, as the specification has them.

use super::{Cause, Context, Coverage, Evaluator, Halt, Result, Stop};
use crate::{
    json::NodeId,
    schema::{SchemaId, Union},
};

/// The branches that pass.
#[derive(Default)]
pub(super) struct Passing {
    first: Option<usize>,
    second: Option<usize>,
    pub count: usize,
    coverage: Coverage,
}

impl<'schema> Evaluator<'schema> {
    #[inline(never)]
    pub(super) fn union<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        union: &'schema Union,
        node: NodeId,
        context: Context,
    ) -> Result<Coverage> {
        // Even when `type` is not enforced, a branch that has the right type is the one that applies.
        let checks_type = std::mem::replace(&mut self.checks_type, true);
        let mut passing = self.passing_branches(union, node, context);
        self.checks_type = checks_type;
        if passing.first.is_none() && !checks_type {
            passing = Passing { second: None, ..self.passing_branches(union, node, context) };
        }
        match (passing.first, passing.second) {
            (None, _) if THOROUGH && self.halt.is_none() => return self.rescue(id, union, node, context),
            (None, _) => return Err(Stop),
            (Some(first), Some(second)) if union.exclusive => {
                self.fail::<THOROUGH>(id, node, || Cause::Ambiguous { first, second })?;
            }
            _ if THOROUGH && self.policy.widen && !union.exclusive => {
                self.widen(id, union, node, context, passing.count)
            }
            _ => {}
        }
        Ok(passing.coverage)
    }

    /// Tries each branch in a quick walk. Those that pass leave their annotations.
    pub(super) fn passing_branches(
        &mut self,
        union: &'schema Union,
        node: NodeId,
        context: Context,
    ) -> Passing {
        let (was_halted, goes_by_kind) = (self.halt.is_some(), self.goes_by_kind(union, node));
        // Every passing branch declares keys, so only a scalar can stop at the first.
        let stops_at_first = !union.exclusive && !self.tape.kind(node).is_container();
        let (mut passing, mut all_list_keys) = (Passing::default(), true);
        let mut candidates = self.candidates(union, node);
        while let Some(index) = candidates.next(self) {
            let branch = union.branches[index];
            if goes_by_kind && !self.is_for(branch, node) {
                continue;
            }
            let start = self.checkpoint();
            let Ok(coverage) = self.apply::<false>(branch, node, context) else {
                self.forget(start);
                continue;
            };
            all_list_keys &= coverage.lists_keys;
            passing.coverage.add(coverage);
            let slot = if passing.first.is_none() { &mut passing.first } else { &mut passing.second };
            slot.get_or_insert(index);
            passing.count += 1;
            if stops_at_first {
                break;
            }
        }
        // One free-form branch that passes leaves the object free-form.
        passing.coverage.lists_keys = all_list_keys;
        // One passing branch decides an `anyOf`, whatever a looping one would have said.
        if passing.first.is_some() && !union.exclusive && !was_halted {
            self.halt.take_if(|halt| matches!(halt, Halt::Loop(..)));
        }
        passing
    }

    /// Whether `type` goes unenforced and yet some branch is for this kind of value, which makes the others irrelevant.
    pub(super) fn goes_by_kind(&self, union: &Union, node: NodeId) -> bool {
        !self.checks_type && union.branches.iter().any(|&branch| self.is_for(branch, node))
    }

    pub(super) fn is_for(&self, branch: SchemaId, node: NodeId) -> bool {
        self.schema.get(branch).kinds.has(self.tape.kind(node))
    }

    /// The value of the key that tells the branches apart.
    #[inline]
    pub(super) fn tag_value(&self, union: &Union, node: NodeId) -> Option<NodeId> {
        self.tape.get(node, &self.schema.tag(union)?.name)
    }
}
