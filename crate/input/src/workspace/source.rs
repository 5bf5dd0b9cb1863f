//! The texts and settings that an edge hands to the core.

use std::collections::BTreeMap;

use ajar_engine::{
    draft::Draft,
    report::SchemaError,
    schema::{Force, Schema},
};
use serde::Deserialize;

use super::Workspace;
use crate::{
    reading::{Read, Reading},
    schemas::SchemaText,
};

/// Everything that compiling depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct SchemaSource {
    pub schema: String,
    /// Applies where there is no `$schema`.
    pub draft: Draft,
    /// The texts of the files that the schema refers to, by URI.
    pub resources: BTreeMap<String, String>,
    /// Objects forced open or closed, by [address](ajar_engine::report::SchemaPlace::address).
    pub overrides: BTreeMap<String, Force>,
    #[serde(default)]
    pub read: Read,
    #[serde(default)]
    pub reading: Reading,
    /// The schema to take where the text has several.
    #[serde(default)]
    pub tool: Option<String>,
}

impl SchemaSource {
    /// Compiles the schema, or the picked tool's if there are several.
    pub fn compile(&self) -> Result<Schema, Vec<SchemaError>> {
        let workspace = Workspace::open(self);
        workspace.compile(workspace.picked(), None)
    }

    /// Reads the resource of this name, or the schema's own text if no name is given.
    pub fn text_of(&self, resource: Option<&str>) -> Option<SchemaText> {
        Some(match resource {
            None => self.schema_text(),
            Some(uri) => self.resource_text(uri, self.resources.get(uri)?),
        })
    }

    /// Reads the schema's own text, and finds the schemas in it.
    pub fn schema_text(&self) -> SchemaText {
        SchemaText::read(&self.schema, self.read, &self.reading, self.tool.as_deref())
    }

    pub(super) fn resource_text(&self, uri: &str, text: &str) -> SchemaText {
        SchemaText::read_resource(uri, text, self.read, self.reading.yaml)
    }
}
