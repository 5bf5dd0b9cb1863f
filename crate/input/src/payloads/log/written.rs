//! Calls that a model wrote into its answer, so that the API delivered none.

use ajar_engine::{
    json::{Held, Kind, NodeId, Span, abridge},
    report::{Hint, Problem},
};

use super::{
    Search,
    arguments::{SENT, parsed},
    fields::{Field, Fields},
    mentions::{is_in_a_name, named_tool},
};
use crate::{
    payloads::{Malformed, Payload, Target, lines},
    routes::{Callee, Routes},
};

/// What open models write before a call, when their server fails to take it out of the text. A name may follow.
const CALL_TAGS: [&str; 9] = [
    "<tool_call>",
    "[TOOL_CALLS]",
    "<|python_tag|>",
    "<function_call>",
    "<function=",
    "<invoke name=\"",
    "<tool_name>",
    "to=functions.",
    "Action: ",
];
/// The first characters of those, and of JSON.
const STARTS: [char; 5] = ['{', '<', '[', 't', 'A'];

/// A quick test that most prose fails.
pub fn may_hold_a_tag(text: &str) -> bool {
    memchr::memchr3(b'<', b'[', b'{', text.as_bytes()).is_some()
}

/// The name after the tag that starts a text, which is empty if there is none. Nothing if no tag starts it.
fn tag<'text>(text: &'text str, routes: &Routes) -> Option<&'text str> {
    let name_at = |at: usize| text[at..].split(|next| !is_in_a_name(next)).next().unwrap_or_default();
    if let Some(tag) = CALL_TAGS.iter().find(|tag| text.starts_with(**tag)) {
        let (name, rest) = (name_at(tag.len()), text[tag.len()..].trim_start());
        let is_a_call = if tag.ends_with(' ') {
            routes.knows(name)
        } else {
            !name.is_empty() || rest.starts_with(['{', '['])
        };
        return is_a_call.then_some(name);
    }
    // A tool's own name may be the tag, as in `<open_note>` or `[open_note(…)]`.
    let closer = if text.starts_with('<') { '>' } else { text.starts_with('[').then_some('(')? };
    Some(name_at(1)).filter(|name| text[1 + name.len()..].starts_with(closer) && routes.knows(name))
}

impl Search<'_> {
    /// The calls that are written out in a text from the byte `from` on: after a tag, or as JSON that names a tool.
    /// In `commentary` only the first kind counts, since it may well quote the call that follows it.
    pub(super) fn written_calls(
        &mut self,
        held: &mut Held,
        mut from: usize,
        commentary: bool,
    ) -> Vec<Payload> {
        let (routes, mut calls, start) =
            (self.schemas.routes(), Vec::new(), held.text()[from..].trim_start());
        // An answer in JSON may quote a tag, and may look like a call to no tool.
        if !routes.has_tools() && start.starts_with(['{', '[']) && tag(start, routes).is_none() {
            return calls;
        }
        let first = held.text().len() - start.len();
        // Where the tag is that no call has followed yet, and the name in it.
        let (mut open, mut has_tags): (Option<(usize, String)>, _) = (None, false);
        while let Some(at) = held.text()[from..].find(STARTS).map(|length| from + length) {
            from = at + 1;
            if let Some(name) = tag(&held.text()[at..], routes) {
                if let Some((earlier, name)) = open.take().filter(|(_, name)| !name.is_empty()) {
                    calls.push(written(held, Span::new(earlier, at), &name, None));
                }
                (open, has_tags) = (Some((at, name.to_owned())), true);
            } else if held.text()[at..].starts_with('{') && (has_tags || (routes.has_tools() && !commentary))
            {
                let Some((value, end)) = self.tape.push_held_from(held, at) else {
                    from = lines::broken_end(held.text(), at).max(from);
                    let name = broken_call(&held.text()[at..from], routes)
                        .filter(|_| open.as_ref().is_none_or(|(_, name)| name.is_empty()));
                    open = name.map(|name| (at, name.to_owned())).or(open);
                    continue;
                };
                let is_all = at == first && held.text()[end..].trim().is_empty() && routes.output.is_none();
                let call = match open.take() {
                    Some((tag, name))
                        if !name.is_empty() && at - tag < SENT && is_all_arguments(&held.text()[tag..at]) =>
                    {
                        Some((name, value))
                    }
                    still_open => {
                        open = still_open;
                        self.as_written_call(value)
                            .filter(|(name, _)| has_tags || is_all || routes.knows(name))
                    }
                };
                if let Some((name, meant)) = call {
                    calls.push(written(held, Span::new(at, end), &name, Some(meant)));
                    open = None;
                }
                from = end;
            }
        }
        calls.extend(open.map(|(at, name)| written(held, Span::new(at, held.text().len()), &name, None)));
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
        Some((name, parsed(self.tape, given)))
    }
}

/// Whether JSON that follows this text, from a tag with a name on, is all of the arguments and not one's value.
fn is_all_arguments(before: &str) -> bool {
    let before = before.trim_end();
    before.ends_with("<arguments>")
        || before.ends_with("<|message|>")
        || (before.matches('<').count() <= 1 && !before.contains('('))
}

/// The tool that broken JSON calls.
fn broken_call<'text>(text: &'text str, routes: &Routes) -> Option<&'text str> {
    ["arguments", "parameters"].iter().any(|key| text.contains(key)).then(|| named_tool(text, routes))?
}

fn written(held: &Held, within: Span, name: &str, meant: Option<NodeId>) -> Payload {
    let target = match name {
        "" => Target::Picked,
        _ => Target::Call(Callee { name: name.to_owned(), namespace: None }),
    };
    let how = if meant.is_some() { Hint::WrittenAsText } else { Hint::WrittenAsMarkup };
    Payload {
        sent: Some(abridge(&held.text()[within.bytes()], SENT)),
        malformed: Some(Malformed::new(how, meant)),
        ..Payload::new(held.typed(within), target, Problem::CallAsText.into())
    }
}
