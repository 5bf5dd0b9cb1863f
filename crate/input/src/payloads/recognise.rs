//! Tells an API response or a tool call from a payload. Every row is asked, so a test runs only where its key is.

use std::sync::LazyLock;

use ajar_engine::json::{NameTable, NodeId, Tape, value_of};

use super::calls::{ENVELOPES, api_error, is_stream_event, is_typed_call};

/// A key that may give a response away: `node` is its object, and `value` its value.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    tape: &'a Tape,
    node: NodeId,
    value: NodeId,
    has_tools: bool,
}

impl Candidate<'_> {
    fn has(self, node: NodeId, names: &[&str]) -> bool {
        names.iter().any(|name| self.tape.get(node, name).is_some())
    }

    fn is_beside(self, names: &[&str]) -> bool {
        self.has(self.node, names)
    }

    fn holds(self, names: &[&str]) -> bool {
        self.has(self.value, names)
    }

    fn first_has(self, list: NodeId, names: &[&str]) -> bool {
        self.tape.items(list).next().is_some_and(|item| self.has(item, names))
    }

    fn says(self, words: &str) -> bool {
        self.tape.string(self.value) == Some(words)
    }
}

type Test = fn(Candidate) -> bool;

/// The keys that give a response or a call away, and when they do.
const SIGNS: [(&[&str], Test); 17] = [
    (&["choices"], |key| key.first_has(key.value, &["message", "delta", "finish_reason"])),
    (&["candidates"], |key| {
        let has_parts =
            |item| key.tape.get(item, "content").is_some_and(|content| key.has(content, &["parts"]));
        key.first_has(key.value, &["finishReason", "finish_reason"])
            || key.tape.items(key.value).any(has_parts)
    }),
    (&["promptFeedback", "prompt_feedback"], |key| key.holds(&["blockReason", "block_reason"])),
    (&["output", "steps"], |key| {
        key.holds(&["message"])
            || (key.first_has(key.value, &["type"]) && key.is_beside(&["status", "model"]))
            || key.tape.items(key.value).any(|item| is_typed_call(key.tape, item))
    }),
    (&["object"], |key| key.says("response") && key.is_beside(&["output"])),
    (&["stop_reason", "stopReason"], |key| key.is_beside(&["content", "output"])),
    (&["role"], |key| {
        let has_blocks = |content| key.first_has(content, &["type", "toolUse"]);
        (key.says("assistant") || key.says("model"))
            && (key.is_beside(&["refusal", "parts"])
                || key.tape.get(key.node, "content").is_some_and(has_blocks))
    }),
    (&["tool_calls"], |key| key.first_has(key.value, &["function", "args"])),
    (&["method"], |key| key.says("tools/call")),
    // An MCP log has results and notifications between its calls.
    (&["jsonrpc"], |key| key.has_tools && key.says("2.0")),
    // The types of calls and events have `_` or `.` in them, which rules out most payloads at once.
    (&["type"], |Candidate { tape, node, value, .. }| {
        tape.string(value).is_some_and(|kind| kind.bytes().any(|byte| matches!(byte, b'_' | b'.')))
            && (is_typed_call(tape, node) || is_stream_event(tape, node))
    }),
    (&["messages"], |key| {
        let mut turns = key.tape.items(key.value);
        turns.any(|turn| key.has(turn, &["role"]) && telling_key(key.tape, turn, key.has_tools).is_some())
    }),
    (&["error"], |key| api_error(key.tape, key.node).is_some()),
    (&["function", "function_call"], |key| key.holds(&["name"]) && key.holds(&["arguments", "args"])),
    (&["functionCall", "toolUse"], |key| key.holds(&["name"])),
    // A bare `name` with `arguments` counts only where there are tools to name.
    (&["arguments", "args"], |key| key.has_tools && key.is_beside(&["name"])),
    (&ENVELOPES, |key| telling_key(key.tape, key.value, key.has_tools).is_some()),
];

/// The keys of [`SIGNS`], each with the index of its sign.
static SIGN_KEYS: LazyLock<NameTable> = LazyLock::new(|| {
    let mut table = NameTable::default();
    for (index, (names, _)) in SIGNS.iter().enumerate() {
        names.iter().for_each(|name| table.insert(name, index));
    }
    table
});

/// The key by which the value on the tape is unmistakably a response or a call, if it is one.
pub fn telling_key(tape: &Tape, node: NodeId, has_tools: bool) -> Option<NodeId> {
    SIGN_KEYS.find_key(tape, node, &|key, sign| {
        let (_, test) = SIGNS[sign];
        test(Candidate { tape, node, value: value_of(key), has_tools })
    })
}
