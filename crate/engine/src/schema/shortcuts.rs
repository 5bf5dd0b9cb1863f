//! What lets the evaluator skip work. It is found once every subschema is compiled.

use super::{Counts, InPlace, Others, Reference, Schema, SchemaId, Subschema, Types};
use crate::json::Kind;

const NUMBERS: u8 = Kind::Integer as u8 | Kind::Decimal as u8;
const CONTAINERS: u8 = Kind::Array as u8 | Kind::Object as u8;

pub(super) fn prepare(schema: &mut Schema) {
    let keeps_scope = schema.has_dynamic_references();
    for (subschema, id) in schema.subschemas.iter_mut().zip(0..) {
        (subschema.stands_for, subschema.plain_for, subschema.simple_for) =
            ([id; 8], Types::NONE, Types::NONE);
        if subschema.in_place.is_empty() {
            // An object is never plain: the closing rule must hear of every subschema that applies to it.
            subschema.plain_for = Types(subschema.unspoken_kinds() & !(Kind::Object as u8));
            subschema.simple_for = if keeps_scope { Types::NONE } else { simple_kinds(subschema) };
        }
    }
    // A reference that can lead back to itself gets no shortcut: following it in full is what detects the loop.
    let mut asks = vec![false; schema.subschemas.len()];
    for id in without_loops(schema) {
        schema.subschemas[id as usize].kinds = possible_kinds(schema, schema.get(id));
        for rule in &schema.get(id).in_place {
            asks[id as usize] |= match rule {
                InPlace::Ref(reference) => asks[reference.target as usize],
                _ => matches!(rule, InPlace::If(_)) || rule.branches().any(|id| asks[id as usize]),
            };
        }
        if schema.get(id).in_place.len() == 1 && !keeps_scope {
            find_deputies(schema, id);
        }
    }
    for id in 0..schema.subschemas.len() {
        order_in_place(&mut schema.subschemas[id].in_place, &asks);
        let Some(mut rules) = schema.subschemas[id].object.take() else { continue };
        for property in &mut rules.properties {
            property.plain_for = property.schema.map_or(Types::NONE, |id| schema.get(id).plain_for);
        }
        rules.others = schema.others(rules.additional);
        rules.others_plain_for = rules.additional.map_or(Types::ALL, |id| schema.get(id).plain_for);
        rules.is_usual = rules.patterns.is_empty()
            && rules.names.is_none()
            && rules.needs.is_empty()
            && rules.count == Counts::default();
        schema.subschemas[id].object = Some(rules);
    }
}

/// Conversion edits the value as evaluation goes, so whatever asks questions of it comes last.
fn order_in_place(rules: &mut [InPlace], asks: &[bool]) {
    if rules.len() > 1 {
        rules.sort_by_key(|rule| match rule {
            InPlace::Ref(reference) => u64::from(asks[reference.target as usize]) * 2,
            InPlace::AllOf(branch) => u64::from(asks[*branch as usize]) * 2,
            InPlace::Union(_) => 1,
            InPlace::Dependent { .. } | InPlace::If(_) | InPlace::Not(_) => 3,
        });
    }
}

fn find_deputies(schema: &mut Schema, id: SchemaId) {
    let subschema = schema.get(id);
    let (mut stands_for, mut plain_for, mut alias_of) = (subschema.stands_for, Types::NONE, None);
    if let [InPlace::Ref(reference)] = subschema.in_place.as_slice()
        && !subschema.has_own_rules()
        && subschema.force.is_none()
    {
        let target = schema.get(reference.target);
        (stands_for, plain_for, alias_of) = (target.stands_for, target.plain_for, Some(reference.target));
    } else {
        for kind in Kind::ALL {
            if let Some(deputy) = schema.deputy(id, kind).map(|deputy| schema.get(deputy)) {
                stands_for[kind.index()] = deputy.stands_for[kind.index()];
                plain_for.0 |= deputy.plain_for.0 & kind as u8;
            }
        }
    }
    let subschema = &mut schema.subschemas[id as usize];
    (subschema.stands_for, subschema.plain_for, subschema.alias_of) = (stands_for, plain_for, alias_of);
}

impl Schema {
    /// The one subschema to which this one leaves a kind of value: its reference, or its only branch for that kind.
    pub fn deputy(&self, id: SchemaId, kind: Kind) -> Option<SchemaId> {
        let subschema = self.get(id);
        if subschema.unspoken_kinds() & kind as u8 == 0 || subschema.force.is_some() || subschema.admits_null
        {
            return None;
        }
        match subschema.in_place.as_slice() {
            [InPlace::Ref(reference)] => Some(reference.target),
            [InPlace::AllOf(branch)] => Some(*branch),
            [InPlace::Union(union)] => {
                let mut fitting = union.branches.iter().filter(|&&branch| self.get(branch).kinds.has(kind));
                fitting.next().copied().filter(|_| fitting.next().is_none())
            }
            _ => None,
        }
    }

