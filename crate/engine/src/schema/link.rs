//! Gives each subschema in use an id, and follows the references between them.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::{
    DynamicAnchor, Force, InPlace, Location, Reference, ResourceId, Schema, SchemaId, Subschema,
    derive::derive, node_table::NodeTable, registry::Registry, shortcuts, uri, without_loops,
};
use crate::{json::NodeId, pattern::Pattern, report::Problem};

/// The subschemas found so far. Each is compiled in its turn, so a long chain of references needs no recursion.
#[derive(Default)]
pub struct Linker {
    pub subschemas: Vec<Subschema>,
    pub locations: Vec<Location>,
    ids: NodeTable<SchemaId>,
    /// Where the references so far have led, by the resource that they are written in. Most repeat an earlier one.
    resolved: HashMap<ResourceId, HashMap<String, Location>>,
    patterns: HashMap<Box<str>, Pattern>,
    dynamic_anchors: Vec<Vec<DynamicAnchor>>,
    pub has_any_of: bool,
    pub idle_overrides: Vec<String>,
}

impl Linker {
    /// Makes room for the subschemas of a document of so many nodes, at the usual ratio.
    pub fn for_nodes(nodes: usize) -> Self {
        let count = (nodes / 8).min(1 << 14);
        let (subschemas, locations) = (Vec::with_capacity(count), Vec::with_capacity(count));
        Self { subschemas, locations, ..Self::default() }
    }

    /// The id of the subschema at a location. A new one is compiled in its turn.
    pub fn id(&mut self, location: Location) -> SchemaId {
        *self.ids.slot(location).get_or_insert_with(|| {
            let id = self.locations.len() as SchemaId;
            self.locations.push(location);
            id
        })
    }

    pub fn pattern(&mut self, source: &str) -> Result<Pattern, Problem> {
        if !self.patterns.contains_key(source) {
            let pattern = Pattern::new(source).map_err(|reason| Problem::BadPattern { reason })?;
            self.patterns.insert(source.into(), pattern);
        }
        Ok(self.patterns[source].clone())
    }

    /// Notes that evaluation can enter a further resource, and so reach its dynamic anchors.
    pub fn enter(&mut self, registry: &mut Registry, id: ResourceId) {
        let resource = &mut registry.resources[id as usize];
        resource.used = true;
        let root = resource.root;
        let anchors = resource.dynamic_anchors.iter().map(|(name, node)| DynamicAnchor {
            name: name.clone(),
            target: self.id(Location { node: *node, ..root }),
        });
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
        let target = self.resolve(registry, subschema.resource, at)?;
        if keyword == "$ref" {
            return Some(Reference { keyword, anchor: None, target: self.id(target) });
        }
        // A reference is dynamic only if the place it names statically carries the same dynamic anchor.
        let fragment = uri::split(registry.tape(at).text(value)).1;
        let anchors = &registry.resources[registry.owner(target)? as usize].dynamic_anchors;
        let anchor = anchors.iter().find(|(name, node)| **name == *fragment && *node == target.node);
        Some(Reference { keyword, anchor: anchor.map(|(name, _)| name.clone()), target: self.id(target) })
    }

    fn resolve(&mut self, registry: &mut Registry, from: ResourceId, at: Location) -> Option<Location> {
        let (resolved, written) = (self.resolved.entry(from).or_default(), registry.tape(at).text(at.node));
        if let Some(&target) = resolved.get(written) {
            return Some(target);
        }
        let written = written.to_owned();
        let target = registry.resolve(from, &written).map_err(|problem| registry.report(at, problem)).ok()?;
        resolved.insert(written, target);
        Some(target)
    }

    pub fn apply_overrides(&mut self, registry: &Registry, overrides: &BTreeMap<String, Force>) {
        for (address, &force) in overrides {
            match locate(registry, address).and_then(|location| self.ids.get(location)) {
                Some(id) => self.subschemas[id as usize].force = Some(force),
                None => self.idle_overrides.push(address.clone()),
            }
        }
    }

    /// Points each dynamic reference at the root resource's anchor, if that has one: it is outermost in every scope.
    pub fn settle_dynamic_references(&mut self) {
        let anchors = &self.dynamic_anchors[self.subschemas[0].resource as usize];
        for rule in self.subschemas.iter_mut().flat_map(|subschema| &mut subschema.in_place) {
            if let InPlace::Ref(reference) = rule
                && let Some(anchor) =
                    anchors.iter().find(|anchor| Some(&anchor.name) == reference.anchor.as_ref())
            {
                (reference.target, reference.anchor) = (anchor.target, None);
            }
        }
    }

    /// Whether some dynamic reference has more than one place to go.
    fn needs_scope(&self) -> bool {
        if self.dynamic_anchors.len() < 2 {
            return false;
        }
        let mut counts = HashMap::new();
        for DynamicAnchor { name, .. } in self.dynamic_anchors.iter().flatten() {
            *counts.entry(&**name).or_insert(0_usize) += 1;
        }
        self.subschemas.iter().flat_map(|subschema| &subschema.in_place).any(|rule| {
                matches!(rule, InPlace::Ref(Reference { anchor: Some(name), .. }) if counts.get(&**name) > Some(&1))
            })
    }

    pub fn finish(self, registry: Registry) -> Schema {
        let needs_scope = self.needs_scope();
        let mut schema = Schema {
            draft: registry.resources[0].dialect.draft,
            documents: registry.documents,
            given: registry.given,
            resources: registry.resources,
            has_overrides: self.subschemas.iter().any(|subschema| subschema.force.is_some()),
            has_any_of: self.has_any_of,
            subschemas: self.subschemas,
            dynamic_anchors: if needs_scope { self.dynamic_anchors } else { Vec::new() },
            idle_overrides: self.idle_overrides,
            ..Schema::default()
        };
        let loop_free = without_loops(&schema);
        derive(&mut schema, &loop_free);
        shortcuts::add(&mut schema, &loop_free);
        schema
    }
}

/// The node at a [`SchemaPlace::address`](crate::report::SchemaPlace::address).
fn locate(registry: &Registry, address: &str) -> Option<Location> {
    let (document, index, pointer) = registry.documents.iter().zip(0..).find_map(|(document, index)| {
        let name = document.name.as_deref().or(document.tool.as_deref()).unwrap_or("");
        Some((document, index, address.strip_prefix(name)?.strip_prefix('#')?))
    })?;
    Some(Location { document: index, node: document.tape.node_at(pointer)? })
}
