//! The steps that only a [`Behaviour`](crate::schema::behaviour::Behaviour) asks for. The plain path calls each where
//! its keyword is evaluated.

mod conversion;
mod union;

pub(super) use union::Fit;

use super::{Cause, Context, Evaluator, Halt, Result};
use crate::{
    double::MAX_SAFE_INTEGER,
    json::{Change, Decimal, Kind, NodeId, value_of},
    schema::{
        NumberRule, NumberTest, ObjectRules, Schema, SchemaId,
        behaviour::{DefaultValue, DoubleArithmetic, Reason, UndeclaredKeyRule, Unknown},
    },
};

/// Beyond this, validators differ in how they divide doubles.
const MAX_DIVIDEND: f64 = 1e15;

impl Evaluator<'_> {
    /// Reads the payload as the validator's JSON parser does, and then walks it.
    pub(super) fn walk_with_behaviour(&mut self, root: NodeId, thorough: bool) -> Result {
        self.read_as_parser(root)?;
        let parsed = self.tape.edits().len();
        match thorough {
            true => self.apply_to_value::<true>(Schema::ROOT, root)?,
            false => self.apply_to_value::<false>(Schema::ROOT, root)?,
        }
        let is_scalar = !self.tape.kind(root).is_container();
        if self.schema.payload_behaviour().keeps_root_scalar && is_scalar && self.faults.is_empty() {
            self.tape.undo(parsed);
        }
        Ok(())
    }

    fn read_as_parser(&mut self, node: NodeId) -> Result {
        let parser = self.schema.payload_behaviour();
        if self.tape.kind(node).is_number() {
            return self.parse(Schema::ROOT, node, &[parser.number]).map(drop);
        }
        if self.tape.sent_keys(node).any(|key| (parser.is_unknown_key)(&self.tape, key)) {
            return self.give_up(Halt::OddValue(Schema::ROOT, node));
        }
        let (mut items, mut keys) =
            (self.tape.cursor(node, Kind::Array), self.tape.cursor(node, Kind::Object));
        while let Some(child) = items.item(&self.tape).or_else(|| keys.key(&self.tape).map(value_of)) {
            self.read_as_parser(child)?;
        }
        Ok(())
    }

    #[inline]
    pub(super) fn halt_if_unknown(&mut self, id: SchemaId, node: NodeId, cases: &[Unknown]) -> Result {
        match cases.iter().find(|unknown| unknown.applies_to(self.schema, id, &self.tape, node)) {
            Some(unknown) => self.halt_for(id, node, unknown.reason),
            None => Ok(()),
        }
    }

    fn halt_for<T>(&mut self, id: SchemaId, node: NodeId, reason: Reason) -> Result<T> {
        self.give_up(match reason {
            Reason::Keyword(keyword) => Halt::NoModel(id, keyword),
            Reason::Value => Halt::OddValue(id, node),
        })
    }

    /// Answers an `if` or a `not` whose subschema may edit the value. A validator may stop at a question's first
    /// failure, so which edits it makes is known only if the question passes and has no branches.
    pub(super) fn ask_with_edits(
        &mut self,
        id: SchemaId,
        keyword: &'static str,
        question: SchemaId,
        node: NodeId,
    ) -> Result<bool> {
        let start = self.checkpoint();
        self.apply::<true>(question, node, Context::default())?;
        let passes = self.faults.len() == start.faults;
        self.faults.truncate(start.faults);
        self.forget(start);
        let has_branches =
            || self.schema.get(question).in_place.iter().any(|rule| rule.branches().next().is_some());
        match self.tape.edits().len() > start.edits && (!passes || has_branches()) {
            true => self.give_up(Halt::NoModel(id, keyword)),
            false => Ok(passes),
        }
    }

    /// Drops or rejects an object's undeclared keys, and fills in its defaults. It comes after the other keywords.
    pub(super) fn edit_object(&mut self, id: SchemaId, rules: &ObjectRules, node: NodeId) -> Result {
        let behaviour = self.behaviour(id);
        let (mut keys, mut declared, mut has_dropped) = (self.tape.cursor_inside(node), 0, false);
        while let Some(key) = keys.key(&self.tape) {
            if self.declares(id, rules, key)? {
                declared += 1;
                continue;
            }
            match behaviour.undeclared_keys {
                UndeclaredKeyRule::AsWritten => {}
                UndeclaredKeyRule::Reject => {
                    self.fail::<true>(id, key, || Cause::ExtraKey { keyword: "properties" })?
                }
                UndeclaredKeyRule::Drop { key_note, object_note } => {
                    self.tape.hide(key, Change::Dropped, id);
                    self.notes.extend(key_note.map(|note| (key, note)));
                    self.notes.extend(object_note.filter(|_| !has_dropped).map(|note| (node, note)));
                    has_dropped = true;
                }
            }
        }
        if rules.lists_keys {
            self.fit.add_keys(declared);
        }
        // Each default goes to the front of the object, so the last is added first.
        for default in behaviour.defaults.iter().rev() {
            match default {
                DefaultValue::Json { key, json, origin } if self.tape.get(node, key).is_none() => {
                    self.tape.add_default(node, key, json, *origin)
                }
                DefaultValue::Hidden { key, note }
                    if self.tape.get(node, key).is_none() && self.notes.last() != Some(&(node, *note)) =>
                {
                    self.notes.push((node, *note))
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether `properties` or `patternProperties` has a subschema for a key.
    fn declares(&mut self, id: SchemaId, rules: &ObjectRules, key: NodeId) -> Result<bool> {
        let mut is_declared = rules.find(&self.tape, key).is_some_and(|property| property.schema.is_some());
        for index in 0..rules.patterns.len() {
            is_declared = is_declared || self.key_matches(id, rules, index, key)?;
        }
        Ok(is_declared)
    }

    /// Whether a number meets a rule in floating point, given whether it does so in `exact` arithmetic.
    #[cold]
    pub(super) fn holds_in_doubles(
        &mut self,
        id: SchemaId,
        rule: &NumberRule,
        node: NodeId,
        arithmetic: &DoubleArithmetic,
        exact: bool,
    ) -> Result<bool> {
        let (text, limit) = (self.tape.text(node), rule.double_limit);
        let Ok(value) = text.parse::<f64>() else { return self.give_up(Halt::OddValue(id, node)) };
        if rule.test != NumberTest::MultipleOf {
            // Two numbers that round to one double compare as equal in some validators, and exactly in others.
            let is_in_doubt = value == limit
                && (Decimal::parse(text).compare(&rule.limit).is_ne() || value.abs() > MAX_SAFE_INTEGER);
            return if is_in_doubt { self.give_up(Halt::OddValue(id, node)) } else { Ok(exact) };
        }
        if arithmetic.exact_for.has(self.tape.kind(node)) {
            return Ok(exact);
        }
        if value.abs() > MAX_DIVIDEND || !(value / limit).is_finite() {
            return self.give_up(Halt::OddValue(id, node));
        }
        let holds = (arithmetic.is_multiple)(value, limit);
        if holds != exact {
            self.notes.push((node, arithmetic.note));
        }
        Ok(holds)
    }
}
