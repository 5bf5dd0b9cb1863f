//! Which keys an object may have. [`Members`] says which closing allows, and when.

use ajar_engine::{
    json::Kind,
    mode::Keys,
    pattern::Pattern,
    schema::{Force, InPlace, ObjectRules, SchemaId, behaviour::UndeclaredKeyRule},
};

use super::{GapKind, Test, shape::TypeBuilder};
use crate::{
    graph::{Ordered, OrderedSet, Selector, Written},
    objects::{Child, Fact, Guard, Key, KeyRule, Literal, Member, Members},
};

/// All that applies to an object's keys under the column.
#[derive(Default)]
pub struct ObjectKeys<'s> {
    /// Those that become fields.
    pub names: Vec<&'s str>,
    /// Each lists the keys that the object may have.
    pub lists: Vec<KeyRule<'s>>,
    pub patterns: Vec<(&'s Pattern, SchemaId)>,
    pub additional: Vec<Additional<'s>>,
    /// The `false` of each `additionalProperties` or `unevaluatedProperties` that the column lifts.
    pub lifted: OrderedSet<SchemaId>,
    pub members: Option<Members<'s>>,
    /// Only where the node's own parts do not say how to close them.
    pub children: Ordered<Selector<'s>, Child<'s>>,
}

/// The subschema for the keys that the keywords beside it do not list.
#[derive(Clone, Copy)]
pub struct Additional<'s> {
    pub beside: Option<&'s ObjectRules>,
    pub id: SchemaId,
}

