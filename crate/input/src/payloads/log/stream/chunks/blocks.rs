//! Streams of numbered blocks: Bedrock's, Anthropic's and those of Gemini's Interactions.

use ajar_engine::json::NodeId;

use super::{Chunk, Family, PartKind, PartUpdate, Update};
use crate::payloads::log::fields::{any_of, identifier, string};

impl Chunk<'_> {
    pub(super) fn bedrock(&mut self, event: &str, body: NodeId) -> Family {
        let (tape, index) = (self.tape, self.index(body, "contentBlockIndex"));
        let inner = any_of(tape, body, &["start", "delta"]).unwrap_or(body);
        match (event, tape.get(inner, "toolUse")) {
            ("messageStart", _) => self.updates.push(Update::Begin),
            ("messageStop", _) => self.end(tape.get(body, "stopReason")),
            ("contentBlockStop", _) => self.part(PartUpdate { index, closes: true, ..PartUpdate::default() }),
            (_, Some(call)) => {
                let kind = PartKind::call(
                    string(tape, call, "name"),
                    None,
                    identifier(tape, tape.get(call, "toolUseId")),
                );
                self.part(PartUpdate {
                    index,
                    kind,
                    fragment: self.fragment(call, &["input"]),
                    ..PartUpdate::default()
                });
            }
            _ => self.words(index, PartKind::Text, self.fragment(inner, &["text"])),
        }
        Family::Blocks
    }

    /// Anthropic's events, and those of Gemini's Interactions.
    pub(super) fn blocks(&mut self, event: &str) -> bool {
        let (tape, node) = (self.tape, self.node);
        let inner = || any_of(tape, node, &["content_block", "step", "delta", "interaction"]).unwrap_or(node);
        match event {
            "message_start" | "interaction.created" => self.updates.push(Update::Begin),
            "content_block_start" | "step.start" => {
                let fragment = self
                    .fragment(inner(), &["text"])
                    .or_else(|| self.whole_object(any_of(tape, inner(), &["input", "arguments"])));
                let (index, kind) = (self.index(node, "index"), Some(self.kind_of(inner())));
                self.part(PartUpdate { index, kind, fragment, ..PartUpdate::default() });
            }
            "content_block_delta" | "step.delta" => match self
                .fragment(inner(), &["partial_json", "arguments"])
            {
                None => {
                    self.words(self.index(node, "index"), PartKind::Text, self.fragment(inner(), &["text"]))
                }
                fragment => self.part(PartUpdate {
                    index: self.index(node, "index"),
                    fragment,
                    ..PartUpdate::default()
                }),
            },
            "content_block_stop" | "step.stop" => self.part(PartUpdate {
                index: self.index(node, "index"),
                closes: true,
                ..PartUpdate::default()
            }),
            "message_delta" | "interaction.completed" => {
                any_of(tape, inner(), &["stop_reason", "status"])
                    .into_iter()
                    .for_each(|reason| self.end(Some(reason)));
            }
            "message_stop" => self.end(None),
            "ping" | "interaction.status_update" => {}
            _ => return false,
        }
        true
    }
}
