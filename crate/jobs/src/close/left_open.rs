//! Says what closing has left open, judged on the final text: a later round, or the closing of another component, may
//! have closed what the first round could not.

use ajar_analysis::{
    graph::{Graph, Ordered},
    objects::Sites,
};
use ajar_engine::{
    json::{Tape, pointer_steps},
    report::{SchemaError, SchemaPlace},
};
use ajar_input::workspace::Workspace;
use hashbrown::{HashMap, HashSet};

use super::{
    LeftOpen, Obstacle,
    rounds::Task,
    subject::{Scope, Selection, Subject},
};
use crate::leaks::{Leaks, needs_witness};

/// Each object once, at its place in the original. `only` is what was to be closed, if not everything was.
pub fn in_final_text(
    original: &Workspace,
    last: &Workspace,
    tasks: &[Task],
    only: Option<&Selection>,
) -> Result<Vec<LeftOpen>, Vec<SchemaError>> {
    let mut tasks = Vec::from_iter(tasks);
    tasks.sort_by_key(|task| task.tool().unwrap_or(usize::MAX));
    let (mut all, mut addresses) = (Vec::new(), HashSet::new());
    for task in tasks {
        let found = still_open(last, task, only)?;
        let mut found =
            Vec::from_iter(found.into_iter().filter(|open| addresses.insert(open.place.address())));
        if !found.is_empty() {
            let text = &original.text;
            let own = task.tool().filter(|_| !text.is_openapi()).map(|tool| text.document(&text.tools[tool]));
            let document = own.as_ref().unwrap_or(text.whole());
            for open in found.iter_mut().filter(|open| open.place.resource.is_none()) {
                let steps = pointer_steps(&open.place.pointer);
                let way = steps.scan(Tape::ROOT, |node, step| {
                    document.tape.child(*node, &step).inspect(|&child| *node = child)
                });
                open.place = document.place(way.last().unwrap_or(Tape::ROOT));
            }
        }
        all.extend(found);
    }
    Ok(all)
}

fn still_open(
    workspace: &Workspace,
    task: &Task,
    only: Option<&Selection>,
) -> Result<Vec<LeftOpen>, Vec<SchemaError>> {
    // What leaks in one component does not depend on those that use it.
    let subject = match task.subject {
        Subject::Group { tool: Some(tool), .. } => &Subject::Tool(tool),
        ref subject => subject,
    };
    let schema = subject.compile(workspace)?;
    let graph = Graph::new(&schema);
    let sites = Sites::new(&graph);
    let (scope, needs_witness) = (subject.scope(&sites), needs_witness(&sites));
    // Addresses tell a selection's sites only in a text that has not changed.
    let was_wanted = |site: usize| {
        only.is_none_or(|only| task.dropped.is_some() && only.includes(&schema, &sites.all[site]))
    };
    let leaks = Leaks::find(&sites, |site| was_wanted(site) && scope.contains[site] && needs_witness[site]);
    let is_group = schema.joins_components();
    let bases = if is_group { closed_at_each_use(workspace, &sites, &scope) } else { HashSet::new() };

    // The objects that the first round left open keep their order and their reasons.
    let reasons: HashMap<_, _> = task.left_open.iter().map(|open| (open.place.address(), open)).collect();
    let mut found: Ordered<String, Option<LeftOpen>> =
        task.left_open.iter().map(|open| (open.place.address(), None)).collect();
    for (index, site) in sites.all.iter().enumerate() {
        if !scope.contains[index] || (site.leaks.is_empty() && !site.is_too_tangled) {
            continue;
        }
        let applying = site.sources.iter().filter(|source| !source.inside_if);
        let mut places: Vec<SchemaPlace> = applying.map(|source| schema.place(source.id, &[])).collect();
        let earlier = places.iter().find_map(|place| reasons.get(&place.address()));
        let (place, reason) = match earlier {
            Some(earlier) => (earlier.place.clone(), earlier.reason),
            None if was_wanted(index) && (!needs_witness[index] || leaks.open[index]) => {
                let reason = if site.is_too_tangled {
                    Obstacle::Tangled
                } else {
                    task.dropped.unwrap_or(Obstacle::NoPlace)
                };
                (places.swap_remove(0), reason)
            }
            None => continue,
        };
        let reason =
            if reason == Obstacle::NoPlace && bases.contains(&index) { Obstacle::Extended } else { reason };
        let path = sites.path(index);
        // In a group, the first step only picks the component.
        let path = match path.strip_prefix('/').filter(|_| is_group) {
            Some(steps) => steps.find('/').map_or("", |second| &steps[second..]).to_owned(),
            None => path,
        };
        let slot = found.entry(place.address()).or_default();
        if slot.as_ref().is_none_or(|known| known.reason == Obstacle::Extended) {
            *slot = Some(LeftOpen { path, place, reason });
        }
    }
    Ok(found.into_values().flatten().collect())
}

/// The sites of the components that others extend, and that no schema of the document uses as they are.
fn closed_at_each_use(workspace: &Workspace, sites: &Sites, scope: &Scope) -> HashSet<usize> {
    let mut uses = vec![0_usize; sites.all.len()];
    sites.all.iter().flat_map(|site| &site.edges).for_each(|edge| uses[edge.to] += 1);
    let bases = scope
        .tops
        .iter()
        .filter(|top| uses[top.site] == 1 && workspace.graph().is_base_of_components(top.tool));
    bases.map(|top| top.site).collect()
}
