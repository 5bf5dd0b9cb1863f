//! A union is kept, each branch with all that stands beside it, or else flattened into one schema.

use ajar_analysis::graph::{Node, Written};
use ajar_engine::{
    json::Kind,
    schema::{SchemaId, TypeSet, Union},
};
use hashbrown::HashSet;

use super::{Applying, CauseKind, CopyNode, DifferenceKind, Unfolder};

/// The deepest that a copy may be.
const MAX_DEPTH: usize = 90;
/// A union is flattened where its branches would repeat more keys than this, or multiply other unions' past it.
const MAX_REPEATS: usize = 200;

impl<'s> Applying<'s> {
    pub(super) fn next_union(&self) -> Option<Written<&'s Union>> {
        self.node.unions().nth(self.settled_unions)
    }

    /// Settles the next union by taking one of its branches.
    fn take_branch(&mut self, branch: SchemaId) {
        self.node = self.node.with(branch);
        self.conditional = self.node.conditional_parts(&self.conditional);
        self.settled_unions += 1;
    }
}

impl<'s> Unfolder<'s> {
    /// The copy for each branch of the next union. `copies` is how often earlier unions have multiplied the value.
    pub(super) fn branches(&mut self, mut applying: Applying<'s>, copies: usize) -> Option<CopyNode> {
        self.nodes_left = self.nodes_left.saturating_sub(1);
        if self.nodes_left == 0 || self.ancestors.len() > MAX_DEPTH {
            (self.obstacle, self.nodes_left) = (Some(CauseKind::TooLarge), 0);
            return None;
        }
        while let Some(union) = applying.next_union() {
            if self.is_too_costly(&applying, union.value, copies) {
                self.flatten(&mut applying, union);
                continue;
            }
            self.note_overlap(&applying.node, union);
            let (branches, mut kept) = (&union.value.branches, Vec::new());
            for &branch in branches {
                if applying.conditional.is_empty() && applying.node.adds_nothing_to(branch) {
                    kept.extend(self.value(&[branch], &[], applying.container));
                    continue;
                }
                let mut merged = applying.clone();
                merged.take_branch(branch);
                let added = merged.node.parts()[applying.node.parts().len()..].to_vec();
                if let Some(mut copy) = self.branches(merged, copies * branches.len()) {
                    self.annotate(&mut copy, &added);
                    kept.push(copy);
                }
            }
            return CopyNode::union(kept);
        }
        self.types(&applying)
    }

    fn is_too_costly(&self, applying: &Applying, union: &Union, copies: usize) -> bool {
        let node = &applying.node;
        // Each union that is kept is a level of recursion, and lone branches repeat nothing that would end it.
        let is_too_deep = applying.settled_unions > MAX_DEPTH;
        let is_of_objects = node.kinds().without(TypeSet::NULL) == TypeSet::OBJECT
            && node.branches_for(union, TypeSet::OBJECT).len() > 1;
        let repeats = (copies - 1 + node.properties().count() * copies) * union.branches.len();
        (self.settings.flattens_unions && is_of_objects) || repeats > MAX_REPEATS || is_too_deep
    }

    /// Settles the next union by allowing the keys of all its branches, and requiring those that they all require.
    pub(super) fn flatten(&mut self, applying: &mut Applying<'s>, union: Written<&'s Union>) {
        let (branches, keyword) = (&union.value.branches, union.value.keyword());
        if let [only] = branches[..] {
            return applying.take_branch(only);
        }
        let objects = applying.node.branches_for(union.value, TypeSet::OBJECT).into_iter();
        let required = objects.map(|branch| self.graph.node(&[branch]).required().collect::<HashSet<_>>());
        applying.required.extend(required.reduce(|common, own| &common & &own).unwrap_or_default());
        applying.conditional =
            applying.node.conditional_parts(&[&applying.conditional[..], branches].concat());
        applying.settled_unions += 1;
        applying.flattened.push(Written { by: union.by, value: keyword });
        self.note(union.by, DifferenceKind::Flattened { keyword });
    }

    /// A copy has only `anyOf`, of closed branches. That lets more through than `oneOf`, and less than an open `anyOf`.
    fn note_overlap(&mut self, node: &Node<'s>, Written { by, value: union }: Written<&'s Union>) {
        if union.exclusive {
            if node.may_overlap(union, self.rules.closes_objects) {
                self.note(by, DifferenceKind::Overlap);
            }
            return;
        }
        let (graph, shared) = (self.graph, node.keys());
        let keys = |branch| graph.node(&graph.possible(&[branch])).keys();
        let has_own_keys = |a, b| !keys(a).is_subset(&keys(b)) && !keys(a).is_subset(&shared);
        let objects = node.branches_for(union, TypeSet::OBJECT);
        if node.may_share(union, &objects, Kind::Object, |a, b| has_own_keys(a, b) && has_own_keys(b, a)) {
            self.note(by, DifferenceKind::OneBranch);
        }
    }
}
