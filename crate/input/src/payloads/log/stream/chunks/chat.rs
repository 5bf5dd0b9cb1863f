//! Chat Completions' chunks, and LangChain's, which number their calls in the same way.

use ajar_engine::json::{Kind, NodeId};

use super::{Chunk, Fragment, PartKind, PartUpdate, Update};
use crate::payloads::log::fields::{Field, Fields, any_of, identifier, present, string};

impl Chunk<'_> {
    /// One choice of a Chat Completions chunk.
    pub(super) fn chat(&mut self, choice: &Fields, has_usage: bool) {
        let (tape, delta) = (self.tape, choice.get(Field::Delta).unwrap_or(self.node));
        // The first chunk has only the role. So has the one with the usage, which some servers send after the end.
        if !has_usage && present(tape, delta, "role").is_some() {
            self.updates.push(Update::Open);
        }
        self.words("text".to_owned(), PartKind::Text, self.fragment(delta, &["content"]));
        self.words("refusal".to_owned(), PartKind::Refusal, self.fragment(delta, &["refusal"]));
        for call in
            any_of(tape, delta, &["tool_calls", "toolCalls"]).into_iter().flat_map(|calls| tape.items(calls))
        {
            self.indexed_call(call, tape.get(call, "function").unwrap_or(call));
        }
        if let Some(call) = present(tape, delta, "function_call") {
            self.indexed_call(call, call);
        }
        if choice.string(tape, Field::Stop).is_some_and(|reason| !reason.is_empty()) {
            self.end(choice.get(Field::Stop));
        }
    }

    /// LangChain's chunk also has `tool_calls`, which are guesses from its own fragments alone.
    pub(super) fn langchain(&mut self, fields: &Fields, calls: NodeId) -> bool {
        let tape = self.tape;
        let blocks = fields.get(Field::Content).into_iter().flat_map(|blocks| tape.items(blocks));
        for text in
            fields.get(Field::Content).into_iter().chain(blocks.filter_map(|block| tape.get(block, "text")))
        {
            self.words("text".to_owned(), PartKind::Text, Fragment::of(tape, Some(text)));
        }
        tape.items(calls).for_each(|call| self.indexed_call(call, call));
        let metadata = present(tape, self.node, "response_metadata");
        let reason = metadata
            .and_then(|metadata| any_of(tape, metadata, &["finish_reason", "stop_reason", "stopReason"]));
        if reason.is_some() || string(tape, self.node, "chunk_position") == Some("last") {
            self.end(reason);
        }
        tape.kind(calls) == Kind::Array
    }

    /// A piece of a call that has its own `index` and `id`, and whose `function` has its name and arguments.
    fn indexed_call(&mut self, call: NodeId, function: NodeId) {
        let (tape, given) = (self.tape, any_of(self.tape, function, &["arguments", "args"]));
        let kind =
            PartKind::call(string(tape, function, "name"), None, identifier(tape, tape.get(call, "id")));
        let fragment = Fragment::of(tape, given).or_else(|| self.whole_object(given));
        self.part(PartUpdate { index: self.index(call, "index"), kind, fragment, ..PartUpdate::default() });
    }
}
