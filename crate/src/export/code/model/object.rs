//! The type of an object. [`Members`] says which keys closing allows, and when.

use super::{
    Field, Others, Shape, Test,
    build::{Builder, Place, Request, Stance},
};
use crate::{
    column::Keys,
    export::code::{
        CodeLossKind, Language,
        job::{NULL, STRING},
    },
    json::{Kind, Tree},
    objects::{Child, Fact, Guard, Key, KeyRule, Member, Members, Ordered, Step},
    runtime::Runtime,
    schema::{Counts, Force, InPlace, ObjectRules, Pattern, SchemaId, Subschema},
};

const UNDECLARED: &str = "A key is not declared";

impl<'s> Builder<'_, 's> {
    pub fn object(&mut self, place: &mut Place<'s>) -> Shape<'s> {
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
        let children: Ordered<Step, Child> = members
            .iter()
            .filter(|_| varies)
            .flat_map(Members::object_children)
            .map(|child| (child.step, child))
            .collect();

        // Each of these lists the keys that the object may have, and each of `additional` is for those that it does not list.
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
        let own_count = names.len();
        for list in &lists {
            names.extend(
                list.keys
                    .keys()
                    .filter_map(|key| if let Key::Name(name) = key { Some((*name, ())) } else { None }),
            );
        }
        for child in children.values().filter(|child| self.may_leak(child)) {
            names.extend(if let Step::Key(name) = child.step { Some((name, ())) } else { None });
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
                let matching =
                    by_pattern.iter().filter(|entry| entry.0.covers(name)).map(|entry| entry.1.clone());
                *guard = matching.fold(guard.clone(), Guard::or);
            }
        }
        let mut fields = Vec::new();
        for (index, &name) in names.keys().enumerate().take(self.work_left) {
            let mut ids: Vec<_> = all.iter().flat_map(|part| part.1.declared_schemas(name)).collect();
            let refuses_null = |id: &SchemaId| schema.get(*id).kinds.0 & NULL == 0;
            let mut drops_null = ids.iter().any(refuses_null);
            if let Some(members) =
                members.as_ref().filter(|_| index >= own_count && self.job.mode.convert.nulls)
            {
                let mut handed = members
                    .applying()
                    .flat_map(|member| members.handed_by(member, Step::Key(name)).0)
                    .peekable();
                drops_null |= handed.peek().is_some() && handed.all(|id| refuses_null(&id));
            }
            let is_other = |own: Option<&ObjectRules>| {
                own.is_none_or(|rules| rules.declared_schemas(name).next().is_none())
            };
            ids.extend(additional.iter().filter(|entry| is_other(entry.0)).map(|entry| entry.1));
            let is_required = all.iter().any(|part| part.1.named(name).is_some_and(|key| key.required));
            let default = ids.iter().filter(|_| !is_required).find_map(|&id| {
                let tape = schema.tape(schema.get(id));
                tape.get(schema.get(id).location.node, "default").map(|value| Tree::copy(tape, value))
            });
            drops_null &=
                self.job.mode.convert.nulls && !is_required && place.request.stance != Stance::Question;
            let ty = self.child(place, &ids, children.get(&Step::Key(name)), name);
            fields.push(Field {
                name,
                ty,
                is_required,
                drops_null,
                description: self.describe(&ids),
                default,
            });
        }

        self.key_rules(place, &all);
        let names: Vec<_> = names.into_keys().collect();
        let is_shut = |list: &KeyRule| {
            list.unless == Guard::Never && list.keys.keys().all(|key| matches!(key, Key::Name(_)))
        };
        let mut is_shut = lists.iter().any(is_shut);
        lists.iter().for_each(|list| self.list_rules(place, list, &names, is_shut));
        let mut drops = self.job.mode.keys == Keys::Strip && place.request.stance != Stance::Question;
        // A library's column has its own way with the keys that a model does not list.
        if let Some(runtime) =
            self.job.runtime.filter(|_| additional.is_empty() && all.iter().any(|part| part.1.lists_keys))
        {
            (is_shut, drops) = (true, !matches!(runtime, Runtime::ZodStrict | Runtime::PydanticForbid));
        }
        // To TypeScript, a string or an array is an object with a `length`.
        let fits_a_string = fields.iter().all(|field| !field.is_required || field.name == "length");
        if fits_a_string && fields.iter().any(|field| field.name == "length") {
            self.checks(place.origin, "type");
        }
        if is_shut {
            self.checks(place.origin, "additionalProperties");
            return Shape::Object { fields, others: if drops { Others::Drop } else { Others::Forbid } };
        }

        let hint = format!("{} value", place.hint);
        additional.retain(|entry| !schema.get(entry.1).never);
        let is_handled = |step: Step| match step {
            Step::Matching(pattern) => patterns.iter().any(|own| own.0 == *pattern),
            _ => step != Step::OtherKey || patterns.is_empty() || !additional.is_empty(),
        };
        if children.values().any(|child| !is_handled(child.step) && self.may_leak(child)) {
            self.job.lose(place.origin, "", CodeLossKind::LeftOpen);
        }
        let others = match patterns.as_slice() {
            [] => {
                let ids: Vec<_> = additional.iter().map(|entry| entry.1).collect();
                self.child(place, &ids, children.get(&Step::OtherKey), &hint)
            }
            // Every other key must match the one pattern, so its subschema is the type of them all.
            [(pattern, id)]
                if additional.is_empty() && lists.iter().any(|list| only_pattern(list, pattern)) =>
            {
                self.child(place, &[*id], children.get(&Step::Matching(pattern)), &hint)
            }
            _ => {
                let by_pattern = patterns.iter().map(|own| (Step::Matching(&own.0), None, own.1));
                for (step, own, id) in
                    by_pattern.chain(additional.iter().map(|entry| (Step::OtherKey, entry.0, entry.1)))
                {
                    let mut ways = vec![key_in(&names)];
                    if let Step::Matching(pattern) = step {
                        ways.push(self.key_matches(place, pattern, false).not());
                    }
                    ways.extend(
                        own.iter()
                            .flat_map(|rules| &rules.patterns)
                            .map(|own| self.key_matches(place, &own.0, true)),
                    );
                    let ty = self.child(place, &[id], children.get(&step), &hint);
                    ways.push(if self.takes_anything(id) { Test::Always(true) } else { Test::ItemIs(ty) });
                    self.spend(names.len());
                    self.rule(
                        place,
                        place.origin,
                        "patternProperties",
                        Test::any(ways).entries(),
                        "A key's value is not valid",
                    );
                }
                self.ask(Request::new(&[], Stance::Unclosed), &hint)
            }
        };
        if self.job.language == Language::Zod && self.job.runtime.is_none() {
            self.job.note(place.origin, "", CodeLossKind::ProtoKey);
        }
        let mut typed = patterns.iter().map(|own| own.1).chain(additional.iter().map(|entry| entry.1));
        // An index signature beside fields cannot be narrower than they are.
        if let Some(id) = typed.find(|&id| !self.takes_anything(id)).filter(|_| !fields.is_empty()) {
            self.checks(id, if patterns.is_empty() { "additionalProperties" } else { "patternProperties" });
        }
        Shape::Object { fields, others: Others::Allow(others) }
    }

    /// What is known of the branches of the unions that the place has been split by.
    fn assumed(&self, place: &Place<'s>) -> Vec<(Fact<'s>, bool)> {
        let rules = place
            .parts
            .iter()
            .flat_map(|part| &part.1.in_place)
            .filter(|rule| matches!(rule, InPlace::Union(_)));
        let is_taken = |id: SchemaId| place.request.taken.contains(&id);
        let decided = rules.filter(|rule| rule.branches().any(is_taken));
        decided.flat_map(InPlace::branches).map(|id| (Fact::Passes(id), is_taken(id))).collect()
    }

    /// The keys that the `unevaluatedProperties: false` of `owner` allows.
    fn evaluated(
        &mut self,
        members: &Members<'s>,
        owner: SchemaId,
        assumed: &[(Fact<'s>, bool)],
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
            members.allows_other_keys(member).then_some(((), Guard::Always)).into_iter().collect()
        };
        let unless = members.gather(&[start], assumed, &opens).pop().map_or(Guard::Never, |found| found.1);
        (unless != Guard::Always).then_some(KeyRule { unless, keys })
    }

    /// Enforces a list of keys, as far as the fields do not. If `is_shut`, there are no other keys.
    fn list_rules(&mut self, place: &mut Place<'s>, list: &KeyRule<'s>, names: &[&'s str], is_shut: bool) {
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

    fn key_rules(&mut self, place: &mut Place<'s>, all: &[(SchemaId, &'s ObjectRules)]) {
        let mut count = Counts::default();
        for &(id, rules) in all {
            self.narrow(id, ["minProperties", "maxProperties"], &mut count, rules.count);
            for needs in &rules.needs {
                let present = Test::all(needs.names.iter().map(|name| Test::Has(name)).collect());
                let test = Test::any(vec![Test::Has(&needs.trigger).not(), present]);
                self.rule(place, id, needs.keyword, test, "A key was sent without those that it needs");
            }
            if let Some(names) = rules.names.filter(|&id| !self.schema.get(id).plain_for.has(Kind::String)) {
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
    fn key_matches(&mut self, place: &Place, pattern: &Pattern, lenient: bool) -> Test<'s> {
        self.job.pattern(place.origin, pattern.source()).map_or(Test::Always(lenient), Test::KeyMatches)
    }
}

fn key_in<'s>(names: &[&'s str]) -> Test<'s> {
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

fn only_pattern(list: &KeyRule, pattern: &Pattern) -> bool {
    list.unless == Guard::Never
        && list.keys.keys().all(|key| matches!(key, Key::Name(_)) || *key == Key::Pattern(pattern))
}
