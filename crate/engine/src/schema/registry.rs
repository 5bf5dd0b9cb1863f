//! Indexes a schema's documents: their resources, with the `$id`s and anchors that references may name.

use hashbrown::HashMap;

use super::{Dialect, Document, Holds, Keyword, Location, ResourceId, node_table::NodeTable, uri};
use crate::{
    draft::Draft,
    json::{Kind, NodeId, Tape, value_of},
    report::{Problem, SchemaError},
};

/// A document, or a part of one that has its own `$id`.
#[derive(Debug)]
pub struct Resource {
    pub base: String,
    pub root: Location,
    pub dialect: Dialect,
    /// The custom meta-schema that `$schema` names.
    pub custom_meta: Option<String>,
    /// It starts a document or names its own dialect, so it has its own meta-schema to meet.
    pub stands_alone: bool,
    /// The nearest resource around it that stands alone.
    pub within: Option<ResourceId>,
    /// Why its `$schema` cannot be honoured. That matters only once the resource is used.
    pub fault: Option<Problem>,
    pub(super) anchors: HashMap<String, NodeId>,
    /// `$dynamicAnchor`s by name, and `$recursiveAnchor` under the empty name.
    pub dynamic_anchors: Vec<(Box<str>, NodeId)>,
    /// Evaluation can enter it.
    pub used: bool,
}

#[derive(Default)]
pub struct Registry {
    pub documents: Vec<Document>,
    /// How many of the documents came from the user; the built-in ones follow.
    pub given: usize,
    pub resources: Vec<Resource>,
    /// Reference targets outside any keyword that holds schemas, which the meta-schema therefore never sees.
    pub unchecked_targets: Vec<Location>,
    pub errors: Vec<SchemaError>,
    /// The resource that each subschema belongs to.
    owners: NodeTable<ResourceId>,
    pub(super) by_uri: HashMap<String, ResourceId>,
}

impl Registry {
    /// Indexes the schema and its resources, which have names. The schema is document 0 and resource 0.
    pub fn new(main: Document, resources: Vec<Document>, dialect: Dialect) -> Self {
        let documents = Vec::from_iter(std::iter::once(main).chain(resources));
        let mut registry = Self { given: documents.len(), documents, ..Self::default() };
        registry.index_document(0, uri::DEFAULT_BASE.to_owned(), dialect);
        let dialect = Dialect::standard(registry.resources[0].dialect.draft).with_options(dialect.options);
        for document in 1..registry.given {
            let name = registry.documents[document].name.clone().unwrap_or_default();
            let (base, address) = (&registry.resources[0].base, uri::split(&name).0);
            let absolute = uri::resolve(base, address).or_else(|| uri::resolve(uri::DEFAULT_BASE, address));
            registry.index_document(document as u32, absolute.unwrap_or(name), dialect);
        }
        registry
    }

    pub fn tape(&self, location: Location) -> &Tape {
        &self.documents[location.document as usize].tape
    }

    /// The resource that a subschema belongs to. Nothing for a value that is not known to be a subschema.
    pub fn owner(&self, location: Location) -> Option<ResourceId> {
        self.owners.get(location)
    }

    pub fn report(&mut self, location: Location, problem: Problem) {
        self.errors.push(self.documents[location.document as usize].error(location.node, problem, None));
    }

    pub(super) fn index_document(&mut self, document: u32, base: String, dialect: Dialect) {
        let root = Location { document, node: Tape::ROOT };
        let resource = self.add_resource(root, base, dialect);
        self.index(root, resource, true);
    }

    fn add_resource(&mut self, root: Location, base: String, inherited: Dialect) -> ResourceId {
        let id = self.resources.len() as ResourceId;
        let named = self.tape(root).get(root.node, "$schema").and_then(|value| self.tape(root).string(value));
        let found = named.map_or(Ok((inherited, None)), |uri| self.dialect_named(uri, inherited.draft));
        let fault = found.as_ref().err().cloned();
        let (dialect, custom_meta) = found.unwrap_or((inherited, None));
        let dialect = dialect.with_options(inherited.options);
        let stands_alone = root.node == Tape::ROOT || dialect != inherited || custom_meta.is_some();
        self.by_uri.entry(base.clone()).or_insert(id);
        let (anchors, dynamic_anchors) = Default::default();
        self.resources.push(Resource {
            base,
            root,
            dialect,
            custom_meta,
            stands_alone,
            within: None,
            fault,
            anchors,
            dynamic_anchors,
            used: false,
        });
        id
    }

