//! `anyOf` and `oneOf`: which branches pass, and which one a conversion or stripping can rescue.

use super::{Cause, Checkpoint, Context, Evaluator, Fault, Halt, SHALLOW, Shape, Step, Stop};
use crate::{
    closing::{self, Mark},
    json::{Change, Edit, Kind, NodeId},
    schema::{Gate, SchemaId, Union},
};

/// The passing branches.
#[derive(Default)]
struct Tally {
    first: Option<usize>,
    second: Option<usize>,
    count: usize,
    shape: Shape,
}

/// A thorough walk of one branch, taken back off the records.
pub(super) struct Attempt {
    pub index: usize,
    pub faults: Vec<Fault>,
    pub trail: Vec<Mark>,
    /// The tag names another branch, so nothing else was looked at.
    pub ruled_out: bool,
    evaluated: Vec<NodeId>,
    conversions: Vec<Edit>,
    shape: Shape,
    /// What it takes to make the branch pass, if anything can.
    cost: Option<Cost>,
}

impl Attempt {
    pub(super) fn failed(index: usize, faults: Vec<Fault>, trail: Vec<Mark>) -> Self {
        let (evaluated, conversions, shape) = Default::default();
        Self { index, faults, trail, ruled_out: false, evaluated, conversions, shape, cost: None }
    }
}

/// Compared field by field: converting comes before dropping, and a lossless conversion before a guess.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cost {
    drops: usize,
    guesses: usize,
    conversions: usize,
}

