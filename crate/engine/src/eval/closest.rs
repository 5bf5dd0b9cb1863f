//! Explains a failed union by the branch that was evidently meant: by its tag, else the closest.

use std::{cmp::Reverse, rc::Rc};

use super::{Branch, Cause, Context, Coverage, Evaluator, FailedBranch, FailedUnion, Fault, rescue::Attempt};
use crate::{
    closing::{Annotation, AnnotationKind},
    json::NodeId,
    schema::{SchemaId, TypeSet, Union},
};

enum Blame {
    /// This branch was meant, and the tag's value said so if there is one.
    Branch(usize, Option<NodeId>),
    /// No branch stands out, but one fault at this node says what all of them want.
    Shared(NodeId, Cause),
}

impl Evaluator<'_> {
    /// Records the faults that explain why no branch passes. `attempts` are in the order of the branches.
    #[inline(never)]
    pub(super) fn blame(
        &mut self,
        id: SchemaId,
        union: &Union,
        node: NodeId,
        context: Context,
        mut attempts: Vec<Attempt>,
    ) -> Coverage {
        let keyword = union.keyword();
        let branch = |index| Branch { index, schema: union.branches[index] };
        let shared = |node, cause| vec![Fault::new(id, node, cause)];
        let (mut faults, meant, tag, coverage) = match self.find_blame(union, node, &attempts) {
            Blame::Shared(at, cause) => (shared(at, cause), None, None, Coverage::default()),
            Blame::Branch(index, tag) => {
                let attempt =
                    attempts.remove(attempts.iter().position(|attempt| attempt.index == index).unwrap_or(0));
                if self.policy.keep_closest {
                    self.tape.redo(&attempt.edits);
                }
                let coverage = self.adopt(&attempt);
                let blameless = attempt.faults.is_empty();
                (
                    if blameless { shared(node, Cause::NoBranch { keyword }) } else { attempt.faults },
                    Some(branch(index)),
                    tag,
                    coverage,
                )
            }
        };
        if meant.is_none() {
            self.excuse(union.branches.iter().copied(), node, context);
        }
        // Stripping by a branch that failed could drop the very key that another one failed on.
        if self.policy.strip && !self.policy.keep_closest {
            self.annotate(node, AnnotationKind::Fixed);
        }
        // A list of what is allowed already says all that the branches would.
        if meant.is_some() || !matches!(faults[0].cause, Cause::Expected { .. }) {
            let others = attempts
                .into_iter()
                .map(|other| FailedBranch { branch: branch(other.index), faults: other.faults })
                .collect();
            let failed = Rc::new(FailedUnion { schema: id, keyword, meant, tag, others });
            faults.iter_mut().for_each(|fault| fault.unions.push(failed.clone()));
        }
        self.faults.append(&mut faults);
        coverage
    }

    fn find_blame(&self, union: &Union, node: NodeId, attempts: &[Attempt]) -> Blame {
        let keyword = union.keyword();
        let is_other_kind = |fault: &Fault| {
            fault.node == node && matches!(fault.cause, Cause::Never | Cause::Expected { .. })
        };
        let mut plausible: Vec<&Attempt> = attempts
            .iter()
            .filter(|attempt| !attempt.ruled_out && !attempt.faults.iter().any(is_other_kind))
            .collect();
        let mut tag = self.tag_value(union, node);
        let is_tagged = |attempt: &&Attempt| self.schema.tag_schema(union, attempt.index).is_some();
        match tag {
            Some(value) if plausible.iter().any(is_tagged) => {
                // A behaviour tries every branch in full, so one that the tag rules out is still here.
                let admits = |attempt: &&Attempt| {
                    is_tagged(attempt) && attempt.faults.iter().all(|fault| fault.node != value)
                };
                if plausible.iter().any(admits) {
                    plausible.retain(admits)
                } else {
                    plausible.retain(is_tagged)
                }
            }
            Some(value)
                if plausible.is_empty()
                    && attempts.iter().all(|attempt| attempt.ruled_out || !is_tagged(&attempt)) =>
            {
                let choices =
                    (0..attempts.len()).filter_map(|index| self.schema.tag_schema(union, index)).collect();
                return Blame::Shared(value, Cause::Expected { keyword, types: TypeSet::NONE, choices });
            }
            _ => tag = None,
        }
        if plausible.is_empty() {
            return Blame::Shared(node, anything_allowed(keyword, node, attempts));
        }
        if let Some(name) = self.schema.tag(union).map(|tag| &tag.name)
            && plausible.len() > 1
            && plausible.iter().all(|attempt| missing_keys(attempt, node).any(|missing| missing == name))
        {
            return Blame::Shared(node, Cause::Missing { keyword, names: vec![name.clone()], trigger: None });
        }
        let scores: Vec<_> = plausible
            .iter()
            .map(|attempt| (Reverse(self.known_keys(&attempt.annotations)), attempt.faults.len()))
            .collect();
        let best = scores.iter().min();
        let closest: Vec<&Attempt> = plausible
            .iter()
            .zip(&scores)
            .filter(|&(_, score)| Some(score) == best)
            .map(|(&attempt, _)| attempt)
            .collect();
        let lacks_one_key =
            |attempt: &&Attempt| attempt.faults.len() == 1 && missing_keys(attempt, node).next().is_some();
        if closest.len() > 1 && closest.iter().all(lacks_one_key) {
            let mut names: Vec<_> =
                closest.iter().flat_map(|attempt| missing_keys(attempt, node)).cloned().collect();
            names.dedup();
            return Blame::Shared(node, Cause::Missing { keyword, names, trigger: None });
        }
        Blame::Branch(closest[0].index, tag)
    }

    /// How many of the keys sent, at any depth, the annotated subschemas name.
    fn known_keys(&self, annotations: &[Annotation]) -> usize {
        let mut known = Vec::new();
        for annotation in annotations {
            if let AnnotationKind::Applies(id) = annotation.kind
                && let Some(rules) = &self.schema.get(id).object
            {
                known.extend(
                    self.tape.keys(annotation.node).filter(|&key| rules.find(&self.tape, key).is_some()),
                );
            }
        }
        known.sort_unstable();
        known.dedup();
        known.len()
    }
}

fn missing_keys(attempt: &Attempt, node: NodeId) -> impl Iterator<Item = &Box<str>> {
    attempt.faults.iter().filter(move |fault| fault.node == node).flat_map(|fault| match &fault.cause {
        Cause::Missing { names, trigger: None, .. } => names.as_slice(),
        _ => &[],
    })
}

/// Every type and value that some branch would have taken.
fn anything_allowed(keyword: &'static str, node: NodeId, attempts: &[Attempt]) -> Cause {
    let (mut all_types, mut all_choices) = (TypeSet::NONE, Vec::new());
    for attempt in attempts {
        let wishes =
            attempt.faults.iter().filter(|fault| fault.node == node).filter_map(|fault| match &fault.cause {
                Cause::Expected { types, choices, .. } => Some((types, choices)),
                _ => None,
            });
        // A list of values says more than the type beside it.
        if let Some((types, choices)) = wishes.min_by_key(|(_, choices)| choices.is_empty()) {
            all_types |= *types;
            all_choices.extend(choices);
        }
    }
    match all_types == TypeSet::NONE && all_choices.is_empty() {
        true => Cause::NoBranch { keyword },
        false => Cause::Expected { keyword, types: all_types, choices: all_choices },
    }
}
