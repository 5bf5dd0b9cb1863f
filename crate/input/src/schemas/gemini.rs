//! Reads Gemini's `Schema` message as JSON Schema.

use ajar_engine::{
    json::{Change, Kind, NodeId, Tape, value_of},
    schema::{Holds, Keyword},
};

/// Gemini's `Schema` message in JSON Schema's spelling. Its SDKs write types in capitals, 64-bit counts as strings,
/// names in snake case, and `null` for what is unset.
pub fn respell(tape: &mut Tape, node: NodeId) {
    for key in tape.keys(node).collect::<Vec<_>>() {
        let (value, written) = (value_of(key), tape.text(key).replace('_', "").to_ascii_lowercase());
        // Vertex writes references with no `$`, and they point into `defs` by that name.
        if written == "defs" {
            tape.children(value).collect::<Vec<_>>().into_iter().for_each(|inner| respell(tape, inner));
        }
        let written = if written == "ref" { "$ref" } else { &written };
        let Some(keyword) = Keyword::ALL.iter().find(|keyword| keyword.name.to_ascii_lowercase() == written)
        else {
            continue;
        };
        tape.rename(key, keyword.name);
        let respelt = match (keyword.name, tape.string(value).map(str::to_ascii_lowercase)) {
            _ if tape.kind(value) == Kind::Null && keyword.name != "const" => {
                tape.hide(key, Change::Dropped, 0);
                continue;
            }
            ("type", Some(name)) => Some(tape.push_leaf(Kind::String, &name)),
            (name, Some(_)) if name.starts_with("min") || name.starts_with("max") => tape.push_parsed(value),
            _ => None,
        };
        if let Some(respelt) = respelt {
            tape.replace(value, respelt, Change::Converted, 0);
        }
        let kind = tape.get(node, "type").and_then(|kind| tape.string(kind)).unwrap_or_default();
        // An `enum` is a list of strings there, whatever the type.
        if keyword.name == "enum" && ["integer", "number"].contains(&&*kind.to_ascii_lowercase()) {
            for item in tape.items(value).collect::<Vec<_>>() {
                let parsed = tape.string(item).is_some().then(|| tape.push_parsed(item)).flatten();
                if let Some(number) = parsed.filter(|&parsed| tape.kind(parsed).is_number()) {
                    tape.replace(item, number, Change::Converted, 0);
                }
            }
        }
        if keyword.holds != Holds::Data {
            keyword
                .holds
                .subschemas(tape, value)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|inner| respell(tape, inner));
        }
    }
}
