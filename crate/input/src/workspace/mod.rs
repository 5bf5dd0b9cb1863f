//! A schema's text together with the files that it refers to, and the references among them.
//!
//! The core reads no files. An edge hands them over in a [`SchemaSource`], or answers the requests of
//! [`Workspace::load`].

mod excerpt;
mod files;
mod graph;
mod inline;
mod references;
mod source;

use std::sync::{Arc, OnceLock};

use ajar_engine::{
    meta,
    report::SchemaError,
    schema::{Dialect, DialectOptions, Document, Location, Registry, Schema, compile},
};

use crate::schemas::{SchemaText, Tool};

pub use files::FileRequest;
pub use graph::{Group, ReferenceGraph};
pub use source::SchemaSource;

pub struct Workspace {
    pub source: SchemaSource,
    /// The source's schema text, as it reads.
    pub text: SchemaText,
    /// The source's resources, as they read.
    files: Vec<SchemaText>,
    graph: OnceLock<Arc<ReferenceGraph>>,
}

/// A schema that has not been checked against its meta-schema, and from which what could not be compiled is left out.
pub struct PartlyCompiled {
    pub schema: Schema,
    errors: Vec<SchemaError>,
}

impl Workspace {
    pub fn open(source: &SchemaSource) -> Self {
        Self::new(source.clone(), source.schema_text())
    }

    fn new(source: SchemaSource, text: SchemaText) -> Self {
        let files = source.resources.iter().map(|(uri, text)| source.resource_text(uri, text)).collect();
        Self { source, text, files, graph: OnceLock::new() }
    }

    /// This workspace after an edit of its text that leaves each schema using the same others, as closing does.
    pub fn after_edit(&self, text: SchemaText) -> Self {
        let source = SchemaSource { schema: text.tape().source().to_owned(), ..self.source.clone() };
        Self { graph: self.graph.clone(), ..Self::new(source, text) }
    }

    /// For a text that is not the user's: its places say this name.
    pub fn named(mut self, name: &str) -> Self {
        self.text.whole.name = Some(name.to_owned());
        self
    }

    /// The tool that the source names, or else the first.
    pub fn picked(&self) -> usize {
        self.text.pick(self.source.tool.as_deref())
    }

    /// The tool that the source names, or else all of them.
    pub fn asked_for(&self) -> Vec<usize> {
        if self.source.tool.is_some() {
            vec![self.picked()]
        } else {
            (0..self.text.tools.len().max(1)).collect()
        }
    }

    /// Which schema uses which. It is worked out when it is first needed.
    pub fn graph(&self) -> &ReferenceGraph {
        self.graph.get_or_init(|| Arc::new(references::find(self)))
    }

    /// Compiles one of the text's schemas, with a library's options in place of the text's own if they are given.
    pub fn compile(&self, tool: usize, library: Option<DialectOptions>) -> Result<Schema, Vec<SchemaError>> {
        let tool = self.tool(tool)?;
        self.compile_from(self.text.document(tool), tool, library)
    }

    /// The same schema, for a job that takes many in turn: it is compiled from its [excerpt](Self::excerpt).
    pub fn compile_excerpt(&self, tool: usize) -> Result<Schema, Vec<SchemaError>> {
        let found = self.tool(tool)?;
        self.compile_from(self.document_for(tool, found), found, None)
    }

    /// As much of the text as one of its schemas needs. Nothing if there is no such schema.
    pub fn excerpt(&self, tool: usize) -> Option<Document> {
        Some(self.document_for(tool, self.text.tools.get(tool)?))
    }

    fn document_for(&self, index: usize, tool: &Tool) -> Document {
        let cut_down = || {
            let kept = self.graph().reached_from([index]);
            // It is quicker to copy a whole document than to pick out most of it.
            let is_worthwhile = 2 * kept.len() < self.text.tools.len();
            let kept: Vec<&Tool> =
                kept.iter().map(|&index| self.text.tools.get(index)).collect::<Option<_>>()?;
            is_worthwhile.then(|| excerpt::with_components(self.text.tape(), &kept).ok())?
        };
        match tool.is_component().then(cut_down).flatten() {
            Some(tape) => self.text.document_with(tape),
            None => self.text.document(tool),
        }
    }

