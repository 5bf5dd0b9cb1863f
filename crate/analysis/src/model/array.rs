//! The type of an array.

use ajar_engine::json::Kind;

use super::{
    GapKind, Shape, Test,
    build::{Request, Treatment},
    shape::TypeBuilder,
};
use crate::graph::{Selector, Written};

impl<'s> TypeBuilder<'_, 's> {
    pub fn array(&mut self) -> Shape<'s> {
        let members = if self.children_vary() { self.members(Kind::Array) } else { None };
        let children = members.map(|members| members.array_children()).unwrap_or_default();
        let (node, name) = (self.node.clone(), format!("{} item", self.name));
        for Written { by, value: rules } in node.arrays() {
            if rules.unique {
                self.rule(by, "uniqueItems", Test::Unique, "The items must all differ");
            }
            if let Some(contains) = &rules.contains {
                let wanted = Request::new(&[contains.schema], Treatment::AsWritten);
                let test = Test::Contains(self.types.ask(wanted, &format!("Wanted {name}")), contains.count);
                self.rule(by, "contains", test, "Too few or too many items match");
            }
        }
        let length = node.prefix_length();
        // A branch may have a longer tuple than the node, and the rest then has no one type to close.
        let is_past_the_node = |selector| match selector {
            Selector::Item(index) => index >= length,
            rest => rest != Selector::ItemsFrom(length),
        };
        if children.iter().any(|child| self.may_leak(child) && is_past_the_node(child.selector)) {
            self.gap(self.origin, "", GapKind::LeftOpen);
        }
        let mut item = |selector| {
            for owner in node.each(|part| part.unevaluated_items).map(|keyword| keyword.by) {
                if self.graph.child_schemas(owner, selector).if_unevaluated.is_some() {
                    self.gap(owner, "unevaluatedItems", GapKind::Unchecked);
                }
            }
            self.child(&node.child(selector), children.iter().find(|child| child.selector == selector), &name)
        };
        let prefix = (0..length).map(Selector::Item).map(&mut item).collect();
        Shape::Array { prefix, rest: item(Selector::ItemsFrom(length)), count: node.item_count() }
    }
}
