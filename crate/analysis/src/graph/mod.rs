//! The type graph: the one static reading of a schema.
//!
//! A [`Node`] is all that is sure to apply to one value, with references resolved and `allOf` merged. Its edges are
//! lists of subschemas: those of a key, an item or a branch. [`Graph::node`] turns any such list into the next node, so
//! the graph unfolds only as far as it is walked, and a walker chooses which branches to combine.
//!
//! The graph knows no column, language or provider. Each question takes time in proportion to the subschemas that it
//! merges, and a proof about two branches goes to a fixed depth. Where it cannot tell, it answers "it might".

mod children;
mod constraints;
mod cycles;
mod node;
mod overlap;

use std::cell::{OnceCell, RefCell};

use ajar_engine::{
    eval::Evaluator,
    json::{Tape, Value},
    pattern::Matcher,
    schema::{InPlace, Location, Schema, SchemaId, Subschema, TypeSet, without_loops},
};
use hashbrown::HashMap;

pub use children::{ChildSchemas, Evaluation, Selector};
pub use constraints::{Bound, Choices, Limits};
pub use cycles::Cycles;
pub use node::{Node, described_kinds};

/// A map that keeps the schema's order.
pub type Ordered<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;
/// A set that keeps the schema's order.
pub type OrderedSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;

/// How many wrappers [`Graph::resolve`] looks through, since they may form a loop.
const MAX_WRAPPERS: usize = 16;

/// Something that a schema says, with the subschema that says it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Written<T> {
    pub by: SchemaId,
    pub value: T,
}

pub struct Graph<'s> {
    pub schema: &'s Schema,
    /// Scratch space and the backtracking budget for this job's patterns.
    pub matcher: Matcher,
    ids: OnceCell<HashMap<Location, SchemaId>>,
    loops: OnceCell<Vec<bool>>,
    proofs: RefCell<HashMap<overlap::Question, bool>>,
}

impl<'s> Graph<'s> {
    pub fn new(schema: &'s Schema) -> Self {
        Self {
            schema,
            matcher: Matcher::default(),
            ids: OnceCell::new(),
            loops: OnceCell::new(),
            proofs: RefCell::default(),
        }
    }

