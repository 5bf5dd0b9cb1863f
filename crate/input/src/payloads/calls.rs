//! Finds the tool calls and JSON output in an API response, and whether it was refused or cut short.

use ajar_engine::{
    json::{Kind, NodeId, Span, SyntaxError, Tape, key_of, value_of},
    report::Problem,
};

use super::{recognise::telling_key, stop_reason::StopReason};
use crate::notation::fence;

#[derive(Clone, Debug)]
pub struct Payload {
    pub span: Span,
    /// The tool that is called.
    pub tool: Option<String>,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub enum Content {
    Value(NodeId),
    Unreadable(SyntaxError),
    /// There is nothing to judge, and this is why.
    Nothing(Problem),
}

/// Keys that lead from a response towards its calls, in either spelling.
const PATHS: [&str; 10] = [
    "choices",
    "candidates",
    "message",
    "messages",
    "output",
    "steps",
    "content",
    "parts",
    "tool_calls",
    "params",
];
/// Keys under which logs and batch results keep a response.
pub(super) const ENVELOPES: [&str; 4] = ["response", "body", "result", "message"];
/// Keys whose value is a call.
const CALLS: [&str; 4] = ["function", "function_call", "functionCall", "toolUse"];
const STOPS: [&str; 4] = ["finish_reason", "finishReason", "stop_reason", "stopReason"];

/// Whether it is a turn of a conversation, or a block of a turn, such as lie between the calls in a list.
pub fn is_message(tape: &Tape, node: NodeId) -> bool {
    let has = |name| tape.get(node, name).is_some();
    (has("role") && (has("content") || has("parts")))
        || (has("text") && tape.keys(node).count() == 1)
        || matches!(
            string(tape, node, "type"),
            Some(
                "text"
                    | "thinking"
                    | "redacted_thinking"
                    | "reasoning"
                    | "tool_result"
                    | "function_call_output"
            )
        )
}

pub(super) fn is_stream_event(tape: &Tape, node: NodeId) -> bool {
    string(tape, node, "type").is_some_and(|kind| match kind.strip_prefix("response.") {
        Some("completed" | "incomplete" | "failed") => false,
        Some(_) => ["sequence_number", "output_index"].iter().any(|name| tape.get(node, name).is_some()),
        None => {
            kind.starts_with("content_block_")
                || matches!(kind, "message_start" | "message_delta" | "message_stop")
        }
    })
}

/// The message of an error that an API sent in place of a response.
pub(super) fn api_error(tape: &Tape, node: NodeId) -> Option<NodeId> {
    let error = tape.get(node, "error")?;
    let message = tape.get(error, "message").filter(|&message| tape.kind(message) == Kind::String)?;
    let is_alone = tape.keys(node).all(|key| matches!(tape.text(key), "error" | "type" | "request_id"));
    (is_alone && ["type", "status"].iter().any(|name| tape.get(error, name).is_some())).then_some(message)
}

pub(super) fn is_typed_call(tape: &Tape, node: NodeId) -> bool {
    matches!(string(tape, node, "type"), Some("tool_use" | "function_call"))
        && string(tape, node, "name").is_some()
}

fn string<'tape>(tape: &'tape Tape, node: NodeId, name: &str) -> Option<&'tape str> {
    tape.string(tape.get(node, name)?)
}

/// The payloads of a response: at least one. If `expects_text`, prose is a broken payload and not just an answer.
pub fn unwrap(tape: &mut Tape, mut response: NodeId, expects_text: bool) -> Vec<Payload> {
    while let Some(key) = telling_key(tape, response, true).filter(|&key| {
        ENVELOPES.contains(&tape.text(key)) && !STOPS.iter().any(|name| tape.get(response, name).is_some())
    }) {
        response = value_of(key);
    }
    let alternatives = ["choices", "candidates"].iter().find_map(|name| tape.get(response, name));
    let mut answers: Vec<_> = alternatives.into_iter().flat_map(|list| tape.items(list)).collect();
    if answers.is_empty() {
        answers.push(response);
    }
    let payloads = answers.into_iter().flat_map(|answer| {
        let mut found = Found::default();
        found.visit(tape, answer);
        found.payloads(tape, answer, expects_text)
    });
    payloads.collect()
}

#[derive(Default)]
struct Found {
    calls: Vec<NodeId>,
    texts: Vec<NodeId>,
    /// The refusal's own words, or the reason given.
    refusal: Option<NodeId>,
    truncation: Option<NodeId>,
    failure: Option<NodeId>,
    is_fragment: bool,
}

