//! Makes up small payloads. Each value is guessed from its node of the type graph and then checked by the evaluator,
//! with a few seeded retries, so what comes out is valid and always the same.
//!
//! A route steers a payload to one place. Three things are made from that: the witness of a leak, payloads with the
//! mistakes that models make, and counterexamples, which one schema rejects and another allows.

mod array;
mod checker;
mod counterexample;
mod leak;
mod mistakes;
mod object;
mod pattern;
mod route;
mod scalar;
mod violation;

use ajar_engine::{
    json::{Kind, MAX_NESTING, Tree},
    schema::{InPlace, Schema, SchemaId, TypeSet, Union},
};
use fastrand::Rng;
use hashbrown::HashMap;

use crate::graph::{Choices, Cycles, Graph, Node};
use route::{Goal, Sample, Waypoint};

pub use checker::Checker;
pub use counterexample::Counterexamples;
pub use mistakes::{Attempt, Mistake, mistakes};
pub use violation::Violation;

/// The most attempts at one value, and at all the values of one payload.
const ATTEMPTS_PER_VALUE: usize = 12;
const ATTEMPTS_PER_PAYLOAD: usize = 4000;
/// How often a value is built again for the conditions that it turns out to meet.
const MAX_REBUILDS: usize = 4;
/// How many of the values of an `enum` are tried.
const MAX_CHOICES: usize = 64;
/// How deep required keys are followed away from the route.
const MAX_DEPTH: usize = 24;
/// The longest string or array in a valid payload, since a witness is for reading.
const MAX_LENGTH: usize = 5000;
/// Work is counted in bytes written and subschemas visited: so much for one payload, and for all of a schema's.
/// Without it, required keys that double at each level would fill the memory.
const WORK_PER_PAYLOAD: u64 = 1_000_000;
const WORK_PER_ATTEMPT: u64 = 16;
const BASE_WORK: u64 = 8_000_000;
const WORK_PER_SUBSCHEMA: u64 = 4000;

/// What one value is to be.
#[derive(Clone, Copy, Default)]
struct Request<'a, 's> {
    /// The subschemas that it must pass.
    ids: &'a [SchemaId],
    /// The rest of the route, starting at this value. It is empty for a value that is not on the route.
    route: &'a [Waypoint<'s>],
    /// 0 asks for the plainest value, and each other number for a different one.
    variant: usize,
    /// How many levels it is away from the route.
    depth: usize,
}

/// The plainest value of some subschemas, and the work that a copy of it counts for.
struct Plainest {
    value: Tree,
    work: u64,
}

pub struct Sampler<'s> {
    graph: &'s Graph<'s>,
    checker: Checker<'s>,
    random: Rng,
    attempts_left: usize,
    work: u64,
    /// The work at which the payload in hand is given up.
    work_limit: u64,
    plainest: HashMap<Vec<SchemaId>, Plainest>,
    /// The cycles that pass through no optional key, found when they are first needed.
    required_cycles: Option<Cycles>,
}

impl<'s> Sampler<'s> {
    pub fn new(graph: &'s Graph<'s>) -> Self {
        Self {
            graph,
            checker: Checker::new(graph),
            random: Rng::with_seed(0),
            attempts_left: 0,
            work: 0,
            work_limit: 0,
            plainest: HashMap::new(),
            required_cycles: None,
        }
    }

