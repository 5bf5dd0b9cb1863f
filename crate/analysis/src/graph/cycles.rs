//! Which subschemas can lead back to themselves.

use ajar_engine::schema::{Schema, SchemaId};
use petgraph::{algo::kosaraju_scc, graph::DiGraph};

/// A number for each subschema that lies on a cycle, the same for those that lead to each other.
pub struct Cycles(Vec<Option<usize>>);

impl Cycles {
    /// Unless `through_optional_keys`, a cycle that has an optional key on it does not count.
    pub fn new(schema: &Schema, through_optional_keys: bool) -> Self {
        let mut edges = Vec::new();
        for id in 0..schema.subschemas().len() as SchemaId {
            let optional = schema.properties([id]).filter(|key| !key.required && !through_optional_keys);
            let skipped: hashbrown::HashSet<_> = optional.filter_map(|key| key.schema).collect();
            edges.extend(
                schema.parts(id).into_iter().filter(|part| !skipped.contains(part)).map(|part| (id, part)),
            );
        }
        let graph = DiGraph::<(), ()>::from_edges(&edges);
        let mut numbers = vec![None; schema.subschemas().len()];
        for (number, members) in kosaraju_scc(&graph).into_iter().enumerate() {
            if members.len() > 1 || graph.contains_edge(members[0], members[0]) {
                members.iter().for_each(|member| numbers[member.index()] = Some(number));
            }
        }
        Self(numbers)
    }

    pub fn has(&self, id: SchemaId) -> bool {
        self.0[id as usize].is_some()
    }

    /// Whether going from one subschema to the other is part of a cycle.
    pub fn joins(&self, from: SchemaId, to: SchemaId) -> bool {
        self.has(from) && self.0[from as usize] == self.0[to as usize]
    }
}
