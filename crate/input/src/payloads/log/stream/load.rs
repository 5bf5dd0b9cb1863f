//! The payloads of a stream that has ended.

use ajar_engine::{
    json::{Held, Tape, quote},
    report::Problem,
};

use super::{Ending, Fragment, Part, PartKind, Stream};
use crate::{
    payloads::{
        Payload, Target,
        log::{Found, Search, Sighting, arguments, nest::nest, search::Place},
    },
    routes::Schemas,
};

impl Stream {
    /// Replaces what is on the tape.
    pub fn load(&self, tape: &mut Tape, schemas: &dyn Schemas) -> Found {
        tape.start_empty();
        let mut found = Found::default();
        let (mut search, mut ending, place) =
            (Search::new(tape, schemas, &mut found), self.ending.clone(), Place::default());
        let is_call = |part: &Part| matches!(part.kind, Some(PartKind::Call { .. }));
        let last_call = self.parts.iter().rposition(is_call);
        let mut has_cut_a_call = false;
        for (index, part) in self.parts.iter().enumerate() {
            match &part.kind {
                Some(PartKind::Call { callee, id }) => {
                    let mut payload =
                        part.arguments(search.tape, Target::Call(callee.clone()), self.ending.is_none());
                    let is_complete = payload.value().is_some()
                        && (part.is_closed || (index != self.latest && !part.is_by_path()));
                    if let Some(ending) = self.ending.clone().filter(|_| !is_complete) {
                        ending.cut(search.tape, &mut payload);
                        has_cut_a_call = true;
                    }
                    search.add(
                        Payload { id: id.clone(), ..payload },
                        Sighting { is_complete, ..Sighting::default() },
                        place,
                    );
                }
                Some(PartKind::Refusal) => {
                    ending = Some(Ending::refused(&String::from_iter(
                        part.fragments.iter().map(|piece| &*piece.text),
                    )));
                }
                None if !part.fragments.is_empty() => {
                    search.add(
                        Payload::unjudged(part.span, Problem::StreamFragment),
                        Sighting::default(),
                        place,
                    );
                }
                _ => {}
            }
        }
        // As in a whole response, text before a call is commentary.
        let after_calls = &self.parts[last_call.map_or(0, |last| last + 1)..];
        let texts = after_calls
            .iter()
            .filter(|part| part.kind == Some(PartKind::Text))
            .flat_map(|part| &part.fragments);
        if texts.clone().next().is_some() {
            let mut held = joined(search.tape, texts);
            search.text(&mut held, place, last_call.is_some());
        }
        if let Some(ending) = ending.filter(|_| !has_cut_a_call) {
            search.end_with(ending, self.last_chunk, place, 0);
        }
        let is_empty =
            self.parts.iter().all(|part| part.kind == Some(PartKind::Text) && part.fragments.is_empty());
        if is_empty
            && search.found.payloads.is_empty()
            && !self.is_superseded
            && schemas.routes().output.is_some()
        {
            search.add(
                Payload::unjudged(self.first_chunk, Problem::EmptyResponse),
                Sighting::default(),
                place,
            );
        }
        found
    }

    /// Whether it has only text, which does not start like JSON.
    pub(super) fn is_prose(&self) -> bool {
        let is_prose = |part: &Part| {
            part.fragments.first().is_none_or(|first| !first.text.trim_start().starts_with(['{', '[']))
        };
        self.parts.iter().all(|part| part.kind == Some(PartKind::Text) && is_prose(part))
    }
}

impl Part {
    fn is_by_path(&self) -> bool {
        self.fragments.first().is_some_and(|first| first.value_at.is_some())
    }

    /// A block that is closed with no fragment has no arguments, if its stream `has_ended_well`.
    fn arguments(&self, tape: &mut Tape, target: Target, has_ended_well: bool) -> Payload {
        if self.is_by_path() {
            return self.arguments_by_path(tape, target);
        }
        if self.fragments.is_empty() && self.is_closed && has_ended_well {
            return arguments::none(tape, self.span, target);
        }
        let empty = [Fragment { text: String::new(), span: self.span, value_at: None }];
        let mut held =
            joined(tape, if self.fragments.is_empty() { &empty[..] } else { &self.fragments }.iter());
        arguments::from_text(tape, &mut held, target)
    }

    /// A string may come in several pieces with one path.
    fn arguments_by_path(&self, tape: &mut Tape, target: Target) -> Payload {
        let mut entries = Vec::new();
        for pieces in self.fragments.chunk_by(|first, next| first.value_at == next.value_at) {
            let Some((path, is_string)) = &pieces[0].value_at else { continue };
            let text = String::from_iter(pieces.iter().map(|piece| &*piece.text));
            let span = pieces.iter().fold(pieces[0].span, |all, piece| all.to(piece.span));
            let Some(value) = tape.push_json(&if *is_string { quote(&text) } else { text }, span) else {
                return Payload::unjudged(span, Problem::StreamFragment);
            };
            entries.push((&path[..], value));
        }
        let arguments = nest(tape, &entries);
        Payload::of_value(tape, arguments, target)
    }
}

fn joined<'a>(tape: &Tape, fragments: impl Iterator<Item = &'a Fragment> + Clone) -> Held {
    tape.held_in(fragments.map(|fragment| (&*fragment.text, fragment.span)))
}