    /// The dialect that a `$schema` names, and the meta-schema's URI if it is a custom one.
    fn dialect_named(&self, named: &str, default: Draft) -> Result<(Dialect, Option<String>), Problem> {
        if let Some(draft) = Draft::named_by(named).or(Draft::is_unversioned(named).then_some(default)) {
            return Ok((Dialect::standard(draft), None));
        }
        let address = uri::split(named).0;
        let meta = self.documents.iter().find(|document| {
            let id = document.tape.get(Tape::ROOT, "$id").and_then(|id| document.tape.string(id));
            let mut names = document.name.as_deref().into_iter().chain(id);
            names.any(|name| uri::split(name).0 == address)
        });
        let tape = &meta.ok_or_else(|| Problem::UnknownDialect { uri: address.to_owned() })?.tape;
        let draft = tape
            .get(Tape::ROOT, "$schema")
            .and_then(|uri| Draft::named_by(tape.string(uri)?))
            .unwrap_or(default);
        let Some(vocabularies) = tape.get(Tape::ROOT, "$vocabulary").filter(|_| draft >= Draft::Draft2019)
        else {
            return Ok((Dialect::standard(draft), Some(address.to_owned())));
        };
        let dialect = tape.keys(vocabularies).try_fold(Dialect::core_only(draft), |dialect, key| {
            let required = tape.boolean(value_of(key)) == Some(true);
            (dialect.with_vocabulary(tape.text(key), required).or((!required).then_some(dialect)))
                .ok_or_else(|| Problem::UnknownVocabulary { uri: tape.text(key).to_owned() })
        })?;
        Ok((dialect, Some(address.to_owned())))
    }

    /// Assigns every subschema from `start` down to its resource. Identifiers count only if `identified`.
    pub(super) fn index(&mut self, start: Location, resource: ResourceId, identified: bool) {
        let (mut pending, mut holders) = (Vec::with_capacity(64), Vec::with_capacity(16));
        pending.push((start.node, resource));
        while let Some((node, mut resource)) = pending.pop() {
            let (tape, mut has_name) = (self.tape(start), false);
            let mut keys = tape.cursor(node, Kind::Object);
            while let Some(key) = keys.key(tape) {
                match Keyword::named(tape.text(key)) {
                    Some(keyword) if keyword.holds != Holds::Data => holders.push((keyword, value_of(key))),
                    keyword => has_name |= keyword.is_some_and(Keyword::identifies),
                }
            }
            if identified && has_name {
                resource = self.identify(Location { node, ..start }, resource);
            }
            *self.owners.slot(Location { node, ..start }) = Some(resource);
            let (tape, dialect) = (self.tape(start), self.resources[resource as usize].dialect);
            // Authors use `$defs` in every draft, and expect the `$id`s inside to work.
            for &(keyword, value) in
                holders.iter().filter(|(keyword, _)| dialect.knows(keyword) || keyword.name == "$defs")
            {
                for child in keyword.holds.subschemas(tape, value) {
                    pending.push((child, resource));
                }
                // A list may stand where one subschema should. It is compiled before the meta-schema objects to it.
                if keyword.holds == Holds::Schemas && tape.kind(value) == Kind::Array {
                    pending.push((value, resource));
                }
            }
            holders.clear();
        }
    }

    /// Records a subschema's `$id` and anchors, and returns the resource it belongs to.
    fn identify(&mut self, location: Location, outer: ResourceId) -> ResourceId {
        let tape = self.tape(location);
        let string = |name| tape.get(location.node, name).and_then(|value| tape.string(value));
        let dialect = self.resources[outer as usize].dialect;
        let draft = string("$schema").and_then(Draft::named_by).unwrap_or(dialect.draft);
        let is_root = location.node == Tape::ROOT;
        let is_ignored = !is_root && draft.ignores_ref_siblings() && string("$ref").is_some();
        let id = string(if draft == Draft::Draft4 { "id" } else { "$id" }).filter(|_| !is_ignored);
        let (address, fragment) = uri::split(id.unwrap_or(""));
        let dynamic = match draft {
            Draft::Draft2020 => string("$dynamicAnchor"),
            Draft::Draft2019 => tape
                .get(location.node, "$recursiveAnchor")
                .filter(|&on| tape.boolean(on) == Some(true))
                .map(|_| ""),
            _ => None,
        };
        let plain = if draft >= Draft::Draft2019 { string("$anchor") } else { Some(&*fragment) };
        let names: Vec<String> =
            plain.into_iter().chain(dynamic).filter(|name| !name.is_empty()).map(Into::into).collect();
        let dynamic = dynamic.map(Box::<str>::from);

        let outer_base = &self.resources[outer as usize].base;
        let base = if address.is_empty() { None } else { uri::resolve(outer_base, address) };
        let owner = match base.filter(|base| base != outer_base) {
            None => outer,
            Some(base) if is_root => {
                self.by_uri.entry(base.clone()).or_insert(outer);
                self.resources[outer as usize].base = base;
                outer
            }
            Some(base) => {
                let around = &self.resources[outer as usize];
                let within = if around.stands_alone { Some(outer) } else { around.within };
                let inner = self.add_resource(location, base, dialect);
                self.resources[inner as usize].within = within;
                inner
            }
        };
        let resource = &mut self.resources[owner as usize];
        resource.anchors.extend(names.into_iter().map(|name| (name, location.node)));
        let counts = |name: &str| !name.is_empty() || resource.root == location;
        resource
            .dynamic_anchors
            .extend(dynamic.filter(|name| counts(name)).map(|name| (name, location.node)));
        owner
    }
}
