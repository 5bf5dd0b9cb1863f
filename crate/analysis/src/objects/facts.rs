//! What can be proved of subschemas without a value. Each answer errs on the side of "it might".

use std::cell::RefCell;

use ajar_engine::{
    eval::Evaluator,
    json::{Kind, Tape, equal},
    schema::{InPlace, Matcher, Schema, SchemaId, Types},
};
use hashbrown::HashMap;

/// How far into keys and unions a proof of disjointness looks.
const PROOF_DEPTH: usize = 3;

pub struct Facts<'s> {
    pub schema: &'s Schema,
    pub matcher: Matcher,
    disjoint: RefCell<HashMap<(SchemaId, SchemaId, usize), bool>>,
}

impl<'s> Facts<'s> {
    pub fn new(schema: &'s Schema) -> Self {
        Self { schema, matcher: Matcher::default(), disjoint: RefCell::default() }
    }

    /// An evaluator that shares this job's budget for patterns.
    pub fn evaluator(&self) -> Evaluator<'s> {
        let mut evaluator = Evaluator::new(self.schema, Tape::default());
        evaluator.matcher = self.matcher.clone();
        evaluator
    }

    /// The kinds of value that might pass.
    pub fn kinds(&self, id: SchemaId) -> Types {
        self.schema.get(id).kinds
    }

    /// The subschema that `id` comes to once wrappers that say nothing themselves are skipped.
    pub fn essence(&self, mut id: SchemaId) -> SchemaId {
        for _ in 0..16 {
            let subschema = self.schema.get(id);
            match subschema.in_place.as_slice() {
                [rule]
                    if rule.always_applies() && !subschema.has_own_rules() && subschema.force.is_none() =>
                {
                    id = rule.branches().next().unwrap_or(id)
                }
                _ => break,
            }
        }
        id
    }

    /// Whether it says nothing of keys or items, so that closing is the same with it as without.
    pub fn is_silent(&self, id: SchemaId) -> bool {
        self.schema.possible(id).into_iter().map(|id| self.schema.get(id)).all(|subschema| {
            subschema.object.is_none()
                && subschema.array.as_ref().is_none_or(|rules| rules.item(0).is_none())
                && subschema.unevaluated_items.or(subschema.unevaluated_properties).is_none()
                && subschema.choices.is_empty()
                && subschema.force.is_none()
                && !subschema
                    .in_place
                    .iter()
                    .any(|rule| matches!(rule, InPlace::Dependent { .. }) || self.schema.is_open_ended(rule))
        })
    }

    /// The keys that an object must have to pass.
    pub fn required(&self, id: SchemaId) -> Vec<&'s str> {
        let required = self.schema.properties(self.schema.certain(id)).filter(|property| property.required);
        required.map(|property| &*property.name).collect()
    }

    /// Whether no object that has the keys `present` passes both; or for arrays, none but the empty one.
    pub fn are_disjoint(&self, a: SchemaId, b: SchemaId, kind: Kind, present: &[&str]) -> bool {
        if kind == Kind::Object {
            return self.objects_differ(a, b, present, PROOF_DEPTH);
        }
        let items = |id| {
            let rules =
                self.schema.certain(id).into_iter().filter_map(|id| self.schema.get(id).array.as_ref());
            rules.filter_map(|rules| rules.item(0)).collect::<Vec<_>>()
        };
        self.any_differ(&items(a), &items(b), PROOF_DEPTH)
    }

    fn any_differ(&self, left: &[SchemaId], right: &[SchemaId], depth: usize) -> bool {
        left.iter().any(|&a| right.iter().any(|&b| self.values_differ(a, b, depth)))
    }

    /// Whether no value at all passes both.
    pub fn values_differ(&self, a: SchemaId, b: SchemaId, depth: usize) -> bool {
        let shared = self.kinds(a).0 & self.kinds(b).0;
        if shared == 0 {
            return true;
        }
        if let Some(&known) = self.disjoint.borrow().get(&(a, b, depth)) {
            return known;
        }
        let fixed = |id| {
            self.schema
                .certain(id)
                .into_iter()
                .map(|id| self.schema.get(id))
                .filter(|subschema| !subschema.choices.is_empty())
        };
        let differ = fixed(a).any(|x| {
            fixed(b).any(|y| {
                let same = |&u: &_| {
                    y.choices[0].values.iter().any(|&v| equal(self.schema.tape(x), u, self.schema.tape(y), v))
                };
                !x.choices[0].values.iter().any(same)
            })
        }) || (shared == Kind::Object as u8
            && depth > 0
            && self.objects_differ(a, b, &[], depth - 1));
        self.disjoint.borrow_mut().insert((a, b, depth), differ);
        differ
    }

    fn objects_differ(&self, a: SchemaId, b: SchemaId, present: &[&str], depth: usize) -> bool {
        let (left, right) = (self.schema.certain(a), self.schema.certain(b));
        let keys = [present, &self.required(a), &self.required(b)].concat();
        let by_key = keys.iter().any(|name| {
            let (x, y) = (self.handed_down(&left, name), self.handed_down(&right, name));
            x.iter().chain(&y).any(|&id| self.kinds(id) == Types::NONE)
                || self.any_differ(&x, &y, depth)
                || left.iter().chain(&right).any(|&id| self.bans(id, name))
        });
        let by_union = |side: &[SchemaId], other: SchemaId| {
            side.iter().flat_map(|&id| &self.schema.get(id).in_place).any(|rule| match rule {
                InPlace::Union(union) => (union.branches.iter()).all(|&branch| {
                    !self.kinds(branch).has(Kind::Object)
                        || self.objects_differ(branch, other, &keys, depth - 1)
                }),
                _ => false,
            })
        };
        by_key || (depth > 1 && (by_union(&left, b) || by_union(&right, a)))
    }

    fn handed_down(&self, ids: &[SchemaId], name: &str) -> Vec<SchemaId> {
        ids.iter()
            .filter_map(|&id| self.schema.get(id).object.as_ref())
            .flat_map(|rules| rules.schemas_for(name, &self.matcher))
            .collect()
    }

    /// Whether a subschema has `"not": {"required": [name]}`.
    fn bans(&self, id: SchemaId, name: &str) -> bool {
        self.schema.get(id).in_place.iter().any(|rule| {
            let InPlace::Not(inner) = rule else { return false };
            let inner = self.schema.get(*inner);
            self.schema.tape(inner).keys(inner.location.node).count() == 1
                && inner
                    .object
                    .as_ref()
                    .is_some_and(|rules| rules.required == 1 && rules.named(name).is_some())
        })
    }
}
