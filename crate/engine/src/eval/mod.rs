//! The one evaluator. Each keyword's meaning is written here once, and a [`Policy`] varies it.
//!
//! Every step is generic over `THOROUGH`. A quick walk stops at the first failure and changes nothing.
//! A thorough walk records each failure as a [`Fault`] and goes on, converting values if the policy
//! says so. Both leave a trail of which subschemas applied to which object, for the closing rule.

mod array;
mod closest;
mod convert;
mod fault;
mod in_place;
mod object;
mod policy;
mod runtime;
mod scalar;
mod union;

use std::num::NonZeroU64;

pub use fault::{Cause, FailedUnion, Fault, Halt};
pub use policy::{Lift, Policy};

use crate::{
    closing::{Mark, Role},
    json::{Kind, NodeId, Tape},
    runtime::{Runtime, Surprise},
    schema::{Force, ResourceId, Schema, SchemaId, Subschema},
};

/// The most stack frames of a walk: one per subschema in progress and up to two per union. Chromium gives a worker
/// room for about 1,300.
const MAX_DEPTH: u32 = 1000;

/// A walk may follow this many references, and then a few more per pair of node and subschema. Going through a large
/// value counts as following some. Only references that multiply at every level need more.
const BASE_FUEL: i64 = 1_000_000;

/// Up to this depth of a walk, going through a value twice cannot multiply the work by much.
const SHALLOW: u32 = 12;

/// Of a chain of subschemas that merely lead to the next, only so many are marked. They declare nothing.
const MAX_SKIPPED: usize = 32;

/// Matching so many bytes against a pattern counts as much as a key or an item.
const BYTES_PER_NODE: usize = 32;

pub struct Evaluator<'schema> {
    pub schema: &'schema Schema,
    pub tape: Tape,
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
}

/// Ends a quick walk at its first failure, and any walk that has halted.
struct Stop;

type Step<T = ()> = Result<T, Stop>;

/// What the subschemas applied so far say about an object's keys. Each of the low bits stands for a key, and is set once
/// that is declared. The keys of a large object share bits. It is never zero, so that a [`Step`] of it fits a register.
#[derive(Clone, Copy)]
struct Shape(NonZeroU64);

impl Default for Shape {
    #[inline(always)]
    fn default() -> Self {
        Self::of(0)
    }
}

impl Shape {
    /// One of them lists keys or forbids others, so the object is not free-form.
    const LISTED: Self = Self::of(1 << 32);
    /// They declare every key sent or allow others, so closing has nothing to object to.
    const SETTLED: Self = Self::of(u32::MAX as u64);

    #[inline(always)]
    const fn of(bits: u64) -> Self {
        Self(NonZeroU64::new(bits | 1 << 33).expect("a bit is set"))
    }

    #[inline(always)]
    fn without(self, flags: Self) -> Self {
        Self::of(self.0.get() & !flags.0.get())
    }

    #[inline(always)]
    fn has(self, flags: Self) -> bool {
        self.0.get() & flags.0.get() == flags.0.get()
    }

    #[inline(always)]
    fn add(&mut self, flags: Self, condition: bool) {
        self.0 |= if condition { flags.0.get() } else { 0 };
    }
}

/// What a subschema passes on to others that apply to the same value.
#[derive(Clone, Copy, Default)]
struct Context(u8);

impl Context {
    /// An `unevaluated*` keyword is waiting to hear what was evaluated.
    const COLLECTING: u8 = 1;
    /// The user forced this object open.
    const FORCED_OPEN: u8 = 2;
    /// An enclosing subschema lists this object's keys.
    const LISTED: u8 = 4;

    #[inline(always)]
    fn has(self, flag: u8) -> bool {
        self.0 & flag != 0
    }

    #[inline(always)]
    fn without(self, flag: u8) -> Self {
        Self(self.0 & !flag)
    }

