//! Follows a subschema's [`UnionRule`]: picks the branch whose edits are delivered.

use crate::{
    eval::{Cause, Context, Coverage, Evaluator, Halt, Result, rescue::Attempt},
    json::{Change, Edit, Kind, NodeId},
    schema::{
        SchemaId, TypeSet, Union,
        behaviour::{Converter, Exactness, Note, UnionRule},
    },
};

/// The stack that trying a branch on a copy takes, counted in subschemas.
const FRAMES_PER_TRY: u32 = 2;

/// How well a value fitted a branch, for [`UnionRule::Best`].
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::eval) struct Fit {
    /// That of the part which fitted worst.
    exactness: Exactness,
    /// How many declared keys were sent, if any object that lists keys was met.
    keys: Option<usize>,
}

impl Fit {
    pub(super) fn limit_to(&mut self, exactness: Exactness) {
        self.exactness = self.exactness.max(exactness);
    }

    pub(super) fn add_keys(&mut self, count: usize) {
        *self.keys.get_or_insert(0) += count;
    }

    fn is_perfect(self) -> bool {
        self.exactness == Exactness::Exact && self.keys.is_none()
    }

    fn beats(self, best: Self) -> bool {
        match (self.keys, best.keys) {
            (Some(own), Some(other)) if own != other => own > other,
            _ => self.exactness < best.exactness,
        }
    }
}

/// A branch that passed on its own copy of the value.
struct Pass {
    attempt: Attempt,
    fit: Fit,
    notes: Vec<(NodeId, Note)>,
}

#[derive(Default)]
struct Tries {
    passed: Vec<Pass>,
    failed: Vec<Attempt>,
}

/// After which passing branch no more are tried.
#[derive(Clone, Copy, PartialEq)]
enum StopAt {
    First,
    Perfect,
    None,
}

impl StopAt {
    fn under(rule: Option<UnionRule>) -> Self {
        if matches!(rule, Some(UnionRule::Best)) { Self::Perfect } else { Self::First }
    }
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(in crate::eval) fn pick_branch(
        &mut self,
        id: SchemaId,
        union: &Union,
        node: NodeId,
        context: Context,
    ) -> Result<Coverage> {
        match self.behaviour(id).unions {
            Some(UnionRule::InPlace { tries_every_branch, failed_edit_note, drop_note }) => {
                let edits = self.tape.edits().len();
                self.depth += 1;
                let coverage =
                    self.run_in_place(id, union, node, context, tries_every_branch, failed_edit_note);
                self.depth -= 1;
                if drops_keys(&self.tape.edits()[edits..]) {
                    self.notes.push((node, drop_note));
                }
                coverage
            }
            rule => self.run_on_copies(id, union, node, context, rule),
        }
    }

    fn run_in_place(
        &mut self,
        id: SchemaId,
        union: &Union,
        node: NodeId,
        context: Context,
        tries_every_branch: bool,
        failed_edit_note: Note,
    ) -> Result<Coverage> {
        let (mut coverage, mut first_passing, mut failed) = (Coverage::default(), None, Vec::new());
        for (index, &branch) in union.branches.iter().enumerate() {
            let start = self.checkpoint();
            let found = self.apply::<true>(branch, node, context)?;
            let has_edited = self.tape.edits().len() > start.edits;
            // A validator may or may not run a branch that cannot change the verdict.
            if has_edited && first_passing.is_some() && !union.exclusive {
                return self.give_up(Halt::NoModel(id, union.keyword()));
            }
            if self.faults.len() > start.faults {
                failed.push(self.take_records(index, start));
                self.notes.extend(has_edited.then_some((node, failed_edit_note)));
                continue;
            }
            coverage.add(found);
            let first = *first_passing.get_or_insert(index);
            if union.exclusive && first != index {
                self.fail::<true>(id, node, || Cause::Ambiguous { first, second: index })?;
                break;
            }
            if !union.exclusive && !tries_every_branch {
                break;
            }
        }
        Ok(if first_passing.is_some() { coverage } else { self.blame(id, union, node, context, failed) })
    }

