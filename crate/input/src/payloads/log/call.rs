//! The shapes of a tool call.

use ajar_engine::{
    json::{Kind, NodeId, Tape, key_of},
    report::Problem,
};

use super::{
    Search, Sighting, arguments,
    ending::Ending,
    fields::{Field, Fields, identifier, present, string},
    search::Place,
    unsearched::{holds_a_result, is_a_result},
};
use crate::{
    payloads::{Payload, Target},
    routes::Callee,
};

/// The types of the APIs' own calls. One that has no arguments is a call with none.
pub const API_TYPES: [&str; 6] =
    ["tool_use", "mcp_tool_use", "function_call", "mcp_call", "mcp_approval_request", "custom_tool_call"];
/// The types of calls as frameworks and tracers record them. These may leave the arguments out.
const RECORDED_TYPES: [&str; 9] = [
    "tool_call",
    "tool-call",
    "invalid_tool_call",
    "mcp_tool_call",
    "dynamic-tool",
    "tool-input-available",
    "tool-input-error",
    "TOOL",
    "PreToolUse",
];
/// Where the arguments are meant to be an object, so that a string is the model's mistake: by type, or by key.
const TAKE_OBJECTS: [&str; 5] = ["tool_use", "mcp_tool_use", "toolUse", "functionCall", "params"];

/// How sure it is that an object is a call.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Api,
    Recorded,
    /// Only its keys can tell.
    None,
}

