//! An array keeps its tuple where the provider takes one. Elsewhere each item may be any of the tuple's.

use ajar_analysis::graph::{Selector, Written};
use ajar_engine::json::Tree;

use super::{Applying, Unfolder, values::limits};
use crate::export::provider::model::{Constraint, CopyNode, Shape};

impl<'s> Unfolder<'s> {
    pub(super) fn array(&mut self, applying: &Applying<'s>) -> Option<CopyNode> {
        let (node, graph) = (&applying.node, self.graph);
        let origin = node.arrays().next().map_or(applying.origin(), |rules| rules.by);
        let (length, count) = (node.prefix_length(), node.item_count());
        let mut prefix: Vec<_> = (0..length)
            .map(Selector::Item)
            .map_while(|item| self.child(&node.child(item), applying.conditional_children(item), origin))
            .collect();

        let mut rest = node.child(Selector::ItemsFrom(length));
        if rest.is_empty() {
            // A copy cannot tell which items a branch or `contains` evaluates, so it takes none to be.
            rest.extend(node.each(|part| part.unevaluated_items).map(|items| items.value));
        }
        let conditional = applying.conditional.iter().filter_map(|&id| graph.schema.get(id).array.as_ref());
        let conditional: Vec<_> =
            conditional.flat_map(|rules| rules.prefix.iter().copied().chain(rules.rest)).collect();
        // An item of any kind needs no schema, where the provider allows that. After a tuple, nobody means to send one.
        let needs_no_schema = rest.iter().chain(&conditional).all(|&id| graph.is_untyped(id))
            && (length > 0 || self.rules.arrays_without_items.is_kept());
        let is_cut_short = prefix.len() < length;
        let mut items =
            if is_cut_short || needs_no_schema { None } else { self.child(&rest, conditional, origin) };

        let mut copy = CopyNode { constraints: limits(count, "minItems", "maxItems"), ..CopyNode::default() };
        // The array ends before the first item that can have no value.
        if is_cut_short || (items.is_none() && !needs_no_schema) {
            if count.counts().min > prefix.len() {
                return None;
            }
            if count.counts().max > prefix.len() {
                copy.constraints.retain(|constraint| constraint.keyword != "maxItems");
                copy.constraints.push(Constraint::new(origin, "maxItems", Tree::scalar(prefix.len())));
            }
        }
        let keeps_tuples = self.rules.keeps("prefixItems");
        for Written { by, value: rules } in node.arrays() {
            let tuple = if graph.schema.has_key(by, "prefixItems") { "prefixItems" } else { "items" };
            let lost = [
                (!rules.prefix.is_empty() && !keeps_tuples).then_some(tuple),
                rules.unique.then_some("uniqueItems"),
                rules.contains.is_some().then_some("contains"),
            ];
            lost.into_iter().flatten().for_each(|keyword| self.lose(&mut copy, by, keyword));
            self.restate(&mut copy, by, &["minContains", "maxContains"]);
        }
        if !keeps_tuples {
            // An array that can have no item must still say what it is an array of.
            let any = CopyNode::union(prefix.drain(..).chain(items).collect());
            items = Some(any.unwrap_or(Shape::Scalar("string").into()));
        }
        Some(CopyNode { shape: Shape::Array { prefix, items: items.map(Box::new) }, ..copy })
    }
}
