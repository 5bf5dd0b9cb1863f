//! Says an object's rule with `additionalProperties` or `unevaluatedProperties`, on the subschemas where that is shortest.

use ajar_analysis::{
    graph::Ordered,
    objects::{ArmId, Guard, Key, KeyRule, Member, Members},
};
use ajar_engine::schema::SchemaId;

use super::editable::Editable;

/// How many unions deep a rule is pushed into the branches.
const MAX_SPLITS: usize = 4;

/// A rule written as keywords of the subschema itself.
#[derive(Clone)]
pub struct ClosingKeywords<'s> {
    pub keyword: &'static str,
    /// The keys that must be declared beside it, since other subschemas declare them.
    pub to_declare: Vec<Key<'s>>,
    /// Keys that it lets through although they are declared only sometimes.
    pub conditional: Vec<ConditionalKey<'s>>,
}

#[derive(Clone)]
pub struct ConditionalKey<'s> {
    pub key: Key<'s>,
    pub declared_when: Guard<'s>,
}

/// Keywords for one subschema.
#[derive(Clone)]
pub struct Placed<'s> {
    pub holder: SchemaId,
    pub keywords: ClosingKeywords<'s>,
}

/// Keywords that together enforce an object's rule wherever `route` is taken, if there are subschemas to take them.
pub fn for_route<'s>(
    members: &Members<'s>,
    editable: &Editable<'s>,
    route: &[ArmId],
) -> Option<Vec<Placed<'s>>> {
    if !route.is_empty() && members.leaks(route).is_empty() {
        return Some(Vec::new());
    }
    let here =
        members.all.iter().enumerate().filter(|(_, member)| !member.inside_if && member.route == route);
    let options = here.filter_map(|(index, member)| {
        Some((member, for_member(members, index, editable.shared_rule(member.id)?)?))
    });
    // Declaring another subschema's keys inside a definition is a last resort, since the definition is not about them.
    let best = options.min_by_key(|(member, keywords)| {
        let burdens_a_definition = member.referenced && !keywords.to_declare.is_empty();
        (!keywords.conditional.is_empty(), burdens_a_definition, keywords.to_declare.len())
    });
    let needs_no_conditions = best.as_ref().is_some_and(|(_, keywords)| keywords.conditional.is_empty());
    let best = best.map(|(member, keywords)| vec![Placed { holder: member.id, keywords }]);
    if needs_no_conditions || route.len() == MAX_SPLITS {
        return best;
    }
    let by_branch = |switch: usize| {
        let arms = members.live_arms(switch, &members.literals(route)).into_iter();
        let placed: Option<Vec<_>> = arms
            .map(|(arm, _)| for_route(members, editable, &[route, &[ArmId { switch, arm }]].concat()))
            .collect();
        placed.map(|placed| placed.concat())
    };
    (0..members.switches.len())
        .filter(|&switch| members.all[members.switches[switch].owner].route == route)
        .find_map(by_branch)
        .or(best)
}

/// How a member would write a rule in its own keywords, if it can.
fn for_member<'s>(members: &Members<'s>, index: usize, rule: &KeyRule<'s>) -> Option<ClosingKeywords<'s>> {
    let member = &members.all[index];
    if rule.unless != Guard::Never
        || member.subschema.other_keys().next().is_some()
        || !rule.is_expressible(&members.graph.matcher)
    {
        return None;
    }
    Some(shortest_keywords(members, index, member.id, rule, &evaluated_keys(member).into_iter().collect()))
}

/// The shortest keywords for `holder`, which lists the keys `own` and is the member `index` or a wrapper around it.
pub fn shortest_keywords<'s>(
    members: &Members<'s>,
    index: usize,
    holder: SchemaId,
    rule: &KeyRule<'s>,
    own: &Ordered<Key<'s>, Guard<'s>>,
) -> ClosingKeywords<'s> {
    let member = &members.all[index];
    let is_covered = |key: &Key, by: &Ordered<Key, Guard>| match key {
        Key::Name(name) => by.iter().any(|(other, when)| {
            matches!(other, Key::Pattern(_))
                && *when == Guard::Always
                && other.covers(name, &members.graph.matcher)
        }),
        Key::Pattern(_) => false,
    };
    let plain = ClosingKeywords {
        keyword: "additionalProperties",
        to_declare: rule
            .keys
            .keys()
            .filter(|key| !own.contains_key(*key) && !is_covered(key, &rule.keys))
            .copied()
            .collect(),
        conditional: conditional_keys(rule),
    };
    // Without a `$schema` that promises it, Ajv would ignore `unevaluatedProperties`.
    let schema = members.graph.schema;
    if plain.to_declare.is_empty()
        || !schema.names_draft()
        || schema.dialect(holder).keyword("unevaluatedProperties").is_none()
    {
        return plain;
    }
    let seen = members.gather(&[index], &members.literals(&member.route), &evaluated_keys);
    let unseen: Vec<_> = rule
        .keys
        .iter()
        .filter(|(key, when)| seen.get(*key) != Some(when) && !is_covered(key, &seen))
        .collect();
    let is_shorter =
        unseen.len() < plain.to_declare.len() && unseen.iter().all(|(_, when)| **when == Guard::Always);
    let sees_all = members.all.iter().all(|member| !members.graph.allows_other_keys(member.subschema));
    match is_shorter && sees_all {
        true => ClosingKeywords {
            keyword: "unevaluatedProperties",
            to_declare: unseen.into_iter().map(|(key, _)| *key).collect(),
            conditional: Vec::new(),
        },
        false => plain,
    }
}

/// The keys that a member's `properties` and `patternProperties` for_route.
fn evaluated_keys<'s>(member: &Member<'s>) -> Vec<(Key<'s>, Guard<'s>)> {
    let Some(rules) = member.subschema.object.as_ref().filter(|_| !member.inside_if) else {
        return Vec::new();
    };
    let names = rules
        .properties
        .iter()
        .filter(|property| property.schema.is_some())
        .map(|property| Key::Name(&property.name));
    names
        .chain(rules.patterns.iter().map(|(pattern, _)| Key::Pattern(pattern)))
        .map(|key| (key, Guard::Always))
        .collect()
}

/// The keys of a rule that are declared only sometimes.
pub fn conditional_keys<'s>(rule: &KeyRule<'s>) -> Vec<ConditionalKey<'s>> {
    let sometimes = rule.keys.iter().filter(|(_, when)| **when != Guard::Always);
    sometimes.map(|(&key, when)| ConditionalKey { key, declared_when: when.clone() }).collect()
}
