//! An `anyOf` or `oneOf` as a union of types, where that is what it means.

use ajar_analysis::objects::Source;
use ajar_engine::{
    json::{Kind, fingerprint},
    mode::Keys,
    schema::{InPlace, SchemaId, Union},
};
use hashbrown::HashSet;

use super::{
    Shape,
    build::{Builder, Place, Request, Stance, says_more_than_type},
};
use crate::export::code::{
    CodeLossKind, Language,
    job::{ARRAY, KINDS, NUMBER, OBJECT},
    survey::tag,
};

/// The most branches that are compared in pairs, or given a copy of the keys beside them.
const MAX_BRANCHES: usize = 48;
/// The most fields that those copies may come to.
const MAX_COPIES: usize = 600;

impl<'s> Builder<'_, 's> {
    pub fn union(&mut self, place: &mut Place<'s>) -> Option<Shape<'s>> {
        let &[(owner, rule @ InPlace::Union(union))] = place.undecided.as_slice() else { return None };
        let schema = self.schema;
        let is_bare = !place.request.sources.iter().any(|source| source.inside_if)
            && !place.parts.iter().any(|part| says_more_than_type(part.1) || part.1.force.is_some());
        let tag = tag(schema, owner, union).filter(|_| place.kinds & OBJECT != 0);
        let shared = schema.properties(place.parts.iter().map(|part| part.0)).count();
        let lists_keys =
            place.parts.iter().any(|part| part.1.object.as_ref().is_some_and(|rules| rules.lists_keys));
        let is_small = union.branches.len() <= MAX_BRANCHES && shared * union.branches.len() <= MAX_COPIES;
        if !is_bare && !(is_small && (tag.is_some() || !lists_keys)) {
            return None;
        }
        self.spend(union.branches.len());
        let is_whole =
            |part: &(_, &ajar_engine::schema::Subschema)| part.1.types.0 & NUMBER == Kind::Integer as u8;
        let kinds = place.kinds & !(Kind::Decimal as u8 * u8::from(place.parts.iter().any(is_whole)));
        let mut members = Vec::new();
        for (index, &branch) in union.branches.iter().enumerate() {
            let mut request = Request { kinds, ..Request::new(&[branch], place.request.stance) };
            if !is_bare {
                request = place.request.clone();
                request.sources.push(Source { id: branch, inside_if: false });
                request.taken.push(branch);
            }
            let value = schema.tag(union).and_then(|tag| schema.allowed_values(tag.schemas[index]?).next());
            let hint = match value {
                Some(value) => format!("{value} {}", place.hint),
                None => format!("{} option", place.hint),
            };
            let is_alone = union
                .branches
                .iter()
                .filter(|&&id| schema.get(id).kinds.0 & (OBJECT | ARRAY) != 0)
                .take(2)
                .count()
                < 2;
            members.push(
                self.ask(request, if union.branches.len() == 2 && is_alone { &place.hint } else { &hint }),
            );
        }
        let is_closing = place.request.stance == Stance::Closing;
        let mut is_exclusive = false;
        if union.exclusive && !self.is_unchecked(place.request.stance) {
            let is_apart = match self.job.runtime {
                Some(_) => tag.is_some(),
                None => KINDS
                    .iter()
                    .all(|kind| self.are_apart(place, union, kind.1, tag.is_some(), is_bare && is_closing)),
            };
            // `z.xor` counts the members that pass, which is right only if they are the branches as written.
            is_exclusive = !is_apart
                && self.job.language == Language::Zod
                && (self.job.runtime.is_some()
                    || !(is_closing || self.job.repairs() || schema.has_overrides));
            if !is_apart && !is_exclusive {
                let test = self.holds(rule, place);
                self.rule(place, owner, "oneOf", test, "Exactly one of the alternatives must hold");
            }
        }
        let pools_keys = is_closing || place.parts.iter().any(|part| part.1.unevaluated_properties.is_some());
        if !union.exclusive && pools_keys && !self.keep_their_keys(place, union, tag.is_some()) {
            match self.job.language {
                Language::Typescript => self.job.skip(owner, "anyOf"),
                _ => self.job.lose(owner, "anyOf", CodeLossKind::MixedBranches),
            }
        }
        Some(Shape::Union { members, tag, is_exclusive })
    }

    fn takers(&self, place: &Place, union: &Union, kind: u8) -> Vec<SchemaId> {
        union
            .branches
            .iter()
            .copied()
            .filter(|&id| self.schema.get(id).kinds.0 & place.kinds & kind != 0)
            .collect()
    }

    /// Whether no value of a kind that passes one member also passes another branch.
    fn are_apart(&self, place: &Place, union: &Union, kind: u8, is_tagged: bool, is_closed: bool) -> bool {
        let (schema, branches, mut seen) = (self.schema, self.takers(place, union, kind), HashSet::new());
        let has_values_of_its_own = |&id: &SchemaId| {
            let fixed = schema.get(self.graph.resolve(id));
            let is_new = |&value: &_| seen.insert(fingerprint(schema.tape(fixed), value));
            fixed.choices.first().is_some_and(|choices| choices.values.iter().all(is_new))
        };
        let differ = |a, b| {
            self.graph.are_disjoint(a, b, Kind::Object, &[])
                || (is_closed && self.shuts_out(a, b) && self.shuts_out(b, a))
        };
        branches.len() < 2
            || branches.iter().all(has_values_of_its_own)
            || (kind == OBJECT && (is_tagged || in_pairs(&branches, &differ)))
    }

    /// Whether `b` requires a key that `a`, once closed, cannot have.
    fn shuts_out(&self, a: SchemaId, b: SchemaId) -> bool {
        let part = self.schema.get(self.graph.resolve(a));
        let is_plain = part.in_place.is_empty() && part.force.is_none() && part.other_keys().next().is_none();
        part.object.as_ref().filter(|_| is_plain && self.job.mode.keys != Keys::Strip).is_some_and(|rules| {
            let lacks = |name: &&str| rules.named(name).is_none();
            rules.lists_keys
                && rules.patterns.is_empty()
                && rules.dependent_required.is_empty()
                && self.graph.node(&[b]).required().any(|name| lacks(&name))
        })
    }

    /// Whether a value never needs two branches at once to declare its keys.
    fn keep_their_keys(&self, place: &Place, union: &Union, is_tagged: bool) -> bool {
        [Kind::Object, Kind::Array].into_iter().all(|kind| {
            let mut branches = self.takers(place, union, kind as u8);
            let speaks = |&id: &SchemaId| {
                self.leaks[id as usize]
                    || (kind == Kind::Object
                        && self
                            .schema
                            .possible(id)
                            .into_iter()
                            .any(|id| self.schema.get(id).object.is_some()))
            };
            branches.retain(speaks);
            // A branch that forbids other keys itself already declares all that the value has.
            let is_shut = |id: SchemaId| {
                !self.leaks[id as usize] && self.job.forbids_keys(self.schema.get(self.graph.resolve(id)))
            };
            let differ = |a, b| is_shut(a) || is_shut(b) || self.graph.are_disjoint(a, b, kind, &[]);
            (is_tagged && kind == Kind::Object) || in_pairs(&branches, &differ)
        })
    }
}

fn in_pairs(ids: &[SchemaId], test: &dyn Fn(SchemaId, SchemaId) -> bool) -> bool {
    ids.len() <= MAX_BRANCHES && (0..ids.len()).all(|at| ids[..at].iter().all(|&other| test(ids[at], other)))
}
