//! From a schema's texts to its compiled form, once it has met its meta-schema.

use std::collections::BTreeMap;

use ajar_engine::{
    meta,
    report::SchemaError,
    schema::{Dialect, Document, Draft, Flavour, Force, Location, Registry, Schema, compile},
};
use serde::Deserialize;

use crate::read::{Read, Reading, SchemaText};

/// The most bytes of text in one schema document.
pub const MAX_SCHEMA_BYTES: usize = 16 << 20;

/// Everything that compiling depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify), tsify(missing_as_null))]
pub struct SchemaSource {
    pub schema: String,
    /// Applies where there is no `$schema`.
    pub draft: Draft,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, string>"))]
    pub resources: BTreeMap<String, String>,
    /// Objects forced open or closed, by [address](ajar_engine::report::SchemaPlace::address).
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, Force>"))]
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
        let text = SchemaText::of(self);
        text.compile(text.pick(self.tool.as_deref()), self, None)
    }

    /// Parses the resources, and indexes them with `main`.
    fn registry(&self, main: Document, dialect: Dialect) -> Result<Registry, Vec<SchemaError>> {
        let (mut resources, mut errors) = (Vec::new(), Vec::new());
        for (name, text) in &self.resources {
            let reading = Reading { schema: None, ..self.reading };
            match SchemaText::read(Some(name), text, self.read, reading).into_document() {
                Ok(document) => resources.push(document),
                Err(error) => errors.push(error),
            }
        }
        if errors.is_empty() { Ok(Registry::new(main, resources, dialect)) } else { Err(errors) }
    }
}

impl SchemaText {
    /// Compiles one of its schemas, as the library of this flavour would read it if one is given.
    pub fn compile(
        &self,
        tool: usize,
        source: &SchemaSource,
        library: Option<Flavour>,
    ) -> Result<Schema, Vec<SchemaError>> {
        let Some(tool) = self.tools.get(tool) else { return Err(self.error.iter().cloned().collect()) };
        let draft =
            if library == Some(Flavour::Ajv) { Draft::Draft7 } else { tool.draft.unwrap_or(source.draft) };
        let dialect = Dialect::standard(draft).flavoured(library.unwrap_or(tool.flavour));
        let mut registry = source.registry(self.document(tool), dialect)?;
        let mut root = Location::default();
        if let Some(entry) = &tool.entry {
            root = registry
                .component(entry)
                .map_err(|problem| vec![registry.documents[0].error(tool.node, problem, None)])?;
        }
        let mut compiled = compile(&mut registry, root, &source.overrides);
        compiled
            .idle_overrides
            .retain(|address| !self.tools.iter().any(|other| other.name != tool.name && other.owns(address)));
        let mut errors =
            meta::check(&mut registry, &|main| source.registry(main, Dialect::standard(source.draft)));
        errors.append(&mut registry.errors);
        if errors.is_empty() { Ok(compiled.finish(registry)) } else { Err(errors) }
    }
}
