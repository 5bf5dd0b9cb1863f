//! The schema as a tree of its objects.

use ajar_analysis::{
    graph::Selector,
    objects::{Edge, Fact, Guard, Handed, Literal, Members, Sites},
};
use ajar_engine::{
    report::{SchemaPlace, plain_data},
    schema::{Force, Schema, SchemaId},
};

use crate::leaks::Leaks;

const MAX_NODES: usize = 2000;

plain_data! {
    pub struct ObjectNode {
        pub depth: usize,
        /// The way from its parent, such as `lines[]` or `labels.*`. Empty for the top object.
        pub name: String,
        /// The definition or branch that it comes from.
        pub origin: Option<String>,
        pub standing: Standing,
        pub force: Option<Force>,
        /// Its children are listed at an earlier use.
        pub repeats: bool,
        /// Where it is used, which is also the address that forces it.
        pub place: SchemaPlace,
        pub address: String,
        /// The object to give to [`close_schema`](crate::close::close_schema).
        pub object: usize,
    }

    /// How the schema, as written, treats keys that it does not declare.
    #[derive(Copy)]
    pub enum Standing { Closed, Open, ExtensionZone, FreeForm, Unknown }
}

pub(super) fn outline(sites: &Sites, leaks: &Leaks) -> Vec<ObjectNode> {
    let schema = sites.graph.schema;
    let (mut nodes, mut expanded) = (Vec::new(), vec![false; sites.all.len()]);
    let mut pending: Vec<(Option<Edge>, usize, String)> = vec![(None, 0, String::new())];
    while let Some((edge, mut depth, mut name)) = pending.pop().filter(|_| nodes.len() < MAX_NODES) {
        let index = edge.map_or(0, |edge| edge.to);
        let (site, repeats) = (&sites.all[index], std::mem::replace(&mut expanded[index], true));
        let members = site.object.as_ref().filter(|members| members.is_described());
        if members.is_some() || site.is_too_tangled {
            let used_at = edge.map_or(Schema::ROOT, |edge| use_of(sites, edge));
            let place = schema.place(used_at, &[]);
            nodes.push(ObjectNode {
                depth,
                name: std::mem::take(&mut name),
                origin: origin(sites, edge, used_at),
                standing: members.map_or(Standing::Unknown, |members| standing(members, leaks.open[index])),
                force: members.and_then(Members::force),
                repeats: repeats && !site.edges.is_empty(),
                address: place.address(),
                place,
                object: index,
            });
            depth += 1;
        }
        // An array is no node of its own, so its items are listed again at each use, unless it holds itself.
        let again = members.is_none() && name.matches('[').count() < 4;
        let edges: Vec<_> = sites.plain_edges(index).filter(|_| !repeats || again).collect();
        for edge in edges.into_iter().rev() {
            let dot = if name.is_empty() { "" } else { "." };
            let step = match sites.child(edge).selector {
                Selector::Key(key) => format!("{dot}{key}"),
                Selector::Matching(pattern) => format!("{dot}/{}/", pattern.source()),
                Selector::OtherKey => format!("{dot}*"),
                Selector::Item(index) => format!("[{index}]"),
                Selector::ItemsFrom(_) => "[]".to_owned(),
            };
            pending.push((Some(edge), depth, format!("{name}{step}")));
        }
    }
    nodes
}

fn standing(members: &Members, leaks: bool) -> Standing {
    let (is_forced, when_unlisted) = (members.force().is_some(), members.when_unlisted(&members.roots, &[]));
    if members.when(&[], &|member| members.is_closed(member)) == Guard::Always {
        Standing::Closed
    } else if leaks && !is_forced {
        Standing::Open
    } else if members.applying().any(|member| members.graph.allows_other_keys(member.subschema)) {
        Standing::ExtensionZone
    } else if when_unlisted == Guard::Always {
        Standing::FreeForm
    } else if is_forced {
        Standing::Open
    } else if when_unlisted != Guard::Never {
        Standing::FreeForm
    } else {
        Standing::Closed
    }
}

/// The subschema, as written, that an edge hands down: the one that was forced, else the one particular to its case.
fn use_of(sites: &Sites, edge: Edge) -> SchemaId {
    let (child, site) = (sites.child(edge), &sites.all[edge.to]);
    let members = sites.all[edge.from].members(child.selector.parent_kind());
    let in_case = child
        .handed
        .iter()
        .filter(|handed| site.sources.iter().any(|source| source.id == sites.graph.resolve(handed.id)));
    let rank = |handed: &&Handed| {
        (
            sites.graph.schema.get(handed.id).force.is_none(),
            members.is_some_and(|members| members.all[handed.member].route.is_empty()),
        )
    };
    in_case.min_by_key(rank).map_or(site.subschema(), |handed| handed.id)
}

fn origin(sites: &Sites, edge: Option<Edge>, used_at: SchemaId) -> Option<String> {
    let schema = sites.graph.schema;
    let branch =
        edge.into_iter().flat_map(|edge| sites.when(edge).one_way()).find_map(|literal| match literal {
            Literal { fact: Fact::Passes(branch), holds: true } => schema.name(branch),
            _ => None,
        });
    branch.or_else(|| schema.definition_name(used_at))
}
