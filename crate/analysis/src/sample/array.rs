//! Arrays: as few items as the keywords and the route ask for.

use ajar_engine::json::Tree;

use super::{Goal, MAX_LENGTH, Request, Sample, Sampler};
use crate::graph::{Node, Selector};

/// How many variants of an item are tried, in search of one that the array does not have yet.
const ATTEMPTS_PER_ITEM: usize = 4;

impl<'s> Sampler<'s> {
    pub(super) fn array(&mut self, node: &Node<'s>, request: Request<'_, 's>) -> Option<Sample> {
        let first_match = first_match(request);
        let for_contains = node.arrays().filter_map(|rules| rules.value.contains.as_ref());
        let for_contains = for_contains.map(|rule| first_match.saturating_add(rule.count.min));
        let for_route = index_on_route(request).map(|index| index + 1);
        // Every other retry has an item, since an empty array passes too many branches.
        let for_variety = usize::from(request.variant % 2 == 1 && request.depth < 4);
        let length = for_contains.chain(for_route).chain([node.item_count().counts().min, for_variety]).max();
        self.array_of_length(node, request, length.filter(|&length| length <= MAX_LENGTH)?)
    }

    pub(super) fn array_of_length(
        &mut self,
        node: &Node<'s>,
        request: Request<'_, 's>,
        length: usize,
    ) -> Option<Sample> {
        let is_unique = node.arrays().any(|rules| rules.value.unique);
        let (mut items, mut destination) = (Vec::new(), None);
        for index in 0..length {
            let mut ids = node.child(Selector::Item(index));
            let contains = node.arrays().filter_map(|rules| rules.value.contains.as_ref());
            let nth_match = index.checked_sub(first_match(request));
            let wanted = contains.filter(|rule| nth_match.is_some_and(|nth| nth < rule.count.min));
            ids.extend(wanted.map(|rule| rule.schema));
            let (route, depth) = match index_on_route(request) == Some(index) {
                true => (&request.route[1..], request.depth),
                false => (&[][..], request.depth + 1),
            };
            let first = if is_unique { request.variant + index } else { self.child_variant(request) };
            let item = (first..first + ATTEMPTS_PER_ITEM)
                .map_while(|variant| self.sample(Request { ids: &ids, route, variant, depth }))
                .find(|item| !is_unique || !items.contains(&item.value))?;
            destination = destination.or(item.destination.map(|inner| inner.within(index)));
            items.push(item.value);
        }
        Some(Sample { value: Tree::Array(items), destination })
    }
}

fn index_on_route(request: Request) -> Option<usize> {
    match request.route.first()?.goal {
        Goal::Child(Selector::Item(index) | Selector::ItemsFrom(index)) => Some(index),
        _ => None,
    }
}

/// The first item that is made to match `contains`. The item on the route is tried both with and without that.
fn first_match(request: Request) -> usize {
    index_on_route(request).map_or(0, |index| index + request.variant % 2)
}
