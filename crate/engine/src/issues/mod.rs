//! Turns the faults that an evaluation recorded into issues: one per mistake, with its place and a hint.

mod hint;
mod mistakes;
mod problem;

use std::cell::{Cell, OnceCell};

use crate::{
    closing::Applied,
    eval::Evaluator,
    json::{NodeId, Paths, Positions, Range, Tape},
    report::{Issue, Problem},
    schema::Schema,
};

pub use hint::distance;
pub use mistakes::Mistake;

/// The most characters of a value quoted in a message.
pub const EXCERPT: usize = 60;

/// What went wrong in the evaluation that an evaluator has just made.
pub struct Diagnosis<'a> {
    evaluator: &'a Evaluator<'a>,
    schema: &'a Schema,
    tape: &'a Tape,
    positions: &'a Positions,
    pub applied: Applied<'a>,
    paths: OnceCell<Paths>,
    /// How many more names may be looked at in search of hints.
    guesses: Cell<usize>,
}

impl<'a> Diagnosis<'a> {
    pub fn new(evaluator: &'a Evaluator<'a>, positions: &'a Positions) -> Self {
        let Evaluator { schema, tape, matcher, annotations, .. } = evaluator;
        Self {
            evaluator,
            schema,
            tape,
            positions,
            applied: Applied::new(schema, tape, matcher, annotations),
            paths: OnceCell::new(),
            guesses: hint::MAX_GUESSES.into(),
        }
    }

    /// The address that forces an object: that of its override if it has one, else that of its use.
    pub fn address(&self, object: NodeId) -> Option<String> {
        let id = self.applied.subschemas(object).min_by_key(|&id| self.schema.get(id).force.is_none())?;
        Some(self.schema.place(id, &[]).address())
    }

    pub fn issue_at(&self, node: NodeId, problem: Problem) -> Issue {
        Issue { path: self.path(node), node, ..Issue::bare(self.range(node), problem) }
    }

    pub fn paths(&self) -> &Paths {
        self.paths.get_or_init(|| Paths::new(self.tape))
    }

    pub fn path(&self, node: NodeId) -> String {
        self.paths().pointer(self.tape, node)
    }

    pub fn range(&self, node: NodeId) -> Range {
        self.positions.range(self.tape.source(), self.paths().headline(self.tape, node))
    }
}
