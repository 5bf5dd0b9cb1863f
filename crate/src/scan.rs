//! Finds the schemas among the files and folders that `ajar audit` is given.

use std::path::{Path, PathBuf};

use ajar_engine::{draft::Draft, schema::Schema};
use ajar_input::{
    schemas::{looks_like_a_schema, mentions_a_schema},
    workspace::SchemaSource,
};

use crate::{Failure, files, words};

const SUFFIXES: [&str; 6] = ["json", "jsonc", "yaml", "yml", "schema", "jsonschema"];

pub struct FoundSchema {
    pub path: PathBuf,
    pub source: SchemaSource,
    /// The `$id` by which other files may refer to it.
    pub id: Option<String>,
}

#[derive(Default)]
pub struct Scan {
    pub schemas: Vec<FoundSchema>,
    /// JSON and YAML files that hold something else.
    pub skipped: usize,
    /// Files that may be schemas but could not be read, or not audited whole, each with the reason.
    pub unreadable: Vec<String>,
}

impl Scan {
    pub fn of(paths: &[PathBuf], draft: Draft) -> Result<Self, Failure> {
        let mut scan = Self::default();
        for path in paths {
            if path == Path::new("-") {
                scan.add(path, draft, true);
                continue;
            }
            let mut walk = ignore::WalkBuilder::new(path);
            // A project's ignore files count even where it is not a git checkout, and schemas do live in hidden folders.
            walk.require_git(false).hidden(false).sort_by_file_path(Path::cmp);
            walk.filter_entry(|entry| {
                entry.depth() == 0 || ![".git", "node_modules"].iter().any(|name| entry.file_name() == *name)
            });
            for entry in walk.build() {
                let entry = entry.map_err(|error| Failure::Input(vec![error.to_string()]))?;
                let is_data = entry
                    .path()
                    .extension()
                    .is_some_and(|suffix| SUFFIXES.iter().any(|known| suffix.eq_ignore_ascii_case(known)));
                if (entry.depth() == 0 || is_data) && !entry.path().is_dir() {
                    scan.add(entry.path(), draft, entry.depth() == 0);
                }
            }
        }
        Ok(scan)
    }

    fn add(&mut self, path: &Path, draft: Draft, is_given: bool) {
        let name = path.display().to_string();
        let is_named_like_a_schema =
            path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("schema"));
        let bytes = match files::bytes(&name) {
            Ok(bytes) => bytes,
            // Nothing is known of what it holds.
            Err(message) => return self.unreadable.push(message),
        };
        let may_be_a_schema = |text: &str| is_given || is_named_like_a_schema || mentions_a_schema(text);
        let is_garbled_schema =
            str::from_utf8(&bytes).is_err() && may_be_a_schema(&String::from_utf8_lossy(&bytes));
        let source = match files::as_text(&name, bytes) {
            Ok(schema) => SchemaSource { schema, draft, ..SchemaSource::default() },
            Err(message) if is_garbled_schema => return self.unreadable.push(message),
            Err(_) => return self.skipped += 1,
        };
        let text = source.schema_text();
        match looks_like_a_schema(&text) {
            Some(is_schema)
                if is_schema || ((is_given || is_named_like_a_schema) && checks_something(&source)) =>
            {
                self.schemas.push(FoundSchema {
                    path: path.to_owned(),
                    source,
                    id: text.id().map(str::to_owned),
                })
            }
            None if may_be_a_schema(&source.schema) => {
                let errors = source.compile().err().unwrap_or_default();
                self.unreadable.extend(errors.iter().map(|error| words::schema_error(&name, error)));
            }
            _ => self.skipped += 1,
        }
    }
}

/// The benefit of the doubt, for a file that was named or is named like a schema.
fn checks_something(source: &SchemaSource) -> bool {
    source.compile().is_ok_and(|schema| {
        schema.get(Schema::ROOT).has_own_rules() || !schema.get(Schema::ROOT).in_place.is_empty()
    })
}
