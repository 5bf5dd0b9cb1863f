//! The types of strings and of fixed values.

use ajar_engine::{
    json::{Decimal, Kind, Tree, Value},
    schema::TypeSet,
};

use super::{
    Shape, Test,
    build::{Request, Treatment},
    shape::TypeBuilder,
};
use crate::graph::{Limits, Written};

impl<'s> TypeBuilder<'_, 's> {
    pub fn string(&self) -> Shape<'s> {
        let patterns = self
            .node
            .patterns()
            .map(|Written { by, value }| Written { by, value: value.source().to_owned() });
        let formats = self
            .node
            .formats()
            .filter(|format| self.settings.checks_format(self.graph.schema.get(format.by)));
        Shape::String { length: self.node.length(), patterns: patterns.collect(), formats: formats.collect() }
    }

    /// The values of its `const` or `enum`, if it has one. A rule checks whatever else they must meet.
    pub fn choice(&mut self) -> Option<Shape<'s>> {
        if self.request.is_part {
            return None;
        }
        let mut values = self.node.choices()?.values;
        self.types.spend(self.node.each(|part| &part.choices).map(|list| list.value.values.len()).sum());
        let is_fraction = |value: &Value| {
            value.kind() == Kind::Decimal && !Decimal::parse(value.tape.text(value.node)).is_integer()
        };
        let is_integer = self.is_integer();
        values.retain(|value| self.kinds.widened().has(value.kind()) && !(is_integer && is_fraction(value)));
        self.kinds = values.iter().map(|value| value.kind()).collect::<TypeSet>().widened();

        let checks_strings = self.node.length() != Limits::default()
            || self.node.patterns().next().is_some()
            || self.node.has(|part| self.settings.checks_format(part));
        let checked =
            self.node.described_kinds().without(if checks_strings { TypeSet::NONE } else { TypeSet::STRING });
        if !self.undecided.is_empty() || checked.intersects(self.kinds) {
            let (kinds, treatment) = (self.kinds & self.request.kinds, Treatment::AsWritten);
            let request = Request { kinds, treatment, is_part: true, ..self.request.clone() };
            let rest = self.types.ask(request, &format!("{} limits", self.name));
            self.rule(self.origin, "enum", Test::Is(rest), "This choice is ruled out");
        }
        let values: Vec<_> = values.into_iter().map(Tree::from).collect();
        Some(if values.is_empty() { Shape::Never } else { Shape::Choice(values) })
    }
}
