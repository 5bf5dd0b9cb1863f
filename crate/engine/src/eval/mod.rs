//! The one evaluator. Each keyword's meaning is written here once. A [`Policy`] varies it for a whole walk, and a
//! subschema's [`Behaviour`] varies it there.
//!
//! Start at `apply.rs`, which applies one subschema to one value and calls on the other files for each keyword.
//! `behaviour/` has what only a behaviour asks for, and `shortcuts/` what only saves time.
//!
//! Every function is generic over `THOROUGH`. A quick walk stops at the first failure and changes nothing. A thorough
//! walk records each failure as a [`Fault`] and goes on, editing the value if the policy or a behaviour says so. Both
//! leave annotations that say which subschemas applied to which object, for the closing rule.

mod apply;
mod array;
mod behaviour;
mod closest;
mod context;
mod convert;
mod fault;
mod in_place;
mod object;
mod pattern;
mod policy;
mod rescue;
mod scalar;
mod shortcuts;
mod union;

use crate::{
    closing::{Annotation, AnnotationKind},
    json::{NodeId, Tape},
    pattern::Matcher,
    schema::{
        ResourceId, Schema, SchemaId,
        behaviour::{Behaviour, Note},
    },
};
use behaviour::Fit;
use context::{Context, Coverage};

pub use fault::{Branch, Cause, FailedBranch, FailedUnion, Fault, Halt};
pub use policy::{Policy, Reopen};

/// A walk may follow this many references, and then a few more per pair of node and subschema. Going through a large
/// value counts as following some. Only references that multiply at every level need more.
const BASE_FUEL: i64 = 1_000_000;

/// Matching so many bytes against a pattern uses as much fuel as a key or an item.
const BYTES_PER_NODE: usize = 32;

/// Walks a value and a schema together. All the scratch space of a walk is here, and none is in the schema.
pub struct Evaluator<'schema> {
    pub schema: &'schema Schema,
    pub tape: Tape,
    /// It is the evaluator's own, unless the job that it is part of hands it one.
    pub matcher: Matcher,
    pub annotations: Vec<Annotation>,
    pub faults: Vec<Fault>,
    /// Why the last walk has no verdict.
    pub halt: Option<Halt>,
    /// The notes that behaviours left, each with the value or key that it is about.
    pub notes: Vec<(NodeId, Note)>,
    /// Whether a quick walk also annotates the subschemas that merely lead to others. Only an explanation needs them.
    pub annotates_every_subschema: bool,
    /// It is false only if every key of every object that lists keys was seen to be declared.
    pub(crate) has_unconfirmed_keys: bool,
    policy: Policy,
    /// Whether `type` is being enforced.
    checks_type: bool,
    /// Whether the walk follows behaviours that edit the value.
    follows_edits: bool,
    /// How well the value has fitted the branch of a union that is being tried.
    fit: Fit,
    /// Keys and items that `unevaluated*` need not look at. They are kept only while such a keyword is waiting.
    evaluated: Vec<NodeId>,
    /// The dynamic scope: the resources entered, outermost first. It is kept only for a schema that needs it.
    scope: Vec<ResourceId>,
    /// The references being followed.
    following: Vec<Followed>,
    /// Where the records stood when a thorough walk reached the current value.
    at_value: Checkpoint,
    /// How many subschemas are in progress.
    depth: u32,
    /// The work that is still allowed. None is left at zero or below.
    fuel: i64,
    /// What a thorough walk may still spend on quick walks that fail, apart from its own fuel.
    spare_fuel: i64,
}

/// Ends a quick walk at its first failure, and any walk that has halted.
struct Stop;

type Result<T = ()> = std::result::Result<T, Stop>;

struct Followed {
    target: SchemaId,
    node: NodeId,
}

