//! Makes up small payloads. Each part is guessed from the keywords and then checked by the evaluator, with a few
//! seeded retries, so what comes out is always valid and always the same.

mod mistakes;
mod object;
mod pattern;
mod scalar;
mod witness;

use ajar_engine::{
    eval::{Evaluator, Halt},
    json::{Kind, MAX_NESTING, Tape, Tree},
    schema::{InPlace, Schema, SchemaId, Subschema, Types},
};
use fastrand::Rng;
use hashbrown::HashMap;

use crate::{
    graph::{Graph, Selector},
    objects::Literal,
};

pub use mistakes::{Attempt, Mistake, mistakes};

/// Tries for one value, and values tried for one payload.
const ATTEMPTS: usize = 12;
const FUEL: usize = 4000;
/// How deep required keys are followed beyond the goal.
const MAX_DEPTH: usize = 24;
/// Nothing longer is made: a witness is for reading.
const MAX_LENGTH: usize = 5000;
/// Work is counted in bytes written and references followed: so much for one payload, and for all of a schema's.
/// Without it, required keys that double at each level would fill the memory.
const WORK_PER_PAYLOAD: u64 = 1_000_000;
const BASE_WORK: u64 = 8_000_000;
const WORK_PER_SUBSCHEMA: u64 = 4000;

/// One step towards the part of a payload that is wanted, and the branches that lead there.
#[derive(Clone)]
struct Hop<'s> {
    take: Vec<Literal<'s>>,
    next: Next<'s>,
}

#[derive(Clone, Copy)]
enum Next<'s> {
    Into(Selector<'s>),
    /// This is the object.
    Reach,
    /// This is the object: give it a key that nothing declares.
    Invent,
    /// This is the object: give it this declared key.
    Include(&'s str),
}

/// What one value is to be.
#[derive(Clone, Copy)]
struct Order<'a, 's> {
    ids: &'a [SchemaId],
    goal: &'a [Hop<'s>],
    /// 0 asks for the plainest value, and each other number for a different one.
    variant: usize,
    depth: usize,
}

pub struct Sampler<'s> {
    graph: &'s Graph<'s>,
    schema: &'s Schema,
    evaluator: Evaluator<'s>,
    random: Rng,
    fuel: usize,
    work: u64,
    /// The work at which the payload in hand is given up.
    work_limit: u64,
    /// The plainest value for each set of subschemas, and its size.
    plainest: HashMap<Vec<SchemaId>, (Tree, usize)>,
}

impl<'s> Sampler<'s> {
    pub fn new(graph: &'s Graph<'s>) -> Self {
        let (schema, random) = (graph.schema, Rng::with_seed(0));
        Self {
            graph,
            schema,
            evaluator: graph.evaluator(),
            random,
            fuel: 0,
            work: 0,
            work_limit: total_work(schema),
            plainest: HashMap::new(),
        }
    }

