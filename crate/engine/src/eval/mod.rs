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
const BASE_FUEL: u64 = 1_000_000;

/// Matching so many bytes against a pattern counts as much as a key or an item.
const BYTES_PER_NODE: usize = 32;

pub struct Evaluator<'schema, 'text> {
    pub schema: &'schema Schema,
    pub tape: Tape<'text>,
    pub trail: Vec<Mark>,
    pub faults: Vec<Fault>,
    /// Why the last walk has no verdict.
    pub halt: Option<Halt>,
    /// Where the runtime did something unexpected.
    pub surprises: Vec<(NodeId, Surprise)>,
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
    fuel: u64,
}

/// Ends a quick walk at its first failure, and any walk that has halted.
struct Stop;

type Step<T = ()> = Result<T, Stop>;

/// What the subschemas applied so far say about an object's keys. Each bit but the lowest stands for a key, and is set
/// once that is declared. The keys of a large object share bits.
#[derive(Clone, Copy, Default)]
struct Shape(u32);

impl Shape {
    /// One of them lists keys or forbids others, so the object is not free-form.
    const LISTED: Self = Self(1);
    /// They declare every key sent or allow others, so closing has nothing to object to.
    const SETTLED: Self = Self(!1);

    #[inline(always)]
    fn without(self, flags: Self) -> Self {
        Self(self.0 & !flags.0)
    }

    #[inline(always)]
    fn has(self, flags: Self) -> bool {
        self.0 & flags.0 == flags.0
    }

    #[inline(always)]
    fn add(&mut self, flags: Self, condition: bool) {
        self.0 |= if condition { flags.0 } else { 0 };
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

impl<'schema, 'text> Evaluator<'schema, 'text> {
    pub fn new(schema: &'schema Schema, tape: Tape<'text>) -> Self {
        Self {
            schema,
            tape,
            trail: Vec::new(),
            faults: Vec::new(),
            halt: None,
            surprises: Vec::new(),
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
    pub fn passes_at(&mut self, root: NodeId, policy: Policy) -> bool {
        self.begin(policy);
        self.descend::<false>(Schema::ROOT, root).is_ok() && self.halt.is_none()
    }

    /// Whether the value on the tape passes one subschema, as the specification has it.
    pub fn passes_subschema(&mut self, id: SchemaId) -> bool {
        self.begin(Policy::default());
        self.descend::<false>(id, Tape::ROOT).is_ok() && self.halt.is_none()
    }

    /// A thorough walk over the value at `root`. Its faults, and any halt, are left to be read.
    pub fn examine_at(&mut self, root: NodeId, policy: Policy) {
        self.begin(policy);
        let _stopped_only_by_a_halt = self.descend::<true>(Schema::ROOT, root);
    }

    #[inline]
    fn begin(&mut self, policy: Policy) {
        (self.policy, self.typed, self.halt) = (policy, !policy.unchecked, None);
        self.fuel = self.full_tank();
        self.trail.clear();
        self.evaluated.clear();
        self.faults.clear();
        self.surprises.clear();
    }

    #[inline]
    fn full_tank(&self) -> u64 {
        // The bytes' share is enough for each subschema to match all of the text once.
        let bytes = self.tape.node(Tape::ROOT).span.bytes().len();
        BASE_FUEL
            + (4 * self.tape.node_count() + bytes / BYTES_PER_NODE) as u64
                * self.schema.subschemas().len() as u64
    }

    /// How many references the last walk followed.
    pub fn fuel_used(&self) -> u64 {
        self.full_tank().saturating_sub(self.fuel)
    }

    /// Pays for going through so many keys or items. Only a reference stops for want of fuel.
    #[inline(always)]
    fn spend_on(&mut self, children: usize) {
        self.fuel = self.fuel.saturating_sub(children as u64);
    }

    /// Applies a subschema that was handed down to a value.
    #[inline(always)]
    fn descend<const THOROUGH: bool>(&mut self, id: SchemaId, node: NodeId) -> Step {
        let (subschema, kind) = (self.schema.get(id), self.tape.kind(node));
        if subschema.plain_for.has(kind) && self.editing_runtime::<THOROUGH>().is_none() {
            return Ok(());
        }
        if !THOROUGH && subschema.simple_for.has(kind) {
            // The value's nesting is limited, so this alone cannot run out of stack.
            self.depth += 1;
            let shape = self.own_keywords::<THOROUGH>(id, subschema, node, Context::default());
            self.depth -= 1;
            self.mark_shape(node, shape?);
            return Ok(());
        }
        let outer = self.entered;
        if THOROUGH {
            self.entered = self.checkpoint();
        }
        let shape = self.apply::<THOROUGH>(id, node, Context::default());
        if THOROUGH {
            self.entered = outer;
        }
        self.mark_shape(node, shape?);
        Ok(())
    }

    #[inline(always)]
    fn mark_shape(&mut self, node: NodeId, shape: Shape) {
        if shape.has(Shape::LISTED) {
            self.trail.push(Mark { node, role: Role::Listed { doubts: Shape::SETTLED.without(shape).0 } });
        }
    }

    /// Applies a subschema to a value.
    fn apply<const THOROUGH: bool>(&mut self, id: SchemaId, node: NodeId, context: Context) -> Step<Shape> {
        if self.depth >= MAX_DEPTH {
            return self.give_up(Halt::TooDeep(id));
        }
        let id = if self.editing_runtime::<THOROUGH>().is_some() { id } else { self.skip_aliases(id, node) };
        let subschema = self.schema.get(id);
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

    /// Steps over subschemas that are only a `$ref`, which then cost no stack. They still apply, for the record.
    #[inline(always)]
    fn skip_aliases(&mut self, mut id: SchemaId, node: NodeId) -> SchemaId {
        while let Some(target) = self.schema.get(id).alias_of
            && self.fuel > 0
        {
            self.fuel -= 1;
            if self.tape.kind(node) == Kind::Object {
                self.trail.push(Mark { node, role: Role::Applies(id) });
            }
            id = target;
        }
        id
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
        match (self.tape.kind(node), subschema) {
            (Kind::Object, _) => {
                self.trail.push(Mark { node, role: Role::Applies(id) });
                if let Some(rules) = &subschema.object {
                    return self.object::<THOROUGH>(id, rules, node, context);
                }
            }
            (Kind::Array, Subschema { array: Some(rules), .. }) => {
                self.array::<THOROUGH>(id, rules, node, context)?
            }
            (Kind::String, Subschema { string: Some(rules), .. }) => {
                self.string::<THOROUGH>(id, rules, node)?
            }
            (Kind::Integer | Kind::Decimal, _) if !subschema.number.is_empty() => {
                self.number::<THOROUGH>(id, subschema, node)?
            }
            _ => {}
        }
        Ok(Shape::default())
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
