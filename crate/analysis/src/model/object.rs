//! The type of an object: its fields, its other keys, and the rules on its keys as a whole.

use ajar_engine::{
    json::{Kind, Tree},
    pattern::Pattern,
    schema::{SchemaId, TypeSet, behaviour::UndeclaredKeyRule},
};

use super::{
    Field, GapKind, OtherKeys, Shape, Test, TypeId,
    build::{Request, Treatment},
    keys::ObjectKeys,
    shape::TypeBuilder,
};
use crate::{
    graph::{Limits, Selector, Written},
    objects::{Guard, Key, KeyRule},
};

impl<'s> TypeBuilder<'_, 's> {
    pub fn object(&mut self) -> Shape<'s> {
        let keys = self.object_keys();
        let fields =
            keys.names.iter().take(self.types.work_left).map(|name| self.field(&keys, name)).collect();
        self.key_rules();
        let has_only_fields = keys.lists.iter().any(|list| allows_only(list, None));
        keys.lists.iter().for_each(|list| self.list_rules(list, &keys.names, has_only_fields));
        let mut rules = self.node.parts().iter().map(|&id| self.graph.schema.behaviour(id).undeclared_keys);
        let others =
            match rules.find(|rule| *rule != UndeclaredKeyRule::AsWritten && keys.additional.is_empty()) {
                Some(UndeclaredKeyRule::Reject) => OtherKeys::Forbid,
                Some(_) => OtherKeys::Drop,
                _ if !has_only_fields => OtherKeys::Allow(self.other_keys(&keys)),
                _ if self.settings.strips() && !self.is_as_written() => OtherKeys::Drop,
                _ => OtherKeys::Forbid,
            };
        Shape::Object { fields, others }
    }

    fn field(&mut self, keys: &ObjectKeys<'s>, name: &'s str) -> Field<'s> {
        let (mut ids, is_required) = (self.node.child(Selector::Key(name)), self.node.requires(name));
        ids.retain(|id| !keys.lifted.contains(id));
        let default =
            ids.iter().filter(|_| !is_required).find_map(|&id| self.graph.annotation(id, "default"));
        let reads_null = self.settings.mode.convert.nulls && !is_required && !self.is_as_written();
        Field {
            name,
            type_id: self.child(&ids, keys.children.get(&Selector::Key(name)), name),
            is_required,
            drops_null: reads_null && self.refuses_null(keys, name),
            description: self.description(&ids),
            default: default.map(Tree::from),
        }
    }

    /// Whether a key's declaration refuses `null`. If only branches declare it, they all must.
    fn refuses_null(&self, keys: &ObjectKeys, name: &str) -> bool {
        let (selector, refuses) = (Selector::Key(name), |id: SchemaId| !self.graph.kinds(id).has(Kind::Null));
        let mut declared = self.node.each(|part| selector.declared_by(part, &self.graph.matcher));
        let is_named = self.node.objects().any(|rules| rules.value.named(name).is_some());
        declared.any(|schema| refuses(schema.value))
            || keys.members.as_ref().filter(|_| !is_named).is_some_and(|members| {
                let mut handed =
                    members.applying().flat_map(|member| members.handed_by(member, selector)).peekable();
                handed.peek().is_some() && handed.all(refuses)
            })
    }

    fn key_rules(&mut self) {
        let node = self.node.clone();
        for Written { by, value: rules } in node.objects() {
            for needs in &rules.dependent_required {
                let present = Test::all(needs.names.iter().map(|name| Test::Has(name)));
                let test = Test::any([Test::Has(&needs.trigger).negated(), present]);
                self.rule(by, needs.keyword, test, "A key was sent without those that it needs");
            }
            if let Some(names) =
                rules.names.filter(|&id| !self.graph.schema.get(id).always_passes.has(Kind::String))
            {
                let request =
                    Request { kinds: TypeSet::STRING, ..Request::new(&[names], Treatment::AsWritten) };
                let test =
                    Test::KeyIs(self.types.ask(request, &format!("{} key", self.name))).for_every_key();
                self.rule(by, "propertyNames", test, "A key's name is not allowed");
            }
        }
        if node.key_count() != Limits::default() {
            self.rule(
                self.origin,
                "minProperties",
                Test::KeyCount(node.key_count()),
                "Too few or too many keys",
            );
        }
    }

    /// The type of the keys that are not fields.
    fn other_keys(&mut self, keys: &ObjectKeys<'s>) -> TypeId {
        let ObjectKeys { patterns, children, lists, .. } = keys;
        let name = format!("{} value", self.name);
        let additional: Vec<_> =
            keys.additional.iter().filter(|other| !self.graph.schema.get(other.id).never).collect();
        let has_a_type = |selector| match selector {
            Selector::Matching(pattern) => patterns.iter().any(|(own, _)| *own == pattern),
            _ => selector != Selector::OtherKey || patterns.is_empty() || !additional.is_empty(),
        };
        if children.values().any(|child| !has_a_type(child.selector) && self.may_leak(child)) {
            self.gap(self.origin, "", GapKind::LeftOpen);
        }
        match *patterns.as_slice() {
            [] => {
                let ids: Vec<_> = additional.iter().map(|other| other.id).collect();
                return self.child(&ids, children.get(&Selector::OtherKey), &name);
            }
            // Every other key must match the one pattern, so its subschema is the type of them all.
            [(pattern, id)]
                if additional.is_empty() && lists.iter().any(|list| allows_only(list, Some(pattern))) =>
            {
                return self.child(&[id], children.get(&Selector::Matching(pattern)), &name);
            }
            _ => {}
        }
        // The keys have several types, so a rule checks each and excuses the keys that it is not for.
        let mut check = |selector, id: SchemaId, excused: Test<'s>| {
            let value = self.child(&[id], children.get(&selector), &name);
            let is_valid = if self.graph.is_empty(id) { Test::Always(true) } else { Test::ValueIs(value) };
            self.types.spend(keys.names.len());
            let test = Test::any([Test::key_in(&keys.names), excused, is_valid]).for_every_key();
            self.rule(self.origin, "patternProperties", test, "A key's value is not valid");
        };
        for &(pattern, id) in patterns {
            check(Selector::Matching(pattern), id, Test::KeyMatches(pattern).negated());
        }
        for other in additional {
            let beside = other.beside.iter().flat_map(|rules| &rules.patterns);
            check(
                Selector::OtherKey,
                other.id,
                Test::any(beside.map(|(pattern, _)| Test::KeyMatches(pattern))),
            );
        }
        self.types.ask(Request::new(&[], Treatment::WithoutClosing), &name)
    }
}

/// Whether a list always applies, and allows no key but those that it names or that match `pattern`.
fn allows_only(list: &KeyRule, pattern: Option<&Pattern>) -> bool {
    list.unless == Guard::Never
        && list.keys.keys().all(|key| key.name().is_some() || Some(*key) == pattern.map(Key::Pattern))
}