/// The lengths of the records, so that a failed branch can be taken back without trace.
#[derive(Clone, Copy, Default)]
struct Checkpoint {
    annotations: usize,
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
            annotations: Vec::new(),
            faults: Vec::new(),
            halt: None,
            notes: Vec::new(),
            annotates_every_subschema: true,
            has_unconfirmed_keys: false,
            policy: Policy::default(),
            checks_type: true,
            follows_edits: false,
            fit: Fit::default(),
            evaluated: Vec::new(),
            scope: Vec::new(),
            following: Vec::new(),
            at_value: Checkpoint::default(),
            depth: 0,
            fuel: 0,
            spare_fuel: 0,
        }
    }

    /// Whether the value at `root` passes. Under behaviours that edit it, the edits stay on the tape.
    #[inline]
    pub fn passes_at(&mut self, root: NodeId, policy: Policy) -> bool {
        self.begin(policy);
        let walked = match policy.follows_behaviour {
            false => self.apply_to_value::<false>(Schema::ROOT, root).is_ok(),
            true => self.walk_with_behaviour(root, self.follows_edits).is_ok() && self.faults.is_empty(),
        };
        walked && self.halt.is_none()
    }

    /// Whether the value on the tape passes one subschema, as the specification has it.
    pub fn passes_subschema(&mut self, id: SchemaId) -> bool {
        self.begin(Policy::default());
        self.apply_to_value::<false>(id, Tape::ROOT).is_ok() && self.halt.is_none()
    }

    /// Makes a thorough walk over the value at `root`. Its faults, and any halt, are left to be read.
    pub fn examine_at(&mut self, root: NodeId, policy: Policy) {
        self.begin(policy);
        self.spare_fuel = self.fuel;
        let _stopped_only_by_a_halt = match policy.follows_behaviour {
            false => self.apply_to_value::<true>(Schema::ROOT, root),
            true => self.walk_with_behaviour(root, true),
        };
    }

    /// Whether the last walk followed the schema's behaviour, and not the specification.
    pub fn follows_behaviour(&self) -> bool {
        self.policy.follows_behaviour
    }

    /// How much work the last walk did, counted in references followed.
    pub fn fuel_used(&self) -> u64 {
        (self.initial_fuel() - self.fuel.max(0)).max(0) as u64
    }

    #[inline]
    fn begin(&mut self, policy: Policy) {
        self.policy = policy;
        self.checks_type = !policy.unchecked;
        self.follows_edits = policy.follows_behaviour && self.schema.edits_values();
        self.fuel = self.initial_fuel();
        self.halt = None;
        self.has_unconfirmed_keys = false;
        self.annotations.clear();
        self.evaluated.clear();
        self.faults.clear();
        self.notes.clear();
    }

    #[inline]
    fn initial_fuel(&self) -> i64 {
        // The bytes' share is enough for each subschema to match all of the text once.
        let bytes = self.tape.node(Tape::ROOT).span().bytes().len();
        let per_subschema = 4 * self.tape.node_count() + bytes / BYTES_PER_NODE;
        BASE_FUEL + per_subschema as i64 * self.schema.subschemas().len() as i64
    }

    /// Pays for going through so many keys or items. Only a reference stops for want of fuel.
    fn spend_on(&mut self, children: usize) {
        self.fuel -= children as i64;
    }

    /// What to do at a subschema.
    #[inline]
    fn behaviour(&self, id: SchemaId) -> &'schema Behaviour {
        if self.policy.follows_behaviour { self.schema.behaviour(id) } else { Behaviour::STANDARD }
    }

    /// The same, for the parts of a behaviour that edit. In a quick walk it is a constant, and so costs nothing.
    #[inline]
    fn editing_behaviour<const THOROUGH: bool>(&self, id: SchemaId) -> &'schema Behaviour {
        if THOROUGH { self.behaviour(id) } else { Behaviour::STANDARD }
    }

    /// Whether a value passes a subschema. Nothing is recorded.
    fn satisfies(&mut self, id: SchemaId, node: NodeId, context: Context) -> bool {
        let start = self.checkpoint();
        let passes = self.apply::<false>(id, node, context).is_ok();
        self.forget(start);
        passes
    }

    /// Ends a quick walk, and records a fault in a thorough one.
    #[inline]
    fn fail<const THOROUGH: bool>(
        &mut self,
        schema: SchemaId,
        node: NodeId,
        cause: impl FnOnce() -> Cause,
    ) -> Result {
        if !THOROUGH {
            return Err(Stop);
        }
        self.faults.push(Fault::new(schema, node, cause()));
        Ok(())
    }

    /// Ends the walk with no verdict. After a loop, another branch of an `anyOf` may still give one.
    #[cold]
    fn give_up<T>(&mut self, halt: Halt) -> Result<T> {
        if !matches!(halt, Halt::Loop(..)) {
            self.fuel = 0;
        }
        if matches!(self.halt, None | Some(Halt::Loop(..))) {
            self.halt = Some(halt);
        }
        Err(Stop)
    }

    #[inline]
    fn annotate(&mut self, node: NodeId, kind: AnnotationKind) {
        self.annotations.push(Annotation { node, kind });
    }

    #[inline]
    fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            annotations: self.annotations.len(),
            evaluated: self.evaluated.len(),
            faults: self.faults.len(),
            edits: self.tape.edits().len(),
        }
    }

    /// Takes back what a quick walk recorded since `start`.
    #[inline]
    fn forget(&mut self, start: Checkpoint) {
        self.annotations.truncate(start.annotations);
        self.evaluated.truncate(start.evaluated);
    }
}