impl Search<'_> {
    /// Adds the object if it is a call.
    pub(super) fn call(&mut self, fields: &Fields, place: Place) -> bool {
        if fields
            .first(&[Field::Name, Field::ToolName, Field::Arguments, Field::Input, Field::Parameters])
            .is_none()
        {
            return false;
        }
        let (tape, label) = (&*self.tape, fields.label(self.tape));
        let held_by = place.key_node.filter(|_| place.key.is_some()).map(|key| tape.text(key));
        let is_mcp = held_by == Some("params")
            && place.parent.and_then(|parent| string(tape, parent, "method")) == Some("tools/call");
        let sign = match place.key {
            _ if is_mcp || API_TYPES.contains(&label) || label == "toolCall" => Sign::Api,
            Some(Field::Call) if matches!(held_by, Some("function_call" | "functionCall" | "toolUse")) => {
                Sign::Api
            }
            Some(Field::Function) if place.outer_key == Some(Field::Calls) => Sign::Api,
            Some(Field::Call | Field::Calls) => Sign::Recorded,
            _ if RECORDED_TYPES.contains(&label)
                || fields
                    .get(Field::ToolName)
                    .is_some_and(|name| tape.text(key_of(name)) == "gen_ai.tool.name") =>
            {
                Sign::Recorded
            }
            _ => Sign::None,
        };
        if fields.string(tape, Field::Method) == Some("tools/call")
            && let Some(params) = fields.get(Field::Input)
        {
            let before = self.found.payloads.len();
            self.visit(params, self.inside(fields, key_of(params), Some(Field::Input), place));
            if self.found.payloads.len() == before {
                self.add(
                    Payload::unjudged(self.tape.node(fields.node).span(), Problem::Unrouted),
                    Sighting::default(),
                    place,
                );
            }
            return true;
        }
        let given = given_arguments(tape, fields).filter(|_| !self.is_a_definition(fields, place));
        let name = match self.called_name(fields, place, sign, given) {
            Some(name) => name,
            // A call may be too broken to have a name.
            None if sign != Sign::None && fields.has(Field::Arguments) && !fields.has(Field::Function) => "",
            None => return false,
        };
        let callee = Callee {
            name: name.to_owned(),
            namespace: fields.string(tape, Field::Namespace).map(str::to_owned),
        };
        let takes_objects = TAKE_OBJECTS.contains(&label)
            || held_by.is_some_and(|key| TAKE_OBJECTS.contains(&key) && sign == Sign::Api);
        let inherited =
            place.parent_id.filter(|_| is_mcp || matches!(place.key, Some(Field::Call | Field::Function)));
        let id = identifier(tape, fields.first(&[Field::CallId, Field::Id]).or(inherited));
        // A tracer's `id` is that of its own record.
        let is_call_id =
            fields.has(Field::CallId) || (sign != Sign::None && label != "TOOL") || inherited.is_some();
        let status = fields.string(tape, Field::Status).or_else(|| string(tape, fields.node, "state"));
        let sighting = Sighting {
            call_id: id.clone().filter(|_| is_call_id),
            is_an_event: place.depth <= 1
                && !is_mcp
                && matches!(place.key, None | Some(Field::Input | Field::Call)),
            is_complete: status == Some("completed"),
            ..Sighting::default()
        };
        let place = Place { is_quoted: place.is_quoted || is_a_result(label), ..place };
        let cut = status
            .filter(|status| matches!(*status, "incomplete" | "input-streaming"))
            .map(Ending::truncated);
        let (target, span) = (Target::Call(callee), tape.node(fields.node).span());
        let mut payload = match given {
            Some(value) => {
                let payload = arguments::read(self.tape, value, target, takes_objects);
                let traced = payload
                    .value()
                    .filter(|_| sign != Sign::Api)
                    .and_then(|node| arguments::keywords(self.tape, node));
                match traced {
                    Some(node) => Payload::of_value(self.tape, node, payload.target),
                    None => payload,
                }
            }
            None if sign == Sign::Api => arguments::none(self.tape, span, target),
            None => {
                let problem = Problem::UnrecordedArguments { name: name.to_owned() };
                Payload::new(span, target, problem.into())
            }
        };
        if let Some(ending) = cut {
            ending.cut(self.tape, &mut payload);
        }
        self.add(Payload { id, ..payload }, sighting, place);
        let is_its_own = |key, name: &str| {
            matches!(key, Some(Field::Arguments | Field::Input | Field::Parameters))
                || holds_a_result(key, name)
        };
        self.members(fields, Place { is_quoted: false, ..place }, |key, name| !is_its_own(key, name));
        true
    }

    /// The name of the tool that an object calls, if it is a call.
    fn called_name(&self, fields: &Fields, place: Place, sign: Sign, given: Option<NodeId>) -> Option<&str> {
        let (tape, routes) = (&*self.tape, self.schemas.routes());
        let tool = fields
            .get(Field::ToolName)
            .and_then(|tool| tape.string(tool).or_else(|| string(tape, tool, "name")));
        let name = fields.string(tape, Field::Name);
        if sign != Sign::None && tool.or(name).is_some() {
            return tool.or(name);
        }
        let given = given?;
        // The AI SDK's messages for a user interface put the name in the type.
        let in_type = fields.string(tape, Field::Type).and_then(|kind| kind.strip_prefix("tool-"));
        let method = fields.string(tape, Field::Method).filter(|&method| method != "ping");
        let others =
            [in_type, fields.string(tape, Field::Function), fields.string(tape, Field::Action), method];
        if let Some(known) = [tool, name].into_iter().chain(others).flatten().find(|name| routes.knows(name))
        {
            return Some(known);
        }
        let is_structured =
            tape.kind(given) == Kind::Object || tape.string(given).is_some_and(|text| text.starts_with('{'));
        let has_arguments = fields.get(Field::Arguments) == Some(given);
        let speaks_of_tools = || {
            [Field::Type, Field::Event, Field::Message].iter().any(|&field| {
                fields.string(tape, field).is_some_and(|words| words.to_lowercase().contains("tool"))
            })
        };
        let name_is_a_tool = matches!(fields.label(tape), "function" | "tool")
            || (has_arguments && place.key == Some(Field::Function))
            || (has_arguments
                && is_structured
                && (fields.has(Field::CallId)
                    || (routes.has_tools() && (!fields.has(Field::Stamp) || speaks_of_tools()))));
        (tool.filter(|_| is_structured || has_arguments))
            .or(in_type.filter(|_| fields.has(Field::CallId)))
            .or(name.filter(|_| name_is_a_tool))
    }

    /// Whether an object describes a tool, which a call with `parameters` resembles.
    pub(super) fn is_a_definition(&self, fields: &Fields, place: Place) -> bool {
        let tape = &*self.tape;
        if !fields.has(Field::Name)
            || fields.first(&[Field::Arguments, Field::Input, Field::CallId]).is_some()
        {
            return false;
        }
        let is_a_schema = |value| match tape.string(value) {
            Some(text) => ajar_engine::fits!(text, r#""type":\s*"object"|"properties":"#),
            None => {
                string(tape, value, "type").is_some_and(|kind| kind.eq_ignore_ascii_case("object"))
                    || tape.get(value, "properties").is_some()
            }
        };
        let is_listed = [place.key, place.outer_key].contains(&Some(Field::Definitions));
        let is_called = matches!(place.key, Some(Field::Call | Field::Calls));
        fields.has(Field::Schema)
            || fields.get(Field::Parameters).is_some_and(|value| {
                !is_called
                    && (is_listed || is_a_schema(value) || tape.get(fields.node, "description").is_some())
            })
    }
}

fn given_arguments(tape: &Tape, fields: &Fields) -> Option<NodeId> {
    let in_state =
        || present(tape, tape.get(fields.node, "state").filter(|_| fields.has(Field::CallId))?, "input");
    let given = fields.first(&[Field::Arguments, Field::Input, Field::Parameters]).or_else(in_state)?;
    Some(arguments::keywords(tape, fields.node).unwrap_or(given))
}
