//! The keys that mean something in a log, under all of their spellings.

use std::sync::LazyLock;

use ajar_engine::json::{Kind, NameTable, NodeId, Tape, value_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// What kind of thing the object is.
    Type,
    /// What happened, in a service's own words.
    Event,
    Role,
    /// A name, which is a tool's only in some shapes.
    Name,
    /// A name that is sure to be a tool's.
    ToolName,
    /// A name that counts only if one of the tools has it.
    Action,
    Method,
    Namespace,
    /// A call's arguments, whatever its name.
    Arguments,
    /// A call's arguments, beside a name that is known to be a tool's.
    Input,
    /// The same, or the schema of a definition.
    Parameters,
    Id,
    CallId,
    BatchId,
    /// Its value is a call.
    Call,
    /// Its value is a call, or a definition.
    Function,
    /// Its items are calls.
    Calls,
    /// Its items are definitions, as a rule.
    Definitions,
    Schema,
    /// A tool's result, which is never searched.
    ToolResult,
    /// A response's items, or a call's result.
    Output,
    Result,
    Error,
    Choices,
    Message,
    Content,
    Text,
    Stop,
    Refusal,
    Status,
    /// Only the chunks of a stream have it.
    Chunk,
    Delta,
    JsonRpc,
    Attributes,
    /// The time or the level of a log's line.
    Stamp,
    /// Instructions to the model, which may quote calls.
    Instructions,
}

const SPELLINGS: [(Field, &str); Field::COUNT] = [
    (Field::Type, "type part_kind event_type"),
    (Field::Event, "event msg kind hook_event_name run_type"),
    (Field::Role, "role"),
    (Field::Name, "name"),
    (Field::ToolName, "tool toolName tool_name ToolName gen_ai.tool.name tool.name ai.toolCall.name"),
    (Field::Action, "action fn func op operation title function_name functionName traceloop.entity.name"),
    (Field::Method, "method"),
    (Field::Namespace, "namespace server server_label server_name serverName"),
    (
        Field::Arguments,
        "arguments args Arguments tool_input toolInput tool_args toolArgs tool_arguments toolArguments action_input \
         gen_ai.tool.call.arguments ai.toolCall.args ai.toolCall.input",
    ),
    (Field::Input, "input inputs params kwargs payload rawInput input.value traceloop.entity.input"),
    (Field::Parameters, "parameters"),
    (Field::Id, "id"),
    (
        Field::CallId,
        "call_id callId callID tool_call_id toolCallId tool_use_id toolUseId gen_ai.tool.call.id ai.toolCall.id",
    ),
    (Field::BatchId, "custom_id recordId"),
    (Field::Call, "function_call functionCall toolUse tool_use tool_call toolCall toolInvocation invocation"),
    (Field::Function, "function"),
    (
        Field::Calls,
        "tool_calls toolCalls invalid_tool_calls function_calls functionCalls ai.response.toolCalls",
    ),
    (Field::Definitions, "tools functions functionDeclarations function_declarations"),
    (
        Field::Schema,
        "inputSchema input_schema parametersJsonSchema parameters_json_schema schema json_schema responseSchema \
         response_schema responseJsonSchema response_json_schema tool_choice toolChoice",
    ),
    (
        Field::ToolResult,
        "functionResponse function_response toolResult toolResults tool_result tool_results toolUseResult \
         tool_use_result tool_response tool_output structuredContent isError gen_ai.tool.call.result ai.toolCall.result",
    ),
    (Field::Output, "output outputs steps"),
    (Field::Result, "result"),
    (Field::Error, "error"),
    (Field::Choices, "choices candidates"),
    (Field::Message, "message"),
    (Field::Content, "content parts"),
    (Field::Text, "text"),
    (Field::Stop, "finish_reason finishReason stop_reason stopReason done_reason"),
    (Field::Refusal, "refusal promptFeedback prompt_feedback"),
    (Field::Status, "status"),
    (
        Field::Chunk,
        "tool_call_chunks messageStart contentBlockStart contentBlockDelta contentBlockStop messageStop",
    ),
    (Field::Delta, "delta"),
    (Field::JsonRpc, "jsonrpc"),
    (Field::Attributes, "attributes"),
    (Field::Stamp, "ts time timestamp @timestamp asctime level levelname severity"),
    (
        Field::Instructions,
        "system instructions systemInstruction system_instruction system_prompt gen_ai.system_instructions",
    ),
];

