//! One attempt to close the sites of a compiled schema: the patch, and what it leaves open.

use ajar_analysis::objects::{Sites, Uncertainty};
use hashbrown::HashSet;

use super::{
    LeftOpen, Obstacle,
    editable::Editable,
    plan::{Failure, Plan},
    subject::Scope,
    write,
};
use crate::edit::Patch;

/// How often a plan is made again without relying on the sites that failed, before it relies on none.
const MAX_RETRIES: usize = 2;

pub struct Attempt {
    pub patch: Option<Patch>,
    pub left_open: Vec<LeftOpen>,
}

/// `wanted` says for each site whether to close it.
pub fn attempt(sites: &Sites, scope: &Scope, wanted: &[bool]) -> Attempt {
    // An edit inside a union's branch may rely on the object around it being closed too. Where that turns out to fail,
    // the plan is made again without relying on it.
    let (mut relied_on, mut retries) = (wanted.to_vec(), 0);
    loop {
        let editable = Editable::new(sites, scope, wanted, &relied_on);
        let (patch, failures) = write::write(sites, &Plan::new(sites, scope, &editable, wanted));
        let mut was_mistaken = false;
        for &site in failures.iter().flat_map(|failure| &failure.sites) {
            was_mistaken |= std::mem::take(&mut relied_on[site]);
        }
        if !was_mistaken {
            return Attempt { patch, left_open: left_open(sites, wanted, &failures) };
        }
        if retries == MAX_RETRIES {
            relied_on.fill(false);
        }
        retries += 1;
    }
}

/// The wanted leaks that a failure, or a child whose cases are not all known, cuts off.
fn left_open(sites: &Sites, wanted: &[bool], failures: &[Failure]) -> Vec<LeftOpen> {
    let schema = sites.graph.schema;
    let mut obstacles = beneath_uncertain_children(sites);
    for failure in failures.iter().rev() {
        let reason = if schema.document().tape.is_editable { failure.reason } else { Obstacle::NotEditable };
        failure.sites.iter().for_each(|&site| _ = obstacles[site].get_or_insert(reason));
    }
    let mut found: Vec<LeftOpen> = Vec::new();
    for (index, site) in sites.all.iter().enumerate().filter(|(index, _)| wanted[*index]) {
        let reason = if site.is_too_tangled {
            Some(Obstacle::Tangled)
        } else {
            obstacles[index].filter(|_| !site.leaks.is_empty())
        };
        let place = || schema.place(site.subschema(), &[]);
        found.extend(reason.map(|reason| LeftOpen { path: sites.path(index), place: place(), reason }));
    }
    let mut places = HashSet::new();
    found.retain(|open| places.insert(open.place.address()));
    found
}

fn beneath_uncertain_children(sites: &Sites) -> Vec<Option<Obstacle>> {
    let obstacle = |uncertainty| match uncertainty {
        Uncertainty::TooManyCases => Obstacle::TooManyCases,
        Uncertainty::OverlappingPatterns => Obstacle::OverlappingPatterns,
        Uncertainty::Unevaluated => Obstacle::Unevaluated,
    };
    let edges = sites.all.iter().flat_map(|site| &site.edges);
    let mut pending: Vec<_> =
        edges.filter_map(|&edge| Some((edge.to, obstacle(sites.child(edge).uncertainty?)))).collect();
    let mut obstacles = vec![None; sites.all.len()];
    while let Some((site, reason)) = pending.pop() {
        if obstacles[site].is_none() {
            obstacles[site] = Some(reason);
            pending.extend(sites.all[site].edges.iter().map(|edge| (edge.to, reason)));
        }
    }
    obstacles
}