impl<'schema> Evaluator<'schema> {
    pub(super) fn union<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        union: &'schema Union,
        node: NodeId,
        context: Context,
    ) -> Step<Shape> {
        // Even when `type` is not enforced, a branch that has the right type is the one that applies.
        let typed = std::mem::replace(&mut self.typed, true);
        let mut tally = self.tally(union, node, context, false);
        self.typed = typed;
        if tally.first.is_none() && !typed {
            tally =
                Tally { second: None, ..self.tally(union, node, context, self.has_branch_for(union, node)) };
        }
        match (tally.first, tally.second) {
            (None, _) if THOROUGH && self.halt.is_none() => return self.rescue(id, union, node, context),
            (None, _) => return Err(Stop),
            (Some(first), Some(second)) if union.exclusive => {
                self.fail::<THOROUGH>(id, node, |_| Cause::Ambiguous { first, second })?;
            }
            _ if THOROUGH && self.policy.widen && !union.exclusive => {
                self.widen(id, union, node, context, tally.count)
            }
            _ => {}
        }
        Ok(tally.shape)
    }

    /// Converts for each further branch that can then pass beside those that do, so that its keys are declared too.
    /// The walk that follows any conversion records them.
    fn widen(
        &mut self,
        id: SchemaId,
        union: &'schema Union,
        node: NodeId,
        context: Context,
        mut passing: usize,
    ) {
        for index in 0..if self.tape.kind(node).is_container() { union.branches.len() } else { 0 } {
            let (start, attempt) = (self.checkpoint(), self.attempt(id, union, index, node, context));
            if attempt.cost.is_some_and(|cost| cost.drops == 0 && cost.conversions > 0) {
                let was_passing = self.satisfies(union.branches[index], node, context);
                self.tape.redo(&attempt.conversions);
                let count = self.tally(union, node, context, false).count;
                self.forget(start);
                if count >= passing + usize::from(!was_passing) {
                    passing = count
                } else {
                    self.tape.undo(start.edits)
                }
            }
        }
    }

    /// Whether `type` goes unenforced and yet some branch is for this kind of value, which makes the others irrelevant.
    fn has_branch_for(&self, union: &Union, node: NodeId) -> bool {
        !self.typed && union.branches.iter().any(|&branch| self.is_for(branch, node))
    }

    /// Whether an object lacks a key that the branch requires. Finding out first saves descending into a branch that
    /// cannot pass, which in a recursive union would happen at every level.
    #[inline(never)]
    fn lacks_a_key(&self, branch: SchemaId, node: NodeId) -> bool {
        let rules = self
            .schema
            .get(self.schema.unaliased(branch))
            .object
            .as_ref()
            .filter(|rules| rules.required > 0 && self.tape.kind(node) == Kind::Object);
        rules.is_some_and(|rules| {
            let is_required = |&key: &NodeId| rules.find(&self.tape, key).is_some_and(|key| key.required);
            self.tape.keys(node).filter(is_required).take(rules.required).count() < rules.required
        })
    }

    fn is_for(&self, branch: SchemaId, node: NodeId) -> bool {
        self.schema.get(branch).kinds.has(self.tape.kind(node))
    }

    #[inline(always)]
    fn tally(&mut self, union: &Union, node: NodeId, context: Context, by_kind: bool) -> Tally {
        let (tag, was_halted) = (self.tag_value(union, node), self.halt.is_some());
        // Every passing branch declares keys, so only a scalar can stop at the first.
        let stops_at_first = !union.exclusive && !self.tape.kind(node).is_container();
        let (mut tally, mut all_listed) = (Tally::default(), true);
        let (gates, kind) = (self.schema.gates(union), self.tape.kind(node));
        let tag_bit = tag.map_or(0, |value| Gate::value_bit(&self.tape, value));
        let scalar_bit =
            if gates.ask_for_scalars && !kind.is_container() { Gate::value_bit(&self.tape, node) } else { 0 };
        let mut absent_keys = if gates.ask_for_keys && kind == Kind::Object { u64::MAX } else { 0 };
        let mut keys = self.tape.cursor(node, Kind::Object);
        while absent_keys != 0
            && let Some(key) = keys.key(&self.tape)
        {
            absent_keys &= !Gate::key_bit(self.tape.hash(key));
        }
        for (index, gate) in gates.branches.iter().enumerate() {
            if ((self.typed || by_kind) && !gate.kinds.has(kind))
                || (tag_bit & !gate.tags) | (scalar_bit & !gate.scalars) | (absent_keys & gate.required_keys)
                    != 0
            {
                continue;
            }
            if let (Some(value), Some(fixed)) = (tag, self.schema.tag_schema(union, index)) {
                let fixed = self.schema.get(fixed);
                if !self.is_among(fixed, &fixed.choices[0], value) {
                    continue;
                }
            }
            let branch = union.branches[index];
            if self.depth > SHALLOW && self.lacks_a_key(branch, node) {
                continue;
            }
            let start = self.checkpoint();
            let Ok(shape) = self.apply::<false>(branch, node, context) else {
                self.forget(start);
                continue;
            };
            all_listed &= shape.has(Shape::LISTED);
            tally.shape.add(shape.without(Shape::LISTED), true);
            let slot = if tally.first.is_none() { &mut tally.first } else { &mut tally.second };
            slot.get_or_insert(index);
            tally.count += 1;
            if stops_at_first {
                break;
            }
        }
        tally.shape.add(Shape::LISTED, all_listed);
        // One passing branch decides an `anyOf`, whatever a looping one would have said.
        if tally.first.is_some()
            && !union.exclusive
            && !was_halted
            && matches!(self.halt, Some(Halt::Loop(..)))
        {
            self.halt = None;
        }
        tally
    }

    #[inline(always)]
    pub(super) fn tag_value(&self, union: &Union, node: NodeId) -> Option<NodeId> {
        self.tape.get(node, &self.schema.tag(union)?.name)
    }

    /// No branch passes as things stand. Takes the one that is cheapest to repair, or else explains the failure.
    fn rescue(&mut self, id: SchemaId, union: &'schema Union, node: NodeId, context: Context) -> Step<Shape> {
        let mut attempts = Vec::with_capacity(union.branches.len());
        for index in 0..union.branches.len() {
            attempts.push(self.attempt(id, union, index, node, context));
            if self.halt.is_some() {
                return Err(Stop);
            }
        }
        let Some((cost, winner)) =
            attempts.iter().filter_map(|attempt| Some((attempt.cost?, attempt.index))).min()
        else {
            return Ok(self.blame(id, union, node, context, attempts));
        };
        if cost.drops > 0 {
            // The keys are dropped at the end, once every subschema has had its chance to declare them.
            self.fail::<true>(id, node, |_| Cause::NoBranch { keyword: union.keyword() })?;
        }
        Ok(self.adopt(&attempts[winner], true))
    }

    fn attempt(
        &mut self,
        id: SchemaId,
        union: &'schema Union,
        index: usize,
        node: NodeId,
        context: Context,
    ) -> Attempt {
        let (start, branch) = (self.checkpoint(), union.branches[index]);
        let may_vanish = |&value: &NodeId| self.policy.convert.nulls && self.tape.kind(value) == Kind::Null;
        if let (Some(value), Some(fixed)) = (
            self.tag_value(union, node).filter(|value| !may_vanish(value)),
            self.schema.tag_schema(union, index),
        ) {
            let _stopped_only_by_a_halt = self.descend::<true>(fixed, value);
        }
        if self.has_branch_for(union, node) && !self.is_for(branch, node) {
            let types = self.schema.get(branch).kinds;
            self.faults.push(Fault {
                schema: branch,
                node,
                cause: Cause::Expected { keyword: "type", types, choices: Vec::new() },
                unions: Vec::new(),
            });
        }
        let ruled_out = self.faults.len() > start.faults;
        let shape = if ruled_out {
            Shape::default()
        } else {
            self.apply::<true>(branch, node, context).unwrap_or_default()
        };
        let conversions = self.tape.edits()[start.edits..].to_vec();
        let cost =
            if ruled_out { None } else { self.drops_needed(id, union, branch, node, context, shape, start) };
        self.tape.undo(start.edits);
        let guesses = conversions.iter().filter(|edit| edit.after.change == Some(Change::Guessed)).count();
        Attempt {
            index,
            faults: self.faults.split_off(start.faults),
            trail: self.trail.split_off(start.trail),
            evaluated: self.evaluated.split_off(start.evaluated),
            cost: cost.map(|drops| Cost { drops, guesses, conversions: conversions.len() }),
            conversions,
            ruled_out,
            shape,
        }
    }

    /// How many keys must go for the branch just walked to pass, if that is allowed and enough. They are left hidden.
    #[expect(clippy::too_many_arguments, reason = "it is the second half of `attempt`")]
    fn drops_needed(
        &mut self,
        id: SchemaId,
        union: &'schema Union,
        branch: SchemaId,
        node: NodeId,
        context: Context,
        mut shape: Shape,
        start: Checkpoint,
    ) -> Option<usize> {
        // A keyword may have seen a value before it was converted, so an edited branch is judged afresh.
        let passes = |evaluator: &mut Self| {
            let start = evaluator.checkpoint();
            let passes = evaluator.satisfies(branch, node, context)
                && (!union.exclusive || evaluator.union::<false>(id, union, node, context).is_ok());
            evaluator.forget(start);
            passes
        };
        let edited = self.tape.edits().len() > start.edits;
        if if edited { passes(self) } else { self.faults.len() == start.faults } {
            return Some(0);
        }
        if !self.policy.strip {
            return None;
        }
        let marks = self.trail.len();
        shape.add(Shape::LISTED, context.has(Context::LISTED));
        self.mark_shape(node, shape);
        let strays =
            closing::undeclared(self.schema, &self.tape, &self.matcher, &self.trail[self.entered.trail..]);
        self.trail.truncate(marks);
        for stray in &strays {
            self.tape.hide(stray.key, Change::Dropped, branch);
        }
        (!strays.is_empty() && passes(self)).then_some(strays.len())
    }

    /// Puts an attempt's records back, so that its branch applies.
    pub(super) fn adopt(&mut self, attempt: &Attempt, with_conversions: bool) -> Shape {
        if with_conversions {
            self.tape.redo(&attempt.conversions);
        }
        self.trail.extend_from_slice(&attempt.trail);
        self.evaluated.extend_from_slice(&attempt.evaluated);
        attempt.shape
    }
}
