//! What the model says in words: an answer that should be JSON, or prose.

use ajar_engine::{
    json::{Held, Kind, NodeId, Span, Tape, abridge, key_of},
    report::Hint,
};

use super::{
    Search, Sighting,
    arguments::{self, SENT, after_thinking, fenced},
    fields::{Field, Fields, string},
    search::Place,
    unsearched::speaker,
    written::may_hold_a_tag,
};
use crate::payloads::{Content, Malformed, Payload, Skip, Target};

impl Search<'_> {
    /// Goes through an object if it is a message from the model, or a piece of text.
    pub(super) fn answer(&mut self, fields: &Fields, place: Place) -> bool {
        if self.generation(fields, place) {
            return true;
        }
        let text = fields.get(Field::Content).or_else(|| fields.get(Field::Text));
        let Some(content) = text.filter(|&text| matches!(self.tape.kind(text), Kind::String | Kind::Array))
        else {
            return false;
        };
        if !is_from_the_model(self.tape, fields, place) {
            return self.loose_text(fields, place);
        }
        let (from, inside) =
            (self.found.payloads.len(), self.inside(fields, key_of(content), Some(Field::Content), place));
        // Only the parts after the last call can be the answer. Those before it are commentary.
        let mut run = Vec::from_iter((self.tape.kind(content) == Kind::String).then_some(content));
        let mut parts = self.tape.cursor(content, Kind::Array);
        while let Some(part) = parts.item(self.tape) {
            let fields = Fields::of(self.tape, part);
            match part_text(self.tape, &fields) {
                Part::Text(text) => run.push(text),
                Part::Thought => {}
                Part::Other => {
                    let (is_tool_work, before) =
                        (fields.kind(self.tape).contains("tool"), self.found.payloads.len());
                    match self.tape.kind(part) {
                        Kind::Object => self.object(&fields, Place { levels: inside.levels + 2, ..inside }),
                        _ => self.visit(part, inside),
                    }
                    if is_tool_work || self.found.payloads.len() > before {
                        run.drain(..).for_each(|text| self.commentary(text, place));
                    }
                }
            }
        }
        let follows_a_call = self.found.payloads.len() > from;
        self.members(fields, place, |key, _| !matches!(key, Some(Field::Content | Field::Text)));
        let has_calls = self.found.payloads[from..].iter().any(|payload| payload.callee().is_some());
        if run.iter().all(|&text| self.tape.text(text).is_empty()) {
            self.note(Skip::Protocol);
        } else if string(self.tape, fields.node, "phase") == Some("commentary")
            || (has_calls && !follows_a_call)
        {
            run.into_iter().for_each(|text| self.commentary(text, place));
        } else {
            self.joined_text(&run, place, has_calls);
        }
        true
    }

    /// Commentary is no answer, but a call may still be written into it.
    fn commentary(&mut self, text: NodeId, place: Place) {
        self.found.skip = self.found.skip.max(Some(Skip::Prose));
        if may_hold_a_tag(self.tape.text(text)) {
            let mut held = self.tape.held(text);
            let after = after_thinking(held.text());
            for call in self.written_calls(&mut held, after, true) {
                self.add(call, Sighting::default(), place);
            }
        }
    }

    /// A block of text that is in no message of the model's is never searched. Alone in its record, it is an answer.
    fn loose_text(&mut self, fields: &Fields, place: Place) -> bool {
        let Part::Text(text) = part_text(self.tape, fields) else { return false };
        if !fields.has(Field::Type) {
            return false;
        }
        match place.depth == 0 && self.tape.text(text).starts_with('{') {
            true => self.joined_text(&[text], place, false),
            false => self.note(Skip::Prose),
        }
        true
    }

    fn joined_text(&mut self, strings: &[NodeId], place: Place, is_beside_calls: bool) {
        if self.streamed_text(strings, place) {
            return;
        }
        let is_plain_prose = |text: &str| !text.contains('{') && !may_hold_a_tag(text);
        if self.schemas.routes().output.is_none()
            && strings.iter().all(|&text| is_plain_prose(self.tape.text(text)))
        {
            return self.note(Skip::Prose);
        }
        let tape = &*self.tape;
        let mut held = tape.held_in(strings.iter().map(|&text| (tape.text(text), tape.node(text).span())));
        self.text(&mut held, place, is_beside_calls);
    }

    /// Adds what a whole text of the model's holds.
    pub(super) fn text(&mut self, held: &mut Held, place: Place, is_beside_calls: bool) {
        let (routes, after) = (self.schemas.routes(), after_thinking(held.text()));
        let (fences, mut payloads) = (fenced(held.text(), after), self.written_calls(held, after, false));
        let is_like_json = !fences.is_empty() || held.text()[after..].trim_start().starts_with(['{', '[']);
        if payloads.is_empty() && (is_like_json || (routes.output.is_some() && !is_beside_calls)) {
            let whole = arguments::from_text(self.tape, held, Target::Output);
            payloads = match fences.len() > 1 && whole.value().is_none() {
                true => fences.into_iter().map(|within| self.in_fence(held, within, &whole)).collect(),
                false => vec![whole],
            };
            // With no schema for answers, one counts only if it is plainly the arguments of the picked tool.
            let is_arguments = |node| self.schemas.fits_with_a_key(routes.picked, self.tape, node);
            let meant = |payload: &Payload| {
                payload.value().or(payload.malformed.as_ref().and_then(|found| found.meant))
            };
            payloads.retain(|payload| routes.output.is_some() || meant(payload).is_some_and(is_arguments));
        }
        if payloads.is_empty() {
            self.note(Skip::Prose);
        }
        payloads.into_iter().for_each(|payload| self.add(payload, Sighting::default(), place));
    }

    /// One of several fences in the unreadable text `whole`.
    fn in_fence(&mut self, held: &mut Held, within: Span, whole: &Payload) -> Payload {
        let (span, sent) = (held.typed(within), Some(abridge(&held.text()[within.bytes()], SENT)));
        match self.tape.push_held(held, within) {
            Ok(meant) => Payload {
                span,
                sent,
                malformed: Some(Malformed::new(Hint::InFence, Some(meant))),
                ..whole.clone()
            },
            Err(error) => Payload { sent, ..Payload::new(span, Target::Output, Content::Unreadable(error)) },
        }
    }

    /// Among a response's items, prose that comes before a call is no answer.
    pub(super) fn drop_commentary(&mut self, from: usize) {
        let payloads = &self.found.payloads[from..];
        let Some(last_call) = payloads.iter().rposition(|payload| payload.callee().is_some()) else { return };
        let is_prose = |payload: &Payload| {
            payload.target == Target::Output
                && payload.malformed.is_none()
                && payload.sent.as_ref().is_some_and(|sent| !sent.starts_with('{'))
        };
        let is_kept: Vec<_> = payloads
            .iter()
            .enumerate()
            .map(|(index, payload)| index > last_call || !is_prose(payload))
            .collect();
        if is_kept.contains(&false) {
            self.found.retain(from, &is_kept);
        }
    }
}

