//! From schema text to the compiled form that the evaluator walks.

mod compile;
mod draft;
mod link;
mod meta;
mod pattern;
mod registry;
mod rules;
mod shape;
mod uri;

use std::{cell::OnceCell, collections::BTreeMap};

use serde::{Deserialize, Serialize};

pub use draft::{Dialect, Draft, Holds, Keyword};
pub use pattern::Pattern;
pub use rules::*;

use crate::{
    json::{NodeId, Paths, Positions, Range, Span, Tape},
    report::{Hint, Problem, SchemaError, SchemaPlace},
};

/// The most bytes of text in one schema document.
pub const MAX_SCHEMA_BYTES: usize = 16 << 20;

/// An index into a [`Schema`]'s subschemas.
pub type SchemaId = u32;
/// An index of a schema resource: a document, or a part of one that has its own `$id`.
pub type ResourceId = u32;

/// Everything that compiling depends on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SchemaSource {
    pub schema: String,
    /// Applies where there is no `$schema`.
    pub draft: Draft,
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, string>"))]
    pub resources: BTreeMap<String, String>,
    /// Objects forced open or closed, by [`SchemaPlace::address`].
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Record<string, Force>"))]
    pub overrides: BTreeMap<String, Force>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Force {
    Open,
    Closed,
}

/// A node in one of a schema's documents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Location {
    pub document: u32,
    pub node: NodeId,
}

#[derive(Debug)]
pub struct Schema {
    documents: Vec<Document>,
    subschemas: Vec<Subschema>,
    /// For each resource, its dynamic anchors. Empty when no reference is dynamic.
    dynamic_anchors: Vec<Vec<(Box<str>, SchemaId)>>,
    pub draft: Draft,
    pub has_overrides: bool,
    /// Overrides that name no subschema in use.
    pub idle_overrides: Vec<String>,
}

impl Schema {
    pub const ROOT: SchemaId = 0;

    pub fn compile(source: &SchemaSource) -> Result<Self, Vec<SchemaError>> {
        let mut registry = registry::Registry::read(source)?;
        let compiled = compile::compile(&mut registry, Location::default(), &source.overrides);
        let mut errors = meta::check(&mut registry, source);
        errors.extend(std::mem::take(&mut registry.errors));
        if errors.is_empty() { Ok(compiled.finish(registry)) } else { Err(errors) }
    }

    #[inline]
    pub fn get(&self, id: SchemaId) -> &Subschema {
        &self.subschemas[id as usize]
    }

    pub fn subschemas(&self) -> &[Subschema] {
        &self.subschemas
    }

    /// The parsed document that a subschema was written in.
    #[inline]
    pub fn tape(&self, subschema: &Subschema) -> &Tape<'static> {
        &self.documents[subschema.location.document as usize].tape
    }

    #[inline]
    pub fn has_dynamic_references(&self) -> bool {
        !self.dynamic_anchors.is_empty()
    }

    pub fn dynamic_anchor(&self, resource: ResourceId, name: &str) -> Option<SchemaId> {
        self.dynamic_anchors[resource as usize]
            .iter()
            .find(|anchor| *anchor.0 == *name)
            .map(|anchor| anchor.1)
    }

    /// Where a subschema is written, or the value that `steps` lead to from it, as far as they exist.
    pub fn place(&self, id: SchemaId, steps: &[&str]) -> SchemaPlace {
        let location = self.get(id).location;
        let document = &self.documents[location.document as usize];
        document.place(
            steps.iter().fold(location.node, |node, step| document.tape.get(node, step).unwrap_or(node)),
        )
    }

    /// A keyword's value as it was written, without quotes.
    pub fn keyword_text(&self, id: SchemaId, keyword: &str) -> &str {
        let (subschema, tape) = (self.get(id), self.tape(self.get(id)));
        let value =
            tape.get(subschema.location.node, keyword).filter(|&value| !tape.kind(value).is_container());
        value.map_or("", |value| tape.text(value))
    }
}

/// One text: the schema, a referenced schema or a built-in meta-schema.
#[derive(Debug)]
struct Document {
    /// The URI it was given under; nothing for the schema itself.
    name: Option<String>,
    tape: Tape<'static>,
    paths: OnceCell<Paths>,
    positions: Positions,
}

impl Document {
    fn new(name: Option<&str>, text: &str) -> Self {
        let tape = Tape::new(text.to_owned());
        Self { name: name.map(str::to_owned), tape, paths: OnceCell::new(), positions: Positions::default() }
    }

    fn range(&self, span: Span) -> Range {
        self.positions.range(self.tape.source(), span)
    }

    fn place(&self, node: NodeId) -> SchemaPlace {
        let paths = self.paths.get_or_init(|| Paths::new(&self.tape));
        let (pointer, span) = (paths.pointer(&self.tape, node), paths.headline(&self.tape, node));
        SchemaPlace { resource: self.name.clone(), pointer, range: self.range(span) }
    }

    fn error(&self, node: NodeId, problem: Problem, hint: Option<Hint>) -> SchemaError {
        SchemaError { place: self.place(node), problem, hint }
    }

    /// An error in the text itself, before there are nodes to point at.
    fn text_error(&self, span: Span, problem: Problem) -> SchemaError {
        let place =
            SchemaPlace { resource: self.name.clone(), pointer: String::new(), range: self.range(span) };
        SchemaError { place, problem, hint: None }
    }
}
