//! Where no call or answer may be looked for: results, users' turns, definitions and protocol.

use ajar_engine::json::{Tape, key_of};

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

/// How the types end of calls to the tools that an API runs itself.
const HOSTED_CALLS: [&str; 7] = [
    "search_call",
    "interpreter_call",
    "computer_call",
    "shell_call",
    "patch_call",
    "execution_call",
    "context_call",
];

/// The roles and types of what is said to the model.
const USERS: [&str; 7] =
    ["user", "human", "system", "developer", "user_input", "user-prompt", "system-prompt"];

impl Search<'_> {
    /// Deals with an object if some or all of it must not be searched.
    pub(super) fn unsearched(&mut self, fields: &Fields, place: Place) -> bool {
        if fields.has_only(&[Field::Content, Field::Message, Field::Stop, Field::Id]) {
            return false;
        }
        let (tape, kind, speaker) = (&*self.tape, fields.kind(self.tape), speaker(self.tape, fields));
        let in_a_result = Place { is_quoted: true, ..place };
        if is_a_result_block(tape, fields) {
            self.note(Skip::ToolResult);
            self.members(fields, in_a_result, |key, _| matches!(key, Some(Field::Call | Field::Calls)));
        } else if let Some(names_its_tool) = self.tells_of_a_result(fields) {
            self.note(Skip::ToolResult);
            let place = Place { hides_results: true, ..in_a_result };
            self.members(fields, place, |key, name| !(names_its_tool && holds_a_result(key, name)));
        } else if let Some(content) = fields.get(Field::Content).filter(|_| USERS.contains(&speaker)) {
            // Most APIs send a tool's result in the user's turn.
            let is_result = |part| {
                let part = Fields::of(tape, part);
                part.has(Field::ToolResult) || is_a_result(part.kind(tape))
            };
            self.note(if tape.items(content).any(is_result) { Skip::ToolResult } else { Skip::UserTurn });
            self.members(fields, place, |key, _| !matches!(key, Some(Field::Content | Field::Text)));
        } else if matches!(speaker, "HumanMessage" | "SystemMessage") {
            self.note(Skip::UserTurn);
        } else if is_internal(kind) {
            self.note(Skip::Protocol);
        } else if self.is_a_definition(fields, place) {
            self.note(Skip::Other);
        } else {
            return self.protocol(fields);
        }
        true
    }

    /// Whether a service's own record is about a tool's result, and if so whether it names the tool or the call.
    fn tells_of_a_result(&self, fields: &Fields) -> Option<bool> {
        let (tape, has_result) =
            (&*self.tape, fields.first(&[Field::Output, Field::Result, Field::Content]).is_some());
        let is_labelled = is_a_result(fields.label(tape));
        if !is_labelled && (!has_result || fields.first(&[Field::Role, Field::Stop]).is_some()) {
            return None;
        }
        let names_its_tool = fields.has(Field::ToolName)
            || fields.get(Field::CallId).is_some_and(|id| tape.text(key_of(id)).starts_with("tool"))
            || fields.string(tape, Field::Name).is_some_and(|name| self.schemas.routes().knows(name));
        (is_labelled || names_its_tool).then_some(names_its_tool)
    }

    /// Deals with a JSON-RPC message that can hold no call.
    fn protocol(&mut self, fields: &Fields) -> bool {
        let (tape, is_rpc) = (&*self.tape, fields.has(Field::JsonRpc));
        let result_has =
            |name| fields.get(Field::Result).is_some_and(|result| tape.get(result, name).is_some());
        let (skip, may_hold_a_call) = match fields.string(tape, Field::Method) {
            Some(method) if is_rpc || method.contains('/') => {
                (Skip::Protocol, !MCP_METHODS.iter().any(|start| method.starts_with(start)))
            }
            _ if !is_rpc => return false,
            // A client answers a server's request for sampling with the model's message.
            _ if result_has("role") => return false,
            _ => (if result_has("content") { Skip::ToolResult } else { Skip::Protocol }, false),
        };
        if is_rpc || !may_hold_a_call {
            self.note(skip);
        }
        !may_hold_a_call
    }
}

/// Whether it is an API's or a framework's own shape for a tool's result.
fn is_a_result_block(tape: &Tape, fields: &Fields) -> bool {
    let has_result = fields.first(&[Field::Output, Field::Result, Field::Content]).is_some();
    match speaker(tape, fields) {
        "tool" | "function" | "toolResult" | "ipython" => has_result,
        "ToolMessage" => true,
        // MCP's has only `content` and the like.
        "" => {
            fields.has(Field::ToolResult)
                && fields.has(Field::Content)
                && fields.first(&[Field::Calls, Field::Stop]).is_none()
        }
        _ => is_a_result(fields.kind(tape)),
    }
}

/// Whether a key beside a tool's name holds what the tool gave back.
pub(super) fn holds_a_result(key: Option<Field>, name: &str) -> bool {
    matches!(key, Some(Field::Content | Field::Text | Field::Error))
        || ["esult", "utput", "esponse", "eturn", "reply"].iter().any(|part| name.contains(part))
        || matches!(name, "state" | "observation")
}

fn is_internal(kind: &str) -> bool {
    let is_a_hosted_call =
        kind.ends_with("_call") && HOSTED_CALLS.iter().any(|ending| kind.ends_with(ending));
    is_a_hosted_call
        || matches!(
            kind,
            "reasoning"
                | "thinking"
                | "thought"
                | "server_tool_use"
                | "builtin-tool-call"
                | "mcp_list_tools"
                | "retry-prompt"
        )
}

/// Whether a broken text starts as a JSON-RPC result. Clients cut the long ones that they log.
pub fn is_a_reply(text: &str) -> bool {
    ajar_engine::fits!(text, r#"^\{\s*(?:"id":[^,]*,\s*)?"jsonrpc":[^,]*,\s*(?:"id":[^,]*,\s*)?"result":"#)
        && !text.contains("tools/call")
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
    let Some((_, last_word)) = label.rsplit_once(['_', '-', '.']) else {
        return matches!(label, "toolResult" | "PostToolUse");
    };
    label.starts_with("tool-output-")
        || (ENDINGS.iter().any(|ending| ending.eq_ignore_ascii_case(last_word))
            && SUBJECTS.iter().any(|subject| label.contains(subject)))
}
