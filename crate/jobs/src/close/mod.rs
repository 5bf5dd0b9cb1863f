//! Rewrites a schema so that any standard validator gives the verdicts of the `closed` column.
//!
//! Constraints are only ever added, so nothing that was rejected can pass, provided that no edit changes the answer
//! to a question: an `if`, a `not`, or which branches of a union pass. [`hosts`] finds the subschemas that can be
//! edited. [`plan`] gives each object's rule to one of them, or failing that to an ancestor, and [`write`] turns the
//! plan into text.

mod hosts;
mod plan;
mod write;

use ajar_analysis::objects::{Sites, Uncertainty};
use ajar_engine::report::{SchemaPlace, plain_data};

use crate::edit::Patch;

pub use write::MARKER;

plain_data! {
    pub struct Closed {
        pub text: String,
        pub changed: bool,
        /// The leaks that could not be closed exactly, and so were not touched.
        pub left_open: Vec<LeftOpen>,
    }

    pub struct LeftOpen { pub path: String, pub place: SchemaPlace, pub reason: Obstacle }

    #[derive(Copy)]
    pub enum Obstacle { Tangled, TooManyCases, OverlappingPatterns, Unevaluated, NoPlace, NotEditable }
}

/// Closes the sites that are `wanted`.
pub fn close(sites: &Sites, wanted: &[bool]) -> Closed {
    let (patch, left_open) = edits(sites, wanted);
    Closed { text: patch.apply(&sites.graph.schema.document().tape), changed: !patch.is_empty(), left_open }
}

/// The edits that close them, and what those leave open.
pub fn edits(sites: &Sites, wanted: &[bool]) -> (Patch, Vec<LeftOpen>) {
    let attempt = |trusting| {
        let hosts = hosts::Hosts::new(sites, wanted, trusting);
        write::write(sites, &plan::Plan::new(sites, &hosts, wanted))
    };
    // Editing inside a union's branch may lean on another rule being written too. If one was not, lean on none.
    let (mut patch, mut failures) = attempt(true);
    if !failures.is_empty() {
        (patch, failures) = attempt(false);
    }
    (patch, left_open(sites, wanted, &failures))
}

/// The wanted leaks that a failure, or a child whose cases are not all known, cuts off.
fn left_open(sites: &Sites, wanted: &[bool], failures: &[plan::Failure]) -> Vec<LeftOpen> {
    let mut cut_off = vec![None; sites.all.len()];
    for failure in failures {
        let reason = if sites.graph.schema.document().tape.is_editable {
            failure.reason
        } else {
            Obstacle::NotEditable
        };
        failure.sites.iter().for_each(|&site| cut_off[site] = Some(reason));
    }
    let mut pending = Vec::new();
    let doubted = sites
        .all
        .iter()
        .flat_map(|site| &site.edges)
        .filter_map(|&edge| Some((edge.to, sites.child(edge).uncertainty?)));
    pending.extend(doubted.map(|(site, doubt)| {
        (
            site,
            match doubt {
                Uncertainty::TooManyCases => Obstacle::TooManyCases,
                Uncertainty::OverlappingPatterns => Obstacle::OverlappingPatterns,
                Uncertainty::Unevaluated => Obstacle::Unevaluated,
            },
        )
    }));
    let mut seen = vec![false; sites.all.len()];
    while let Some((site, reason)) = pending.pop() {
        if !std::mem::replace(&mut seen[site], true) {
            cut_off[site] = Some(reason);
            pending.extend(sites.all[site].edges.iter().map(|edge| (edge.to, reason)));
        }
    }
    let mut found: Vec<LeftOpen> = Vec::new();
    for (index, site) in sites.all.iter().enumerate().filter(|(index, _)| wanted[*index]) {
        let reason = if site.opaque {
            Some(Obstacle::Tangled)
        } else {
            cut_off[index].filter(|_| !site.leaks.is_empty())
        };
        let place = || sites.graph.schema.place(site.subschema(), &[]);
        found.extend(reason.map(|reason| LeftOpen { path: sites.path(index), place: place(), reason }));
    }
    let mut places = hashbrown::HashSet::new();
    found.retain(|open| places.insert(open.place.address()));
    found
}
