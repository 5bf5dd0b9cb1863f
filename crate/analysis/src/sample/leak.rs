//! The witness of a leak: a payload that passes as written and fails closed.

use ajar_engine::schema::Schema;

use super::{Goal, Sampler, Waypoint, route};
use crate::objects::Sites;

/// How many ways to a site, and ways for it to leak, are tried.
const MAX_WAYS: usize = 3;
/// The variants of a payload that are tried. They are far enough apart to be built in different ways.
const VARIANTS: [usize; 4] = [0, 2, 5, 9];

impl<'s> Sampler<'s> {
    pub fn witness(&mut self, sites: &Sites<'s>, site: usize) -> Option<String> {
        let ways_in = sites.ways_in[site].iter().copied().map(Some).chain((site == 0).then_some(None));
        let mut routes = ways_in.take(MAX_WAYS).flat_map(|last| {
            let leaks = sites.all[site].leaks.iter().take(MAX_WAYS);
            leaks.map(move |assumed| route::to_site(sites, last, assumed, Goal::InventedKey))
        });
        routes.find_map(|route| self.leaking_payload(&route))
    }

    /// A payload may be valid and prove nothing, if it happens to meet a branch that leaves the object open.
    fn leaking_payload(&mut self, route: &[Waypoint<'s>]) -> Option<String> {
        for variant in VARIANTS {
            let payload = self.payload(route, variant)?.value;
            if self.passes(&[Schema::ROOT], &payload) && self.checker.has_undeclared_key(route.len()) {
                return Some(payload.inline(" "));
            }
        }
        None
    }
}