    /// A valid payload that reaches the goal.
    fn payload(&mut self, goal: &[Hop<'s>], variant: usize) -> Option<Tree> {
        if goal.len() > MAX_NESTING {
            return None;
        }
        self.fuel = FUEL;
        self.work_limit = total_work(self.schema).min(self.work + WORK_PER_PAYLOAD);
        self.value(Order { ids: &[Schema::ROOT], goal, variant, depth: 0 })
    }

    fn value(&mut self, order: Order<'_, 's>) -> Option<Tree> {
        let is_plainest = order.goal.is_empty() && order.variant == 0;
        if self.is_spent() {
            return None;
        }
        if let Some((known, size)) = self.plainest.get(order.ids).filter(|_| is_plainest) {
            self.work += *size as u64;
            return Some(known.clone());
        }
        if order.depth > MAX_DEPTH {
            return None;
        }
        for attempt in 0..ATTEMPTS {
            self.fuel = self.fuel.checked_sub(1)?;
            let Some(value) = self.attempt(Order { variant: order.variant + attempt, ..order }) else {
                // What lies below has had its own retries, so only a choice made here is worth another.
                if attempt > 0
                    && order
                        .ids
                        .iter()
                        .all(|&id| self.schema.possible(id).len() == self.schema.certain(id).len())
                {
                    break;
                }
                continue;
            };
            if self.passes(order.ids, &value) {
                if is_plainest {
                    let size = self.evaluator.tape.source().len();
                    self.plainest.insert(order.ids.to_vec(), (value.clone(), size));
                }
                return Some(value);
            }
        }
        None
    }

    /// Chooses branches and builds a value, then mends it for each condition that it turns out to meet.
    fn attempt(&mut self, order: Order<'_, 's>) -> Option<Tree> {
        let mut chosen = Vec::new();
        for &id in order.ids {
            self.choose(id, order, &mut chosen)?;
        }
        let mut value = self.build(&chosen, order, None)?;
        for _ in 0..4 {
            let known = chosen.len();
            for rule in chosen.clone().into_iter().flat_map(|id| &self.schema.get(id).in_place) {
                let applies = match rule {
                    InPlace::If(rule) if self.passes(&[rule.test], &value) => rule.then,
                    InPlace::If(rule) => rule.otherwise,
                    InPlace::Dependent { trigger, schema } => value.get(trigger).map(|_| *schema),
                    _ => None,
                };
                if let Some(id) = applies {
                    self.choose(id, order, &mut chosen)?;
                }
            }
            if chosen.len() == known {
                break;
            }
            value = self.build(&chosen, order, Some(&value))?;
        }
        Some(value)
    }

    /// Adds a subschema to those chosen, with all that it brings in place and one branch of each union.
    fn choose(&mut self, start: SchemaId, order: Order<'_, 's>, chosen: &mut Vec<SchemaId>) -> Option<()> {
        let is_taken =
            |id: SchemaId| order.goal.first().is_some_and(|hop| hop.take.contains(&Literal::passes(id)));
        let mut pending = vec![start];
        while let Some(id) = pending.pop() {
            if chosen.contains(&id) {
                continue;
            }
            chosen.push(id);
            for rule in self.schema.get(id).in_place.iter().rev() {
                match rule {
                    InPlace::Ref(_) | InPlace::AllOf(_) => pending.extend(rule.branches()),
                    InPlace::If(rule) if is_taken(rule.test) => pending.push(rule.test),
                    InPlace::Union(union) => {
                        let taken = union.branches.iter().copied().find(|&branch| is_taken(branch));
                        pending.push(taken.or_else(|| self.branch(&union.branches, order, chosen))?);
                    }
                    _ => {}
                }
            }
        }
        Some(())
    }

    fn branch(&mut self, branches: &[SchemaId], order: Order, chosen: &[SchemaId]) -> Option<SchemaId> {
        let wanted = chosen.iter().fold(order.kinds().0, |kinds, &id| kinds & self.graph.kinds(id).0);
        let mut fitting: Vec<_> =
            branches.iter().copied().filter(|&branch| self.graph.kinds(branch).0 & wanted != 0).collect();
        // Null tells a reader least, but it is what ends a recursion.
        let is_deep = order.depth > 1;
        fitting.sort_by_key(|&branch| match self.graph.kinds(branch) {
            kinds if is_deep => {
                u64::from(kinds.has(Kind::Object)) + self.graph.node(&[branch]).required().count() as u64
            }
            kinds => u64::from(kinds == Types(Kind::Null as u8)),
        });
        self.pick(&fitting, order.variant).copied()
    }

    /// The first option for the plainest value, and any for another.
    fn pick<'a, T>(&mut self, options: &'a [T], variant: usize) -> Option<&'a T> {
        options.get(if variant == 0 || options.is_empty() { 0 } else { self.random.usize(..options.len()) })
    }

    fn build(&mut self, chosen: &[SchemaId], order: Order<'_, 's>, draft: Option<&Tree>) -> Option<Tree> {
        let subschemas: Vec<&'s Subschema> = chosen.iter().map(|&id| self.schema.get(id)).collect();
        if let Some(fixed) = subschemas.iter().find(|subschema| !subschema.choices.is_empty()) {
            let (values, tape) = (&fixed.choices[0].values, self.schema.tape(fixed));
            let mut candidates = values
                .iter()
                .cycle()
                .skip(order.variant)
                .take(values.len().min(64))
                .map(|&value| Tree::copy(tape, value));
            return candidates.find(|value| order.goal.is_empty() && self.passes(chosen, value));
        }
        let allowed =
            Types(subschemas.iter().fold(order.kinds().0, |kinds, subschema| kinds & subschema.types.0));
        let is_described = |kind: &Kind| {
            subschemas.iter().any(|subschema| match kind {
                Kind::Object => subschema.object.is_some(),
                Kind::Array => subschema.array.is_some(),
                _ => kind.is_number() && !subschema.number.is_empty(),
            })
        };
        let mut kinds =
            vec![Kind::String, Kind::Integer, Kind::Boolean, Kind::Object, Kind::Array, Kind::Null];
        kinds.retain(|&kind| allowed.has(kind));
        kinds.sort_by_key(|kind| !is_described(kind));
        match *self.pick(&kinds, order.variant / 3)? {
            Kind::Object => self.object(&subschemas, order, draft),
            Kind::Array => self.array(&subschemas, order),
            Kind::String => self.string(chosen, order.variant),
            Kind::Boolean => Some(Tree::scalar(order.variant.is_multiple_of(2))),
            Kind::Null => Some(Tree::scalar("null")),
            _ => self.number(chosen, order.variant),
        }
    }

    fn passes(&mut self, ids: &[SchemaId], value: &Tree) -> bool {
        if self.is_spent() {
            return false;
        }
        let (passes, effort) = self.evaluator.passes_with_effort(ids, value);
        self.work += self.evaluator.tape.source().len() as u64 + effort;
        passes
    }

    fn is_spent(&self) -> bool {
        self.work >= self.work_limit
    }
}

