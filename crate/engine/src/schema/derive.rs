//! What follows from the subschemas taken together, worked out once they are all compiled: which kinds of value can
//! pass each, which always do, and the order of in-place applicators.

use super::{InPlace, Reference, Schema, SchemaId, Subschema, TypeSet};
use crate::json::Kind;

/// `loop_free` is [`without_loops`](super::without_loops). Of any other subschema, nothing is claimed.
pub(super) fn derive(schema: &mut Schema, loop_free: &[SchemaId]) {
    for subschema in &mut schema.subschemas {
        subschema.always_passes = TypeSet::NONE;
    }
    let mut has_condition = vec![false; schema.subschemas.len()];
    for &id in loop_free {
        let (kinds, always_passes) = (possible_kinds(schema, schema.get(id)), always_passing(schema, id));
        let subschema = &mut schema.subschemas[id as usize];
        (subschema.kinds, subschema.always_passes) = (kinds, always_passes);
        has_condition[id as usize] = subschema.in_place.iter().any(|rule| {
            matches!(rule, InPlace::If(_)) || rule.branches().any(|branch| has_condition[branch as usize])
        });
    }
    for id in schema.ids() {
        let additional = schema.get(id).object.as_ref().and_then(|rules| rules.additional);
        let other_keys = schema.other_keys(additional);
        let subschema = &mut schema.subschemas[id as usize];
        order_in_place(&mut subschema.in_place, &has_condition);
        if let Some(rules) = &mut subschema.object {
            rules.other_keys = other_keys;
        }
    }
}

/// Conversion edits the value as evaluation goes, so whatever asks questions of the value comes last.
fn order_in_place(rules: &mut [InPlace], has_condition: &[bool]) {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum Rank {
        Unconditional,
        Union,
        LeadsToCondition,
        Question,
    }
    rules.sort_by_key(|rule| match rule {
        InPlace::Ref(Reference { target, .. }) | InPlace::AllOf(target) => {
            if has_condition[*target as usize] { Rank::LeadsToCondition } else { Rank::Unconditional }
        }
        InPlace::Union(_) => Rank::Union,
        InPlace::Dependent { .. } | InPlace::If(_) | InPlace::Not(_) => Rank::Question,
    });
}

fn possible_kinds(schema: &Schema, subschema: &Subschema) -> TypeSet {
    let mut kinds = subschema.types.widened();
    for choices in &subschema.choices {
        kinds &= choices.kinds.widened();
    }
    for rule in &subschema.in_place {
        kinds &= match rule {
            InPlace::Ref(Reference { target, anchor: None, .. }) | InPlace::AllOf(target) => {
                schema.get(*target).kinds
            }
            InPlace::Union(union) => union.branches.iter().map(|&branch| schema.get(branch).kinds).collect(),
            // `"not": {}` is how draft 4 says `false`.
            InPlace::Not(inner)
                if !schema.get(*inner).has_own_rules() && schema.get(*inner).in_place.is_empty() =>
            {
                TypeSet::NONE
            }
            _ => TypeSet::ALL,
        };
    }
    if subschema.admits_null { kinds | TypeSet::NULL } else { kinds }
}

fn always_passing(schema: &Schema, id: SchemaId) -> TypeSet {
    let subschema = schema.get(id);
    if subschema.in_place.is_empty() {
        return subschema.unconstrained_kinds().without(TypeSet::OBJECT);
    }
    let passes = |&kind: &Kind| {
        schema.delegate(id, kind).is_some_and(|delegate| schema.get(delegate).always_passes.has(kind))
    };
    Kind::ALL.into_iter().filter(passes).collect()
}

impl Schema {
    /// The one subschema that decides a kind of value for this one: the target of its only reference, its only `allOf`,
    /// or the only branch of its union that such a value can pass.
    pub(crate) fn delegate(&self, id: SchemaId, kind: Kind) -> Option<SchemaId> {
        let subschema = self.get(id);
        let [rule] = subschema.in_place.as_slice() else { return None };
        // A subschema on the way may enter a resource, and so change where a dynamic reference leads.
        if self.has_dynamic_references()
            || !subschema.unconstrained_kinds().has(kind)
            || subschema.force.is_some()
            || subschema.admits_null
        {
            return None;
        }
        match rule {
            InPlace::Ref(Reference { target, .. }) | InPlace::AllOf(target) => Some(*target),
            InPlace::Union(union) => {
                let mut fitting = union.branches.iter().filter(|&&branch| self.get(branch).kinds.has(kind));
                fitting.next().copied().filter(|_| fitting.next().is_none())
            }
            _ => None,
        }
    }
}

impl Subschema {
    /// The kinds of value that `type` allows, and that no other keyword of its own speaks of.
    fn unconstrained_kinds(&self) -> TypeSet {
        let keywords = [
            (!self.choices.is_empty(), TypeSet::ALL),
            (!self.number.is_empty(), TypeSet::NUMBERS),
            (self.string.is_some(), TypeSet::STRING),
            (self.array.is_some() || self.unevaluated_items.is_some(), TypeSet::ARRAY),
            (self.object.is_some() || self.unevaluated_properties.is_some(), TypeSet::OBJECT),
        ];
        let constrained = keywords.into_iter().filter_map(|(is_present, kinds)| is_present.then_some(kinds));
        self.types.without(constrained.collect())
    }
}
