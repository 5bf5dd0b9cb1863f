//! The one evaluator. Each keyword's meaning is written here once, and a [`Policy`] varies it.
//!
//! Every step is generic over `THOROUGH`. A quick walk stops at the first failure and changes nothing.
//! A thorough walk records each failure as a [`Fault`] and goes on, converting values if the policy
//! says so. Both leave a trail of which subschemas applied to which object, for the closing rule.

mod apply;
mod array;
mod closest;
mod convert;
mod fault;
mod in_place;
mod object;
mod policy;
mod runtime;
mod scalar;
mod shape;
mod union;

pub use fault::{Cause, FailedUnion, Fault, Halt};
pub use policy::{Lift, Policy};

use crate::{
    closing::Mark,
    json::{NodeId, Tape},
    runtime::{Runtime, Surprise},
    schema::{Matcher, ResourceId, Schema, SchemaId},
};
use shape::{Context, Shape};

/// A walk may follow this many references, and then a few more per pair of node and subschema. Going through a large
/// value counts as following some. Only references that multiply at every level need more.
const BASE_FUEL: i64 = 1_000_000;

/// Up to this depth of a walk, going through a value once more at each level cannot multiply the work by much.
const SHALLOW: u32 = 12;

/// Matching so many bytes against a pattern counts as much as a key or an item.
const BYTES_PER_NODE: usize = 32;

pub struct Evaluator<'schema> {
    pub schema: &'schema Schema,
    pub tape: Tape,
    /// Its own, unless the job that it is part of hands it one.
    pub matcher: Matcher,
    pub trail: Vec<Mark>,
    /// Zero only if no mark on the trail doubts a key.
    pub doubts: u32,
    pub faults: Vec<Fault>,
    /// Why the last walk has no verdict.
    pub halt: Option<Halt>,
    /// Where the runtime did something unexpected.
    pub surprises: Vec<(NodeId, Surprise)>,
    /// Whether a quick walk's trail also has the subschemas that merely lead to others. Only an explanation needs them.
    pub marks_every_step: bool,
    fit: runtime::Fit,
    policy: Policy,
    /// Whether `type` is being enforced.
    typed: bool,
    /// Keys and items that `unevaluated*` need not look at. Kept only while one is waiting.
    evaluated: Vec<NodeId>,
    /// The resources entered, outermost first. Kept only for a schema with dynamic references.
    scope: Vec<ResourceId>,
    /// The references being followed, each with the node it applies to.
    following: Vec<(SchemaId, NodeId)>,
    /// Where the records stood when a thorough walk reached the current value.
    entered: Checkpoint,
    depth: u32,
    /// None is left at zero or below.
    fuel: i64,
    /// What a thorough walk may still spend on quick walks that fail, apart from its own.
    fuel_to_waste: i64,
}

/// Ends a quick walk at its first failure, and any walk that has halted.
struct Stop;

type Step<T = ()> = Result<T, Stop>;

/// The lengths of the records, so that a failed branch can be taken back without trace.
#[derive(Clone, Copy, Default)]
struct Checkpoint {
    trail: usize,
    evaluated: usize,
    faults: usize,
    edits: usize,
}

impl<'schema> Evaluator<'schema> {
    pub fn new(schema: &'schema Schema, tape: Tape) -> Self {
        Self {
            schema,
            tape,
            matcher: Matcher::default(),
            trail: Vec::new(),
            doubts: 0,
            faults: Vec::new(),
            halt: None,
            surprises: Vec::new(),
            marks_every_step: true,
            fit: runtime::Fit::default(),
            policy: Policy::default(),
            typed: true,
            evaluated: Vec::new(),
            scope: Vec::new(),
            following: Vec::new(),
            entered: Checkpoint::default(),
            depth: 0,
            fuel: 0,
            fuel_to_waste: 0,
        }
    }

    /// A quick walk over the value at `root`.
    #[inline]
    pub fn passes_at(&mut self, root: NodeId, policy: Policy) -> bool {
        self.begin(policy);
        self.descend_quickly(Schema::ROOT, root).is_ok() && self.halt.is_none()
    }

    /// Whether the value on the tape passes one subschema, as the specification has it.
    pub fn passes_subschema(&mut self, id: SchemaId) -> bool {
        self.begin(Policy::default());
        self.descend_quickly(id, Tape::ROOT).is_ok() && self.halt.is_none()
    }

    /// A thorough walk over the value at `root`. Its faults, and any halt, are left to be read.
    pub fn examine_at(&mut self, root: NodeId, policy: Policy) {
        self.begin(policy);
        self.fuel_to_waste = self.fuel;
        let _stopped_only_by_a_halt = self.descend::<true>(Schema::ROOT, root);
    }

    #[inline(always)]
    fn begin(&mut self, policy: Policy) {
        (self.policy, self.typed, self.halt) = (policy, !policy.unchecked, None);
        self.fuel = self.full_tank();
        self.trail.clear();
        self.doubts = 0;
        self.evaluated.clear();
        self.faults.clear();
        self.surprises.clear();
    }

    #[inline]
    fn full_tank(&self) -> i64 {
        // The bytes' share is enough for each subschema to match all of the text once.
        let bytes = self.tape.node(Tape::ROOT).span().bytes().len();
        BASE_FUEL
            + (4 * self.tape.node_count() + bytes / BYTES_PER_NODE) as i64
                * self.schema.subschemas().len() as i64
    }

    /// How many references the last walk followed.
    pub fn fuel_used(&self) -> u64 {
        (self.full_tank() - self.fuel.max(0)).max(0) as u64
    }

    /// Pays for going through so many keys or items. Only a reference stops for want of fuel.
    #[inline(always)]
    fn spend_on(&mut self, children: usize) {
        self.fuel -= children as i64;
    }

    /// The runtime, if this walk is one in which it edits the value.
    #[inline(always)]
    fn editing_runtime<const THOROUGH: bool>(&self) -> Option<Runtime> {
        if THOROUGH { self.policy.runtime.filter(|runtime| runtime.edits()) } else { None }
    }

    /// Whether a value passes a subschema that declares nothing, such as `not`. Nothing is kept.
    #[inline(never)]
    fn satisfies(&mut self, id: SchemaId, node: NodeId, context: Context) -> bool {
        let start = self.checkpoint();
        let passes = self.apply::<false>(id, node, context).is_ok();
        self.forget(start);
        passes
    }

    #[inline(always)]
    fn fail<const THOROUGH: bool>(
        &mut self,
        schema: SchemaId,
        node: NodeId,
        cause: impl FnOnce(&Self) -> Cause,
    ) -> Step {
        if !THOROUGH {
            return Err(Stop);
        }
        self.faults.push(Fault { schema, node, cause: cause(self), unions: Vec::new() });
        Ok(())
    }

    #[cold]
    fn give_up<T>(&mut self, halt: Halt) -> Step<T> {
        if !matches!(halt, Halt::Loop(..)) {
            self.fuel = 0;
        }
        if matches!(self.halt, None | Some(Halt::Loop(..))) {
            self.halt = Some(halt);
        }
        Err(Stop)
    }

    #[inline(always)]
    fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            trail: self.trail.len(),
            evaluated: self.evaluated.len(),
            faults: self.faults.len(),
            edits: self.tape.edits().len(),
        }
    }

    /// Takes back what a quick walk recorded since `start`.
    #[inline(always)]
    fn forget(&mut self, start: Checkpoint) {
        self.trail.truncate(start.trail);
        self.evaluated.truncate(start.evaluated);
    }
}