    /// An evaluator that shares this job's budget for patterns.
    pub fn evaluator(&self) -> Evaluator<'s> {
        let mut evaluator = Evaluator::new(self.schema, Tape::default());
        evaluator.matcher = self.matcher.clone();
        evaluator
    }

    /// The type of a value that must pass each of these. With none, it is any value.
    pub fn node(&self, ids: &[SchemaId]) -> Node<'_> {
        Node::new(self, ids)
    }

    /// The subschema that is written at a place, if the schema uses it.
    pub fn id_at(&self, location: Location) -> Option<SchemaId> {
        let locations = || self.schema.subschemas().iter().map(|subschema| subschema.location);
        self.ids.get_or_init(|| locations().zip(0..).collect()).get(&location).copied()
    }

    /// The kinds of value that might pass. Both kinds of number go together, since `1.0` may be an integer.
    pub fn kinds(&self, id: SchemaId) -> TypeSet {
        self.schema.get(id).kinds
    }

    /// The subschema that `id` comes to, past each `$ref` or lone `allOf` that has nothing beside it.
    pub fn resolve(&self, mut id: SchemaId) -> SchemaId {
        for _ in 0..MAX_WRAPPERS {
            let subschema = self.schema.get(id);
            match subschema.in_place.as_slice() {
                [rule] if rule.always_applies() && self.is_wrapper(id) => {
                    id = rule.branches().next().unwrap_or(id)
                }
                _ => break,
            }
        }
        id
    }

    /// Whether a subschema says nothing but what its references and `allOf` bring.
    pub fn is_wrapper(&self, id: SchemaId) -> bool {
        let subschema = self.schema.get(id);
        !subschema.has_own_rules() && subschema.force.is_none() && subschema.in_place.iter().all(is_merged)
    }

    /// These subschemas and all that may apply with them to the same value, nearest first. A `not` is left out.
    pub fn possible(&self, ids: &[SchemaId]) -> Vec<SchemaId> {
        let (mut found, mut next) = (OrderedSet::default(), 0);
        for &start in ids {
            found.insert(start);
            while let Some(&id) = found.get_index(next) {
                found.extend(self.schema.get(id).in_place.iter().flat_map(InPlace::branches));
                next += 1;
            }
        }
        found.into_iter().collect()
    }

    /// The value of one of a subschema's own annotations, such as `default`.
    pub fn annotation(&self, id: SchemaId, keyword: &str) -> Option<Value<'s>> {
        let subschema = self.schema.get(id);
        let tape = self.schema.tape(subschema);
        tape.get(subschema.location.node, keyword).map(|node| Value { tape, node })
    }

    /// Whether it is `true` or `{}`, annotations aside.
    pub fn is_empty(&self, id: SchemaId) -> bool {
        let subschema = self.schema.get(id);
        !subschema.has_own_rules() && subschema.in_place.is_empty()
    }

    /// Whether neither it nor any of its branches describes a value. It may still have a `not`.
    pub fn is_untyped(&self, id: SchemaId) -> bool {
        self.kinds(id) == TypeSet::ALL
            && self.possible(&[id]).into_iter().all(|id| !self.schema.get(id).has_own_rules())
    }

    /// Whether it says nothing of keys or items, so that closing is the same with it as without.
    pub fn ignores_keys(&self, id: SchemaId) -> bool {
        self.possible(&[id]).into_iter().map(|id| self.schema.get(id)).all(|subschema| {
            let may_name_keys =
                |rule| matches!(rule, &InPlace::Dependent { .. }) || self.schema.is_open_ended(rule);
            subschema.object.is_none()
                && subschema.array.as_ref().is_none_or(|rules| rules.item(0).is_none())
                && !subschema.has_unevaluated()
                && subschema.choices.is_empty()
                && subschema.force.is_none()
                && !subschema.in_place.iter().any(may_name_keys)
        })
    }

    /// Whether it has `additionalProperties: false` or `unevaluatedProperties: false` itself.
    pub fn forbids_other_keys(&self, subschema: &Subschema) -> bool {
        subschema.other_keys().any(|id| self.schema.get(id).never)
    }

    /// Whether it has an `additionalProperties` or `unevaluatedProperties` itself that is not `false`.
    pub fn allows_other_keys(&self, subschema: &Subschema) -> bool {
        subschema.other_keys().any(|id| !self.schema.get(id).never)
    }

    /// Whether it leads to a loop of references that stays on one value, and so gives no verdict.
    pub fn loops(&self, id: SchemaId) -> bool {
        let loops = self.loops.get_or_init(|| {
            let mut loops = vec![true; self.schema.subschemas().len()];
            without_loops(self.schema).into_iter().for_each(|id| loops[id as usize] = false);
            loops
        });
        loops[id as usize]
    }

    /// For each subschema, whether it or anything that it holds or refers to meets `test`.
    pub fn leading_to(&self, test: impl Fn(&Subschema) -> bool) -> Vec<bool> {
        let all = self.schema.subschemas();
        let mut users = vec![Vec::new(); all.len()];
        let (mut found, mut pending) = (vec![false; all.len()], Vec::new());
        for (subschema, id) in all.iter().zip(0..) {
            self.schema.parts(id).into_iter().for_each(|part| users[part as usize].push(id));
            pending.extend(test(subschema).then_some(id));
        }
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut found[id as usize], true) {
                pending.append(&mut users[id as usize]);
            }
        }
        found
    }
}

/// Whether a rule's subschema is merged into the node of the one that holds it.
pub fn is_merged(rule: &InPlace) -> bool {
    matches!(rule, InPlace::Ref(_) | InPlace::AllOf(_))
}
