//! The conversions of `controlled` and the guesses of `loose`. A value is converted only where it has failed, and once.

use super::{Context, Evaluator};
use crate::{
    json::{Change, Kind, NodeId, value_of},
    mode::Conversions,
    schema::{ObjectRules, SchemaId, TypeSet},
};

impl Evaluator<'_> {
    /// Replaces a value with the first conversion to one of the `wanted` kinds that `fits`.
    pub(super) fn convert(
        &mut self,
        id: SchemaId,
        node: NodeId,
        wanted: TypeSet,
        fits: &dyn Fn(&Self, NodeId) -> bool,
    ) -> bool {
        if !self.policy.converts() || !matches!(self.tape.node(node).change, None | Some(Change::Wrapped)) {
            return false;
        }
        // `Integer` stands for any number here.
        let targets = [Kind::Integer, Kind::Boolean, Kind::Object, Kind::String, Kind::Array];
        let is_wanted =
            |&kind: &Kind| wanted.has(kind) || (kind == Kind::Integer && wanted.has(Kind::Decimal));
        let changes: &[Change] =
            if self.policy.guess { &[Change::Converted, Change::Guessed] } else { &[Change::Converted] };
        for &change in changes {
            for target in targets.into_iter().filter(is_wanted) {
                let candidate = match change {
                    Change::Converted => self.lossless(node, target),
                    _ => self.guess(node, target),
                };
                if let Some(candidate) = candidate.filter(|&candidate| fits(self, candidate)) {
                    self.tape.replace(node, candidate, change, id);
                    return true;
                }
            }
        }
        false
    }

    /// Whether a value that fails a subschema passes it once converted. If not, it is left as it was.
    pub(super) fn convert_to_match(&mut self, id: SchemaId, node: NodeId) -> bool {
        let start = self.checkpoint();
        let _stopped_only_by_a_halt = self.apply_to_value::<true>(id, node);
        self.forget(start);
        self.faults.truncate(start.faults);
        let matches = self.tape.edits().len() > start.edits && self.satisfies(id, node, Context::default());
        if !matches {
            self.tape.undo(start.edits);
        }
        matches
    }

    /// Each lossless conversion reads a string as the JSON it holds.
    fn lossless(&mut self, node: NodeId, target: Kind) -> Option<NodeId> {
        (held_kind(self.tape.string(node)?.as_bytes(), self.policy.convert)? == target)
            .then(|| self.tape.push_parsed(node))?
    }

    fn guess(&mut self, node: NodeId, target: Kind) -> Option<NodeId> {
        let kind = self.tape.kind(node);
        let text = if kind.is_container() { String::new() } else { self.tape.text(node).trim().to_owned() };
        match (kind, target) {
            (Kind::Null | Kind::Array, _) => None,
            (_, Kind::Array) => (self.tape.node(node).change.is_none()).then(|| self.tape.push_wrapper(node)),
            (Kind::String, Kind::Integer) => {
                let unpadded = self.tape.push_leaf(Kind::String, &without_leading_zeros(&text));
                self.lossless(unpadded, target)
            }
            (Kind::Boolean, Kind::Integer) => {
                Some(self.tape.push_leaf(target, if text == "true" { "1" } else { "0" }))
            }
            (Kind::String | Kind::Integer, Kind::Boolean) => match text.to_ascii_lowercase().as_str() {
                "true" | "yes" | "on" | "1" => Some(self.tape.push_leaf(target, "true")),
                "false" | "no" | "off" | "0" => Some(self.tape.push_leaf(target, "false")),
                _ => None,
            },
            (Kind::Boolean | Kind::Integer | Kind::Decimal, Kind::String) => {
                Some(self.tape.push_leaf(target, &text))
            }
            _ => None,
        }
    }

    /// Hides a declared optional key whose value is a `null` that it may not be.
    pub(super) fn read_null_as_absent(&mut self, rules: &ObjectRules, key: NodeId) -> bool {
        self.policy.convert.nulls && self.tape.kind(value_of(key)) == Kind::Null && self.hide_null(rules, key)
    }

    fn hide_null(&mut self, rules: &ObjectRules, key: NodeId) -> bool {
        let name = self.tape.text(key).to_owned();
        if rules.named(&name).is_some_and(|property| property.required) {
            return false;
        }
        let refusing = rules
            .declared_schemas(&name, &self.matcher.clone())
            .find(|&schema| !self.satisfies(schema, value_of(key), Context::default()));
        refusing.map(|schema| self.tape.hide(key, Change::NullAsAbsent, schema)).is_some()
    }
}

/// The kind of value that a string seems to hold as JSON, if it may be converted. The parser decides the rest.
#[inline]
pub(super) fn held_kind(text: &[u8], switches: Conversions) -> Option<Kind> {
    match text {
        [b'0'..=b'9'] | [b'-' | b'0'..=b'9', .., b'0'..=b'9'] => switches.numbers.then_some(Kind::Integer),
        b"true" | b"false" => switches.booleans.then_some(Kind::Boolean),
        // No JSON array or object starts so, and most text does.
        [b'!'..=b'Z' | b'a'..=b'z', ..] => None,
        _ => match text.trim_ascii_start() {
            [b'{', ..] => switches.json.then_some(Kind::Object),
            [b'[', ..] => switches.json.then_some(Kind::Array),
            _ => None,
        },
    }
}

fn without_leading_zeros(text: &str) -> String {
    let (sign, mut digits) = text.split_at(usize::from(text.starts_with('-')));
    while matches!(digits.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        digits = &digits[1..];
    }
    format!("{sign}{digits}")
}