impl<'s> TypeBuilder<'_, 's> {
    pub fn object_keys(&mut self) -> ObjectKeys<'s> {
        let (schema, mut keys) = (self.graph.schema, ObjectKeys::default());
        let force = self.node.force().filter(|_| self.settings.closes() && !self.is_as_written());
        let is_open = self.settings.mode.keys == Keys::Open || force == Some(Force::Open);
        let is_lifted = |other: &Written<SchemaId>| {
            schema.get(other.value).never
                && (is_open || schema.behaviour(other.by).undeclared_keys != UndeclaredKeyRule::AsWritten)
        };
        keys.lifted
            .extend(self.node.each(|part| part.other_keys()).filter(is_lifted).map(|other| other.value));
        let closes = self.closes() || force == Some(Force::Closed);
        if closes || self.node.has(|part| part.unevaluated_properties.is_some()) {
            keys.members = self.members(Kind::Object);
        }
        let patterns = self.node.objects().flat_map(|rules| &rules.value.patterns);
        keys.patterns.extend(patterns.map(|(pattern, id)| (pattern, *id)));
        if self.children_vary() || (keys.patterns.len() > 1 && self.closes_children()) {
            let children = keys.members.iter().flat_map(Members::object_children);
            keys.children.extend(children.map(|child| (child.selector, child)));
        }

        let assumed = self.taken_branches();
        keys.lists
            .extend(keys.members.as_ref().filter(|_| closes).and_then(|members| members.rule(&assumed)));
        let first_evaluated = keys.lists.len();
        self.add_other_keys(&mut keys, &assumed);
        let evaluated = first_evaluated..keys.lists.len();
        for banning in keys.additional.iter().filter(|other| schema.get(other.id).never) {
            keys.lists.push(KeyRule {
                unless: Guard::Never,
                keys: listed_keys(banning.beside).into_iter().collect(),
            });
        }

        let mut names = self.node.keys();
        names.extend(keys.lists.iter().flat_map(|list| list.keys.keys()).filter_map(|key| key.name()));
        for child in keys.children.values().filter(|child| self.may_leak(child)) {
            names.extend(if let Selector::Key(name) = child.selector { Some(name) } else { None });
        }
        self.types.spend(names.len() * self.node.parts().len());
        // A field need not be evaluated, and may be so only through a pattern.
        for list in &mut keys.lists[evaluated] {
            for &name in &names {
                list.keys.entry(Key::Name(name)).or_insert(Guard::Never);
            }
            list.extend_patterns_to_names(&self.graph.matcher);
        }
        keys.names.extend(names);
        keys
    }

    /// What is known of the branches of the unions that the node has been split by.
    fn taken_branches(&self) -> Vec<Literal<'s>> {
        let is_taken = |id: &SchemaId| self.request.taken.contains(id);
        let decided =
            self.node.unions().map(|union| &union.value.branches).filter(|all| all.iter().any(is_taken));
        decided.flatten().map(|id| Literal { fact: Fact::Passes(*id), holds: is_taken(id) }).collect()
    }

    /// Reads each part's `additionalProperties`, or else its `unevaluatedProperties`.
    fn add_other_keys(&mut self, keys: &mut ObjectKeys<'s>, assumed: &[Literal<'s>]) {
        for Written { by, value: part } in self.node.clone().subschemas() {
            let Some(id) = part.other_keys().next().filter(|id| !keys.lifted.contains(id)) else { continue };
            match &keys.members {
                _ if part.unevaluated_properties != Some(id) || part.in_place.is_empty() => {
                    keys.additional.push(Additional { beside: part.object.as_deref(), id })
                }
                Some(members) if self.graph.schema.get(id).never => {
                    keys.lists.extend(self.evaluated_keys(members, by, assumed))
                }
                _ if self.graph.is_empty(id) => {}
                _ => self.gap(by, "unevaluatedProperties", GapKind::Unchecked),
            }
        }
    }

    /// The keys that the `unevaluatedProperties: false` of `owner` allows.
    fn evaluated_keys(
        &mut self,
        members: &Members<'s>,
        owner: SchemaId,
        assumed: &[Literal<'s>],
    ) -> Option<KeyRule<'s>> {
        let (graph, start) = (self.graph, members.all.iter().position(|member| member.id == owner)?);
        let is_unsure = |id| {
            let subschema = graph.schema.get(id);
            subschema.in_place.iter().any(|rule| matches!(rule, InPlace::If(_)))
                || (id != owner && subschema.unevaluated_properties.is_some())
        };
        if graph.possible(&[owner]).into_iter().any(is_unsure) {
            self.gap(owner, "unevaluatedProperties", GapKind::Unevaluated);
        }
        let listed = |member: &Member<'s>| listed_keys(member.subschema.object.as_deref());
        let unless =
            members.when_below(&[start], assumed, &|member| graph.allows_other_keys(member.subschema));
        (unless != Guard::Always)
            .then(|| KeyRule { unless, keys: members.gather(&[start], assumed, &listed) })
    }

    /// Enforces a list of keys, as far as the fields do not. If `has_only_fields`, there are no other keys.
    pub fn list_rules(&mut self, list: &KeyRule<'s>, names: &[&'s str], has_only_fields: bool) {
        let (unless, mut allowed) = (self.guard(&list.unless), vec![Test::key_in(names)]);
        let mut by_guard = Ordered::<&Guard, Vec<Test>>::default();
        for (key, guard) in &list.keys {
            match key {
                Key::Name(name) if *guard != Guard::Always => {
                    by_guard.entry(guard).or_default().push(Test::Has(name))
                }
                Key::Pattern(pattern) if !has_only_fields => {
                    allowed.push(Test::all([Test::KeyMatches(pattern), self.guard(guard)]))
                }
                _ => {}
            }
        }
        for (guard, present) in by_guard {
            let test = Test::any([unless.clone(), Test::any(present).negated(), self.guard(guard)]);
            let message = "A key is declared only under a condition that does not hold";
            self.rule(self.origin, "additionalProperties", test, message);
        }
        if !has_only_fields {
            let test = Test::any([unless, Test::any(allowed).for_every_key()]);
            self.rule(self.origin, "additionalProperties", test, "A key is not declared");
        }
    }
}

/// The keys that `properties` and `patternProperties` cover.
fn listed_keys(rules: Option<&ObjectRules>) -> Vec<(Key<'_>, Guard<'_>)> {
    let Some(rules) = rules else { return Vec::new() };
    let names = rules.properties.iter().filter(|key| key.schema.is_some()).map(|key| Key::Name(&key.name));
    let patterns = rules.patterns.iter().map(|(pattern, _)| Key::Pattern(pattern));
    names.chain(patterns).map(|key| (key, Guard::Always)).collect()
}
