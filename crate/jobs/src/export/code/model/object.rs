//! The type of an object: its fields, and its other keys.

use ajar_analysis::{
    graph::Selector,
    objects::{Guard, Key, KeyRule},
};
use ajar_engine::{
    json::Tree,
    mode::Keys,
    schema::{ObjectRules, Pattern, SchemaId},
};

use super::{
    Field, Others, Shape, Test, TypeId,
    build::{Builder, Place, Request, Stance},
    keys::{Keyed, key_in},
};
use crate::{
    export::code::{CodeLossKind, Language, job::NULL},
    predict::Runtime,
};

impl<'s> Builder<'_, 's> {
    pub fn object(&mut self, place: &mut Place<'s>) -> Shape<'s> {
        let keyed = self.keyed(place);
        let Keyed { all, lists, additional, names, .. } = &keyed;
        let fields: Vec<_> =
            names.iter().take(self.work_left).map(|name| self.field(place, &keyed, name)).collect();
        self.key_rules(place, all);
        let is_shut = |list: &KeyRule| {
            list.unless == Guard::Never && list.keys.keys().all(|key| matches!(key, Key::Name(_)))
        };
        let mut is_shut = lists.iter().any(is_shut);
        lists.iter().for_each(|list| self.list_rules(place, list, names, is_shut));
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

        Shape::Object { fields, others: Others::Allow(self.other_keys(place, &keyed)) }
    }

    fn field(&mut self, place: &mut Place<'s>, keyed: &Keyed<'s>, name: &'s str) -> Field<'s> {
        let (schema, Keyed { all, members, children, additional, .. }) = (self.schema, keyed);
        let is_own = all.iter().any(|part| part.1.named(name).is_some());
        let mut ids: Vec<_> =
            all.iter().flat_map(|part| part.1.declared_schemas(name, &self.graph.matcher)).collect();
        let refuses_null = |id: &SchemaId| schema.get(*id).kinds.0 & NULL == 0;
        let mut drops_null = ids.iter().any(refuses_null);
        if let Some(members) = members.as_ref().filter(|_| !is_own && self.job.mode.convert.nulls) {
            let mut handed = members
                .applying()
                .flat_map(|member| members.handed_by(member, Selector::Key(name)))
                .peekable();
            drops_null |= handed.peek().is_some() && handed.all(|id| refuses_null(&id));
        }
        let is_other = |own: Option<&ObjectRules>| {
            own.is_none_or(|rules| rules.declared_schemas(name, &self.graph.matcher).next().is_none())
        };
        ids.extend(additional.iter().filter(|entry| is_other(entry.0)).map(|entry| entry.1));
        let is_required = all.iter().any(|part| part.1.named(name).is_some_and(|key| key.required));
        let default = ids.iter().filter(|_| !is_required).find_map(|&id| {
            let tape = schema.tape(schema.get(id));
            tape.get(schema.get(id).location.node, "default").map(|value| Tree::copy(tape, value))
        });
        drops_null &= self.job.mode.convert.nulls && !is_required && place.request.stance != Stance::Question;
        let ty = self.child(place, &ids, children.get(&Selector::Key(name)), name);
        Field { name, ty, is_required, drops_null, description: self.describe(&ids), default }
    }

    /// The type of the keys that are not fields. Where they have several, rules tell them apart.
    fn other_keys(&mut self, place: &mut Place<'s>, keyed: &Keyed<'s>) -> TypeId {
        let Keyed { patterns, children, lists, additional, names, .. } = keyed;
        let hint = format!("{} value", place.hint);
        let additional: Vec<_> = additional.iter().filter(|entry| !self.schema.get(entry.1).never).collect();
        let is_handled = |step: Selector| match step {
            Selector::Matching(pattern) => patterns.iter().any(|own| own.0 == *pattern),
            _ => step != Selector::OtherKey || patterns.is_empty() || !additional.is_empty(),
        };
        if children.values().any(|child| !is_handled(child.selector) && self.may_leak(child)) {
            self.job.lose(place.origin, "", CodeLossKind::LeftOpen);
        }
        let others = match patterns.as_slice() {
            [] => {
                let ids: Vec<_> = additional.iter().map(|entry| entry.1).collect();
                self.child(place, &ids, children.get(&Selector::OtherKey), &hint)
            }
            // Every other key must match the one pattern, so its subschema is the type of them all.
            [(pattern, id)]
                if additional.is_empty() && lists.iter().any(|list| only_pattern(list, pattern)) =>
            {
                self.child(place, &[*id], children.get(&Selector::Matching(pattern)), &hint)
            }
            _ => {
                let by_pattern = patterns.iter().map(|own| (Selector::Matching(&own.0), None, own.1));
                for (step, own, id) in
                    by_pattern.chain(additional.iter().map(|entry| (Selector::OtherKey, entry.0, entry.1)))
                {
                    let mut ways = vec![key_in(names)];
                    if let Selector::Matching(pattern) = step {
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
        if let Some(id) = typed.find(|&id| !self.takes_anything(id)).filter(|_| !names.is_empty()) {
            self.checks(id, if patterns.is_empty() { "additionalProperties" } else { "patternProperties" });
        }
        others
    }
}

fn only_pattern(list: &KeyRule, pattern: &Pattern) -> bool {
    list.unless == Guard::Never
        && list.keys.keys().all(|key| matches!(key, Key::Name(_)) || *key == Key::Pattern(pattern))
}
