//! The type of a key or an item, closed with every key that a branch of its parent may declare for it.

use ajar_engine::{json::Kind, mode::Keys, schema::SchemaId};

use super::{
    GapKind, Test, TypeId,
    build::{Request, Treatment},
    shape::TypeBuilder,
};
use crate::{
    graph::Selector,
    objects::{Child, Guard, Members},
};

/// The work that is charged for subschemas that turn out too tangled to unfold.
const TANGLED_WORK: usize = 200;

impl<'s> TypeBuilder<'_, 's> {
    /// The node with its branches unfolded, which closing needs: the branches that apply can change the declared keys.
    pub fn members(&mut self, kind: Kind) -> Option<Members<'s>> {
        let members = Members::new(self.graph, &self.request.sources, kind);
        self.types.spend(members.as_ref().map_or(TANGLED_WORK, |members| members.all.len()));
        if members.is_none() {
            self.gap(self.origin, "", GapKind::LeftOpen);
        }
        members
    }

    pub fn closes_children(&self) -> bool {
        self.closes() && self.settings.mode.keys != Keys::ClosedRoot
    }

    /// Whether a child is closed by more subschemas than the node's own parts hand down.
    pub fn children_vary(&self) -> bool {
        self.closes_children()
            && (!self.undecided.is_empty() || self.request.sources.iter().any(|source| source.inside_if))
    }

    pub fn may_leak(&self, child: &Child) -> bool {
        child.handed.iter().any(|handed| self.types.may_leak(handed.id))
    }

    /// The type of a child that is sure to be handed `ids`. Where its keys turn on a branch, rules close it.
    pub fn child(&mut self, ids: &[SchemaId], child: Option<&Child<'s>>, name: &str) -> TypeId {
        let mut request = Request::new(ids, self.request.treatment);
        if self.closes() && !self.closes_children() {
            request.treatment = Treatment::WithoutClosing;
        }
        self.types.spend(1 + ids.len());
        let Some(child) = child.filter(|child| self.may_leak(child)) else {
            return self.types.ask(request, name);
        };
        let is_certain = child.uncertainty.is_none();
        match (child.cases.as_slice(), child.selector) {
            ([only], _) if is_certain && only.when == Guard::Always => {
                request.sources.extend(&only.sources);
                return self.types.ask(request, name);
            }
            (cases, Selector::Key(_) | Selector::ItemsFrom(0)) if is_certain => {
                for case in cases {
                    let closed = Request { sources: case.sources.clone(), ..request.clone() };
                    let closed = self.types.ask(closed, &format!("Closed {name}"));
                    let is_closed = match child.selector {
                        Selector::Key(key) => Test::At(key, closed),
                        _ => Test::Items(closed),
                    };
                    let test = Test::any([self.guard(&case.when).negated(), is_closed]);
                    self.rule(
                        self.origin,
                        "additionalProperties",
                        test,
                        "A value inside has an undeclared key",
                    );
                }
            }
            _ => self.gap(child.handed[0].id, "", GapKind::LeftOpen),
        }
        self.types.ask(Request { treatment: Treatment::WithoutClosing, ..request }, name)
    }
}
