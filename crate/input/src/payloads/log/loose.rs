//! Answers that are in no message, as tracers and services record them. They are looked for only where there is a schema
//! for answers.

use ajar_engine::{
    json::{NodeId, value_of},
    report::Problem,
};

use super::{
    Search, Sighting,
    arguments::{self, parsed},
    fields::{Field, Fields},
    search::Place,
};
use crate::payloads::{Payload, Target};

/// A key with one of these in its name holds what the model gave.
const ANSWER_KEYS: [&str; 6] = ["answer", "completion", "output", "response", "result", "message"];

impl Search<'_> {
    /// Goes through a tracer's record of one generation, if its `output` is the answer itself and not a message.
    pub(super) fn generation(&mut self, fields: &Fields, place: Place) -> bool {
        let is_generation = self.schemas.routes().output.is_some()
            && fields.kind(self.tape).eq_ignore_ascii_case("generation");
        let Some(output) = fields.get(Field::Output).filter(|_| is_generation) else { return false };
        let value = parsed(self.tape, output);
        let inner = Fields::of(self.tape, self.tape.items(value).next().unwrap_or(value));
        if inner.first(&[Field::Role, Field::Choices, Field::Calls, Field::Call, Field::CallId]).is_some() {
            return false;
        }
        self.members(fields, place, |key, _| key != Some(Field::Output));
        let answer = arguments::read(self.tape, output, Target::Output, false);
        self.add(answer, Sighting::default(), place);
        true
    }

    /// In a record that gave nothing, finds the values that are plainly for the answers' schema. One is judged if its
    /// key says that it is an answer, and is unknown if not.
    pub(super) fn loose_answers(&mut self, node: NodeId) {
        let Some(schema) = self.schemas.routes().output else { return };
        if self.tape.get(node, "role").is_some() {
            return;
        }
        for item in Vec::from_iter(self.tape.items(node)) {
            self.loose_answers(item);
        }
        for key in Vec::from_iter(self.tape.keys(node)) {
            let (field, name) = (Field::of(self.tape, key), self.tape.text(key).to_lowercase());
            if matches!(
                field,
                Some(Field::Schema | Field::Definitions | Field::Instructions | Field::ToolResult)
            ) {
                continue;
            }
            let given = value_of(key);
            let value = parsed(self.tape, given);
            if !self.schemas.fits_with_a_key(schema, self.tape, value) {
                self.loose_answers(given);
            } else if ANSWER_KEYS.iter().any(|part| name.contains(part)) {
                self.add(
                    Payload::of_value(self.tape, value, Target::Output),
                    Sighting::default(),
                    Place { path: self.tape.hash(key), ..Place::default() },
                );
            } else if field != Some(Field::Input) {
                self.add(
                    Payload::unjudged(self.tape.node(given).span(), Problem::Unrouted),
                    Sighting::default(),
                    Place::default(),
                );
            }
        }
    }
}
