//! Gemini's and Ollama's streams, whose chunks have the shape of a whole response that gives no reason for stopping.

use ajar_engine::{
    json::{Kind, NodeId, Tape},
    report::Problem,
};

use super::{Ending, Event, Family, Fragment, PartKind, PartUpdate, Update};
use crate::payloads::{
    Content, Skip,
    log::{
        Search,
        fields::{Field, Fields, any_of, identifier, string},
        nest::Segment,
        search::Place,
    },
};

/// The response that a value is inside, if it could be a chunk.
#[derive(Clone, Copy)]
pub struct PossibleChunk {
    /// The id of its stream.
    id: Option<NodeId>,
    index: Option<NodeId>,
    is_last: bool,
}

impl PossibleChunk {
    /// What an object is, if it is one of Gemini's candidates or one of Ollama's responses.
    pub fn of(tape: &Tape, fields: &Fields, place: Place) -> Option<Self> {
        if place.key == Some(Field::Choices)
            && place.key_node.is_some_and(|key| tape.text(key) == "candidates")
        {
            let id = place.parent.and_then(|response| any_of(tape, response, &["responseId", "response_id"]));
            return Some(Self {
                id,
                index: tape.get(fields.node, "index"),
                is_last: fields.has(Field::Stop),
            });
        }
        let is_done =
            tape.boolean(fields.get(Field::Message).and_then(|_| tape.get(fields.node, "done"))?)?;
        Some(Self { id: None, index: None, is_last: is_done })
    }

    fn event(self, tape: &Tape, change: Update) -> Event {
        let (id, index) =
            (identifier(tape, self.id), identifier(tape, self.index).filter(|index| index != "0"));
        let stream = (id.is_some() || index.is_some())
            .then(|| format!("{} {}", id.unwrap_or_default(), index.unwrap_or_default()));
        Event { family: Family::Gemini, stream, change }
    }
}

impl Search<'_> {
    /// Adds a message's text to its stream, and says whether that is all that it can be.
    pub(in crate::payloads::log) fn streamed_text(&mut self, strings: &[NodeId], place: Place) -> bool {
        let Some(chunk) = place.chunk else { return false };
        let is_whole = |&[only]: &[NodeId; 1]| {
            let text = self.tape.text(only);
            text.starts_with('{') && text.trim_end().ends_with('}') && Tape::new(text).read_document().is_ok()
        };
        let only_continues = chunk.is_last || <&[_; 1]>::try_from(strings).is_ok_and(is_whole);
        for &text in strings {
            let (kind, fragment) = (Some(PartKind::Text), Fragment::of(self.tape, Some(text)));
            let update = PartUpdate {
                index: "text".to_owned(),
                kind,
                fragment,
                only_continues,
                ..PartUpdate::default()
            };
            self.found.events.push(chunk.event(self.tape, Update::Part(update)));
        }
        if self.schemas.routes().output.is_none() {
            self.note(Skip::Prose);
        }
        !only_continues
    }

    /// Ends the stream of a last chunk. The payloads from `from` on are those inside the chunk.
    pub(in crate::payloads::log) fn end_chunk(&mut self, chunk: PossibleChunk, fields: &Fields, from: usize) {
        if chunk.is_last {
            let ending = fields.string(self.tape, Field::Stop).and_then(Ending::named);
            self.found.events.push(chunk.event(self.tape, Update::End(ending)));
        }
        // A payload that is not a whole call comes from the chunk's text or its ending, and each of those is an event.
        let last_event = self.found.events.len().checked_sub(1);
        for (payload, sighting) in self.found.payloads[from..].iter().zip(&mut self.found.sightings[from..]) {
            sighting.unless_continued = last_event.filter(|_| payload.callee().is_none() || matches!(&payload.content, Content::Nothing(problem, _) if **problem == Problem::CallAsText));
        }
    }

    /// Adds the events of an object that is a piece of a call, whose arguments come one value at a time.
    pub(super) fn partial_call(&mut self, fields: &Fields, place: Place) -> bool {
        let tape = &*self.tape;
        let Some(chunk) =
            place.chunk.filter(|_| place.key == Some(Field::Call) && !fields.has(Field::Arguments))
        else {
            return false;
        };
        let flag = any_of(tape, fields.node, &["willContinue", "will_continue"]);
        let (will_continue, values) = (
            flag.and_then(|flag| tape.boolean(flag)) == Some(true),
            any_of(tape, fields.node, &["partialArgs", "partial_args"]),
        );
        if fields.has(Field::Name) && !will_continue && values.is_none() {
            return false;
        }
        let kind =
            PartKind::call(fields.string(tape, Field::Name), None, identifier(tape, fields.get(Field::Id)));
        let part = || PartUpdate { index: "call".to_owned(), ..PartUpdate::default() };
        let fragments =
            values.into_iter().flat_map(|values| tape.items(values)).map(|value| partial_value(tape, value));
        let updates = [PartUpdate { kind, ..part() }]
            .into_iter()
            .chain(fragments.map(|fragment| PartUpdate { fragment: Some(fragment), ..part() }))
            .chain([PartUpdate { closes: !will_continue, ..part() }]);
        self.found.events.extend(updates.map(|update| chunk.event(tape, Update::Part(update))));
        true
    }
}

/// A value that cannot be placed has no text, which makes its call unknown.
fn partial_value(tape: &Tape, item: NodeId) -> Fragment {
    let path = string(tape, item, "jsonPath").or_else(|| string(tape, item, "json_path")).and_then(segments);
    let given = any_of(
        tape,
        item,
        &["stringValue", "string_value", "numberValue", "number_value", "boolValue", "bool_value"],
    );
    let is_null = || tape.get(item, "nullValue").or_else(|| tape.get(item, "null_value")).is_some();
    let (text, is_string) = match given.filter(|&value| path.is_some() && !tape.kind(value).is_container()) {
        Some(value) => (tape.text(value), tape.kind(value) == Kind::String),
        None if path.is_some() && is_null() => ("null", false),
        None => ("", path.is_some()),
    };
    Fragment {
        text: text.to_owned(),
        span: tape.node(item).span(),
        value_at: Some((path.unwrap_or_default(), is_string)),
    }
}

/// The steps of a JSONPath that names one value, such as `$.files[0]['last name']`.
fn segments(path: &str) -> Option<Vec<Segment>> {
    let (mut rest, mut segments) = (path.strip_prefix('$')?, Vec::new());
    while !rest.is_empty() {
        let (segment, after) = match rest.strip_prefix('.') {
            Some(name) => {
                let (name, after) = name.split_at(name.find(['.', '[']).unwrap_or(name.len()));
                (Segment::Key(name.to_owned()), after)
            }
            None => {
                let (inside, after) = rest.strip_prefix('[')?.split_once(']')?;
                let name = || {
                    Some(Segment::Key(
                        inside.strip_prefix(['\'', '"'])?.strip_suffix(['\'', '"'])?.to_owned(),
                    ))
                };
                (inside.parse().ok().map(Segment::Index).or_else(name)?, after)
            }
        };
        segments.push(segment);
        rest = after;
    }
    Some(segments)
}