fn is_from_the_model(tape: &Tape, fields: &Fields, place: Place) -> bool {
    match speaker(tape, fields) {
        "assistant" | "model" | "ai" | "gemini" | "model_output" | "agent_message" => true,
        "message" => place.key == Some(Field::Output),
        _ if fields.has(Field::Role) => false,
        _ => {
            let class = || Some(speaker(tape, &Fields::of(tape, place.parent?)));
            fields.has(Field::Stop)
                || [place.key, place.outer_key].contains(&Some(Field::Choices))
                || fields.string(tape, Field::Event) == Some("response")
                || (place.key == Some(Field::Input) && class() == Some("AIMessage"))
        }
    }
}

enum Part {
    Text(NodeId),
    Thought,
    Other,
}

fn part_text(tape: &Tape, fields: &Fields) -> Part {
    let part = fields.node;
    if tape.kind(part) == Kind::String {
        return Part::Text(part);
    }
    let text = match fields.kind(tape) {
        "" => fields.get(Field::Text),
        "text" | "output_text" | "input_text" => fields.first(&[Field::Text, Field::Content]),
        _ => None,
    };
    match text.filter(|&text| tape.kind(text) == Kind::String) {
        Some(_) if tape.get(part, "thought").is_some_and(|flag| tape.boolean(flag) == Some(true)) => {
            Part::Thought
        }
        Some(text) if !fields.has(Field::Call) => Part::Text(text),
        _ => Part::Other,
    }
}
