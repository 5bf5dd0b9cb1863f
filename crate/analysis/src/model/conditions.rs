//! Conditions, and unions that are no union of types, as rules.

use ajar_engine::{
    mode::Keys,
    schema::{Counts, InPlace, ObjectRules, SchemaId, Subschema, TypeSet},
};

use super::{
    Test,
    build::{Request, Treatment},
    shape::TypeBuilder,
};
use crate::{
    graph::{Written, described_kinds},
    objects::{Fact, Guard, Literal},
};

impl<'s> TypeBuilder<'_, 's> {
    pub fn condition_rules(&mut self) {
        self.undecided.clone().into_iter().for_each(|rule| self.condition_rule(rule));
    }

    pub fn condition_rule(&mut self, Written { by, value: rule }: Written<&'s InPlace>) {
        let message = match rule {
            InPlace::Union(union) if union.exclusive => "Exactly one of the alternatives must hold",
            InPlace::Union(_) => "At least one of the alternatives must hold",
            InPlace::Not(_) => "This value is ruled out",
            _ => "The value does not meet a condition",
        };
        let test = self.meets(rule);
        self.rule(by, rule.keyword(), test, message);
    }

    /// Whether the value meets a rule.
    fn meets(&mut self, rule: &'s InPlace) -> Test<'s> {
        match rule {
            InPlace::Ref(reference) => self.is_of_type(reference.target),
            InPlace::AllOf(id) => self.passes(*id),
            InPlace::Not(id) => self.passes(*id).negated(),
            InPlace::Union(union) => {
                let branches: Vec<_> = union.branches.iter().map(|&id| self.passes(id)).collect();
                if union.exclusive { Test::exactly_one(branches) } else { Test::any(branches) }
            }
            InPlace::Dependent { .. } if !self.kinds.contains(TypeSet::OBJECT) => Test::Always(true),
            InPlace::Dependent { trigger, schema } => {
                Test::any([Test::Has(trigger).negated(), self.passes(*schema)])
            }
            InPlace::If(rule) => {
                // A nested `if` is asked about whole, or each level would double the test.
                let is_flat = self.graph.schema.get(rule.test).in_place.is_empty();
                let holds = if is_flat { self.passes(rule.test) } else { self.is_of_type(rule.test) };
                let [then, otherwise] =
                    [rule.then, rule.otherwise].map(|id| id.map_or(Test::Always(true), |id| self.passes(id)));
                Test::all([Test::any([holds.clone().negated(), then]), Test::any([holds, otherwise])])
            }
        }
    }

    /// Whether the value passes a subschema as it is written: spelt out where that is short.
    fn passes(&mut self, id: SchemaId) -> Test<'s> {
        let subschema = self.graph.schema.get(id);
        let rules = subschema.object.as_deref().filter(|_| self.kinds == TypeSet::OBJECT);
        let is_short = TypeSet::JSON.iter().any(|kind| kind.contains(self.kinds))
            && subschema.choices.is_empty()
            && !subschema.admits_null
            && (rules.is_some_and(|rules| self.only_names_keys(subschema, rules))
                || !described_kinds(subschema).intersects(self.kinds))
            && (!self.kinds.intersects(TypeSet::NUMBERS) || subschema.types.contains(TypeSet::NUMBERS));
        self.types.spend(1 + rules.map_or(0, |rules| rules.properties.len()));
        if !is_short || !self.graph.kinds(id).intersects(self.kinds) || self.types.work_left == 0 {
            return self.is_of_type(id);
        }
        let mut parts = Vec::new();
        for key in rules.iter().flat_map(|rules| &rules.properties) {
            parts.extend(key.required.then_some(Test::Has(&key.name)));
            let Some(value) = key.schema.filter(|&id| !self.graph.is_empty(id)) else { continue };
            parts.push(match self.graph.kinds(value) {
                TypeSet::NONE => Test::Has(&key.name).negated(),
                _ => Test::At(
                    &key.name,
                    self.types.ask(Request::new(&[value], Treatment::AsWritten), &key.name),
                ),
            });
        }
        parts.extend(subschema.in_place.iter().map(|rule| self.meets(rule)));
        Test::all(parts)
    }

    /// Whether `properties` and `required` are all that the column checks of a subschema's keys.
    fn only_names_keys(&self, subschema: &Subschema, rules: &ObjectRules) -> bool {
        let is_lifted = |id| self.settings.mode.keys == Keys::Open && self.graph.schema.get(id).never;
        rules.patterns.is_empty()
            && rules.dependent_required.is_empty()
            && rules.names.is_none()
            && rules.count == Counts::default()
            && subschema.other_keys().all(is_lifted)
    }

    /// Whether the value passes a subschema, as a question about a type of its own.
    fn is_of_type(&mut self, id: SchemaId) -> Test<'s> {
        let may_pass = self.graph.kinds(id).intersects(self.kinds);
        if !may_pass || self.graph.is_empty(id) {
            return Test::Always(may_pass);
        }
        let kinds = if self.kinds == TypeSet::OBJECT { TypeSet::OBJECT } else { TypeSet::ALL };
        let request = Request { kinds, ..Request::new(&[id], Treatment::AsWritten) };
        Test::Is(self.types.ask(request, &format!("{} case", self.name)))
    }

    pub fn guard(&mut self, guard: &Guard<'s>) -> Test<'s> {
        self.types.spend(1);
        match guard {
            Guard::Always | Guard::Never => Test::Always(*guard == Guard::Always),
            Guard::All(parts) => Test::all(parts.iter().map(|part| self.guard(part))),
            Guard::Any(parts) => Test::any(parts.iter().map(|part| self.guard(part))),
            Guard::Is(Literal { fact, holds }) => {
                let test = match *fact {
                    Fact::Has(name) => Test::Has(name),
                    Fact::Passes(id) => self.passes(id),
                    // Only a child that is left open turns on this.
                    Fact::Unevaluated(_) => Test::Always(*holds),
                };
                if *holds { test } else { test.negated() }
            }
        }
    }
}
