//! The parts of the Vercel AI SDK's streams.

use super::{Chunk, PartKind, PartUpdate};
use crate::payloads::log::fields::{Field, Fields, identifier};

impl Chunk<'_> {
    /// Each call also comes whole, which then takes the place of its chunks.
    pub(super) fn ai_sdk(&mut self, event: &str, fields: &Fields) -> bool {
        let (tape, node) = (self.tape, self.node);
        let id = || identifier(tape, fields.first(&[Field::CallId, Field::Id]));
        let part = || PartUpdate { index: id().unwrap_or_default(), id: id(), ..PartUpdate::default() };
        match event {
            "tool-input-start" | "tool-call-streaming-start" => {
                self.part(PartUpdate {
                    kind: PartKind::call(fields.string(tape, Field::ToolName), None, id()),
                    ..part()
                });
            }
            "tool-input-delta" | "tool-call-delta" => {
                self.part(PartUpdate {
                    fragment: self.fragment(node, &["delta", "inputTextDelta", "argsTextDelta"]),
                    ..part()
                });
            }
            "tool-input-end" => self.part(PartUpdate { closes: true, ..part() }),
            "text-delta" => self.words(
                "text".to_owned(),
                PartKind::Text,
                self.fragment(node, &["text", "delta", "textDelta"]),
            ),
            "finish-step" | "step-finish" => self.end(fields.get(Field::Stop)),
            // It repeats the reason of the last step.
            "finish" if fields.first(&[Field::Content, Field::Calls, Field::Stamp]).is_none() => {
                self.end(None)
            }
            "start-step" | "step-start" | "text-start" | "text-end" | "reasoning-start"
            | "reasoning-delta" | "reasoning-end" => {}
            _ => return false,
        }
        true
    }
}
