//! Calls that a model wrote into its answer, so that the API delivered none.

use ajar_engine::{
    json::{Held, Kind, NodeId, Span, abridge},
    report::{Hint, Problem},
};

use super::{
    Search,
    arguments::SENT,
    fields::{Field, Fields},
};
use crate::{
    payloads::{Content, Malformed, Payload, Target},
    routes::Callee,
};

/// What open models write before a call, when their server fails to take it out of the text.
const CALL_TAGS: [&str; 6] =
    ["<tool_call>", "[TOOL_CALLS]", "<|python_tag|>", "<function_call>", "<function=", "<invoke name=\""];

impl Search<'_> {
    /// The calls that are written out in a text from the byte `from` on: after a tag, or as JSON that names a tool.
    pub(super) fn written_calls(&mut self, held: &mut Held, mut from: usize) -> Vec<Payload> {
        let (routes, mut calls) = (self.schemas.routes(), Vec::new());
        let first_tag = CALL_TAGS.iter().filter_map(|tag| Some(from + held.text()[from..].find(tag)?)).min();
        // An answer in JSON may quote a tag, and may look like a call to no tool.
        let is_tagged =
            first_tag.is_some_and(|at| !held.text()[from..at].trim_start().starts_with(['{', '[']));
        if !is_tagged && !routes.has_tools() {
            return calls;
        }
        let mut add = |held: &Held, within: Span, name: &str, meant: Option<NodeId>| {
            let target = Target::Call(Callee { name: name.to_owned(), namespace: None });
            let how = if meant.is_some() { Hint::WrittenAsText } else { Hint::WrittenAsMarkup };
            calls.push(Payload {
                sent: Some(abridge(&held.text()[within.bytes()], SENT)),
                malformed: Some(Malformed { how, meant }),
                ..Payload::new(
                    held.typed(within),
                    if name.is_empty() { Target::Picked } else { target },
                    Content::Nothing(Problem::CallAsText, None),
                )
            });
        };
        // The tag that no call has followed yet, and the name in it.
        let mut open: Option<(Span, String)> = None;
        while let Some(at) = held.text()[from..].find(['{', '<', '[']).map(|length| from + length) {
            from = at + 1;
            if let Some(tag) = CALL_TAGS.iter().find(|tag| is_tagged && held.text()[at..].starts_with(**tag))
            {
                let rest = &held.text()[at + tag.len()..];
                let name = rest
                    .split(|next: char| !next.is_alphanumeric() && !"_-.".contains(next))
                    .next()
                    .unwrap_or_default();
                if let Some((earlier, name)) = open.take().filter(|(_, name)| !name.is_empty()) {
                    add(held, Span { end: at as u32, ..earlier }, &name, None);
                }
                open = Some((Span::new(at, held.text().len()), name.to_owned()));
            } else if held.text()[at..].starts_with('{')
                && let Some((value, end)) = self.tape.push_held_from(held, at)
            {
                from = end;
                let named_by_tag = open.as_ref().filter(|(tag, name)| {
                    !name.is_empty() && !held.text()[tag.start as usize..at].contains("<parameter")
                });
                let call = match named_by_tag {
                    Some((_, name)) => Some((name.clone(), value)),
                    None => self.as_written_call(value).filter(|(name, _)| is_tagged || routes.knows(name)),
                };
                if let Some((name, meant)) = call {
                    add(held, Span::new(at, end), &name, Some(meant));
                    open = None;
                }
            }
        }
        if let Some((within, name)) = open {
            add(held, within, &name, None);
        }
        calls
    }

    /// The name and the arguments of an object that is written as a call.
    fn as_written_call(&mut self, node: NodeId) -> Option<(String, NodeId)> {
        let outer = Fields::of(self.tape, node);
        let inner = outer
            .first(&[Field::Function, Field::Call])
            .filter(|&inner| self.tape.kind(inner) == Kind::Object);
        let fields = inner.map_or(outer, |inner| Fields::of(self.tape, inner));
        let name = self
            .tape
            .string(fields.first(&[Field::Name, Field::ToolName, Field::Action, Field::Function])?)?
            .to_owned();
        let given = fields.first(&[Field::Arguments, Field::Parameters, Field::Input])?;
        let parsed = (self.tape.kind(given) == Kind::String).then(|| self.tape.push_parsed(given)).flatten();
        Some((name, parsed.unwrap_or(given)))
    }
}
