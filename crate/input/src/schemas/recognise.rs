//! Tells a schema from other data, by its looks alone.

use ajar_engine::{
    json::{Kind, NodeId, Tape, value_of},
    schema::{Keyword, TypeSet},
};

use super::SchemaText;

/// The types that a subschema's `type` names, if it has one and every name is known.
pub fn stated_types(tape: &Tape, node: NodeId) -> Option<TypeSet> {
    let value = tape.get(node, "type")?;
    let names: Vec<_> =
        if tape.kind(value) == Kind::Array { tape.items(value).collect() } else { vec![value] };
    let named = |name| Some(TypeSet::named(tape.string(name)?)).filter(|&types| types != TypeSet::NONE);
    names.into_iter().try_fold(TypeSet::NONE, |all, name| Some(all | named(name)?))
}

/// Whether a value is an object that says what kind of value it describes.
pub fn describes_a_value(tape: &Tape, node: NodeId) -> bool {
    let has = |name, kind| tape.get(node, name).is_some_and(|value| tape.kind(value) == kind);
    stated_types(tape, node).is_some()
        || has("$ref", Kind::String)
        || ["enum", "anyOf", "oneOf", "allOf"].iter().any(|name| has(name, Kind::Array))
}

/// Whether a text is a schema, or holds some, and is not other data. Nothing if it cannot be read.
pub fn looks_like_a_schema(text: &SchemaText) -> Option<bool> {
    if text.how.wrapper.is_some() {
        // Configuration files have lists of things with names and parameters too.
        return Some(text.tools.iter().any(|tool| {
            tool.is_component()
                || (!tool.is_implied && describes_a_value(&text.document(tool).tape, Tape::ROOT))
        }));
    }
    let tape = text.error.is_none().then(|| text.tape())?;
    if let Some(uri) = tape.get(Tape::ROOT, "$schema").and_then(|uri| tape.string(uri)) {
        // Configuration files name the schema that they follow in the same keyword.
        if uri.contains("json-schema.org") || tape.get(Tape::ROOT, "properties").is_none() {
            return Some(uri.contains("json-schema.org"));
        }
    }
    let maps =
        ["properties", "definitions", "$defs"].into_iter().filter_map(|name| tape.get(Tape::ROOT, name));
    let holds_schemas = maps.flat_map(|map| tape.children(map)).any(|value| describes_a_value(tape, value));
    let is_mostly_keywords = || {
        tape.keys(Tape::ROOT)
            .all(|key| Keyword::named(tape.text(key)).is_some() || describes_a_value(tape, value_of(key)))
    };
    let is_container =
        stated_types(tape, Tape::ROOT).is_some_and(|types| types.has(Kind::Object) || types.has(Kind::Array));
    let is_typed_otherwise =
        tape.get(Tape::ROOT, "type").is_some() && stated_types(tape, Tape::ROOT).is_none();
    let has_parts = !is_typed_otherwise
        && ["properties", "items", "required"].iter().any(|name| tape.get(Tape::ROOT, name).is_some());
    Some(
        holds_schemas
            || (is_container && has_parts)
            || ((describes_a_value(tape, Tape::ROOT) || has_parts) && is_mostly_keywords()),
    )
}

/// Whether a text that cannot be read has the keys of a schema, a list of tools or an OpenAPI document.
pub fn mentions_a_schema(text: &str) -> bool {
    let has_key = |name: &str| {
        text.match_indices(name).any(|(at, _)| {
            let is_a_word =
                !text[..at].ends_with(|before: char| before.is_alphanumeric() || "_-./".contains(before));
            is_a_word
                && text[at + name.len()..].trim_start_matches(['"', '\'', '”', ' ']).starts_with([':', '：'])
        })
    };
    let holders =
        ["input_schema", "inputSchema", "functionDeclarations", "function_declarations", "toolSpec", "$defs"];
    text.contains("json-schema.org")
        || holders.into_iter().any(has_key)
        || ajar_engine::fits!(text, r#"(?:^|[\s\{"'])(?:openapi|swagger)["']?\s*:\s*["']?\d"#)
        || (has_key("properties")
            && ajar_engine::fits!(
                text,
                r#"type["']?\s*:\s*["']?(?:object|string|integer|number|boolean|array)\b"#
            ))
}