    /// A payload that follows the route.
    fn payload(&mut self, route: &[Waypoint<'s>], variant: usize) -> Option<Sample> {
        self.payload_for(Schema::ROOT, route, variant)
    }

    fn payload_for(&mut self, top: SchemaId, route: &[Waypoint<'s>], variant: usize) -> Option<Sample> {
        if route.len() > MAX_NESTING {
            return None;
        }
        self.attempts_left = ATTEMPTS_PER_PAYLOAD;
        self.work_limit = self.total_work().min(self.work + WORK_PER_PAYLOAD);
        self.sample(Request { ids: &[top], route, variant, depth: 0 })
    }

    /// A value that passes these subschemas.
    fn value(&mut self, ids: &[SchemaId], variant: usize, depth: usize) -> Option<Tree> {
        Some(self.sample(Request { ids, route: &[], variant, depth })?.value)
    }

    fn sample(&mut self, request: Request<'_, 's>) -> Option<Sample> {
        let is_plainest = request.route.is_empty() && request.variant == 0;
        if self.is_spent() {
            return None;
        }
        if let Some(known) = self.plainest.get(request.ids).filter(|_| is_plainest) {
            self.work += known.work;
            return Some(known.value.clone().into());
        }
        if request.depth > MAX_DEPTH {
            return None;
        }
        if request.has_gap() && request.route.len() == 1 {
            return Some(Sample::destination(Tree::scalar("null"), request.ids));
        }
        for attempt in 0..ATTEMPTS_PER_VALUE {
            self.attempts_left = self.attempts_left.checked_sub(1)?;
            self.work += WORK_PER_ATTEMPT;
            let Some(sample) = self.attempt(Request { variant: request.variant + attempt, ..request }) else {
                // What lies below has had its own retries, so only a choice made here is worth another.
                if attempt > 0 && self.graph.node(request.ids).unmerged().next().is_none() {
                    break;
                }
                continue;
            };
            if !request.has_gap() && !self.passes(request.ids, &sample.value) {
                continue;
            }
            if is_plainest {
                let work = self.checker.last_length() as u64;
                self.plainest.insert(request.ids.to_vec(), Plainest { value: sample.value.clone(), work });
            }
            return Some(match request.route {
                [_] => Sample::destination(sample.value, request.ids),
                _ => sample,
            });
        }
        None
    }

    /// Chooses branches and builds a value, then builds it again for each condition that it turns out to meet.
    fn attempt(&mut self, request: Request<'_, 's>) -> Option<Sample> {
        let mut node = self.chosen_node(request)?;
        let mut sample = self.build(&node, request, None)?;
        for _ in 0..MAX_REBUILDS {
            let applying = node.unmerged().filter_map(|rule| match rule.value {
                InPlace::If(rule) if self.passes(&[rule.test], &sample.value) => rule.then,
                InPlace::If(rule) => rule.otherwise,
                InPlace::Dependent { trigger, schema } => sample.value.get(trigger).map(|_| *schema),
                _ => None,
            });
            let added: Vec<_> = applying.filter(|id| !node.parts().contains(id)).collect();
            if added.is_empty() {
                break;
            }
            let settled = node.unions().count();
            let extended = self.graph.node(&[node.parts(), &added].concat());
            node = self.choose_branches(extended, settled, request)?;
            sample = self.build(&node, request, Some(&sample))?;
        }
        Some(sample)
    }

    /// The node of a request, with the branches that the route takes and one branch of each other union.
    fn chosen_node(&mut self, request: Request<'_, 's>) -> Option<Node<'s>> {
        self.choose_branches(self.graph.node(&[request.ids, request.branches()].concat()), 0, request)
    }

    /// Adds a branch of each union after the first `settled`, and of the unions that those branches bring.
    fn choose_branches(&mut self, mut node: Node<'s>, settled: usize, request: Request) -> Option<Node<'s>> {
        for index in settled.. {
            self.work += node.parts().len() as u64;
            let Some(union) = node.unions().nth(index) else { break };
            if self.is_spent() {
                return None;
            }
            if !union.value.branches.iter().any(|branch| request.branches().contains(branch)) {
                node = node.with(self.branch(&node, union.value, request)?);
            }
        }
        Some(node)
    }

    fn branch(&mut self, node: &Node, union: &Union, request: Request) -> Option<SchemaId> {
        let (graph, mut fitting) = (self.graph, node.branches_for(union, request.kinds()));
        if request.depth > 1 {
            // A recursion is ended by a branch that does not lead back, or else by the one that asks for least.
            let cycles = self.required_cycles.get_or_insert_with(|| Cycles::new(graph.schema, false));
            fitting.sort_by_cached_key(|&id| {
                (
                    cycles.has(id),
                    usize::from(graph.kinds(id).has(Kind::Object)) + graph.node(&[id]).required().count(),
                )
            });
        } else {
            // Null tells a reader least.
            fitting.sort_by_key(|&id| graph.kinds(id) == TypeSet::NULL);
        }
        self.pick(&fitting, request.variant).copied()
    }

    /// The first option for the plainest value, and any for another.
    fn pick<'a, T>(&mut self, options: &'a [T], variant: usize) -> Option<&'a T> {
        options.get(if variant == 0 || options.is_empty() { 0 } else { self.random.usize(..options.len()) })
    }

