//! Where a runtime parts from the specification, as the evaluator meets it.
//!
//! The keywords are the evaluator's own. A runtime changes how values are converted, in what order subschemas run, how
//! a union chooses, and what becomes of other keys. Wherever that cannot be predicted, the walk halts.

mod ajv;
mod model;
mod model_union;
mod printed;

use super::{BYTES_PER_NODE, Cause, Context, Evaluator, Halt, Shape, Step};
use crate::{
    double,
    json::{Change, Decimal, Kind, NodeId, Tape, value_of},
    runtime::{Library, Runtime, Surprise, javascript, predict_match},
    schema::{NumberRule, NumberTest, Pattern, Schema, SchemaId},
};

pub use model_union::Fit;

impl Evaluator<'_> {
    /// Reads the payload as the runtime's JSON parser does, and judges it. Edits, faults and any halt are left to be read.
    pub fn predict(&mut self, policy: super::Policy, runtime: Runtime, explains: bool) -> bool {
        let thorough = explains || runtime.edits();
        self.begin(policy);
        let walked = self.parse_as(runtime.library(), Tape::ROOT).and_then(|()| match thorough {
            true => self.descend::<true>(Schema::ROOT, Tape::ROOT),
            false => self.descend::<false>(Schema::ROOT, Tape::ROOT),
        });
        // Ajv converts a value in its parent, and the root has none.
        if runtime == Runtime::AjvCoerce
            && !self.tape.kind(Tape::ROOT).is_container()
            && self.faults.is_empty()
        {
            let parsed = self
                .tape
                .edits()
                .iter()
                .take_while(|edit| edit.after.change == Some(Change::Rounded))
                .count();
            self.tape.undo(parsed);
        }
        walked.is_ok() && self.faults.is_empty() && self.halt.is_none()
    }

    pub fn follows_runtime(&self) -> bool {
        self.policy.runtime.is_some()
    }

    /// JavaScript reads every number as a double, and Python every one that is not an integer.
    fn parse_as(&mut self, library: Library, node: NodeId) -> Step {
        let kind = self.tape.kind(node);
        if kind == Kind::Decimal || (kind == Kind::Integer && library.is_javascript()) {
            self.round(node, Schema::ROOT)?;
        }
        // Pydantic checks each value of a repeated key in a map, and `__proto__` is no ordinary key in JavaScript.
        let is_odd = |key| {
            if library.is_javascript() {
                self.tape.text(key) == "__proto__"
            } else {
                library == Library::Pydantic && self.tape.is_hidden(key)
            }
        };
        if self.tape.sent_keys(node).any(is_odd) {
            return self.give_up(Halt::OddValue(Schema::ROOT, node));
        }
        let (mut items, mut keys) =
            (self.tape.cursor(node, Kind::Array), self.tape.cursor(node, Kind::Object));
        while let Some(child) = items.item(&self.tape).or_else(|| keys.key(&self.tape).map(value_of)) {
            self.parse_as(library, child)?;
        }
        Ok(())
    }

    fn round(&mut self, node: NodeId, id: SchemaId) -> Step {
        let Some(rounded) = javascript::rounded(self.tape.text(node)) else {
            return self.give_up(Halt::OddValue(id, node));
        };
        if let Some(text) = rounded {
            let kind = if text.contains(['.', 'e']) { Kind::Decimal } else { self.tape.kind(node) };
            let double = self.tape.push_leaf(kind, &text);
            self.tape.replace(node, double, Change::Rounded, id);
            self.surprise(node, Surprise::Double);
        }
        Ok(())
    }

    /// Applies a subschema as a runtime that edits the value does.
    #[inline(never)]
    pub(super) fn apply_as(
        &mut self,
        runtime: Runtime,
        id: SchemaId,
        node: NodeId,
        context: Context,
    ) -> Step<Shape> {
        match runtime.library() {
            Library::Ajv => self.apply_as_ajv(runtime, id, node, context),
            _ => self.apply_as_model(runtime, id, node, None),
        }
    }

    /// Whether a number meets a rule in the runtime's arithmetic, given whether it does in exact arithmetic.
    #[cold]
    pub(super) fn holds_as(
        &mut self,
        runtime: Runtime,
        id: SchemaId,
        rule: &NumberRule,
        node: NodeId,
        exact: bool,
    ) -> Step<bool> {
        let (library, text, written) =
            (runtime.library(), self.tape.text(node), self.schema.keyword_text(id, rule.keyword));
        let (Some(value), Some(limit)) = (double::parse(text), double::parse(written)) else {
            return self.give_up(Halt::NoModel(id, rule.keyword));
        };
        if rule.test != NumberTest::MultipleOf {
            let is_blurred = value == limit
                && (Decimal::parse(text).compare(&rule.limit).is_ne()
                    || value.abs() > javascript::MAX_SAFE_INTEGER);
            return if is_blurred { self.give_up(Halt::OddValue(id, node)) } else { Ok(exact) };
        }
        let by_integer = !written.contains(['.', 'e', 'E']);
        let holds = match library {
            Library::PythonJsonschema if by_integer && self.tape.kind(node) == Kind::Integer => exact,
            Library::Pydantic if by_integer && !self.schema.get(id).types.has(Kind::Decimal) => exact,
            _ if value.abs() > 1e15 || !(value / limit).is_finite() => {
                return self.give_up(Halt::OddValue(id, node));
            }
            Library::PythonJsonschema if by_integer => value % limit == 0.0,
            _ => library.is_multiple(value, limit),
        };
        if holds != exact {
            self.surprise(node, Surprise::FloatMultiple);
        }
        Ok(holds)
    }

    /// Whether a string or key matches, in the dialect of the runtime if there is one.
    #[inline(never)]
    pub(super) fn matches(&mut self, id: SchemaId, pattern: &Pattern, node: NodeId) -> Step<bool> {
        self.spend_on(self.tape.size(node).1 / BYTES_PER_NODE);
        // One slow search is enough, however many branches are still to be tried.
        let is_too_late = self.fuel <= 0 && self.halt.is_some();
        let in_full =
            || (!is_too_late).then(|| self.matcher.test_in_full(pattern, self.tape.text(node))).flatten();
        let Some(standard) = pattern.test_if_simple(self.tape.content(node)).or_else(in_full) else {
            return self.give_up(Halt::SlowPattern(id, node));
        };
        let Some(runtime) = self.policy.runtime else { return Ok(standard) };
        let Some((matches, surprise)) =
            predict_match(runtime.library(), pattern, self.tape.text(node), standard, &self.matcher)
        else {
            return self.give_up(Halt::OddValue(id, node));
        };
        self.surprises.extend(surprise.map(|surprise| (node, surprise)));
        Ok(matches)
    }

    fn surprise(&mut self, node: NodeId, surprise: Surprise) {
        self.surprises.push((node, surprise));
    }

    /// Replaces a value with the one that this JSON spells.
    fn convert_to(&mut self, id: SchemaId, node: NodeId, json: &str, surprise: Option<Surprise>) {
        if let Some(converted) = self.tape.push_json(json, self.tape.node(node).span()) {
            self.tape.replace(node, converted, Change::Converted, id);
            self.surprises.extend(surprise.map(|surprise| (node, surprise)));
        }
    }

    /// The names in a subschema's `type`, in the order written, with the `null` that `nullable` adds.
    fn listed_types(&self, id: SchemaId) -> Vec<&'static str> {
        let (subschema, tape) = (self.schema.get(id), self.schema.tape(self.schema.get(id)));
        let Some(value) = tape.get(subschema.location.node, "type") else { return Vec::new() };
        let written = tape
            .items(value)
            .chain([value])
            .filter_map(|name| tape.string(name))
            .chain(subschema.types.has(Kind::Null).then_some("null"));
        let mut names: Vec<_> = written
            .filter_map(|name| crate::schema::Types::NAMES.iter().find(|known| known.0 == name))
            .map(|known| known.0)
            .collect();
        names.dedup();
        names
    }

    fn wrong_type(&mut self, id: SchemaId, node: NodeId) -> Step {
        let types = self.schema.get(id).types;
        self.fail::<true>(id, node, |_| Cause::Expected { keyword: "type", types, choices: Vec::new() })
    }
}
