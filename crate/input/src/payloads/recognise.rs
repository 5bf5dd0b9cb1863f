//! Tells an API response or a tool call from a payload. Every row is asked, so its keys are first sifted by their hashes.

use std::sync::LazyLock;

use ajar_engine::json::{KeyMap, NodeId, Tape, value_of};

use super::calls::{ENVELOPES, api_error, is_stream_event, is_typed_call};

/// A key and the value it is in.
#[derive(Clone, Copy)]
struct Clue<'a> {
    tape: &'a Tape,
    node: NodeId,
    value: NodeId,
    has_tools: bool,
}

impl Clue<'_> {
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

type Test = fn(Clue) -> bool;

/// The keys that give a response or a call away, and when they do.
const SIGNS: [(&[&str], Test); 17] = [
    (&["choices"], |clue| clue.first_has(clue.value, &["message", "delta", "finish_reason"])),
    (&["candidates"], |clue| {
        let has_parts =
            |item| clue.tape.get(item, "content").is_some_and(|content| clue.has(content, &["parts"]));
        clue.first_has(clue.value, &["finishReason", "finish_reason"])
            || clue.tape.items(clue.value).any(has_parts)
    }),
    (&["promptFeedback", "prompt_feedback"], |clue| clue.holds(&["blockReason", "block_reason"])),
    (&["output", "steps"], |clue| {
        clue.holds(&["message"])
            || (clue.first_has(clue.value, &["type"]) && clue.is_beside(&["status", "model"]))
            || clue.tape.items(clue.value).any(|item| is_typed_call(clue.tape, item))
    }),
    (&["object"], |clue| clue.says("response") && clue.is_beside(&["output"])),
    (&["stop_reason", "stopReason"], |clue| clue.is_beside(&["content", "output"])),
    (&["role"], |clue| {
        let has_blocks = |content| clue.first_has(content, &["type", "toolUse"]);
        (clue.says("assistant") || clue.says("model"))
            && (clue.is_beside(&["refusal", "parts"])
                || clue.tape.get(clue.node, "content").is_some_and(has_blocks))
    }),
    (&["tool_calls"], |clue| clue.first_has(clue.value, &["function", "args"])),
    (&["method"], |clue| clue.says("tools/call")),
    // An MCP log has results and notifications between its calls.
    (&["jsonrpc"], |clue| clue.has_tools && clue.says("2.0")),
    // Most payloads that have a `type` come no further than its punctuation.
    (&["type"], |Clue { tape, node, value, .. }| {
        tape.string(value).is_some_and(|kind| kind.bytes().any(|byte| matches!(byte, b'_' | b'.')))
            && (is_typed_call(tape, node) || is_stream_event(tape, node))
    }),
    (&["messages"], |clue| {
        let mut turns = clue.tape.items(clue.value);
        turns.any(|turn| clue.has(turn, &["role"]) && telling_key(clue.tape, turn, clue.has_tools).is_some())
    }),
    (&["error"], |clue| api_error(clue.tape, clue.node).is_some()),
    (&["function", "function_call"], |clue| clue.holds(&["name"]) && clue.holds(&["arguments", "args"])),
    (&["functionCall", "toolUse"], |clue| clue.holds(&["name"])),
    // A bare `name` with `arguments` counts only where there are tools to name.
    (&["arguments", "args"], |clue| clue.has_tools && clue.is_beside(&["name"])),
    (&ENVELOPES, |clue| telling_key(clue.tape, clue.value, clue.has_tools).is_some()),
];

/// The tests of [`SIGNS`], by key.
static TESTS: LazyLock<KeyMap<Vec<Test>>> = LazyLock::new(|| {
    let mut tests = KeyMap::<Vec<Test>>::default();
    for (names, test) in SIGNS {
        names.iter().for_each(|name| tests.get_or_default(name).push(test));
    }
    tests
});

/// The key by which the value on the tape is unmistakably a response or a call, if it is one.
pub fn telling_key(tape: &Tape, node: NodeId, has_tools: bool) -> Option<NodeId> {
    let tests = &*TESTS;
    tape.keys(node).find(|&key| {
        let clue = Clue { tape, node, value: value_of(key), has_tools };
        tests.get(tape, key).is_some_and(|tests| tests.iter().any(|test| test(clue)))
    })
}
