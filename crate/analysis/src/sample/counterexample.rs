//! Proof that two schemas differ: a payload that one allows and the other rejects, at a given place.
//!
//! A valid payload of the stricter schema is steered to the place, and values that violate it are tried there. The
//! evaluator has the last word on both schemas.

use ajar_engine::{
    json::Tree,
    schema::{InPlace, Schema, SchemaId},
};

use super::{Checker, Goal, Request, Sample, Sampler, Violation, Waypoint, route::Routes};
use crate::graph::{Graph, OrderedSet};

/// The variants of a valid payload that are tried, in search of one that the other schema allows too.
const VARIANTS: [usize; 3] = [0, 1, 2];
/// How many random values are tried at a place, after those that are aimed at the violation.
const RANDOM_VALUES: usize = 60;
/// How many other payloads are tried around the place, and how many of the violating values in each.
const RANDOM_PAYLOADS: usize = 16;
const VALUES_PER_PAYLOAD: usize = 6;

pub struct Counterexamples<'s> {
    /// For the schema that rejects.
    sampler: Sampler<'s>,
    routes: Routes<'s>,
    allowing: Checker<'s>,
    encode: &'s dyn Fn(&Tree) -> Tree,
}

impl<'s> Counterexamples<'s> {
    /// `encode` spells a payload of the rejecting schema as the allowing one wants it, if the two differ in that.
    pub fn new(rejecting: &'s Graph<'s>, allowing: &'s Schema, encode: &'s dyn Fn(&Tree) -> Tree) -> Self {
        let (sampler, routes) = (Sampler::new(rejecting), Routes::new(rejecting));
        Self { sampler, routes, allowing: Checker::new(&Graph::new(allowing)), encode }
    }

    /// An encoded payload that one schema allows, formats included, and that violates the other at its subschema `id`.
    pub fn find(&mut self, id: SchemaId, violation: Violation) -> Option<Tree> {
        if self.sampler.work >= self.sampler.total_work() {
            return None;
        }
        let routes: Vec<_> = self.routes.to(id).collect();
        routes.iter().find_map(|route| self.find_on_route(route, id, violation))
    }

    fn find_on_route(&mut self, route: &[Waypoint<'s>], id: SchemaId, violation: Violation) -> Option<Tree> {
        let mut to_gap = route.to_vec();
        to_gap.last_mut()?.goal = Goal::Gap;
        // No value may be valid there at all, as when the branches of a `oneOf` say the same.
        let mut payload = self.common_payload(route).or_else(|| self.sampler.payload(&to_gap, 0))?;
        let ids = payload.destination.as_ref()?.ids.clone();
        let request = Request { ids: &ids, route: std::slice::from_ref(route.last()?), ..Request::default() };
        let mut violating = OrderedSet::default();
        for variant in 0..=RANDOM_VALUES {
            for value in self.sampler.violations(Request { variant, ..request }, id, violation) {
                if !violating.contains(&value) && self.violates(&value, &ids, id, violation) {
                    if let Some(proof) = self.proof(&mut payload, &value) {
                        return Some(proof);
                    }
                    violating.insert(value);
                }
            }
            if self.sampler.is_spent() {
                return None;
            }
        }
        // The rest of the payload may be in the way: it may pass another branch, or have a key that cannot be sent.
        violating.first()?;
        (1..=RANDOM_PAYLOADS).find_map(|variant| {
            let mut payload = self.sampler.payload(&to_gap, variant)?;
            violating.iter().take(VALUES_PER_PAYLOAD).find_map(|value| self.proof(&mut payload, value))
        })
    }

    /// Whether a value that is handed the subschemas `ids` fails in the way that is wanted.
    fn violates(&mut self, value: &Tree, ids: &[SchemaId], id: SchemaId, violation: Violation) -> bool {
        match violation {
            Violation::Keyword(keyword) => self.rejects(&[id], value) && !self.meets(id, keyword, value),
            // `null` or a string may fail any of the subschemas that apply there.
            Violation::Nulls(_) | Violation::Stringified => self.rejects(ids, value),
        }
    }

    /// Whether a value is known to meet a keyword, and so fails its subschema for another reason.
    fn meets(&mut self, id: SchemaId, keyword: &str, value: &Tree) -> bool {
        let graph = self.sampler.graph;
        let subschema = graph.schema.get(id);
        let pattern = subschema.string.as_ref().and_then(|rules| rules.pattern.as_ref());
        if let Some(pattern) = pattern.filter(|_| keyword == "pattern") {
            return value.text().is_none_or(|text| graph.matcher.is_match(pattern, &text));
        }
        let mut passes = |id: SchemaId| self.sampler.passes(&[id], value);
        match subschema.in_place.iter().find(|rule| rule.keyword() == keyword) {
            Some(InPlace::Not(inner)) => !passes(*inner),
            Some(InPlace::If(rule)) => {
                let applying = if passes(rule.test) { rule.then } else { rule.otherwise };
                applying.is_none_or(passes)
            }
            Some(InPlace::Union(union)) => {
                let passing = union.branches.iter().filter(|&&branch| passes(branch)).take(2).count();
                passing == 1 || (passing == 2 && !union.exclusive)
            }
            _ => false,
        }
    }

    /// A payload that follows the route and passes both schemas, so that the violation will be its only fault.
    fn common_payload(&mut self, route: &[Waypoint<'s>]) -> Option<Sample> {
        for variant in VARIANTS {
            let payload = self.sampler.payload(route, variant)?;
            if self.allows(&(self.encode)(&payload.value)) {
                return Some(payload);
            }
        }
        None
    }

    /// Puts a value at a payload's destination, and encodes it. It must be rejected both before and after that.
    fn proof(&mut self, payload: &mut Sample, value: &Tree) -> Option<Tree> {
        *payload.at_destination()? = value.clone();
        let payload = &payload.value;
        let encoded = (self.encode)(payload);
        let is_proof = self.allows(&encoded)
            && self.rejects(&[Schema::ROOT], payload)
            && (encoded == *payload || self.rejects(&[Schema::ROOT], &encoded));
        is_proof.then_some(encoded)
    }

    fn allows(&mut self, payload: &Tree) -> bool {
        let passes = self.allowing.passes_with_formats(payload);
        self.sampler.work += self.allowing.last_work();
        passes
    }

    /// A check that was cut short is no rejection.
    fn rejects(&mut self, ids: &[SchemaId], value: &Tree) -> bool {
        !self.sampler.is_spent() && !self.sampler.passes(ids, value) && !self.sampler.checker.gave_up()
    }
}
