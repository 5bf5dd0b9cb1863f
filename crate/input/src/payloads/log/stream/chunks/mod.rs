//! Each API's chunks, as events.

mod ai_sdk;
mod blocks;
mod chat;
mod responses;

use ajar_engine::json::{NodeId, Tape, key_of};

use super::{Ending, Event, Family, Fragment, PartKind, PartUpdate, Update};
use crate::payloads::{
    Skip,
    log::{
        Search,
        call::API_TYPES,
        fields::{Field, Fields, any_of, identifier, present, string},
        search::Place,
    },
};

/// The events of a line that frames server-sent events.
pub fn in_framing(line: &str) -> Vec<Event> {
    Vec::from_iter(line.contains("[DONE]").then_some(Event {
        family: Family::Chat,
        stream: None,
        change: Update::Done,
    }))
}

impl Search<'_> {
    /// Adds the events of an object that is a chunk of a stream.
    pub(in crate::payloads::log) fn stream_chunk(&mut self, fields: &Fields, place: Place) -> bool {
        let (tape, node, label) = (&*self.tape, fields.node, fields.kind(self.tape));
        let mut chunk = Chunk { tape, node, updates: Vec::new() };
        let mut stream = None;
        let family =
            if place.key == Some(Field::Choices) && fields.has(Field::Delta) && !fields.has(Field::Message) {
                let choice = identifier(tape, tape.get(node, "index")).unwrap_or_default();
                stream = Some(format!("{} {choice}", identifier(tape, place.parent_id).unwrap_or_default()));
                chunk.chat(fields, place.parent.is_some_and(|outer| present(tape, outer, "usage").is_some()));
                Family::Chat
            } else if let Some(inner) = fields.get(Field::Chunk) {
                match tape.text(key_of(inner)) {
                    "tool_call_chunks" if label == "ai" || !chunk.langchain(fields, inner) => return false,
                    "tool_call_chunks" => {
                        stream = Some(identifier(tape, fields.get(Field::Id)).unwrap_or_default());
                        Family::Chat
                    }
                    event => chunk.bedrock(event, inner),
                }
            } else if let Some(event) = label.strip_prefix("response.").filter(|_| {
                any_of(tape, node, &["response", "item", "item_id", "output_index", "delta"]).is_some()
            }) {
                let response = present(tape, node, "response");
                stream = response.and_then(|response| identifier(tape, tape.get(response, "id")));
                chunk.responses(event, response);
                Family::Responses
            } else if label.is_empty() {
                return self.partial_call(fields, place);
            } else if chunk.blocks(label) {
                Family::Blocks
            } else if chunk.ai_sdk(label, fields) {
                Family::AiSdk
            } else {
                return false;
            };
        let is_text = |update: &Update| {
            matches!(update, Update::Part(PartUpdate { kind: Some(PartKind::Text), fragment: Some(_), .. }))
        };
        let is_prose = self.schemas.routes().output.is_none() && chunk.updates.iter().any(is_text);
        // The last chunk may have the whole response.
        let has_the_response = match (family, &chunk.updates[..]) {
            (Family::Responses, []) => tape.get(node, "response").is_some(),
            (_, [Update::Superseded]) | (Family::AiSdk, [Update::End(_)]) => true,
            _ => false,
        };
        self.found.events.extend(chunk.updates.into_iter().map(|change| Event {
            family,
            stream: stream.clone(),
            change,
        }));
        self.note(if is_prose { Skip::Prose } else { Skip::Protocol });
        !has_the_response
    }
}

struct Chunk<'a> {
    tape: &'a Tape,
    node: NodeId,
    updates: Vec<Update>,
}

impl Chunk<'_> {
    fn part(&mut self, update: PartUpdate) {
        self.updates.push(Update::Part(update));
    }

    fn index(&self, node: NodeId, name: &str) -> String {
        identifier(self.tape, self.tape.get(node, name)).unwrap_or_default()
    }

    fn fragment(&self, node: NodeId, names: &[&str]) -> Option<Fragment> {
        Fragment::of(self.tape, any_of(self.tape, node, names))
    }

    /// Adds to a part that is not a call, if there is anything to add.
    fn words(&mut self, index: String, kind: PartKind, fragment: Option<Fragment>) {
        if fragment.is_some() {
            self.part(PartUpdate { index, kind: Some(kind), fragment, ..PartUpdate::default() });
        }
    }

    fn end(&mut self, reason: Option<NodeId>) {
        self.updates.push(Update::End(reason.and_then(|reason| Ending::named(self.tape.string(reason)?))));
    }

    /// Arguments that come at once, as an object with something in it.
    fn whole_object(&self, node: Option<NodeId>) -> Option<Fragment> {
        let node = node.filter(|&node| self.tape.keys(node).next().is_some())?;
        Some(Fragment { text: self.tape.to_json(node), span: self.tape.node(node).span(), value_at: None })
    }

    /// What a block or an item is, by the chunk that starts it.
    fn kind_of(&self, block: NodeId) -> PartKind {
        let (tape, fields) = (self.tape, Fields::of(self.tape, block));
        let id = identifier(tape, fields.first(&[Field::CallId, Field::Id]));
        let kind = match fields.kind(tape) {
            label if API_TYPES.contains(&label) => {
                PartKind::call(fields.string(tape, Field::Name), fields.string(tape, Field::Namespace), id)
            }
            "text" | "message" | "model_output" => {
                (string(tape, block, "phase") != Some("commentary")).then_some(PartKind::Text)
            }
            _ => None,
        };
        kind.unwrap_or(PartKind::Ignored)
    }
}
