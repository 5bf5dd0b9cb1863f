//! Why old data would fail once closed: every undeclared key and every error, grouped across all the payloads.

use ajar_analysis::graph::Ordered;
use ajar_engine::{
    json::{Kind, Tree},
    report::{Issue, plain_data},
    schema::{Nullable, Schema, SchemaId, TypeSet},
};
use ajar_jobs::{
    edit::{Patch, PatchBuilder},
    explain::{Explainer, Occurrence},
};

/// Further groups are only counted. Data with more has keys that are really values.
const MAX_GROUPS: usize = 1000;
const SAMPLES: usize = 3;

plain_data! {
    pub struct Inventory {
        /// Undeclared keys, then errors, each with the commonest first.
        pub groups: Vec<Group>,
        /// Occurrences that fell outside the groups.
        pub ungrouped: usize,
    }

    pub struct Group {
        /// Names the group in a view's filter.
        pub id: String,
        /// A pointer with `*` for any item, or any key of a map.
        pub path: String,
        pub count: usize,
        pub rows: usize,
        pub types: Vec<&'static str>,
        pub samples: Vec<String>,
        /// The first occurrence, whose hint names the nearest declared key.
        pub example: Issue,
        /// For an undeclared key, the edit that declares it with the types seen.
        pub declare: Option<Patch>,
    }
}

#[derive(Default)]
pub(crate) struct Tally {
    groups: Ordered<String, Entry>,
    ungrouped: usize,
}

struct Entry {
    group: Group,
    kinds: TypeSet,
    rows: Vec<u32>,
    /// For an undeclared key, its name and the subschema to declare it in.
    home: Option<(String, SchemaId)>,
}

impl Tally {
    pub fn add(&mut self, row: u32, explainer: &Explainer) {
        for occurrence in explainer.occurrences() {
            if self.groups.len() == MAX_GROUPS && !self.groups.contains_key(&occurrence.id) {
                self.ungrouped += 1;
                continue;
            }
            let entry = self
                .groups
                .entry(occurrence.id.clone())
                .or_insert_with(|| Entry::new(&occurrence, explainer));
            entry.group.count += 1;
            entry.rows.extend((entry.rows.last() != Some(&row)).then_some(row));
            if let Some((kind, sample)) = explainer.value_of(&occurrence, entry.group.samples.len() < SAMPLES)
            {
                entry.kinds |= if kind == Kind::Decimal { TypeSet::NUMBERS } else { TypeSet::of(kind) };
                let sample = sample.filter(|sample| !entry.group.samples.contains(sample));
                entry.group.samples.extend(sample);
            }
        }
    }

    pub fn rows(&self, id: &str) -> &[u32] {
        self.groups.get(id).map_or(&[], |entry| &entry.rows)
    }

    pub fn report(&self, schema: &Schema) -> Inventory {
        let mut entries: Vec<_> = self.groups.values().collect();
        entries.sort_by_key(|entry| (entry.home.is_none(), std::cmp::Reverse(entry.group.count)));
        let group = |entry: &Entry| Group {
            rows: entry.rows.len(),
            types: entry.kinds.names(),
            declare: entry.home.as_ref().and_then(|(name, id)| declaration(schema, *id, name, entry.kinds)),
            ..entry.group.clone()
        };
        Inventory { groups: entries.into_iter().map(group).collect(), ungrouped: self.ungrouped }
    }
}

impl Entry {
    fn new(occurrence: &Occurrence, explainer: &Explainer) -> Self {
        let (id, path, example) =
            (occurrence.id.clone(), occurrence.path.clone(), explainer.describe(occurrence));
        let group = Group {
            id,
            path,
            count: 0,
            rows: 0,
            types: Vec::new(),
            samples: Vec::new(),
            example,
            declare: None,
        };
        Self { group, kinds: TypeSet::NONE, rows: Vec::new(), home: explainer.home_of(occurrence) }
    }
}

fn declaration(schema: &Schema, id: SchemaId, name: &str, kinds: TypeSet) -> Option<Patch> {
    let (document, node) = (schema.document_of(id), schema.get(id).location.node);
    // OpenAPI 3.0 and Gemini have no lists of types, and no `null` type.
    let is_restricted = schema.dialect(id).options.nullable != Nullable::Ignored;
    let mut names: Vec<_> = kinds
        .names()
        .into_iter()
        .filter(|&name| !is_restricted || name != "null")
        .map(Tree::string)
        .collect();
    let is_untyped = kinds == TypeSet::NULL || (is_restricted && names.len() > 1);
    let types = if names.len() == 1 { names.remove(0) } else { Tree::Array(names) };
    // A key that was only ever null could hold anything.
    let declared = match is_untyped {
        true => Tree::EMPTY,
        false if is_restricted && kinds.has(Kind::Null) => {
            Tree::Object(vec![("type".into(), types), ("nullable".into(), Tree::Scalar("true".into()))])
        }
        false => Tree::pair("type", types),
    };
    let mut patch = PatchBuilder::new(document);
    patch.extend(node, "properties", &Tree::pair(name, declared));
    (schema.is_given(id) && document.tape.kind(node) == Kind::Object).then(|| patch.finish())?
}
