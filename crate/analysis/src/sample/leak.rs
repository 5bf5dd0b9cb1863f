//! The witness of a leak: a payload that passes as written and fails closed.

use ajar_engine::schema::{Schema, SchemaId};

use super::{Goal, Sampler, Waypoint, route};
use crate::{graph::Selector, objects::Sites};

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
        routes.find_map(|route| {
            let (top, route) = start_of_payload(self.graph.schema, &route)?;
            self.leaking_payload(top, route)
        })
    }

    /// A payload may be valid and prove nothing, if it happens to meet a branch that leaves the object open.
    fn leaking_payload(&mut self, top: SchemaId, route: &[Waypoint<'s>]) -> Option<String> {
        for variant in VARIANTS {
            let payload = self.payload_for(top, route, variant)?.value;
            if self.passes(&[top], &payload) && self.checker.has_undeclared_key(route.len()) {
                return Some(payload.inline(" "));
            }
        }
        None
    }
}

/// The subschema that judges the whole payload, and the route from there. Where components were compiled as one, the
/// first step only picks the component.
fn start_of_payload<'a, 's>(
    schema: &Schema,
    route: &'a [Waypoint<'s>],
) -> Option<(SchemaId, &'a [Waypoint<'s>])> {
    match route {
        [Waypoint { goal: Goal::Child(Selector::Key(name)), .. }, rest @ ..] if schema.joins_components() => {
            Some((schema.get(Schema::ROOT).object.as_ref()?.named(name)?.schema?, rest))
        }
        _ => Some((Schema::ROOT, route)),
    }
}
