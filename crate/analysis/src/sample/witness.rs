//! Proof of a leak: a payload that passes as written and fails closed.

use ajar_engine::{closing, schema::Schema};

use super::{Hop, Next, Sampler};
use crate::objects::{Edge, Literal, Sites};

/// How many ways to a site, and ways for it to leak, are tried.
const WAYS: usize = 3;

impl<'s> Sampler<'s> {
    pub fn witness(&mut self, sites: &Sites<'s>, site: usize) -> Option<String> {
        let ways_in = sites.ways_in[site].iter().copied().map(Some).chain((site == 0).then_some(None));
        let mut goals = ways_in.take(WAYS).flat_map(|last| {
            sites.all[site].leaks.iter().take(WAYS).map(move |take| goal(sites, last, take, Next::Invent))
        });
        goals.find_map(|goal| {
            // A payload may be valid and prove nothing, if it happens to meet a branch that leaves the object open.
            let mut payloads = [0, 2, 5, 9].into_iter();
            loop {
                let payload = self.payload(&goal, payloads.next()?)?;
                let evaluator = self.passes(&[Schema::ROOT], &payload).then_some(&self.evaluator)?;
                let paths = ajar_engine::json::Paths::new(&evaluator.tape);
                let depth = |key| std::iter::successors(Some(key), |&node| paths.parent(node)).count() - 1;
                if closing::undeclared(
                    self.schema,
                    &evaluator.tape,
                    &evaluator.matcher,
                    &evaluator.annotations,
                )
                .iter()
                .any(|found| depth(found.key) == goal.len())
                {
                    return Some(payload.inline(" "));
                }
            }
        })
    }
}

/// The hops from the root through the edge `last`, and then what to do there.
pub(super) fn goal<'s>(
    sites: &Sites<'s>,
    last: Option<Edge>,
    take: &[Literal<'s>],
    next: Next<'s>,
) -> Vec<Hop<'s>> {
    let hops = sites
        .way_through(last)
        .into_iter()
        .map(|edge| Hop { take: sites.when(edge).one_way(), next: Next::Into(sites.child(edge).selector) });
    hops.chain([Hop { take: take.to_vec(), next }]).collect()
}
