//! Answers a workspace's requests for the files that a schema refers to.

use std::{collections::HashMap, path::Path};

use ajar_input::workspace::{SchemaSource, Workspace};

use crate::files;

/// Opens the schema in `file`. What it refers to is looked for among the texts `by_id`, and then beside the file.
pub fn load(source: &SchemaSource, file: &Path, by_id: &HashMap<&str, &str>) -> Workspace {
    Workspace::load(source, |request| {
        by_id.get(request.uri).map(|&text| text.to_owned()).or_else(|| {
            let relative = request.relative_path.map(Path::new).filter(|path| path.is_relative())?;
            let beside = Some(file.with_file_name("").join(relative)).filter(|path| path.is_file())?;
            files::text(&beside.display().to_string()).ok()
        })
    })
}
