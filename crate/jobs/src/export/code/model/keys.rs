//! Which keys an object may have. [`Members`] says which closing allows, and when.

use ajar_analysis::{
    graph::{Ordered, Selector},
    objects::{Child, Fact, Guard, Key, KeyRule, Literal, Member, Members},
};
use ajar_engine::{
    json::Kind,
    mode::Keys,
    schema::{Counts, Force, InPlace, ObjectRules, Pattern, SchemaId, Subschema},
};

use super::{
    Test,
    build::{Builder, Place, Request, Stance},
};
use crate::export::code::{CodeLossKind, Language, job::STRING};

const UNDECLARED: &str = "A key is not declared";

/// All that applies to an object's keys.
pub struct Keyed<'s> {
    /// The object keywords of each part that has some.
    pub all: Vec<(SchemaId, &'s ObjectRules)>,
    pub patterns: Vec<&'s (Pattern, SchemaId)>,
    pub members: Option<Members<'s>>,
    pub children: Ordered<Selector<'s>, Child<'s>>,
    /// Each lists the keys that the object may have.
    pub lists: Vec<KeyRule<'s>>,
    /// Each subschema is for the keys that the rules beside it do not list.
    pub additional: Vec<(Option<&'s ObjectRules>, SchemaId)>,
    /// The keys that become fields.
    pub names: Vec<&'s str>,
}

impl<'s> Builder<'_, 's> {
    pub fn keyed(&mut self, place: &Place<'s>) -> Keyed<'s> {
        let (schema, parts) = (self.schema, place.parts.clone());
        let all: Vec<_> = parts.iter().filter_map(|part| Some((part.0, part.1.object.as_deref()?))).collect();
        let force = parts
            .iter()
            .find_map(|part| self.job.force(part.1))
            .filter(|_| place.request.stance != Stance::Question);
        let is_lifted = self.job.mode.keys == Keys::Open
            || force == Some(Force::Open)
            || (self.job.language == Language::Zod && self.job.runtime.is_some());
        let closes = place.request.stance == Stance::Closing || force == Some(Force::Closed);
        let has_unevaluated = parts.iter().any(|part| part.1.unevaluated_properties.is_some());
        let members = self.branching(place, Kind::Object, closes || has_unevaluated);
        let patterns: Vec<_> = all.iter().flat_map(|part| &part.1.patterns).collect();
        let varies =
            self.children_vary(place) || (patterns.len() > 1 && self.child_stance(place) == Stance::Closing);
        let children: Ordered<Selector, Child> = members
            .iter()
            .filter(|_| varies)
            .flat_map(Members::object_children)
            .map(|child| (child.selector, child))
            .collect();

        let (mut lists, mut additional) = (Vec::new(), Vec::new());
        let assumed = self.assumed(place);
        lists.extend(members.as_ref().filter(|_| closes).and_then(|members| members.rule(&assumed)));
        let closing_lists = lists.len();
        for &(id, part) in &parts {
            let own = part.object.as_deref();
            let other = own.and_then(|rules| rules.additional);
            let Some(inner) =
                other.or(part.unevaluated_properties).filter(|&id| !(is_lifted && schema.get(id).never))
            else {
                continue;
            };
            let is_local = other.is_some() || part.in_place.is_empty();
            match &members {
                _ if is_local => additional.push((own, inner)),
                Some(members) if schema.get(inner).never => {
                    lists.extend(self.evaluated(members, id, &assumed))
                }
                _ if self.takes_anything(inner) => {}
                _ => self.job.skip(id, "unevaluatedProperties"),
            }
        }
        let unevaluated_lists = closing_lists..lists.len();
        for (own, _) in additional.iter().filter(|entry| schema.get(entry.1).never) {
            lists.push(KeyRule {
                unless: Guard::Never,
                keys: own.map(listed_keys).unwrap_or_default().into_iter().collect(),
            });
        }

        let mut names: Ordered<&str, ()> =
            all.iter().flat_map(|part| &part.1.properties).map(|key| (&*key.name, ())).collect();
        for list in &lists {
            names.extend(
                list.keys
                    .keys()
                    .filter_map(|key| if let Key::Name(name) = key { Some((*name, ())) } else { None }),
            );
        }
        for child in children.values().filter(|child| self.may_leak(child)) {
            names.extend(if let Selector::Key(name) = child.selector { Some((name, ())) } else { None });
        }
        self.spend(names.len() * parts.len());
        // A field need not be evaluated, and may be so only through a pattern.
        for list in &mut lists[unevaluated_lists] {
            let by_pattern: Vec<_> = list
                .keys
                .iter()
                .filter(|entry| matches!(entry.0, Key::Pattern(_)))
                .map(|(key, when)| (*key, when.clone()))
                .collect();
            for &name in names.keys() {
                let guard = list.keys.entry(Key::Name(name)).or_insert(Guard::Never);
                let matching = by_pattern
                    .iter()
                    .filter(|entry| entry.0.covers(name, &self.graph.matcher))
                    .map(|entry| entry.1.clone());
                *guard = matching.fold(guard.clone(), Guard::or);
            }
        }
        Keyed { all, patterns, members, children, lists, additional, names: names.into_keys().collect() }
    }

    /// What is known of the branches of the unions that the place has been split by.
    fn assumed(&self, place: &Place<'s>) -> Vec<Literal<'s>> {
        let rules = place
            .parts
            .iter()
            .flat_map(|part| &part.1.in_place)
            .filter(|rule| matches!(rule, InPlace::Union(_)));
        let is_taken = |id: SchemaId| place.request.taken.contains(&id);
        let decided = rules.filter(|rule| rule.branches().any(is_taken));
        decided
            .flat_map(InPlace::branches)
            .map(|id| Literal { fact: Fact::Passes(id), holds: is_taken(id) })
            .collect()
    }

    /// The keys that the `unevaluatedProperties: false` of `owner` allows.
    fn evaluated(
        &mut self,
        members: &Members<'s>,
        owner: SchemaId,
        assumed: &[Literal<'s>],
    ) -> Option<KeyRule<'s>> {
        let start = members.all.iter().position(|member| member.id == owner)?;
        let inside = |id: SchemaId| -> &Subschema { self.schema.get(id) };
        let is_unsure = |id| {
            inside(id).in_place.iter().any(|rule| matches!(rule, InPlace::If(_)))
                || (id != owner && inside(id).unevaluated_properties.is_some())
        };
        if self.schema.possible(owner).into_iter().any(is_unsure) {
            self.job.lose(
                owner,
                "unevaluatedProperties",
                CodeLossKind::Unevaluated { keyword: "unevaluatedProperties" },
            );
        }
        let keys = members.gather(&[start], assumed, &|member: &Member<'s>| {
            member.subschema.object.as_deref().map(listed_keys).unwrap_or_default()
        });
        let opens = |member: &Member<'s>| {
            members
                .graph
                .allows_other_keys(member.subschema)
                .then_some(((), Guard::Always))
                .into_iter()
                .collect()
        };
        let unless = members.gather(&[start], assumed, &opens).pop().map_or(Guard::Never, |found| found.1);
        (unless != Guard::Always).then_some(KeyRule { unless, keys })
    }

    /// Enforces a list of keys, as far as the fields do not. If `is_shut`, there are no other keys.
    pub fn list_rules(
        &mut self,
        place: &mut Place<'s>,
        list: &KeyRule<'s>,
        names: &[&'s str],
        is_shut: bool,
    ) {
        let (unless, mut allowed) = (self.guard(&list.unless, place), vec![key_in(names)]);
        let mut by_guard = Ordered::<&Guard, Vec<Test>>::default();
        for (key, guard) in &list.keys {
            match key {
                Key::Name(name) if *guard != Guard::Always => {
                    by_guard.entry(guard).or_default().push(Test::Has(name))
                }
                Key::Pattern(pattern) if !is_shut => allowed
                    .push(Test::all(vec![self.key_matches(place, pattern, true), self.guard(guard, place)])),
                _ => {}
            }
        }
        for (guard, present) in by_guard {
            let test = Test::any(vec![unless.clone(), Test::any(present).not(), self.guard(guard, place)]);
            self.rule(
                place,
                place.origin,
                "additionalProperties",
                test,
                "A key is declared only under a condition that does not hold",
            );
        }
        if !is_shut {
            self.rule(
                place,
                place.origin,
                "additionalProperties",
                Test::any(vec![unless, Test::any(allowed).entries()]),
                UNDECLARED,
            );
        }
    }

    pub fn key_rules(&mut self, place: &mut Place<'s>, all: &[(SchemaId, &'s ObjectRules)]) {
        let mut count = Counts::default();
        for &(id, rules) in all {
            self.narrow(id, ["minProperties", "maxProperties"], &mut count, rules.count);
            for needs in &rules.dependent_required {
                let present = Test::all(needs.names.iter().map(|name| Test::Has(name)).collect());
                let test = Test::any(vec![Test::Has(&needs.trigger).not(), present]);
                self.rule(place, id, needs.keyword, test, "A key was sent without those that it needs");
            }
            if let Some(names) =
                rules.names.filter(|&id| !self.schema.get(id).always_passes.has(Kind::String))
            {
                let key = self.ask(
                    Request { kinds: STRING, ..Request::new(&[names], Stance::Question) },
                    &format!("{} key", place.hint),
                );
                self.rule(
                    place,
                    id,
                    "propertyNames",
                    Test::KeyIs(key).entries(),
                    "A key's name is not allowed",
                );
            }
        }
        if count != Counts::default() {
            self.rule(
                place,
                place.origin,
                "minProperties",
                Test::KeyCount(count),
                "Too few or too many keys",
            );
        }
    }

    /// A pattern with no translation is taken to give the answer that lets the key pass.
    pub fn key_matches(&mut self, place: &Place, pattern: &Pattern, lenient: bool) -> Test<'s> {
        self.job.pattern(place.origin, pattern.source()).map_or(Test::Always(lenient), Test::KeyMatches)
    }
}

pub fn key_in<'s>(names: &[&'s str]) -> Test<'s> {
    if names.is_empty() { Test::Always(false) } else { Test::KeyIn(names.to_vec()) }
}

/// The keys that `properties` and `patternProperties` cover.
fn listed_keys(rules: &ObjectRules) -> Vec<(Key<'_>, Guard<'_>)> {
    let names = rules.properties.iter().filter(|key| key.schema.is_some()).map(|key| Key::Name(&key.name));
    names
        .chain(rules.patterns.iter().map(|own| Key::Pattern(&own.0)))
        .map(|key| (key, Guard::Always))
        .collect()
}
