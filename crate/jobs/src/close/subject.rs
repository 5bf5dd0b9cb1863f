//! What is closed in one go, and which sites of it.

use ajar_analysis::{
    graph::{Graph, Selector},
    objects::{Edge, Site, Sites},
};
use ajar_engine::{
    report::SchemaError,
    schema::{InPlace, Schema, SchemaId},
};
use ajar_input::workspace::{Group, Workspace};
use hashbrown::HashSet;

use crate::leaks::reached_from;

pub enum Subject {
    /// A schema whose parts mean the same to all that use them.
    Tool(usize),
    /// Components whose parts others build on, so that an edit has to suit those others too.
    Group {
        group: Group,
        /// The one to close, or nothing for all of them.
        tool: Option<usize>,
    },
}

/// The part of a compiled subject that is to be closed. The rest is there because it uses the same subschemas.
pub struct Scope {
    pub tops: Vec<Top>,
    /// For each site, whether it is at or inside a top.
    pub contains: Vec<bool>,
    /// Schemas with errors. What they use must stay as it is, since their meaning is not known.
    pub unsound: Vec<SchemaId>,
}

/// A schema that judges whole payloads.
#[derive(Clone, Copy)]
pub struct Top {
    pub tool: usize,
    pub id: SchemaId,
    pub site: usize,
}

impl Subject {
    /// The subjects that cover these tools. A group comes last.
    pub fn divide(workspace: &Workspace, tools: &[usize]) -> Result<Vec<Self>, Vec<SchemaError>> {
        let group = workspace.text.is_openapi().then(|| workspace.graph().group(tools)).flatten();
        let Some(group) = group else { return Ok(tools.iter().copied().map(Self::Tool).collect()) };
        workspace.check_components(&group.components)?;
        let others = tools.iter().copied().filter(|tool| group.components.binary_search(tool).is_err());
        let mut subjects: Vec<_> = others.map(Self::Tool).collect();
        subjects.push(Self::Group { group, tool: if let [only] = *tools { Some(only) } else { None } });
        Ok(subjects)
    }

    pub fn compile(&self, workspace: &Workspace) -> Result<Schema, Vec<SchemaError>> {
        match self {
            Self::Tool(tool) => workspace.compile_excerpt(*tool),
            Self::Group { group, .. } => Ok(workspace.compile_together(&group.pointers)?.schema),
        }
    }

    /// `sites` are those of the [compiled](Self::compile) subject.
    pub fn scope(&self, sites: &Sites) -> Scope {
        let (mut tops, mut unsound) = (Vec::new(), Vec::new());
        match self {
            Self::Tool(tool) => tops.push(Top { tool: *tool, id: Schema::ROOT, site: 0 }),
            Self::Group { group, tool } => {
                for &edge in &sites.all[0].edges {
                    let Some((position, id)) = member_of_group(sites, edge) else { continue };
                    unsound.extend(group.has_errors[position].then_some(id));
                    let asked =
                        group.components.get(position).filter(|&&own| tool.is_none_or(|tool| tool == own));
                    tops.extend(asked.map(|&tool| Top { tool, id, site: edge.to }));
                }
            }
        }
        Scope { contains: reached_from(sites, tops.iter().map(|top| top.site)), tops, unsound }
    }
}

/// The schema that an edge from the root of a compiled group leads to, with its position among the group's pointers.
fn member_of_group(sites: &Sites, edge: Edge) -> Option<(usize, SchemaId)> {
    let child = sites.child(edge);
    let Selector::Key(position) = child.selector else { return None };
    let InPlace::Ref(reference) = sites.graph.schema.get(child.handed.first()?.id).in_place.first()? else {
        return None;
    };
    Some((position.parse().ok()?, reference.target))
}

/// Some of the picked schema's sites. They are numbered anew in a group, so each is known by where its subschemas are
/// written.
pub struct Selection {
    sites: HashSet<Vec<WrittenSource>>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct WrittenSource {
    address: String,
    inside_if: bool,
}

impl Selection {
    /// The object that an audit numbered so.
    pub fn of_object(workspace: &Workspace, object: usize) -> Result<Self, Vec<SchemaError>> {
        Self::new(workspace, |sites, index| {
            // The same object, in a payload that meets several branches, is a site of its own.
            let includes =
                |chosen: &Site| chosen.sources.iter().all(|source| sites.all[index].sources.contains(source));
            index == object
                || (index != 0
                    && sites.ways_in[index].is_empty()
                    && sites.all.get(object).is_some_and(includes))
        })
    }

    /// The top object, and those that have an override.
    pub fn of_root(workspace: &Workspace) -> Result<Self, Vec<SchemaError>> {
        Self::new(workspace, |sites, index| {
            index == 0 || sites.all[index].object.as_ref().is_some_and(|members| members.force().is_some())
        })
    }

    fn new(
        workspace: &Workspace,
        is_chosen: impl Fn(&Sites, usize) -> bool,
    ) -> Result<Self, Vec<SchemaError>> {
        let schema = workspace.compile(workspace.picked(), None)?;
        let graph = Graph::new(&schema);
        let sites = Sites::new(&graph);
        let chosen = (0..sites.all.len()).filter(|&index| is_chosen(&sites, index));
        Ok(Self { sites: chosen.map(|index| written_sources(&schema, &sites.all[index])).collect() })
    }

    pub fn includes(&self, schema: &Schema, site: &Site) -> bool {
        self.sites.contains(&written_sources(schema, site))
    }
}

fn written_sources(schema: &Schema, site: &Site) -> Vec<WrittenSource> {
    let written = site.sources.iter().map(|source| WrittenSource {
        address: schema.place(source.id, &[]).address(),
        inside_if: source.inside_if,
    });
    let mut written = Vec::from_iter(written);
    written.sort_unstable();
    written
}
