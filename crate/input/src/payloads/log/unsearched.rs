//! The objects in which no call or answer may be looked for: results, users' turns, definitions and protocol.

use ajar_engine::json::Tape;

use super::{
    Search,
    fields::{Field, Fields},
    search::Place,
};
use crate::payloads::Skip;

/// MCP's methods other than `tools/call` start with these. A prompt is asked for just as a tool is called.
const MCP_METHODS: [&str; 8] = [
    "initialize",
    "ping",
    "tools/",
    "prompts/",
    "resources/",
    "completion/",
    "notifications/",
    "elicitation/",
];

/// The blocks that are the model's thinking, or the work of a tool that the API runs itself, by how their types end.
const INTERNAL_BLOCKS: [&str; 13] = [
    "reasoning",
    "thinking",
    "thought",
    "server_tool_use",
    "builtin-tool-call",
    "mcp_list_tools",
    "search_call",
    "interpreter_call",
    "computer_call",
    "shell_call",
    "patch_call",
    "execution_call",
    "context_call",
];

impl Search<'_> {
    /// What an object is, if no call or answer may be looked for in it.
    pub(super) fn unsearched(&mut self, fields: &Fields, place: Place) -> Option<Skip> {
        let (tape, label) = (&*self.tape, fields.label(self.tape));
        let speaker = speaker(tape, fields);
        let has_result = fields.first(&[Field::Output, Field::Result, Field::Content]).is_some();
        if (matches!(speaker, "tool" | "function" | "toolResult" | "ipython") && has_result)
            || speaker == "ToolMessage"
            || is_a_result(label)
            || (fields.first(&[Field::CallId, Field::ToolName]).is_some() && has_result)
            || (fields.has(Field::ToolResult)
                && fields.has(Field::Content)
                && !fields.has(Field::Calls)
                && !fields.has(Field::Stop))
        {
            return Some(Skip::ToolResult);
        }
        if matches!(speaker, "HumanMessage" | "SystemMessage") {
            return Some(Skip::UserTurn);
        }
        let is_user = matches!(
            speaker,
            "user" | "human" | "system" | "developer" | "user_input" | "user-prompt" | "system-prompt"
        );
        if let Some(content) = fields.get(Field::Content).filter(|_| is_user) {
            // Most APIs send a tool's result in the user's turn.
            let is_result = |part| {
                let part = Fields::of(tape, part);
                part.has(Field::ToolResult) || is_a_result(part.label(tape))
            };
            return Some(if tape.items(content).any(is_result) { Skip::ToolResult } else { Skip::UserTurn });
        }
        if label == "retry-prompt" || INTERNAL_BLOCKS.iter().any(|ending| label.ends_with(ending)) {
            return Some(Skip::Protocol);
        }
        if self.is_a_definition(fields, place) {
            return Some(Skip::Other);
        }
        match (fields.string(tape, Field::Method), fields.get(Field::Result)) {
            (Some(method), _) if fields.has(Field::JsonRpc) || method.contains('/') => {
                let is_mcp = MCP_METHODS.iter().any(|start| method.starts_with(start));
                self.found.skip = self.found.skip.max(fields.has(Field::JsonRpc).then_some(Skip::Protocol));
                is_mcp.then_some(Skip::Protocol)
            }
            (None, Some(result)) if fields.has(Field::JsonRpc) && tape.get(result, "content").is_some() => {
                Some(Skip::ToolResult)
            }
            _ => fields.has(Field::JsonRpc).then_some(Skip::Protocol),
        }
    }
}

/// Who a message is from: its role, or else its type, or the class that LangChain names.
pub(super) fn speaker<'tape>(tape: &'tape Tape, fields: &Fields) -> &'tape str {
    match fields
        .string(tape, Field::Role)
        .unwrap_or_else(|| fields.string(tape, Field::Type).unwrap_or_default())
    {
        "constructor" => {
            fields.get(Field::Id).and_then(|path| tape.string(tape.items(path).last()?)).unwrap_or_default()
        }
        speaker => speaker,
    }
}

/// Whether a type or an event's name says that a tool has answered, as `tool_result` and `on_tool_end` do.
pub(super) fn is_a_result(label: &str) -> bool {
    const SUBJECTS: [&str; 5] = ["tool", "Tool", "TOOL", "function", "call_output"];
    const ENDINGS: [&str; 10] = [
        "result",
        "output",
        "response",
        "return",
        "returned",
        "end",
        "done",
        "completed",
        "finished",
        "error",
    ];
    let ends_with = |ending: &&str| {
        label
            .len()
            .checked_sub(ending.len())
            .is_some_and(|at| label.as_bytes()[at..].eq_ignore_ascii_case(ending.as_bytes()))
    };
    label.starts_with("tool-output-")
        || (ENDINGS.iter().any(ends_with) && SUBJECTS.iter().any(|subject| label.contains(subject)))
}