fn total_work(schema: &Schema) -> u64 {
    BASE_WORK + WORK_PER_SUBSCHEMA * schema.subschemas().len() as u64
}

/// Judges values that Ajar made, and counts the work.
pub trait Trials {
    /// Whether a value passes each of these subschemas, and the work that it took beyond reading it. It stays on the tape.
    fn passes_with_effort(&mut self, ids: &[SchemaId], value: &Tree) -> (bool, u64);

    /// The work of the walk that has just ended.
    fn effort(&self) -> u64;

    fn passes_all(&mut self, ids: &[SchemaId], value: &Tree) -> bool {
        self.passes_with_effort(ids, value).0
    }
}

impl Trials for Evaluator<'_> {
    fn passes_with_effort(&mut self, ids: &[SchemaId], value: &Tree) -> (bool, u64) {
        self.tape = Tape::new(value.inline(""));
        let mut effort = 0;
        let passes = self.tape.read_document().is_ok()
            && ids.iter().all(|&id| {
                let passes = self.passes_subschema(id);
                effort += self.effort();
                passes
            });
        (passes, effort)
    }

    fn effort(&self) -> u64 {
        match self.halt {
            Some(Halt::SlowPattern(..)) => WORK_PER_PAYLOAD,
            _ => self.fuel_used(),
        }
    }
}

impl Order<'_, '_> {
    /// The kinds of value that can lead to the goal.
    fn kinds(self) -> Types {
        match self.goal.first().map(|hop| hop.next) {
            None => Types::ALL,
            Some(Next::Into(step)) => Types(step.parent_kind() as u8),
            Some(_) => Types(Kind::Object as u8),
        }
    }
}
