//! The type graph as *sites*: places in a payload that are handed the same subschemas.
//!
//! The evaluator says what closing does to one payload. This says what it does to all of them, which is what the
//! audit, the witnesses and the rewriting of a schema need. Property tests hold the two together.

mod children;
mod guard;
mod keys;
mod members;

use ajar_engine::{
    json::{Kind, MAX_NESTING, push_step},
    schema::{Schema, SchemaId},
};
use hashbrown::HashMap;

use crate::graph::{Graph, Selector};

pub use children::{Child, Handed, Uncertainty};
pub use guard::{Fact, Guard, Literal};
pub use keys::{INVENTED_KEYS, Key, KeyRule, declared_keys};
pub use members::{ArmId, Member, Members};

/// How many sites are explored for any schema, and for each subschema. Only combinations of branches come near it.
const BASE_SITES: usize = 200;
const SITES_PER_SUBSCHEMA: usize = 4;

/// A subschema handed to a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Source {
    /// It comes from inside an `if`, so it declares keys and constrains nothing.
    pub inside_if: bool,
    pub id: SchemaId,
}

impl Source {
    pub fn applying(id: SchemaId) -> Self {
        Self { inside_if: false, id }
    }
}

pub struct Site<'s> {
    pub sources: Vec<Source>,
    /// Its members when the value is an object, if it can be one.
    pub object: Option<Members<'s>>,
    pub array: Option<Members<'s>>,
    /// Its subschemas are too tangled to say anything about.
    pub is_too_tangled: bool,
    pub children: Vec<Child<'s>>,
    pub edges: Vec<Edge>,
    /// The ways in which it leaks, each as the branches to take.
    pub leaks: Vec<Vec<Literal<'s>>>,
}

/// One case of one child.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: usize,
    pub child: usize,
    pub case: usize,
    pub to: usize,
}

pub struct Sites<'s> {
    pub graph: &'s Graph<'s>,
    /// The root comes first, and the rest by their distance from it.
    pub all: Vec<Site<'s>>,
    /// For each site, the edges by which it is reached without combining branches, nearest the root first.
    pub ways_in: Vec<Vec<Edge>>,
}

impl<'s> Sites<'s> {
    pub fn new(graph: &'s Graph<'s>) -> Self {
        let mut queue = vec![vec![Source::applying(graph.resolve(Schema::ROOT))]];
        let mut known: HashMap<_, _> = HashMap::from([(queue[0].clone(), 0)]);
        let mut all: Vec<Site> = Vec::new();
        while let Some(sources) = queue.get(all.len()) {
            let is_explored = all.len() < BASE_SITES + SITES_PER_SUBSCHEMA * graph.schema.subschemas().len();
            let mut site = Site::new(graph, sources.clone(), is_explored);
            for (child, cases) in site.children.iter().map(|child| &child.cases).enumerate() {
                for (case, sources) in cases.iter().map(|case| &case.sources).enumerate() {
                    let to = *known.entry(sources.clone()).or_insert_with(|| {
                        queue.push(sources.clone());
                        queue.len() - 1
                    });
                    site.edges.push(Edge { from: all.len(), child, case, to });
                }
            }
            all.push(site);
        }
        let mut sites = Self { graph, ways_in: vec![Vec::new(); all.len()], all };
        let (mut reached, mut next) = (vec![0], 0);
        while let Some(&site) = reached.get(next) {
            for edge in sites.plain_edges(site).filter(|edge| edge.to != 0).collect::<Vec<_>>() {
                reached.extend(sites.ways_in[edge.to].is_empty().then_some(edge.to));
                sites.ways_in[edge.to].push(edge);
            }
            next += 1;
        }
        sites
    }

    pub fn child(&self, edge: Edge) -> &Child<'s> {
        &self.all[edge.from].children[edge.child]
    }

    pub fn when(&self, edge: Edge) -> &Guard<'s> {
        &self.child(edge).cases[edge.case].when
    }

    /// The edges from a site that combine no two branches.
    pub fn plain_edges(&self, site: usize) -> impl Iterator<Item = Edge> {
        self.all[site].edges.iter().copied().filter(|&edge| self.child(edge).cases[edge.case].plain)
    }

    /// The sites that a reader would think of: those reached without combining branches.
    pub fn plain(&self) -> impl Iterator<Item = (usize, &Site<'s>)> {
        self.all.iter().enumerate().filter(|(index, _)| *index == 0 || !self.ways_in[*index].is_empty())
    }

    /// The shortest way from the root that ends with `last`. One that is deeper than any payload loses its start.
    pub fn way_through(&self, last: Option<Edge>) -> Vec<Edge> {
        let mut way: Vec<_> = std::iter::successors(last, |edge| self.ways_in[edge.from].first().copied())
            .take(MAX_NESTING)
            .collect();
        way.reverse();
        way
    }

    /// Where a site is in a payload, as a pointer with `*` for any key or item.
    pub fn path(&self, site: usize) -> String {
        let way = self.way_through(self.ways_in[site].first().copied());
        let mut path = String::from(if way.first().is_some_and(|edge| edge.from != 0) { "…" } else { "" });
        for edge in way {
            match self.child(edge).selector {
                Selector::Key(name) => push_step(&mut path, name),
                Selector::Item(index) => path += &format!("/{index}"),
                _ => path += "/*",
            }
        }
        path
    }
}

impl<'s> Site<'s> {
    fn new(graph: &'s Graph<'s>, sources: Vec<Source>, is_explored: bool) -> Self {
        let mut is_too_tangled = false;
        let mut members = |kind| {
            let possible = sources.iter().all(|source| source.inside_if || graph.kinds(source.id).has(kind));
            let members = (possible && is_explored).then(|| Members::new(graph, &sources, kind)).flatten();
            is_too_tangled |= possible && members.is_none();
            members
        };
        let (object, array) = (members(Kind::Object), members(Kind::Array));
        let children = object
            .iter()
            .flat_map(Members::object_children)
            .chain(array.iter().flat_map(Members::array_children))
            .collect();
        let leaks = object.as_ref().map(|members| members.leaks(&[])).unwrap_or_default();
        Self { sources, object, array, is_too_tangled, children, edges: Vec::new(), leaks }
    }

    pub fn members(&self, kind: Kind) -> Option<&Members<'s>> {
        if kind == Kind::Object { self.object.as_ref() } else { self.array.as_ref() }
    }

    /// The subschema to point at for this site.
    pub fn subschema(&self) -> SchemaId {
        self.sources[0].id
    }
}
