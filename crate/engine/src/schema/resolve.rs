//! Finds what a reference points at. It is the one resolver, and it never fetches anything.

use super::{Dialect, Document, Location, Registry, ResourceId, Schema, uri};
use crate::{
    draft::Draft,
    json::{Kind, Span, Tape, Tree, borrowed_steps},
    report::{Problem, SchemaError},
};

/// The official meta-schemas, by URI.
const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/meta_schemas.rs"));

/// The name of the document that [`Registry::object_of_components`] makes.
const COMPONENTS_URI: &str = "urn:ajar:components";

impl Schema {
    /// Whether its root is an [object of components](Registry::object_of_components), and so describes no payload.
    pub fn joins_components(&self) -> bool {
        self.document_of(Self::ROOT).name.as_deref() == Some(COMPONENTS_URI)
    }
}

impl Registry {
    /// The subschema that `reference`, written in the resource `from`, points at.
    pub fn resolve(&mut self, from: ResourceId, reference: &str) -> Result<Location, Problem> {
        let broken = || Problem::BrokenReference { reference: reference.to_owned() };
        let (address, fragment) = uri::split(reference);
        let mut resource = from;
        if !address.is_empty() {
            let absolute = uri::resolve(&self.resources[from as usize].base, address).ok_or_else(broken)?;
            let missing = || Problem::MissingResource { uri: uri::display(&absolute).to_owned() };
            resource = self.resource_at(&absolute).ok_or_else(missing)?;
        }
        let mut target = self.resources[resource as usize].root;
        if !fragment.is_empty() && !fragment.starts_with('/') {
            let node = *self.resources[resource as usize].anchors.get(&*fragment).ok_or_else(broken)?;
            return Ok(Location { node, ..target });
        }
        for step in borrowed_steps(&fragment) {
            target.node = self.tape(target).child(target.node, &step).ok_or_else(broken)?;
            resource = self.owner(target).unwrap_or(resource);
        }
        if !matches!(self.tape(target).kind(target.node), Kind::Object | Kind::Boolean) {
            return Err(broken());
        }
        if self.owner(target).is_none() {
            self.index(target, resource, false);
            self.unchecked_targets.push(target);
        }
        Ok(target)
    }

    fn resource_at(&mut self, absolute: &str) -> Option<ResourceId> {
        if let Some(&resource) = self.by_uri.get(absolute) {
            return Some(resource);
        }
        let official = Draft::named_by(absolute).map_or(absolute, |draft| draft.meta_uri());
        if !self.by_uri.contains_key(official) {
            let &(name, text) = BUILT_IN.iter().find(|(name, _)| *name == official)?;
            self.add_own_document(name, text)?;
        }
        self.by_uri.get(official).copied()
    }

    /// The schema at a pointer into the first document, which itself is no schema and has no meta-schema to meet.
    pub fn component(&mut self, pointer: &str) -> Result<Location, Box<SchemaError>> {
        self.resources[0].stands_alone = false;
        self.resolve(0, &uri::fragment(pointer)).map_err(|problem| {
            let document = &self.documents[0];
            Box::new(document.error(document.tape.node_at(pointer).unwrap_or(Tape::ROOT), problem, None))
        })
    }

    /// A schema from which several components can be compiled as one. It is an object with a key for each: its position
    /// in the list. A pointer that leads to no schema is reported, and has no key.
    pub fn object_of_components(&mut self, pointers: &[String]) -> Location {
        let mut properties = Vec::new();
        for (position, pointer) in pointers.iter().enumerate() {
            match self.component(pointer) {
                Ok(_) => {
                    let reference = Tree::string(&format!("{}{}", uri::DEFAULT_BASE, uri::fragment(pointer)));
                    properties.push((position.to_string(), Tree::pair("$ref", reference)));
                }
                Err(error) => self.errors.push(*error),
            }
        }
        let properties = Tree::Object(properties).inline("");
        let text = format!(r#"{{"type":"object","properties":{properties},"additionalProperties":false}}"#);
        self.add_own_document(COMPONENTS_URI, &text).expect("the text is JSON")
    }

    /// Adds a document that is not the user's, and returns its root.
    fn add_own_document(&mut self, uri: &str, json: &str) -> Option<Location> {
        let mut document = Document::new(Some(uri), json);
        document.tape.read_or_stop(Span::new(0, json.len())).ok()?;
        let root = Location { document: self.documents.len() as u32, node: Tape::ROOT };
        self.documents.push(document);
        self.index_document(root.document, uri.to_owned(), Dialect::standard(Draft::default()));
        Some(root)
    }
}
