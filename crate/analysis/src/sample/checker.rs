//! The evaluator, for values that Ajar made itself.

use ajar_engine::{
    closing,
    eval::{Evaluator, Halt, Policy},
    json::{Paths, Tape, Tree},
    schema::{Schema, SchemaId},
};

use super::WORK_PER_PAYLOAD;
use crate::graph::Graph;

pub struct Checker<'s> {
    schema: &'s Schema,
    evaluator: Evaluator<'s>,
    /// The work of the last check, beyond reading the value.
    work: u64,
}

impl<'s> Checker<'s> {
    pub fn new(graph: &Graph<'s>) -> Self {
        Self { schema: graph.schema, evaluator: graph.evaluator(), work: 0 }
    }

    /// Whether a value passes each of these subschemas, as written.
    pub fn passes(&mut self, ids: &[SchemaId], value: &Tree) -> bool {
        self.read(value)
            && ids.iter().all(|&id| {
                let passes = self.evaluator.passes_subschema(id);
                self.count_work();
                passes
            })
    }

    /// Whether a payload passes the whole schema, with its formats asserted.
    pub(super) fn passes_with_formats(&mut self, payload: &Tree) -> bool {
        let policy = Policy { assert_format: true, ..Policy::default() };
        let passes = self.read(payload) && self.evaluator.passes_at(Tape::ROOT, policy);
        self.count_work();
        passes
    }

    fn read(&mut self, value: &Tree) -> bool {
        self.work = 0;
        self.evaluator.tape = Tape::new(value.inline(""));
        self.evaluator.tape.read_document().is_ok()
    }

    fn count_work(&mut self) {
        self.work += match self.evaluator.halt {
            Some(Halt::SlowPattern(..)) => WORK_PER_PAYLOAD,
            _ => self.evaluator.fuel_used(),
        };
    }

    /// Whether the last check ended at one of the evaluator's limits, and so gave no verdict.
    pub(super) fn gave_up(&self) -> bool {
        self.evaluator.halt.is_some()
    }

    /// The length in bytes of the value last checked.
    pub(super) fn last_length(&self) -> usize {
        self.evaluator.tape.source().len()
    }

    pub(super) fn last_work(&self) -> u64 {
        self.last_length() as u64 + self.work
    }

    /// Whether the payload that has just passed has an undeclared key at this depth, where the top object's are at 1.
    pub(super) fn has_undeclared_key(&self, depth: usize) -> bool {
        let Evaluator { tape, matcher, annotations, .. } = &self.evaluator;
        let paths = Paths::new(tape);
        let depth_of = |key| std::iter::successors(paths.parent(key), |&node| paths.parent(node)).count();
        closing::undeclared(self.schema, tape, matcher, annotations)
            .iter()
            .any(|found| depth_of(found.key) == depth)
    }
}