    #[inline(always)]
    fn with(self, flag: u8, condition: bool) -> Self {
        Self(self.0 | if condition { flag } else { 0 })
    }
}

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

    /// Applies a subschema that was handed down to a value.
    #[inline(always)]
    fn descend<const THOROUGH: bool>(&mut self, id: SchemaId, node: NodeId) -> Step {
        if THOROUGH { self.descend_thoroughly(id, node) } else { self.descend_quickly(id, node) }
    }

    #[inline(never)]
    fn descend_quickly(&mut self, id: SchemaId, node: NodeId) -> Step {
        self.hand_down::<false>(id, node, self.tape.kind(node))
    }

    /// The same, written out in the loops over keys and items.
    #[inline(always)]
    fn hand_down<const THOROUGH: bool>(&mut self, id: SchemaId, node: NodeId, kind: Kind) -> Step {
        if THOROUGH {
            return self.descend_thoroughly(id, node);
        }
        let shape = self.apply_quickly(id, node, kind, Context::default())?;
        self.mark_shape(node, shape);
        Ok(())
    }

    /// Applies a subschema to a value.
    #[inline(always)]
    fn apply<const THOROUGH: bool>(&mut self, id: SchemaId, node: NodeId, context: Context) -> Step<Shape> {
        if THOROUGH {
            self.apply_in_full::<true>(id, node, context)
        } else {
            self.apply_quickly(id, node, self.tape.kind(node), context)
        }
    }

    /// Goes straight to the keywords for the value's kind, where those are all that there is.
    #[inline(always)]
    fn apply_quickly(&mut self, mut id: SchemaId, node: NodeId, kind: Kind, context: Context) -> Step<Shape> {
        let mut subschema = self.schema.get(id);
        if !subschema.simple_for.has(kind) {
            let last = subschema.stands_for[kind.index() % 8];
            if last == id || !self.typed || self.fuel <= 0 {
                return self.apply_in_full::<false>(id, node, context);
            }
            // However many are skipped, they cost one reference.
            self.fuel -= 1;
            if self.marks_every_step {
                self.mark_skipped(id, last, node);
            }
            (id, subschema) = (last, self.schema.get(last));
            if !subschema.simple_for.has(kind) {
                return self.apply_in_full::<false>(id, node, context);
            }
        }
        if !kind.is_container() {
            return self.scalar_quickly(id, subschema, node).map(|()| Shape::default());
        }
        // The value's nesting is limited, so this alone cannot run out of stack.
        self.depth += 1;
        let shape = match kind {
            Kind::Object => self.object::<false>(id, subschema, node, context),
            _ => self.array::<false>(id, subschema, node, context).map(|()| Shape::default()),
        };
        self.depth -= 1;
        shape
    }

    #[inline(never)]
    fn scalar_quickly(&mut self, id: SchemaId, subschema: &Subschema, node: NodeId) -> Step {
        for choices in &subschema.choices {
            self.choices::<false>(id, subschema, choices, node)?;
        }
        self.scalar::<false>(id, subschema, node)
    }

    fn descend_thoroughly(&mut self, id: SchemaId, node: NodeId) -> Step {
        if self.schema.get(id).plain_for.has(self.tape.kind(node)) && self.editing_runtime::<true>().is_none()
        {
            return Ok(());
        }
        let start = self.checkpoint();
        // Most parts of a payload pass as they stand, and then there is nothing to record or repair. Asking at every
        // level would go through the part that fails over and over.
        if (1..SHALLOW).contains(&self.depth)
            && !self.policy.widen
            && self.policy.runtime.is_none()
            && self.halt.is_none()
        {
            if self.descend_quickly(id, node).is_ok() && self.halt.is_none() {
                return Ok(());
            }
            self.forget(start);
            self.halt.take_if(|halt| matches!(halt, Halt::Loop(..)));
            if self.halt.is_some() {
                return Err(Stop);
            }
        }
        let outer = std::mem::replace(&mut self.entered, start);
        let shape = self.apply::<true>(id, node, Context::default());
        self.entered = outer;
        self.mark_shape(node, shape?);
        Ok(())
    }

    #[inline(always)]
    fn mark_shape(&mut self, node: NodeId, shape: Shape) {
        if shape.has(Shape::LISTED) {
            let doubts = !shape.0.get() as u32;
            self.doubts |= doubts;
            self.trail.push(Mark { node, role: Role::Listed { doubts } });
        }
    }

    #[inline(never)]
    fn apply_in_full<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        node: NodeId,
        context: Context,
    ) -> Step<Shape> {
        if self.depth >= MAX_DEPTH {
            return self.give_up(Halt::TooDeep(id));
        }
        let (id, subschema) = match self.editing_runtime::<THOROUGH>() {
            None => self.skip_aliases(id, node),
            Some(_) => (id, self.schema.get(id)),
        };
        let enters = self.schema.has_dynamic_references() && self.scope.last() != Some(&subschema.resource);
        if enters {
            self.scope.push(subschema.resource);
        }
        self.depth += 1;
        let shape = match self.editing_runtime::<THOROUGH>() {
            None => self.keywords::<THOROUGH>(id, subschema, node, context),
            Some(runtime) => self.apply_as(runtime, id, node, context),
        };
        self.depth -= 1;
        if enters {
            self.scope.pop();
        }
        shape
    }

    #[cold]
    fn mark_skipped(&mut self, mut id: SchemaId, last: SchemaId, node: NodeId) {
        let most = self.trail.len() + MAX_SKIPPED;
        while id != last && self.tape.kind(node) == Kind::Object && self.trail.len() < most {
            self.trail.push(Mark { node, role: Role::Applies(id) });
            id = self.schema.deputy(id, Kind::Object).unwrap_or(last);
        }
    }

    /// Steps over subschemas that are only a `$ref`, which then cost no stack. They still apply, for the record.
    #[inline(always)]
    fn skip_aliases(&mut self, mut id: SchemaId, node: NodeId) -> (SchemaId, &'schema Subschema) {
        while let Some(target) = self.schema.get(id).alias_of
            && self.fuel > 0
        {
            self.fuel -= 1;
            if self.tape.kind(node) == Kind::Object {
                self.trail.push(Mark { node, role: Role::Applies(id) });
            }
            id = target;
        }
        (id, self.schema.get(id))
    }

    #[inline(always)]
    fn keywords<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        subschema: &'schema Subschema,
        node: NodeId,
        outer: Context,
    ) -> Step<Shape> {
        if subschema.admits_null && self.tape.kind(node) == Kind::Null {
            return Ok(Shape::default());
        }
        if !subschema.types.has(self.tape.kind(node)) {
            self.other_type::<THOROUGH>(id, subschema, node)?;
        }
        for choices in &subschema.choices {
            self.choices::<THOROUGH>(id, subschema, choices, node)?;
        }
        let waits = subschema.unevaluated_properties.is_some() || subschema.unevaluated_items.is_some();
        let context = outer
            .with(Context::COLLECTING, waits)
            .with(Context::FORCED_OPEN, subschema.force == Some(Force::Open));
        let first_evaluated = self.evaluated.len();
        let mut shape = self.own_keywords::<THOROUGH>(id, subschema, node, context)?;
        for rule in &subschema.in_place {
            let context = context.with(Context::LISTED, THOROUGH && shape.has(Shape::LISTED));
            shape.add(self.in_place::<THOROUGH>(id, rule, node, context)?, true);
        }
        if waits {
            shape.add(self.unevaluated::<THOROUGH>(id, subschema, node, context, first_evaluated)?, true);
            if !outer.has(Context::COLLECTING) {
                self.evaluated.truncate(first_evaluated);
            }
        }
        Ok(shape)
    }

    /// The keywords for the value's own kind.
    #[inline(always)]
    fn own_keywords<const THOROUGH: bool>(
        &mut self,
        id: SchemaId,
        subschema: &Subschema,
        node: NodeId,
        context: Context,
    ) -> Step<Shape> {
        match self.tape.kind(node) {
            Kind::Object => self.object::<THOROUGH>(id, subschema, node, context),
            Kind::Array => self.array::<THOROUGH>(id, subschema, node, context).map(|()| Shape::default()),
            _ => self.scalar::<THOROUGH>(id, subschema, node).map(|()| Shape::default()),
        }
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