    fn run_on_copies(
        &mut self,
        id: SchemaId,
        union: &Union,
        node: NodeId,
        context: Context,
        rule: Option<UnionRule>,
    ) -> Result<Coverage> {
        let mut order: Vec<_> = (0..union.branches.len()).collect();
        // A branch for `null` makes the others nullable, so none of them gets to convert a `null`.
        if self.tape.kind(node) == Kind::Null && !union.exclusive {
            order.sort_by_key(|&index| self.schema.get(union.branches[index]).types != TypeSet::NULL);
        }
        let stop_at = if union.exclusive { StopAt::None } else { StopAt::under(rule) };
        let Tries { passed, mut failed } = self.try_each(order, stop_at, |evaluator, index| {
            evaluator.apply::<true>(union.branches[index], node, context)
        })?;
        match passed.as_slice() {
            [] => {
                failed.sort_by_key(|attempt| attempt.index);
                return Ok(self.blame(id, union, node, context, failed));
            }
            [first, second, ..] if union.exclusive => {
                let (first, second) = (first.attempt.index, second.attempt.index);
                self.fail::<true>(id, node, || Cause::Ambiguous { first, second })?;
                return Ok(Coverage::default());
            }
            [Pass { attempt, .. }, ..] => {
                let left_some_untried = !union.exclusive && attempt.index + 1 < union.branches.len();
                if let Some(UnionRule::First { drop_note: Some(note) }) = rule
                    && left_some_untried
                    && drops_keys(&attempt.edits)
                {
                    self.notes.push((node, note));
                }
            }
        }
        Ok(self.take_best(passed))
    }

    /// Treats a list of types as a union with a branch for each.
    #[inline(never)]
    pub(in crate::eval) fn pick_type(
        &mut self,
        id: SchemaId,
        node: NodeId,
        context: Context,
        types: &[Vec<Converter>],
    ) -> Result<Coverage> {
        let allowed = self.schema.get(id).types;
        if self.tape.kind(node) == Kind::Null && allowed.has(Kind::Null) {
            return Ok(Coverage::default());
        }
        let stop_at = StopAt::under(self.behaviour(id).unions);
        let Tries { passed, failed } = self.try_each(0..types.len(), stop_at, |evaluator, index| {
            match evaluator.parse(id, node, &types[index])? {
                true => evaluator.other_keywords::<true>(id, node, context),
                false => Ok(Coverage::default()),
            }
        })?;
        if !passed.is_empty() {
            return Ok(self.take_best(passed));
        }
        // The errors are those of the value's own type, if that is listed.
        let is_of_other_type = |attempt: &Attempt| {
            attempt
                .faults
                .iter()
                .any(|fault| fault.node == node && matches!(fault.cause, Cause::Expected { .. }))
        };
        match failed.into_iter().min_by_key(is_of_other_type) {
            Some(closest) => self.faults.extend(closest.faults),
            None => self.fail::<true>(id, node, || Cause::wrong_type(allowed))?,
        }
        Ok(Coverage::default())
    }

    /// Walks each branch, and takes back all that it did.
    fn try_each(
        &mut self,
        branches: impl IntoIterator<Item = usize>,
        stop_at: StopAt,
        walk: impl Fn(&mut Self, usize) -> Result<Coverage>,
    ) -> Result<Tries> {
        let (outer, mut tries) = (self.fit, Tries::default());
        for index in branches {
            let (start, notes) = (self.checkpoint(), self.notes.len());
            self.fit = Fit::default();
            self.depth += FRAMES_PER_TRY;
            let coverage = walk(self, index);
            self.depth -= FRAMES_PER_TRY;
            let (coverage, edits) = (coverage?, self.tape.edits()[start.edits..].to_vec());
            self.tape.undo(start.edits);
            let (mut attempt, notes) = (self.take_records(index, start), self.notes.split_off(notes));
            if !attempt.faults.is_empty() {
                tries.failed.push(attempt);
                continue;
            }
            (attempt.coverage, attempt.edits) = (coverage, edits);
            let pass = Pass { attempt, fit: self.fit, notes };
            if stop_at == StopAt::First || (stop_at == StopAt::Perfect && pass.fit.is_perfect()) {
                tries.passed = vec![pass];
                break;
            }
            tries.passed.push(pass);
        }
        self.fit = outer;
        Ok(tries)
    }

    fn take_best(&mut self, passed: Vec<Pass>) -> Coverage {
        let best = passed.into_iter().reduce(|best, next| if next.fit.beats(best.fit) { next } else { best });
        let Some(Pass { attempt, fit, notes }) = best else { return Coverage::default() };
        self.tape.redo(&attempt.edits);
        self.notes.extend(notes);
        self.fit.limit_to(fit.exactness);
        if let Some(count) = fit.keys {
            self.fit.add_keys(count);
        }
        self.adopt(&attempt)
    }
}

fn drops_keys(edits: &[Edit]) -> bool {
    edits.iter().any(|edit| edit.after.change == Some(Change::Dropped))
}
