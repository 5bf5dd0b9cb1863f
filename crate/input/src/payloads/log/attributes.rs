//! A span's attributes in OpenTelemetry, turned into plain values so that they can be searched like any other.

use ajar_engine::json::{Kind, NodeId, Tape};

use super::{
    fields::string,
    nest::{Segment, nest},
};

/// OpenLLMetry and OpenInference spread messages over attributes, as in `gen_ai.completion.0.tool_calls.0.name`.
const SPREAD: [&str; 4] =
    ["gen_ai.prompt.", "gen_ai.completion.", "llm.input_messages.", "llm.output_messages."];

/// The attributes as one object. Anything that is not attributes is returned as it is.
pub fn as_object(tape: &mut Tape, attributes: NodeId) -> NodeId {
    let object = pairs(tape, attributes).unwrap_or(attributes);
    if !tape.members(object).any(|member| SPREAD.iter().any(|start| member.name.starts_with(start))) {
        return object;
    }
    let paths: Vec<_> = tape.members(object).map(|member| (path(member.name), member.value)).collect();
    nest(tape, &Vec::from_iter(paths.iter().map(|(path, value)| (&path[..], *value))))
}

fn path(name: &str) -> Vec<Segment> {
    let Some((start, rest)) = SPREAD.iter().find_map(|start| Some((start, name.strip_prefix(start)?))) else {
        return vec![Segment::Key(name.to_owned())];
    };
    let segment = |step: &str| step.parse().map_or_else(|_| Segment::Key(step.to_owned()), Segment::Index);
    [Segment::Key((*start).to_owned())].into_iter().chain(rest.split('.').map(segment)).collect()
}

/// OTLP writes an object as a list of `key` and `value`.
fn pairs(tape: &mut Tape, list: NodeId) -> Option<NodeId> {
    let pair = |item| Some((string(tape, item, "key")?.to_owned(), tape.get(item, "value")?));
    let mut members = (tape.kind(list) == Kind::Array)
        .then(|| tape.items(list).map(pair).collect::<Option<Vec<_>>>())??;
    for (_, value) in &mut members {
        *value = plain(tape, *value);
    }
    Some(tape.push_object(&members, tape.node(list).span()))
}

/// OTLP wraps each value in an object whose one key names its type.
fn plain(tape: &mut Tape, wrapped: NodeId) -> NodeId {
    let span = tape.node(wrapped).span();
    let Some(member) = tape.members(wrapped).next() else {
        return tape.push_json("null", span).unwrap_or(wrapped);
    };
    let (value, values) = (member.value, tape.get(member.value, "values"));
    match member.name {
        "kvlistValue" | "kvlist_value" => match values {
            Some(values) => pairs(tape, values).unwrap_or(wrapped),
            None => value,
        },
        "arrayValue" | "array_value" => {
            let items: Vec<_> = values.into_iter().flat_map(|values| tape.items(values)).collect();
            let items: Vec<_> = items.into_iter().map(|item| plain(tape, item)).collect();
            tape.push_array(&items, span)
        }
        // A 64-bit integer is written as a string.
        "intValue" | "int_value" if tape.kind(value) == Kind::String => {
            tape.push_parsed(value).unwrap_or(value)
        }
        _ => value,
    }
}