    /// What an `additionalProperties` or `unevaluatedProperties` amounts to.
    pub fn others(&self, keyword: Option<SchemaId>) -> Others {
        match keyword {
            None => Others::Unmentioned,
            Some(id) if self.get(id).never => Others::Forbidden,
            Some(_) => Others::Allowed,
        }
    }
}

impl Subschema {
    /// Goes through the subschemas that it applies or asks about in place.
    fn each_target(&self, take: &mut dyn FnMut(SchemaId)) {
        for rule in &self.in_place {
            match rule {
                InPlace::Ref(Reference { target, .. }) | InPlace::AllOf(target) | InPlace::Not(target) => {
                    take(*target)
                }
                _ => rule.branches().for_each(&mut *take),
            }
        }
    }

    /// The kinds of value that `type` allows, and that no other keyword of its own speaks of.
    #[inline]
    fn unspoken_kinds(&self) -> u8 {
        let spoken = |speaks: bool, kinds: u8| if speaks { kinds } else { 0 };
        self.types.0
            & !(spoken(!self.choices.is_empty(), Types::ALL.0)
                | spoken(!self.number.is_empty(), NUMBERS)
                | spoken(self.string.is_some(), Kind::String as u8)
                | spoken(self.array.is_some() || self.unevaluated_items.is_some(), Kind::Array as u8)
                | spoken(self.object.is_some() || self.unevaluated_properties.is_some(), Kind::Object as u8))
    }
}

fn simple_kinds(subschema: &Subschema) -> Types {
    if subschema.unevaluated_items.or(subschema.unevaluated_properties).is_some()
        || subschema.force.is_some()
        || subschema.admits_null
    {
        return Types::NONE;
    }
    Types(subschema.types.0 & !if subschema.choices.is_empty() { 0 } else { CONTAINERS })
}

fn possible_kinds(schema: &Schema, subschema: &Subschema) -> Types {
    // `1.0` may be an integer, and equals `1`.
    let widened = |kinds: Types| if kinds.0 & NUMBERS == 0 { kinds.0 } else { kinds.0 | NUMBERS };
    let mut kinds = subschema
        .choices
        .iter()
        .fold(widened(subschema.types), |kinds, choices| kinds & widened(choices.kinds));
    for rule in &subschema.in_place {
        kinds &= match rule {
            InPlace::Ref(Reference { target, anchor: None, .. }) | InPlace::AllOf(target) => {
                schema.get(*target).kinds.0
            }
            InPlace::Union(union) => {
                union.branches.iter().fold(0, |all, &branch| all | schema.get(branch).kinds.0)
            }
            // `"not": {}` is how draft 4, and Zod, say `false`.
            InPlace::Not(inner)
                if !schema.get(*inner).has_own_rules() && schema.get(*inner).in_place.is_empty() =>
            {
                0
            }
            _ => kinds,
        };
    }
    Types(kinds | if subschema.admits_null { Kind::Null as u8 } else { 0 })
}

/// The subschemas that lead to no loop in place, each after all those that it leads to.
pub fn without_loops(schema: &Schema) -> Vec<SchemaId> {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        Unseen,
        /// It is being searched, or leads to a loop.
        Unsettled,
        Grounded,
    }
    let mut states = vec![State::Unseen; schema.subschemas.len()];
    let (mut ordered, mut pending) = (Vec::with_capacity(states.len()), Vec::new());
    for (start, id) in schema.subschemas.iter().zip(0..) {
        if start.in_place.is_empty() {
            states[id as usize] = State::Grounded;
            ordered.push(id);
        } else {
            pending.push((id, false));
        }
    }
    while let Some((id, is_searched)) = pending.pop() {
        if is_searched {
            let mut is_grounded = true;
            schema
                .get(id)
                .each_target(&mut |target| is_grounded &= states[target as usize] == State::Grounded);
            if is_grounded {
                states[id as usize] = State::Grounded;
                ordered.push(id);
            }
        } else if states[id as usize] == State::Unseen {
            states[id as usize] = State::Unsettled;
            pending.push((id, true));
            schema.get(id).each_target(&mut |target| pending.push((target, false)));
        }
    }
    ordered
}
