//! Gives each subschema in use an id, and follows the references between them.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::{
    Force, Location, Pattern, Reference, ResourceId, Schema, SchemaId, Subschema, registry::Registry, shape,
    uri,
};
use crate::{
    json::{NodeId, pointer_steps},
    report::Problem,
};

/// The subschemas found so far. Each is compiled in its turn, so a long chain of references needs no recursion.
#[derive(Default)]
pub struct Linker {
    pub subschemas: Vec<Subschema>,
    pub locations: Vec<Location>,
    ids: HashMap<Location, SchemaId>,
    patterns: HashMap<Box<str>, Pattern>,
    dynamic: bool,
    dynamic_anchors: Vec<Vec<(Box<str>, SchemaId)>>,
    pub idle_overrides: Vec<String>,
}

impl Linker {
    /// Makes room for the subschemas of a document of so many nodes, at the usual ratio.
    pub fn for_nodes(nodes: usize) -> Self {
        let count = (nodes / 8).min(1 << 14);
        let (subschemas, locations) = (Vec::with_capacity(count), Vec::with_capacity(count));
        Self { subschemas, locations, ids: HashMap::with_capacity(count), ..Self::default() }
    }

    pub fn id(&mut self, location: Location) -> SchemaId {
        *self.ids.entry(location).or_insert_with(|| {
            self.locations.push(location);
            self.locations.len() as SchemaId - 1
        })
    }

    pub fn pattern(&mut self, source: &str) -> Result<Pattern, Problem> {
        if !self.patterns.contains_key(source) {
            let pattern = Pattern::new(source).map_err(|reason| Problem::BadPattern { reason })?;
            self.patterns.insert(source.into(), pattern);
        }
        Ok(self.patterns[source].clone())
    }

    /// Notes that evaluation can enter a resource, and so reach its dynamic anchors.
    pub fn enter(&mut self, registry: &mut Registry, id: ResourceId) {
        let resource = &mut registry.resources[id as usize];
        if std::mem::replace(&mut resource.used, true) {
            return;
        }
        let root = resource.root;
        let anchors = resource
            .dynamic_anchors
            .iter()
            .map(|(name, node)| (name.clone(), self.id(Location { node: *node, ..root })));
        let anchors = anchors.collect();
        if self.dynamic_anchors.len() <= id as usize {
            self.dynamic_anchors.resize(id as usize + 1, Vec::new());
        }
        self.dynamic_anchors[id as usize] = anchors;
        if let Some(problem) = resource.fault.clone() {
            let node = registry.tape(root).get(root.node, "$schema").unwrap_or(root.node);
            registry.report(Location { node, ..root }, problem);
        }
    }

    /// Resolves the reference written at `value` in `subschema`, or reports why it cannot be.
    pub fn reference(
        &mut self,
        registry: &mut Registry,
        subschema: &Subschema,
        keyword: &'static str,
        value: NodeId,
    ) -> Option<Reference> {
        let at = Location { node: value, ..subschema.location };
        let written = registry.tape(at).string(value)?.to_owned();
        let target = registry
            .resolve(subschema.resource, &written)
            .map_err(|problem| registry.report(at, problem))
            .ok()?;
        if keyword == "$ref" {
            return Some(Reference { keyword, anchor: None, target: self.id(target) });
        }
        // A reference is dynamic only if the place it names statically carries the same dynamic anchor.
        let fragment = uri::split(&written).1;
        let anchors = &registry.resources[registry.owner(target)? as usize].dynamic_anchors;
        let anchor = anchors.iter().find(|(name, node)| **name == *fragment && *node == target.node);
        self.dynamic |= anchor.is_some();
        Some(Reference { keyword, anchor: anchor.map(|(name, _)| name.clone()), target: self.id(target) })
    }

    pub fn apply_overrides(&mut self, registry: &Registry, overrides: &BTreeMap<String, Force>) {
        for (address, &force) in overrides {
            match locate(registry, address).and_then(|location| self.ids.get(&location)) {
                Some(&id) => self.subschemas[id as usize].force = Some(force),
                None => self.idle_overrides.push(address.clone()),
            }
        }
    }

    pub fn finish(self, registry: Registry) -> Schema {
        let mut schema = Schema {
            draft: registry.resources[0].dialect.draft,
            documents: registry.documents,
            given: registry.given,
            resources: registry.resources,
            has_overrides: self.subschemas.iter().any(|subschema| subschema.force.is_some()),
            subschemas: self.subschemas,
            dynamic_anchors: if self.dynamic { self.dynamic_anchors } else { Vec::new() },
            idle_overrides: self.idle_overrides,
        };
        shape::prepare(&mut schema);
        schema
    }
}

/// The node at a [`SchemaPlace::address`](crate::report::SchemaPlace::address).
fn locate(registry: &Registry, address: &str) -> Option<Location> {
    let (document, pointer) = registry.documents.iter().zip(0..).find_map(|(document, index)| {
        let pointer = address
            .strip_prefix(document.name.as_deref().or(document.tool.as_deref()).unwrap_or(""))?
            .strip_prefix('#')?;
        Some((index, pointer))
    })?;
    if !pointer.is_empty() && !pointer.starts_with('/') {
        return None;
    }
    pointer_steps(pointer).try_fold(Location { document, node: 0 }, |parent, step| {
        Some(Location { document, node: registry.child(parent, &step)? })
    })
}
