//! Finds the files that a schema refers to: beside it, or by `$id` among the schemas being audited.

use std::{collections::HashMap, path::Path};

use ajar::{
    json::Tape,
    read::{Read, Reading, SchemaText},
    report::Problem,
    schema::{Schema, SchemaSource},
};

use crate::input;

/// Schemas' texts by their `$id`.
pub fn by_id<'text>(texts: impl Iterator<Item = &'text str>) -> HashMap<String, String> {
    texts.filter_map(|text| Some((id_of(text)?, text.to_owned()))).collect()
}

fn id_of(text: &str) -> Option<String> {
    let tape = SchemaText::read(None, text, Read::Auto, Reading::default()).into_document().ok()?.tape;
    let id = ["$id", "id"].iter().find_map(|name| tape.string(tape.get(Tape::ROOT, name)?))?;
    Some(id.trim_end_matches('#').to_owned())
}

/// Adds each missing resource that can be found. Those that cannot are left for the core to report.
pub fn load(source: &mut SchemaSource, file: &Path, library: &HashMap<String, String>) {
    let own_folder =
        id_of(&source.schema).and_then(|id| Some(id[..=id.rfind('/')?].to_owned())).unwrap_or_default();
    while let Err(errors) = Schema::compile(source) {
        let known = source.resources.len();
        for error in errors {
            let Problem::MissingResource { uri } = error.problem else { continue };
            let relative = uri.strip_prefix(&own_folder).unwrap_or(&uri);
            let beside = file.with_file_name("").join(relative);
            let is_local = !relative.contains(':') && Path::new(relative).is_relative() && beside.is_file();
            let text = library
                .get(&uri)
                .cloned()
                .or_else(|| is_local.then(|| input::text(&beside.display().to_string()).ok())?);
            source.resources.extend(text.map(|text| (uri, text)));
        }
        if source.resources.len() == known {
            break;
        }
    }
}
