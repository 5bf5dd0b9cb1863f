//! Fills in a fault with the values and limits that its message quotes.

use hashbrown::HashSet;

use super::{Diagnosis, EXCERPT};
use crate::{
    eval::{Cause, Fault},
    json::{Decimal, Kind, NodeId, abridge},
    report::{Bound, Problem},
    schema::{InPlace, NumberTest, SchemaId, TypeSet},
};

/// The most allowed values that a message lists.
const LISTED_CHOICES: usize = 12;

impl Diagnosis<'_> {
    pub(super) fn problem(&self, fault: &Fault) -> Problem {
        let Fault { schema: id, node, .. } = *fault;
        let value = || self.tape.excerpt(node, EXCERPT);
        let key = || self.tape.text(node).to_owned();
        let written = |keyword| abridge(self.schema.keyword_text(id, keyword), 2 * EXCERPT);
        match &fault.cause {
            Cause::Never => Problem::Forbidden,
            Cause::Expected { types, choices, .. } => self.unexpected(node, *types, choices),
            Cause::Number { keyword, test } => {
                let bound = Bound { limit: written(keyword), actual: value() };
                match test {
                    NumberTest::AtLeast => Problem::Minimum(bound),
                    NumberTest::Above => Problem::ExclusiveMinimum(bound),
                    NumberTest::AtMost => Problem::Maximum(bound),
                    NumberTest::Below => Problem::ExclusiveMaximum(bound),
                    NumberTest::MultipleOf => Problem::MultipleOf(bound),
                }
            }
            Cause::Count { keyword, limit, count } => {
                // A limit too large to count to is quoted as it was written.
                let limit = if *limit == usize::MAX { written(keyword) } else { limit.to_string() };
                let bound = Bound { limit, actual: count.to_string() };
                match *keyword {
                    "minLength" => Problem::MinLength(bound),
                    "maxLength" => Problem::MaxLength(bound),
                    "minItems" => Problem::MinItems(bound),
                    "maxItems" => Problem::MaxItems(bound),
                    "minProperties" => Problem::MinProperties(bound),
                    "maxProperties" => Problem::MaxProperties(bound),
                    "maxContains" => Problem::MaxContains(bound),
                    _ => Problem::MinContains(bound),
                }
            }
            Cause::Pattern => Problem::Pattern { pattern: written("pattern"), value: value() },
            Cause::Format => Problem::Format { format: written("format"), value: value() },
            Cause::Repeated { first } => Problem::RepeatedItem { first: *first },
            Cause::Missing { names, trigger, .. } => {
                let keys = names.iter().map(|name| name.to_string()).collect();
                match trigger {
                    None => Problem::Missing { keys },
                    Some(trigger) => Problem::MissingWith { keys, trigger: trigger.to_string() },
                }
            }
            Cause::ExtraKey { keyword } if self.is_declared(node) => Problem::Unseen { key: key(), keyword },
            Cause::ExtraKey { .. } => Problem::Undeclared { key: key() },
            Cause::KeyName => Problem::KeyName { key: key() },
            Cause::Not => Problem::Not,
            Cause::Runtime => Problem::Runtime { value: value() },
            Cause::Ambiguous { first, second } => Problem::Ambiguous {
                first: self.one_of_branch(id, *first),
                second: self.one_of_branch(id, *second),
            },
            Cause::NoBranch { keyword } => Problem::NoBranch { keyword },
        }
    }

    /// The way from a fault's subschema to the keyword that failed.
    pub fn keyword_steps<'f>(&self, fault: &'f Fault) -> Vec<&'f str> {
        match &fault.cause {
            Cause::Never => vec![],
            Cause::Missing { keyword, trigger: Some(trigger), .. } => vec![keyword, trigger],
            Cause::Expected { keyword, .. }
            | Cause::Number { keyword, .. }
            | Cause::Count { keyword, .. }
            | Cause::Missing { keyword, .. }
            | Cause::ExtraKey { keyword }
            | Cause::NoBranch { keyword } => vec![keyword],
            Cause::Pattern => vec!["pattern"],
            Cause::Format => vec!["format"],
            Cause::Repeated { .. } => vec!["uniqueItems"],
            Cause::KeyName => vec!["propertyNames"],
            Cause::Not => vec!["not"],
            Cause::Runtime => vec!["type"],
            Cause::Ambiguous { .. } => vec!["oneOf"],
        }
    }

    fn unexpected(&self, node: NodeId, types: TypeSet, choices: &[SchemaId]) -> Problem {
        let (kind, value) = (self.tape.kind(node), self.tape.excerpt(node, EXCERPT));
        if !choices.is_empty() {
            let mut seen = HashSet::new();
            let values = choices
                .iter()
                .flat_map(|&id| self.schema.allowed_values(id))
                .filter(|value| seen.insert(value.clone()));
            let mut allowed: Vec<_> = values.take(LISTED_CHOICES + 1).collect();
            if let Some(beyond) = allowed.get_mut(LISTED_CHOICES) {
                *beyond = "…".to_owned();
            }
            allowed.extend(types.names().into_iter().map(str::to_owned));
            return if allowed.is_empty() { Problem::Forbidden } else { Problem::Choice { allowed, value } };
        }
        if kind == Kind::Decimal
            && types.has(Kind::Integer)
            && Decimal::parse(self.tape.text(node)).is_integer()
        {
            return Problem::WholeDecimal { value };
        }
        if kind == Kind::Null {
            return Problem::UnexpectedNull { expected: types.names() };
        }
        let actual =
            TypeSet::NAMES.into_iter().find(|(_, types)| types.has(kind)).map_or("", |(name, _)| name);
        Problem::Type { expected: types.names(), actual, value }
    }

    /// Whether any subschema that applies to a key's object declares it.
    pub fn is_declared(&self, key: NodeId) -> bool {
        self.paths().parent(key).is_some_and(|object| self.applied.is_declared(object, key))
    }

    fn one_of_branch(&self, id: SchemaId, index: usize) -> String {
        let branch = self.schema.get(id).in_place.iter().find_map(|rule| match rule {
            InPlace::Union(union) if union.exclusive => union.branches.get(index),
            _ => None,
        });
        branch.map(|&branch| self.branch_name(index, branch)).unwrap_or_default()
    }
}
