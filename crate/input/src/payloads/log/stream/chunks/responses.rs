//! The events of OpenAI's Responses, which send each call up to four times.

use ajar_engine::json::NodeId;

use super::{Chunk, Ending, Fragment, PartKind, PartUpdate, Update};
use crate::payloads::log::fields::{identifier, present, string};

impl Chunk<'_> {
    pub(super) fn responses(&mut self, event: &str, response: Option<NodeId>) {
        let (tape, node) = (self.tape, self.node);
        let item = present(tape, node, "item");
        let id = identifier(tape, item.map_or(tape.get(node, "item_id"), |item| tape.get(item, "id")));
        let index = identifier(tape, tape.get(node, "output_index")).or(id.clone()).unwrap_or_default();
        let part = PartUpdate { index, id, ..PartUpdate::default() };
        match (event, item, response) {
            ("created", ..) => self.updates.push(Update::Begin),
            ("completed" | "incomplete" | "failed" | "done", _, Some(response)) => {
                let has_output =
                    tape.get(response, "output").is_some_and(|items| tape.items(items).next().is_some());
                let reason = present(tape, response, "incomplete_details")
                    .and_then(|details| string(tape, details, "reason"));
                let ending = reason.and_then(Ending::named).or_else(|| Ending::named(event));
                self.updates.push(if has_output { Update::Superseded } else { Update::End(ending) });
            }
            ("output_item.added" | "output_item.done", Some(item), _) => {
                let is_whole = event.ends_with("done");
                let closes = is_whole && string(tape, item, "status") != Some("incomplete");
                let fragment =
                    self.fragment(item, &["arguments", "input"]).or_else(|| self.message_text(item));
                self.part(PartUpdate { kind: Some(self.kind_of(item)), fragment, is_whole, closes, ..part });
            }
            ("output_text.delta", ..) => self.part(PartUpdate {
                kind: Some(PartKind::Text),
                fragment: self.fragment(node, &["delta"]),
                ..part
            }),
            ("refusal.delta", ..) => {
                self.words("refusal".to_owned(), PartKind::Refusal, self.fragment(node, &["delta"]))
            }
            _ if event.ends_with("_arguments.delta") => {
                self.part(PartUpdate { fragment: self.fragment(node, &["delta"]), ..part })
            }
            _ if event.ends_with("_arguments.done") => {
                let (kind, fragment) = (
                    PartKind::call(string(tape, node, "name"), None, None),
                    self.fragment(node, &["arguments"]),
                );
                self.part(PartUpdate { kind, fragment, is_whole: true, closes: true, ..part });
            }
            _ => {}
        }
    }

    /// The text of a message that has only one part.
    fn message_text(&self, item: NodeId) -> Option<Fragment> {
        let mut parts = self.tape.items(self.tape.get(item, "content")?);
        let (only, None) = (parts.next()?, parts.next()) else { return None };
        self.fragment(only, &["text"])
    }
}