impl Found {
    fn visit(&mut self, tape: &Tape, node: NodeId) {
        if tape.kind(node) != Kind::Object {
            return tape.items(node).for_each(|item| self.visit(tape, item));
        }
        if is_stream_event(tape, node) {
            self.is_fragment = true;
            return;
        }
        let present = |name: &str| tape.get(node, name).filter(|&value| tape.kind(value) != Kind::Null);
        let nested = |outer: &[&str], inner: &[&str]| {
            outer.iter().find_map(|name| inner.iter().find_map(|inner| tape.get(present(name)?, inner)))
        };
        if matches!(string(tape, node, "role"), Some("user" | "tool" | "system"))
            || string(tape, node, "type").is_some_and(is_internal)
            || (present("jsonrpc").is_some() && string(tape, node, "method") != Some("tools/call"))
        {
            return;
        }
        let reasons = STOPS
            .into_iter()
            .chain(["status"])
            .filter_map(present)
            .chain(nested(&["incomplete_details"], &["reason"]));
        for reason in reasons {
            match tape.string(reason).and_then(StopReason::named) {
                Some(StopReason::Refused) => self.refusal = Some(reason),
                Some(StopReason::Truncated) => self.truncation = Some(reason),
                Some(StopReason::Failed) => self.failure = Some(reason),
                None => {}
            }
        }
        self.failure = api_error(tape, node).or(self.failure);
        let words = present("refusal")
            .or(nested(&["stop_details"], &["explanation"]).filter(|_| self.refusal.is_some()))
            .or(nested(&["promptFeedback", "prompt_feedback"], &["blockReason", "block_reason"]));
        self.refusal =
            words.filter(|&words| tape.string(words).is_some_and(|words| !words.is_empty())).or(self.refusal);
        self.is_fragment |= present("delta").is_some();
        if string(tape, node, "name").is_some()
            && (is_typed_call(tape, node)
                || ["arguments", "args"].into_iter().any(|name| present(name).is_some()))
        {
            return self.calls.push(node);
        }
        let is_mcp = string(tape, node, "method") == Some("tools/call");
        self.calls.extend(
            CALLS
                .into_iter()
                .chain(is_mcp.then_some("params"))
                .filter_map(present)
                .filter(|&call| string(tape, call, "name").is_some()),
        );
        let is_thought = present("thought").is_some_and(|flag| tape.boolean(flag) == Some(true));
        self.texts.extend(
            ["text", "content"]
                .into_iter()
                .filter_map(present)
                .filter(|&text| !is_thought && tape.string(text).is_some_and(|text| !text.trim().is_empty())),
        );
        PATHS.into_iter().filter(|_| !is_mcp).filter_map(present).for_each(|inner| self.visit(tape, inner));
    }

    fn payloads(self, tape: &mut Tape, answer: NodeId, expects_text: bool) -> Vec<Payload> {
        let nothing = |tape: &Tape, at: NodeId, problem| Payload {
            span: tape.node(at).span(),
            tool: None,
            content: Content::Nothing(problem),
        };
        let reason = |tape: &Tape, at: NodeId| ajar_engine::json::abridge(tape.text(at), 200);
        if let Some(at) = self.refusal {
            return vec![nothing(tape, at, Problem::Refused { reason: reason(tape, at) })];
        }
        if let Some(at) = self.failure {
            return vec![nothing(tape, at, Problem::ResponseFailed { reason: reason(tape, at) })];
        }
        let mut payloads: Vec<_> = self.calls.iter().map(|&call| arguments(tape, call)).collect();
        let is_json = |text: &&NodeId| {
            let text = tape.text(**text);
            let fenced = fence::first(text).map_or("", |span| &text[span.bytes()]);
            [text, fenced].iter().any(|text| text.trim_start().starts_with(['{', '[']))
        };
        let text = self.texts.iter().find(is_json).or(self.texts.first().filter(|_| expects_text));
        if let Some(&text) = text.filter(|_| payloads.is_empty()) {
            let within = fence::first(tape.text(text))
                .filter(|_| !tape.text(text).trim_start().starts_with(['{', '[']));
            payloads.push(in_string(tape, text, within, None));
        }
        // Generation stops at the end, so whatever came before the last part is whole.
        if let Some(at) = self.truncation {
            let is_whole =
                self.calls.last().is_some_and(|&call| string(tape, call, "status") == Some("completed"));
            let tool = payloads.pop_if(|_| !is_whole).and_then(|last| last.tool);
            payloads
                .push(Payload { tool, ..nothing(tape, at, Problem::Truncated { reason: reason(tape, at) }) });
        }
        if payloads.is_empty() {
            payloads.push(nothing(
                tape,
                answer,
                if self.is_fragment { Problem::StreamFragment } else { Problem::NoCall },
            ));
        }
        payloads
    }
}

/// Whether a block of this type is the model's thinking, or the work of a tool that the API runs itself.
fn is_internal(kind: &str) -> bool {
    matches!(kind, "reasoning" | "thinking")
        || kind.ends_with("_result")
        || (kind.ends_with("_call") && !matches!(kind, "function_call" | "tool_call" | "mcp_call"))
}

fn arguments(tape: &mut Tape, call: NodeId) -> Payload {
    let (tool, span) = (string(tape, call, "name").map(str::to_owned), tape.node(call).span());
    let given =
        ["arguments", "input", "args"].into_iter().find_map(|name| Some((name, tape.get(call, name)?)));
    match given.filter(|&(_, value)| tape.kind(value) != Kind::Null) {
        // Only OpenAI's `arguments` are meant to be a string. Anywhere else, a string is the model's mistake.
        Some(("arguments", value)) if tape.kind(value) == Kind::String && !is_mcp_call(tape, call) => {
            in_string(tape, value, None, tool)
        }
        Some((_, value)) => Payload { span: tape.node(value).span(), tool, content: Content::Value(value) },
        None => Payload { span, tool, content: Content::Value(tape.push_json("{}", span).unwrap_or(call)) },
    }
}

fn is_mcp_call(tape: &Tape, call: NodeId) -> bool {
    call != Tape::ROOT && tape.string(key_of(call)) == Some("params")
}

/// The payload that a string holds as JSON text, or that lies `within` it.
fn in_string(tape: &mut Tape, string: NodeId, within: Option<Span>, tool: Option<String>) -> Payload {
    let within = within.unwrap_or(Span::new(0, tape.text(string).len()));
    let unreadable =
        |tape: &Tape| Content::Unreadable(tape.held_error(string, within).expect("it has just failed"));
    Payload {
        span: tape.node(string).span(),
        tool,
        content: tape.push_held(string, within).map_or_else(|| unreadable(tape), Content::Value),
    }
}