    /// The variant for a key or item. Half of them stay plain, so that a retry changes little.
    fn child_variant(&mut self, request: Request) -> usize {
        if request.variant == 0 || self.random.bool() { 0 } else { request.variant }
    }

    /// A value for a node's own keywords. It takes no notice of the node's unions and conditions.
    fn build(
        &mut self,
        node: &Node<'s>,
        request: Request<'_, 's>,
        previous: Option<&Sample>,
    ) -> Option<Sample> {
        if let Some(choices) = node.choices() {
            // A route cannot lead into a fixed value.
            return self.choice(node, &choices, request.variant).filter(|_| request.kinds() == TypeSet::ALL);
        }
        let (allowed, described) = (node.kinds() & request.kinds(), node.described_kinds());
        let mut kinds =
            vec![Kind::String, Kind::Integer, Kind::Boolean, Kind::Object, Kind::Array, Kind::Null];
        kinds.retain(|&kind| allowed.has(kind));
        kinds.sort_by_key(|&kind| !described.has(kind));
        let scalar = match *self.pick(&kinds, request.variant / 3)? {
            Kind::Object => return self.object(node, request, node.key_count().counts().min, previous),
            Kind::Array => return self.array(node, request),
            Kind::String => self.string(node, request.variant)?,
            Kind::Boolean => Tree::scalar(request.variant.is_multiple_of(2)),
            Kind::Null => Tree::scalar("null"),
            _ => self.number(node, request.variant)?,
        };
        Some(scalar.into())
    }

    /// The first of an `enum`'s values that the rest of the node allows, or failing that its first.
    fn choice(&mut self, node: &Node, choices: &Choices, variant: usize) -> Option<Sample> {
        self.work += choices.values.len() as u64;
        let in_turn = choices.values.iter().cycle().skip(variant).map(|&value| Tree::from(value));
        let mut values = in_turn.take(choices.values.len().min(MAX_CHOICES));
        let first = values.clone().next();
        values.find(|value| self.passes(node.parts(), value)).or(first).map(Sample::from)
    }

    fn passes(&mut self, ids: &[SchemaId], value: &Tree) -> bool {
        if self.is_spent() {
            return false;
        }
        let passes = self.checker.passes(ids, value);
        self.work += self.checker.last_work();
        passes
    }

    fn total_work(&self) -> u64 {
        BASE_WORK + WORK_PER_SUBSCHEMA * self.graph.schema.subschemas().len() as u64
    }

    /// Whether the payload in hand has had all the work that it may.
    fn is_spent(&self) -> bool {
        self.work >= self.work_limit
    }
}

impl Request<'_, '_> {
    /// The branches that the route takes at this value.
    fn branches(&self) -> &[SchemaId] {
        self.route.first().map_or(&[], |waypoint| &waypoint.branches)
    }

    fn is_for_counterexample(&self) -> bool {
        matches!(self.route.last(), Some(Waypoint { goal: Goal::Value | Goal::Gap, .. }))
    }

    fn has_gap(&self) -> bool {
        matches!(self.route.last(), Some(Waypoint { goal: Goal::Gap, .. }))
    }

    /// The kinds of value through which the route can go on.
    fn kinds(&self) -> TypeSet {
        match self.route.first().map(|waypoint| waypoint.goal) {
            None | Some(Goal::Value | Goal::Gap) => TypeSet::ALL,
            Some(Goal::Child(selector)) if selector.parent_kind() == Kind::Array => TypeSet::ARRAY,
            Some(_) => TypeSet::OBJECT,
        }
    }
}
