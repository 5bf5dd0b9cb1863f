//! The closing rule for one object, worked out from the schema alone.

use ajar_engine::{
    json::Value,
    pattern::{Matcher, Pattern},
    schema::{Force, InPlace, ObjectRules},
};

use super::{ArmId, Fact, Guard, Literal, Member, Members};
use crate::graph::Ordered;

/// How many conditions are tried both ways in looking for a leak.
const MAX_SPLITS: usize = 3;

/// Names for a key that nobody declared. The first is the most readable, and the rest slip past patterns.
pub const INVENTED_KEYS: [&str; 8] =
    ["unexpected", "Extra_1", "x", "0", "not-declared!", " ", "", "line\nbreak"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key<'s> {
    Name(&'s str),
    Pattern(&'s Pattern),
}

impl<'s> Key<'s> {
    pub fn name(self) -> Option<&'s str> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    pub fn covers(self, name: &str, matcher: &Matcher) -> bool {
        match self {
            Self::Name(own) => own == name,
            Self::Pattern(pattern) => matcher.is_match(pattern, name),
        }
    }
}

/// What `closed` demands of an object beyond its schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyRule<'s> {
    /// When the object stays open.
    pub unless: Guard<'s>,
    /// When each key is declared.
    pub keys: Ordered<Key<'s>, Guard<'s>>,
}

impl KeyRule<'_> {
    /// Lets each named key count as declared wherever a pattern that matches it does.
    pub fn extend_patterns_to_names(&mut self, matcher: &Matcher) {
        let patterns = self.keys.iter().filter(|(key, _)| matches!(key, Key::Pattern(_)));
        let patterns: Vec<_> = patterns.map(|(key, when)| (*key, when.clone())).collect();
        for (key, guard) in &mut self.keys {
            let Key::Name(name) = key else { continue };
            let matching = patterns.iter().filter(|(pattern, _)| pattern.covers(name, matcher));
            *guard = matching.map(|(_, when)| when.clone()).fold(guard.clone(), Guard::or);
        }
    }

    /// Whether it is a plain list of keys.
    pub fn is_simple(&self) -> bool {
        self.unless == Guard::Never && self.keys.values().all(|guard| *guard == Guard::Always)
    }

    /// Whether a schema can say it. Where a pattern is declared only under a condition, its keys must be forbidden the
    /// rest of the time, which is right only if nothing else may declare them.
    pub fn is_expressible(&self, matcher: &Matcher) -> bool {
        self.keys.iter().all(|(key, guard)| match key {
            Key::Pattern(pattern) if *guard != Guard::Always => self.keys.iter().all(|(other, when)| {
                when == guard
                    || match other {
                        Key::Name(name) => !matcher.is_match(pattern, name),
                        Key::Pattern(other) => !pattern.may_overlap(other),
                    }
            }),
            _ => true,
        })
    }
}

impl<'s> Members<'s> {
    pub fn force(&self) -> Option<Force> {
        self.applying().filter(|member| member.route.is_empty()).find_map(|member| member.subschema.force)
    }

