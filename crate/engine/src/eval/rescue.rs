//! Finds the branch of a union that converting values or dropping keys can make pass.

use super::{Cause, Checkpoint, Context, Coverage, Evaluator, Fault, Result, Stop};
use crate::{
    closing::{self, Annotation},
    json::{Change, Edit, Kind, NodeId},
    schema::{SchemaId, Union},
};

/// A thorough walk of one branch, taken back off the records.
#[derive(Default)]
pub(super) struct Attempt {
    pub index: usize,
    pub faults: Vec<Fault>,
    pub annotations: Vec<Annotation>,
    pub edits: Vec<Edit>,
    pub coverage: Coverage,
    /// The tag or the kind of value names another branch, so nothing else was looked at.
    pub ruled_out: bool,
    evaluated: Vec<NodeId>,
    /// What it takes to make the branch pass, if anything can.
    cost: Option<Cost>,
}

/// Costs are compared field by field: converting comes before dropping, and a lossless conversion before a guess.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    drops: usize,
    guesses: usize,
    conversions: usize,
}

/// A union of a subschema, and the value that it is applied to.
#[derive(Clone, Copy)]
struct Application<'schema> {
    id: SchemaId,
    union: &'schema Union,
    node: NodeId,
    context: Context,
}

impl<'schema> Evaluator<'schema> {
    /// No branch passes as things stand. This takes the one that is cheapest to repair, or else explains the failure.
    pub(super) fn rescue(
        &mut self,
        id: SchemaId,
        union: &'schema Union,
        node: NodeId,
        context: Context,
    ) -> Result<Coverage> {
        let mut attempts = Vec::with_capacity(union.branches.len());
        for index in 0..union.branches.len() {
            attempts.push(self.attempt(Application { id, union, node, context }, index));
            if self.halt.is_some() {
                return Err(Stop);
            }
        }
        let cheapest = attempts.iter().filter_map(|attempt| Some((attempt.cost?, attempt.index))).min();
        let Some((cost, winner)) = cheapest else {
            return Ok(self.blame(id, union, node, context, attempts));
        };
        if cost.drops > 0 {
            // The keys are dropped at the end, once every subschema has had its chance to declare them.
            self.fail::<true>(id, node, || Cause::NoBranch { keyword: union.keyword() })?;
        }
        self.tape.redo(&attempts[winner].edits);
        Ok(self.adopt(&attempts[winner]))
    }

    /// Converts for each further branch that can then pass beside the `passing` ones, so that its keys are declared
    /// too. The walk that follows any conversion annotates them.
    pub(super) fn widen(
        &mut self,
        id: SchemaId,
        union: &'schema Union,
        node: NodeId,
        context: Context,
        mut passing: usize,
    ) {
        if !self.tape.kind(node).is_container() {
            return;
        }
        for (index, &branch) in union.branches.iter().enumerate() {
            let start = self.checkpoint();
            let attempt = self.attempt(Application { id, union, node, context }, index);
            if attempt.cost.is_some_and(|cost| cost.drops == 0 && cost.conversions > 0) {
                let was_passing = self.satisfies(branch, node, context);
                self.tape.redo(&attempt.edits);
                let count = self.passing_branches(union, node, context).count;
                self.forget(start);
                if count >= passing + usize::from(!was_passing) {
                    passing = count
                } else {
                    self.tape.undo(start.edits)
                }
            }
        }
    }

    fn attempt(&mut self, application: Application<'schema>, index: usize) -> Attempt {
        let Application { union, node, context, .. } = application;
        let (start, branch) = (self.checkpoint(), union.branches[index]);
        let may_vanish = |&value: &NodeId| self.policy.convert.nulls && self.tape.kind(value) == Kind::Null;
        if let Some(value) = self.tag_value(union, node).filter(|value| !may_vanish(value))
            && let Some(fixed) = self.schema.tag_schema(union, index)
        {
            let _stopped_only_by_a_halt = self.apply_to_value::<true>(fixed, value);
        }
        if self.goes_by_kind(union, node) && !self.is_for(branch, node) {
            self.faults.push(Fault::new(branch, node, Cause::wrong_type(self.schema.get(branch).kinds)));
        }
        let ruled_out = self.faults.len() > start.faults;
        let coverage = match ruled_out {
            true => Coverage::default(),
            false => self.apply::<true>(branch, node, context).unwrap_or_default(),
        };
        let edits = self.tape.edits()[start.edits..].to_vec();
        let drops = if ruled_out { None } else { self.drops_needed(application, branch, coverage, start) };
        self.tape.undo(start.edits);
        let guesses = edits.iter().filter(|edit| edit.after.change == Some(Change::Guessed)).count();
        let cost = drops.map(|drops| Cost { drops, guesses, conversions: edits.len() });
        Attempt { edits, coverage, ruled_out, cost, ..self.take_records(index, start) }
    }

    /// How many keys must go for the branch just walked to pass, if that is allowed and enough. They are left hidden.
    fn drops_needed(
        &mut self,
        Application { id, union, node, context }: Application<'schema>,
        branch: SchemaId,
        mut coverage: Coverage,
        start: Checkpoint,
    ) -> Option<usize> {
        // A keyword may have seen a value before it was converted, so an edited branch is judged afresh.
        let passes_afresh = |evaluator: &mut Self| {
            let start = evaluator.checkpoint();
            let passes = evaluator.satisfies(branch, node, context)
                && (!union.exclusive || evaluator.union::<false>(id, union, node, context).is_ok());
            evaluator.forget(start);
            passes
        };
        let is_edited = self.tape.edits().len() > start.edits;
        let passes = if is_edited { passes_afresh(self) } else { self.faults.len() == start.faults };
        if passes {
            return Some(0);
        }
        if !self.policy.strip {
            return None;
        }
        let annotated = self.annotations.len();
        coverage.lists_keys |= context.keys_are_listed;
        self.annotate_coverage(node, coverage);
        let annotations = &self.annotations[self.at_value.annotations..];
        let undeclared = closing::undeclared(self.schema, &self.tape, &self.matcher, annotations);
        self.annotations.truncate(annotated);
        for found in &undeclared {
            self.tape.hide(found.key, Change::Dropped, branch);
        }
        (!undeclared.is_empty() && passes_afresh(self)).then_some(undeclared.len())
    }

    /// Moves what a branch has recorded since `start` into an attempt. Its edits are left on the tape.
    pub(super) fn take_records(&mut self, index: usize, start: Checkpoint) -> Attempt {
        Attempt {
            index,
            faults: self.faults.split_off(start.faults),
            annotations: self.annotations.split_off(start.annotations),
            evaluated: self.evaluated.split_off(start.evaluated),
            ..Attempt::default()
        }
    }

    /// Puts an attempt's annotations back, so that its branch applies.
    pub(super) fn adopt(&mut self, attempt: &Attempt) -> Coverage {
        self.annotations.extend_from_slice(&attempt.annotations);
        self.evaluated.extend_from_slice(&attempt.evaluated);
        attempt.coverage
    }
}
