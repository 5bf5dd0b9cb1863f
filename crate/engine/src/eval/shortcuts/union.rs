//! Skips the branches of a union that cannot pass. This is sound in a quick walk, where a branch that fails leaves
//! nothing behind.

use super::SHALLOW;
use crate::{
    eval::Evaluator,
    json::{Kind, NodeId},
    schema::{BranchFilter, SchemaId, Union, ValueSummary},
};

/// The indexes of the branches that are worth trying on one value. It holds no borrow of the evaluator.
pub(in crate::eval) struct Candidates<'schema> {
    union: &'schema Union,
    node: NodeId,
    tag: Option<NodeId>,
    /// Without it, every branch is a candidate.
    filter: Option<(&'schema BranchFilter, ValueSummary)>,
    remaining: std::ops::Range<usize>,
}

impl Candidates<'_> {
    #[inline]
    pub fn next(&mut self, evaluator: &Evaluator) -> Option<usize> {
        let Some((filter, value)) = &self.filter else { return self.remaining.next() };
        self.remaining.find(|&index| {
            !(filter.rules_out(index, value, evaluator.checks_type)
                || self.tag.is_some_and(|tag| evaluator.has_other_tag(self.union, index, tag))
                || (evaluator.depth > SHALLOW
                    && evaluator.lacks_a_key(self.union.branches[index], self.node)))
        })
    }
}

impl<'schema> Evaluator<'schema> {
    #[inline]
    pub(in crate::eval) fn candidates(&self, union: &'schema Union, node: NodeId) -> Candidates<'schema> {
        // A `nullable` on the way to the tag's `enum` may admit a `null` that the `enum` does not list.
        let tag = self.tag_value(union, node).filter(|&value| self.tape.kind(value) != Kind::Null);
        let filter = self.takes_shortcuts().then(|| {
            let filter = self.schema.branch_filter(union);
            (filter, filter.summarise(&self.tape, node, tag))
        });
        Candidates { union, node, tag, filter, remaining: 0..union.branches.len() }
    }

    /// Whether a branch fixes the union's tag to other values than this one.
    fn has_other_tag(&self, union: &Union, branch: usize, tag: NodeId) -> bool {
        let fixed = self.schema.tag_schema(union, branch).map(|id| self.schema.get(id));
        fixed.is_some_and(|fixed| !self.is_among(fixed, &fixed.choices[0], tag))
    }

    /// Whether an object lacks a key that the branch requires. Finding out first saves descending into a branch that
    /// cannot pass, which in a recursive union would happen at every level.
    fn lacks_a_key(&self, branch: SchemaId, node: NodeId) -> bool {
        let Some(rules) = &self.schema.get(self.schema.unaliased(branch)).object else { return false };
        let is_required = |&key: &NodeId| rules.find(&self.tape, key).is_some_and(|key| key.required);
        self.tape.kind(node) == Kind::Object
            && self.tape.keys(node).filter(is_required).take(rules.required).count() < rules.required
    }
}
