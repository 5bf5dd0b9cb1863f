//! From parsed schemas to the compiled form that the evaluator walks.

pub mod behaviour;
mod choices;
mod compile;
mod derive;
mod dialect;
mod document;
mod keyword;
mod link;
mod node_table;
mod object;
mod reach;
mod registry;
mod resolve;
mod rules;
mod shortcuts;
mod tag;
mod types;
mod uri;

use serde::{Deserialize, Serialize};

use crate::{
    draft::Draft,
    json::{NodeId, Tape, pointer_steps},
    report::SchemaPlace,
};

pub use choices::Choices;
pub use compile::compile;
pub use dialect::{Dialect, DialectOptions, Nullable};
pub use document::Document;
pub use keyword::{Holds, Keyword};
pub(crate) use object::OtherKeys;
pub use object::{DependentRequired, ObjectRules, Property};
pub use reach::without_loops;
pub use registry::Registry;
pub use rules::{
    ArrayRules, Conditional, Contains, Counts, InPlace, NumberRule, NumberTest, Reference, StringRules,
    Subschema, Union,
};
pub(crate) use shortcuts::{BranchFilter, ValueSummary};
pub use tag::Tag;
pub use types::TypeSet;

/// An index into a [`Schema`]'s subschemas.
pub type SchemaId = u32;
/// An index of a schema resource: a document, or a part of one that has its own `$id`.
pub type ResourceId = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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

#[derive(Clone, Debug)]
struct DynamicAnchor {
    name: Box<str>,
    target: SchemaId,
}

/// A compiled schema. It never changes, so any number of evaluators and threads may share it.
#[derive(Debug, Default)]
pub struct Schema {
    documents: Vec<Document>,
    /// How many of the documents are the user's; the built-in ones follow.
    given: usize,
    subschemas: Vec<Subschema>,
    resources: Vec<registry::Resource>,
    /// For each resource, its dynamic anchors. Empty when no reference depends on the dynamic scope.
    dynamic_anchors: Vec<Vec<DynamicAnchor>>,
    behaviours: behaviour::Behaviours,
    has_shortcuts: bool,
    pub draft: Draft,
    pub has_overrides: bool,
    pub has_any_of: bool,
    /// Overrides that name no subschema in use.
    pub idle_overrides: Vec<String>,
}

impl Schema {
    pub const ROOT: SchemaId = 0;

    /// Whether it is one or more of an OpenAPI document's schemas, and so not the root of its text.
    pub fn is_a_component(&self) -> bool {
        self.get(Self::ROOT).location != Location::default()
    }

    #[inline]
    pub fn get(&self, id: SchemaId) -> &Subschema {
        &self.subschemas[id as usize]
    }

    pub fn ids(&self) -> std::ops::Range<SchemaId> {
        0..self.subschemas.len() as SchemaId
    }

    pub fn subschemas(&self) -> &[Subschema] {
        &self.subschemas
    }

    /// The parsed document that a subschema was written in.
    #[inline]
    pub fn tape(&self, subschema: &Subschema) -> &Tape {
        &self.documents[subschema.location.document as usize].tape
    }

    #[inline]
    pub fn has_dynamic_references(&self) -> bool {
        !self.dynamic_anchors.is_empty()
    }

    pub fn dynamic_anchor(&self, resource: ResourceId, name: &str) -> Option<SchemaId> {
        self.dynamic_anchors[resource as usize]
            .iter()
            .find(|anchor| *anchor.name == *name)
            .map(|anchor| anchor.target)
    }

    /// Where a subschema is written, or the value that `steps` lead to from it, as far as they exist.
    pub fn place(&self, id: SchemaId, steps: &[&str]) -> SchemaPlace {
        let location = self.get(id).location;
        let document = &self.documents[location.document as usize];
        document.place(
            steps.iter().fold(location.node, |node, step| document.tape.get(node, step).unwrap_or(node)),
        )
    }

    /// The schema's own text, as opposed to a referenced one.
    pub fn document(&self) -> &Document {
        &self.documents[0]
    }

    pub fn document_of(&self, id: SchemaId) -> &Document {
        &self.documents[self.get(id).location.document as usize]
    }

    /// Whether a subschema is in a text of the user's, and not in a built-in meta-schema.
    pub fn is_given(&self, id: SchemaId) -> bool {
        (self.get(id).location.document as usize) < self.given
    }

    /// A subschema's title, else the name of the definition that it refers to.
    pub fn name(&self, id: SchemaId) -> Option<String> {
        let title = Some(self.keyword_text(id, "title")).filter(|title| !title.is_empty());
        title.map(str::to_owned).or_else(|| self.definition_name(id))
    }

    pub fn definition_name(&self, id: SchemaId) -> Option<String> {
        let [InPlace::Ref(reference)] = self.get(id).in_place.as_slice() else { return None };
        pointer_steps(&self.place(reference.target, &[]).pointer).last()
    }

    pub fn dialect(&self, id: SchemaId) -> Dialect {
        self.resources[self.get(id).resource as usize].dialect
    }

    /// Whether `$schema` says which draft this is, so that every validator takes it for the same one.
    pub fn names_draft(&self) -> bool {
        let tape = &self.document().tape;
        tape.get(Tape::ROOT, "$schema")
            .and_then(|uri| tape.string(uri))
            .is_some_and(|uri| !Draft::is_unversioned(uri))
    }

    /// What a `$ref` written inside `from` would say to reach `target`, if anything can.
    pub fn reference(&self, from: SchemaId, target: SchemaId) -> Option<String> {
        let (location, document) = (self.get(target).location, self.document_of(target));
        let pointer = document.place(location.node).pointer;
        let within = |resource: &registry::Resource| {
            let root = Some(resource.root).filter(|root| root.document == location.document)?;
            let rest = pointer.strip_prefix(&document.place(root.node).pointer)?;
            (rest.is_empty() || rest.starts_with('/')).then(|| uri::fragment(rest))
        };
        within(&self.resources[self.get(from).resource as usize]).or_else(|| {
            let home = &self.resources[self.get(target).resource as usize];
            let is_unique = self.resources.iter().filter(|other| other.base == home.base).count() == 1;
            let address =
                Some(uri::display(&home.base)).filter(|address| is_unique && !address.is_empty())?;
            Some(format!("{address}{}", within(home)?))
        })
    }

    /// Whether a subschema has this key, be it a keyword of its draft or not.
    pub fn has_key(&self, id: SchemaId, key: &str) -> bool {
        let subschema = self.get(id);
        self.tape(subschema).get(subschema.location.node, key).is_some()
    }

    /// A keyword's value as it was written, without quotes.
    pub fn keyword_text(&self, id: SchemaId, keyword: &str) -> &str {
        let (subschema, tape) = (self.get(id), self.tape(self.get(id)));
        let value =
            tape.get(subschema.location.node, keyword).filter(|&value| !tape.kind(value).is_container());
        value.map_or("", |value| tape.text(value))
    }
}