/// Other keys at the top of an API's responses.
const OTHER_ENVELOPE_KEYS: [&str; 11] = [
    "model", "object", "created", "index", "usage", "messages", "response", "body", "metadata", "key", "data",
];

static FIELDS: LazyLock<NameTable<Field>> = LazyLock::new(|| {
    SPELLINGS.iter().flat_map(|&(field, names)| names.split(' ').map(move |name| (name, field))).collect()
});

impl Field {
    const COUNT: usize = Self::Instructions as usize + 1;

    #[inline]
    pub fn of(tape: &Tape, key: NodeId) -> Option<Self> {
        FIELDS.get(tape, key)
    }
}

/// An object, with the value of each field that it has. A `null` counts as absent.
pub struct Fields {
    pub node: NodeId,
    /// A bit for each field that it has.
    present: u64,
    /// The same for those whose values are strings.
    strings: u64,
    values: [NodeId; Field::COUNT],
}

impl Fields {
    #[inline]
    pub fn of(tape: &Tape, node: NodeId) -> Self {
        let mut fields = Self { node, present: 0, strings: 0, values: [Tape::ROOT; Field::COUNT] };
        for key in tape.keys(node).filter(|&key| tape.kind(value_of(key)) != Kind::Null) {
            if let Some(field) = Field::of(tape, key).filter(|&field| !fields.has(field)) {
                fields.present |= 1 << field as u32;
                fields.strings |= u64::from(tape.kind(value_of(key)) == Kind::String) << field as u32;
                fields.values[field as usize] = value_of(key);
            }
        }
        fields
    }

    /// Whether it has no field but these.
    pub fn has_only(&self, fields: &[Field]) -> bool {
        fields.iter().fold(self.present, |rest, &field| rest & !(1 << field as u32)) == 0
    }

    pub fn has(&self, field: Field) -> bool {
        self.present & (1 << field as u32) != 0
    }

    pub fn get(&self, field: Field) -> Option<NodeId> {
        self.has(field).then_some(self.values[field as usize])
    }

    pub fn first(&self, fields: &[Field]) -> Option<NodeId> {
        fields.iter().find_map(|&field| self.get(field))
    }

    #[inline]
    pub fn string<'tape>(&self, tape: &'tape Tape, field: Field) -> Option<&'tape str> {
        (self.strings & (1 << field as u32) != 0).then(|| tape.text(self.values[field as usize]))
    }

    /// Its type, or an empty string.
    pub fn kind<'tape>(&self, tape: &'tape Tape) -> &'tape str {
        self.string(tape, Field::Type).unwrap_or_default()
    }

    /// Its type, or else the name of its event if that is one word, or an empty string.
    pub fn label<'tape>(&self, tape: &'tape Tape) -> &'tape str {
        let event = || self.string(tape, Field::Event).filter(|event| !event.contains(' '));
        self.string(tape, Field::Type).or_else(event).unwrap_or_default()
    }
}

/// The value of a key, unless it is `null`.
pub fn present(tape: &Tape, node: NodeId, name: &str) -> Option<NodeId> {
    tape.get(node, name).filter(|&value| tape.kind(value) != Kind::Null)
}

/// The same, under the first of several spellings.
pub fn any_of(tape: &Tape, node: NodeId, names: &[&str]) -> Option<NodeId> {
    names.iter().find_map(|name| present(tape, node, name))
}

pub fn string<'tape>(tape: &'tape Tape, node: NodeId, name: &str) -> Option<&'tape str> {
    tape.string(tape.get(node, name)?)
}

/// An id or an index, which may be a string or a number.
pub fn identifier(tape: &Tape, node: Option<NodeId>) -> Option<String> {
    let scalar = node.filter(|&node| matches!(tape.kind(node), Kind::String | Kind::Integer));
    scalar.map(|node| tape.text(node)).filter(|text| !text.is_empty()).map(str::to_owned)
}

/// Whether responses have this key at their top, so that a schema which declares it proves nothing by that.
pub fn is_envelope_key(name: &str) -> bool {
    let is_common =
        |&&(field, _): &&(Field, &str)| !matches!(field, Field::Function | Field::Action | Field::Parameters);
    OTHER_ENVELOPE_KEYS.contains(&name)
        || SPELLINGS.iter().filter(is_common).any(|(_, names)| names.split(' ').any(|known| known == name))
}

pub fn is_stamped(tape: &Tape, node: NodeId) -> bool {
    Fields::of(tape, node).has(Field::Stamp)
}
