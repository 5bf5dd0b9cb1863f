//! `pattern` and `patternProperties`: whether a string or a key matches.

use super::{BYTES_PER_NODE, Evaluator, Halt, Result};
use crate::{
    json::NodeId,
    pattern::Pattern,
    schema::{
        ObjectRules, SchemaId,
        behaviour::{PatternAnswer, PatternException},
    },
};

impl Evaluator<'_> {
    /// Whether a key matches the pattern at an index of `patternProperties`.
    pub(super) fn key_matches(
        &mut self,
        id: SchemaId,
        rules: &ObjectRules,
        index: usize,
        key: NodeId,
    ) -> Result<bool> {
        let (pattern, _) = &rules.patterns[index];
        let exceptions = self.behaviour(id).key_patterns.get(index).map_or(&[][..], Vec::as_slice);
        self.matches(id, pattern, exceptions, key)
    }

    pub(super) fn matches(
        &mut self,
        id: SchemaId,
        pattern: &Pattern,
        exceptions: &[PatternException],
        node: NodeId,
    ) -> Result<bool> {
        let (_, most_bytes) = self.tape.size(node);
        self.spend_on(most_bytes / BYTES_PER_NODE);
        // One slow search is enough, however many branches are still to be tried.
        let is_too_late = self.fuel <= 0 && self.halt.is_some();
        let in_full =
            || (!is_too_late).then(|| self.matcher.test_in_full(pattern, self.tape.text(node))).flatten();
        let Some(standard) = pattern.test_if_simple(self.tape.content(node)).or_else(in_full) else {
            return self.give_up(Halt::SlowPattern(id, node));
        };
        match exceptions.iter().find(|exception| (exception.applies_to)(self.tape.text(node))) {
            None => Ok(standard),
            Some(exception) => self.matches_in_other_dialect(id, pattern, &exception.answer, node, standard),
        }
    }

    fn matches_in_other_dialect(
        &mut self,
        id: SchemaId,
        pattern: &Pattern,
        answer: &PatternAnswer,
        node: NodeId,
        standard: bool,
    ) -> Result<bool> {
        let text = self.tape.text(node);
        let (found, note) = match answer {
            PatternAnswer::Unknown => return self.give_up(Halt::OddValue(id, node)),
            PatternAnswer::AlsoWithoutFinalLineBreak(_) if standard => return Ok(true),
            PatternAnswer::AlsoWithoutFinalLineBreak(note) => {
                (self.matcher.test(pattern, text.strip_suffix('\n').unwrap_or(text)), note)
            }
            PatternAnswer::Instead(other, note) => (self.matcher.test(other, text), note),
        };
        let Some(matches) = found else { return self.give_up(Halt::OddValue(id, node)) };
        if matches != standard {
            self.notes.push((node, *note));
        }
        Ok(matches)
    }
}