    /// Compiles several schemas of an OpenAPI document, given by their pointers, as one: an object whose keys are their
    /// positions in the list. What has errors is compiled as far as it can be.
    pub fn compile_together(&self, pointers: &[String]) -> Result<PartlyCompiled, Vec<SchemaError>> {
        let (registry, root) = self.registry_for_all(pointers)?;
        Ok(self.compile_past_errors(registry, root))
    }

    /// Whether these components compile. They are checked as one, so that what they share is checked once.
    pub fn check_components(&self, components: &[usize]) -> Result<(), Vec<SchemaError>> {
        let pointers = components.iter().filter_map(|&index| self.text.tools.get(index)?.entry.clone());
        let (mut registry, root) = self.registry_for_all(&Vec::from_iter(pointers))?;
        compile(&mut registry, root, &self.source.overrides);
        let errors = self.errors(&mut registry);
        if errors.is_empty() { Ok(()) } else { Err(errors) }
    }

    fn registry_for_all(&self, pointers: &[String]) -> Result<(Registry, Location), Vec<SchemaError>> {
        let first = self.tool(0)?;
        let mut registry = self.registry(self.text.document(first), self.dialect(first, None))?;
        let root = registry.object_of_components(pointers);
        Ok((registry, root))
    }

    fn compile_past_errors(&self, mut registry: Registry, root: Location) -> PartlyCompiled {
        let linker = compile(&mut registry, root, &self.source.overrides);
        let errors = std::mem::take(&mut registry.errors);
        PartlyCompiled { schema: linker.finish(registry), errors }
    }

    fn tool(&self, index: usize) -> Result<&Tool, Vec<SchemaError>> {
        self.text.tools.get(index).ok_or_else(|| self.text.error.iter().cloned().collect())
    }

    /// How a tool is read where it has no `$schema`.
    pub fn dialect(&self, tool: &Tool, library: Option<DialectOptions>) -> Dialect {
        let options = library.unwrap_or(tool.flavour.options());
        Dialect::standard(options.default_draft.or(tool.draft).unwrap_or(self.source.draft))
            .with_options(options)
    }

    fn compile_from(
        &self,
        document: Document,
        tool: &Tool,
        library: Option<DialectOptions>,
    ) -> Result<Schema, Vec<SchemaError>> {
        let mut registry = self.registry(document, self.dialect(tool, library))?;
        let root = match &tool.entry {
            None => Location::default(),
            Some(entry) => registry.component(entry).map_err(|error| vec![*error])?,
        };
        let mut linker = compile(&mut registry, root, &self.source.overrides);
        let is_for_another_tool = |address: &str| {
            self.text.tools.iter().any(|other| other.name != tool.name && other.owns(address))
        };
        linker.idle_overrides.retain(|address| !is_for_another_tool(address));
        let errors = self.errors(&mut registry);
        if errors.is_empty() { Ok(linker.finish(registry)) } else { Err(errors) }
    }

    /// Indexes a document together with the files.
    fn registry(&self, main: Document, dialect: Dialect) -> Result<Registry, Vec<SchemaError>> {
        let errors: Vec<_> = self.files.iter().filter_map(|file| file.error.clone()).collect();
        if !errors.is_empty() {
            return Err(errors);
        }
        let files = self.files.iter().map(|file| file.document_with(file.tape().clone()));
        Ok(Registry::new(main, files.collect(), dialect))
    }

    /// What the meta-schemas object to, and then what compiling found.
    fn errors(&self, registry: &mut Registry) -> Vec<SchemaError> {
        let mut errors =
            meta::check(registry, &|main| self.registry(main, Dialect::standard(self.source.draft)));
        errors.append(&mut registry.errors);
        errors
    }
}