    /// When `closed` leaves the object open, or declares it whole.
    pub fn when_open(&self, assumed: &[Literal<'s>]) -> Guard<'s> {
        let is_fixed = |member: &Member| !member.subschema.choices.is_empty();
        match self.force() {
            Some(Force::Open) => Guard::Always,
            Some(Force::Closed) => self.when(assumed, &is_fixed),
            None => {
                let opens = |member: &Member| {
                    is_fixed(member)
                        || self.graph.allows_other_keys(member.subschema)
                        || member.subschema.force == Some(Force::Open)
                };
                self.when(assumed, &opens).or(self.when_unlisted(&self.roots, assumed))
            }
        }
    }

    /// Whether the schema itself admits no undeclared key.
    pub fn is_closed(&self, member: &Member) -> bool {
        let (graph, subschema) = (self.graph, member.subschema);
        let matches_any_key =
            |pattern| INVENTED_KEYS.iter().all(|name| graph.matcher.is_match(pattern, name));
        let by_own_keywords = subschema.object.as_ref().is_some_and(|rules| {
            rules.additional.is_some_and(|id| graph.schema.get(id).never)
                || rules.count.max == 0
                || self.names_only_declared(rules)
                || rules.patterns.iter().any(|(pattern, _)| matches_any_key(pattern))
        });
        // An `if` can evaluate keys that it does not name, and `unevaluatedProperties` then lets them through.
        let evaluates_any = |other: &Member| other.inside_if && graph.allows_other_keys(other.subschema);
        by_own_keywords
            || !subschema.choices.is_empty()
            || (graph.forbids_other_keys(subschema) && !self.all.iter().any(evaluates_any))
    }

    /// Whether `propertyNames` lists the allowed keys, and each of them is declared beside it.
    fn names_only_declared(&self, rules: &ObjectRules) -> bool {
        let Some(names) = rules.names.map(|id| self.graph.node(&[id])) else { return false };
        let is_declared =
            |value: &Value| value.tape.string(value.node).is_none_or(|name| rules.named(name).is_some());
        names.has(|part| part.never)
            || names.choices().is_some_and(|choices| choices.values.iter().all(is_declared))
    }

    /// What closing demands of the object. Nothing if it always stays open, or is always closed already.
    pub fn rule(&self, assumed: &[Literal<'s>]) -> Option<KeyRule<'s>> {
        let unless = self.when_open(assumed);
        let settles = |member: &Member| {
            self.is_closed(member)
                || (self.force().is_none() && self.graph.allows_other_keys(member.subschema))
        };
        if unless == Guard::Always || self.when(assumed, &settles) == Guard::Always {
            return None;
        }
        let mut rule = KeyRule { unless, keys: self.gather(&self.roots, assumed, &declared_keys) };
        rule.extend_patterns_to_names(&self.graph.matcher);
        Some(rule)
    }

    /// The ways in which the object leaks under `route`, each as the branches to take. None if it provably cannot.
    pub fn leaks(&self, route: &[ArmId]) -> Vec<Vec<Literal<'s>>> {
        let assumed = self.literals(route);
        let Some(rule) = self.rule(&assumed) else { return Vec::new() };
        let varies = rule.unless != Guard::Never
            || self.when(&assumed, &|member| self.is_closed(member)) != Guard::Never;
        let undecided = |&switch: &usize| {
            self.all[self.switches[switch].owner].route.iter().all(|taken| route.contains(taken))
                && !route.iter().any(|taken| taken.switch == switch)
        };
        let matters = |&switch: &usize| {
            let inside = |member: &&Member| member.route.iter().any(|taken| taken.switch == switch);
            self.applying()
                .filter(inside)
                .any(|member| member.subschema.object.is_some() || self.is_closed(member))
        };
        match (0..self.switches.len())
            .filter(undecided)
            .find(matters)
            .filter(|_| varies && route.len() < MAX_SPLITS)
        {
            None => vec![assumed],
            Some(switch) => {
                let arms = self.live_arms(switch, &assumed).into_iter();
                arms.flat_map(|(arm, _)| self.leaks(&[route, &[ArmId { switch, arm }]].concat())).collect()
            }
        }
    }
}

/// The keys that a member's own keywords name or match.
pub fn declared_keys<'s>(member: &Member<'s>) -> Vec<(Key<'s>, Guard<'s>)> {
    let mut keys = Vec::new();
    if let Some(rules) = &member.subschema.object {
        keys.extend(rules.properties.iter().map(|property| (Key::Name(&property.name), Guard::Always)));
        keys.extend(rules.patterns.iter().map(|(pattern, _)| (Key::Pattern(pattern), Guard::Always)));
        for needs in &rules.dependent_required {
            keys.push((Key::Name(&needs.trigger), Guard::Always));
            keys.extend(
                needs.names.iter().map(|name| (Key::Name(name), Guard::holds(Fact::Has(&needs.trigger)))),
            );
        }
    }
    for rule in &member.subschema.in_place {
        if let InPlace::Dependent { trigger, .. } = rule {
            keys.push((Key::Name(trigger), Guard::Always));
        }
    }
    keys
}
