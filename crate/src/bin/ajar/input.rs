//! Files and standard input, as text.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use ajar::{MAX_PAYLOAD_BYTES, read::SchemaText, report::Problem, scenario::Scenario, schema::SchemaSource};
use serde_json::json;

use crate::words;

/// The text of a file, or of standard input for `-`.
pub fn text(name: &str) -> Result<String, String> {
    let cannot_read = |error: io::Error| {
        words::say("cli.cannotRead", &json!({ "name": name, "reason": error.to_string() }))
    };
    let source: Box<dyn Read> =
        if name == "-" { Box::new(io::stdin()) } else { Box::new(File::open(name).map_err(cannot_read)?) };
    let mut bytes = Vec::new();
    source.take(MAX_PAYLOAD_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(cannot_read)?;
    if bytes.len() > MAX_PAYLOAD_BYTES {
        return Err(format!("{name}: {}", words::problem(&Problem::too_large(MAX_PAYLOAD_BYTES))));
    }
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        (text, _, true) => {
            let line = text
                .chars()
                .take_while(|&character| character != char::REPLACEMENT_CHARACTER)
                .filter(|&character| character == '\n');
            Err(words::say("cli.notText", &json!({ "name": name, "line": line.count() + 1 })))
        }
    }
}

/// The scenario in a file, a link or standard input. A file may hold a link too.
pub fn scenario(argument: &str) -> Result<Scenario, String> {
    if is_link(argument) && !Path::new(argument).exists() {
        return Scenario::from_link(argument).map_err(|error| words::tagged("open", &error));
    }
    let text = text(argument)?;
    let opened = if is_link(&text) { Scenario::from_link(&text) } else { Scenario::parse(&text) };
    opened.map_err(|error| format!("{argument}: {}", words::tagged("open", &error)))
}

fn is_link(text: &str) -> bool {
    !text.trim_start().starts_with(['{', '[']) && (text.contains("#v") || text.contains("://"))
}

/// The names of the schemas in a source's text. None for a schema that stands alone.
pub fn tool_names(source: &SchemaSource) -> Vec<String> {
    SchemaText::of(source).tools.into_iter().filter_map(|tool| tool.name).collect()
}

/// The `tool` of each schema that a source asks for: the one it names, or else all of them.
pub fn each_tool(source: &SchemaSource) -> Vec<Option<String>> {
    let names = if source.tool.is_some() { Vec::new() } else { tool_names(source) };
    if names.is_empty() { vec![source.tool.clone()] } else { names.into_iter().map(Some).collect() }
}
