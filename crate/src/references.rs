//! Finds the files that a schema refers to: beside it, or by `$id` among the schemas being audited.

use std::{collections::HashMap, path::Path};

use ajar_engine::{
    json::{NodeId, Tape, value_of},
    report::Problem,
    schema::Draft,
};
use ajar_input::{
    reading::{Read, Reading},
    schemas::SchemaText,
    workspace::SchemaSource,
};

use crate::files;

/// Schemas' texts by their `$id`.
pub fn by_id<'text>(texts: impl Iterator<Item = &'text str>) -> HashMap<String, String> {
    texts.filter_map(|text| Some((id_of(&tape_of(text)?)?, text.to_owned()))).collect()
}

fn tape_of(text: &str) -> Option<Tape> {
    let text = SchemaText::read_resource("", text, Read::Auto, Reading::default());
    text.error.is_none().then(|| text.tape().clone())
}

/// Whether every reference is to the text itself, so that it need not be compiled to see what is missing.
fn stands_alone(tape: &Tape) -> bool {
    (0..tape.node_count() as NodeId).flat_map(|node| tape.keys(node)).all(|key| {
        match (tape.text(key), tape.string(value_of(key))) {
            ("$ref" | "$dynamicRef" | "$recursiveRef" | "ref", Some(uri)) => uri.starts_with('#'),
            ("$schema", Some(uri)) => Draft::named_by(uri).is_some(),
            // A tool may give its schema as a string of JSON.
            (_, text) => !text.is_some_and(|text| text.trim_start().starts_with('{')),
        }
    })
}

fn id_of(tape: &Tape) -> Option<String> {
    let id = ["$id", "id"].iter().find_map(|name| tape.string(tape.get(Tape::ROOT, name)?))?;
    Some(id.trim_end_matches('#').to_owned())
}

/// Adds each missing resource that can be found. Those that cannot are left for the core to report.
pub fn load(source: &mut SchemaSource, file: &Path, library: &HashMap<String, String>) {
    let tape = tape_of(&source.schema);
    if source.resources.is_empty() && tape.as_ref().is_some_and(stands_alone) {
        return;
    }
    let own_folder = tape
        .as_ref()
        .and_then(id_of)
        .and_then(|id| Some(id[..=id.rfind('/')?].to_owned()))
        .unwrap_or_default();
    while let Err(errors) = source.compile() {
        let known = source.resources.len();
        for error in errors {
            let Problem::MissingResource { uri } = error.problem else { continue };
            let relative = uri.strip_prefix(&own_folder).unwrap_or(&uri);
            let beside = file.with_file_name("").join(relative);
            let is_local = !relative.contains(':') && Path::new(relative).is_relative() && beside.is_file();
            let text = library
                .get(&uri)
                .cloned()
                .or_else(|| is_local.then(|| files::text(&beside.display().to_string()).ok())?);
            source.resources.extend(text.map(|text| (uri, text)));
        }
        if source.resources.len() == known {
            break;
        }
    }
}
