//! A schema's text together with the files that it refers to.

mod components;
mod source;

use std::cell::OnceCell;

use ajar_engine::{
    json::{Kind, NodeId, Notation, Span, Tape},
    meta,
    report::SchemaError,
    schema::{Dialect, Document, Draft, Flavour, Location, Registry, Schema, compile},
};

use crate::schemas::{SchemaText, Tool};
use components::Components;

pub use components::{node_at, walk_compositions};
pub use source::SchemaSource;

pub struct Workspace {
    pub source: SchemaSource,
    /// The source's schema text, as it reads.
    pub text: SchemaText,
    /// The source's resources, as they read.
    files: Vec<SchemaText>,
    components: OnceCell<Components>,
}

impl Workspace {
    pub fn open(source: &SchemaSource) -> Self {
        Self::new(source.clone(), source.schema_text())
    }

    fn new(source: SchemaSource, text: SchemaText) -> Self {
        let files = source.resources.iter().map(|(uri, text)| source.resource_text(uri, text)).collect();
        Self { source, text, files, components: OnceCell::new() }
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

    /// Compiles one of the text's schemas, as the library of this flavour would read it if one is given.
    pub fn compile(&self, tool: usize, library: Option<Flavour>) -> Result<Schema, Vec<SchemaError>> {
        let tool = self.tool(tool)?;
        self.compile_from(self.document(tool), tool, library)
    }

    fn tool(&self, index: usize) -> Result<&Tool, Vec<SchemaError>> {
        self.text.tools.get(index).ok_or_else(|| self.text.error.iter().cloned().collect())
    }

    fn dialect(&self, tool: &Tool, library: Option<Flavour>) -> Dialect {
        let draft = if library == Some(Flavour::Ajv) {
            Draft::Draft7
        } else {
            tool.draft.unwrap_or(self.source.draft)
        };
        Dialect::standard(draft).flavoured(library.unwrap_or(tool.flavour))
    }

    fn compile_from(
        &self,
        document: Document,
        tool: &Tool,
        library: Option<Flavour>,
    ) -> Result<Schema, Vec<SchemaError>> {
        let mut registry = self.registry(document, self.dialect(tool, library))?;
        let root = match &tool.entry {
            None => Location::default(),
            Some(entry) => registry.component(entry).map_err(|error| vec![error])?,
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

    pub fn document(&self, tool: &Tool) -> Document {
        self.part_for(tool).map_or_else(|| self.text.document(tool), |tape| self.text.document_with(tape))
    }

    /// How many keys and values it has.
    pub fn size(&self) -> usize {
        self.text.whole.tape.node_count()
    }

    /// The tool whose text is changed by an edit that was made for `tool`. Nothing if the edit is outside them all.
    pub fn edited_by(&self, tool: usize, edit: Span) -> Option<usize> {
        if self.components().is_none() {
            return Some(tool);
        }
        let span = |tool: &Tool| self.text.whole.tape.node(tool.node).span();
        let last = self.text.tools.partition_point(|tool| span(tool).start <= edit.start).checked_sub(1)?;
        // What is added to a block of YAML goes after any comment on its last line.
        let after =
            self.text.whole.tape.source().get(span(&self.text.tools[last]).end as usize..edit.start as usize);
        let is_inside = after.is_none_or(|after| {
            after.is_empty() || (self.text.how.notation == Notation::Yaml && !after.contains(['\n', '{']))
        });
        is_inside.then_some(last)
    }

    /// The component that a node of a [`document`](Self::document) is.
    pub fn component_at(&self, document: &Document, node: NodeId) -> Option<usize> {
        let start = document.tape.node(node).span().start;
        let index = self
            .text
            .tools
            .binary_search_by_key(&start, |tool| self.text.whole.tape.node(tool.node).span().start)
            .ok()?;
        (*self.text.tools[index].entry.as_ref()? == document.place(node).pointer).then_some(index)
    }

    pub fn components(&self) -> Option<&Components> {
        self.text.tools.first()?.entry.as_ref()?;
        Some(self.components.get_or_init(|| Components::new(&self.text.whole.tape, &self.text.tools)))
    }

    /// As much of an OpenAPI document as one component needs, unless that is most of it.
    fn part_for(&self, tool: &Tool) -> Option<Tape> {
        let (components, whole) = (self.components()?, &self.text.whole.tape);
        let index = self.text.tools.binary_search_by_key(&tool.node, |tool| tool.node).ok()?;
        let kept = components.reach(index).filter(|kept| 2 * kept.len() < self.text.tools.len())?;
        (whole.kind(tool.node) == Kind::Object)
            .then(|| components.extract(whole, &self.text.tools, &kept).ok())?
    }
}
