//! The types of keys and items, and of arrays.

use ajar_analysis::{
    graph::Selector,
    objects::{Child, Guard, Members},
};
use ajar_engine::{
    json::Kind,
    mode::Keys,
    schema::{Counts, SchemaId, Subschema},
};

use super::{
    Shape, Test, TypeId,
    build::{Builder, Place, Request, Stance},
};
use crate::export::code::CodeLossKind;

impl<'s> Builder<'_, 's> {
    /// The members, where they are needed to close the value's children: which branches apply can change their keys.
    pub fn branching(&mut self, place: &Place, kind: Kind, is_needed: bool) -> Option<Members<'s>> {
        let members = is_needed.then(|| Members::new(self.graph, &place.request.sources, kind))?;
        self.spend(members.as_ref().map_or(200, |members| members.all.len()));
        if members.is_none() {
            self.job.lose(place.origin, "", CodeLossKind::LeftOpen);
        }
        members
    }

    pub fn child_stance(&self, place: &Place) -> Stance {
        match place.request.stance {
            Stance::Closing if self.job.mode.keys == Keys::ClosedRoot => Stance::Unclosed,
            stance => stance,
        }
    }

    /// Whether a child's subschemas are more than those that the place's own parts hand down.
    pub fn children_vary(&self, place: &Place) -> bool {
        self.child_stance(place) == Stance::Closing
            && (!place.undecided.is_empty() || place.request.sources.iter().any(|source| source.inside_if))
    }

    /// The type of a key or item that is sure to be handed `ids`. Where its keys turn on a branch, rules close it.
    pub fn child(
        &mut self,
        place: &mut Place<'s>,
        ids: &[SchemaId],
        child: Option<&Child<'s>>,
        hint: &str,
    ) -> TypeId {
        let mut request = Request::new(ids, self.child_stance(place));
        self.spend(1 + ids.len());
        if let Some(child) = child.filter(|child| self.may_leak(child)) {
            match (child.cases.as_slice(), child.selector) {
                ([only], _) if child.uncertainty.is_none() && only.when == Guard::Always => {
                    request.sources.extend(&only.sources)
                }
                (cases, Selector::Key(_) | Selector::ItemsFrom(0)) if child.uncertainty.is_none() => {
                    for case in cases {
                        let closed = self.ask(
                            Request { sources: case.sources.clone(), ..request.clone() },
                            &format!("Closed {hint}"),
                        );
                        let holds = if let Selector::Key(name) = child.selector {
                            Test::At(name, closed)
                        } else {
                            Test::Items(closed)
                        };
                        let test = Test::any(vec![self.guard(&case.when, place).not(), holds]);
                        self.rule(
                            place,
                            place.origin,
                            "additionalProperties",
                            test,
                            "A value inside has an undeclared key",
                        );
                    }
                    request.stance = Stance::Unclosed;
                }
                _ => {
                    self.job.lose(child.handed[0].id, "", CodeLossKind::LeftOpen);
                    request.stance = Stance::Unclosed;
                }
            }
        }
        self.ask(request, hint)
    }

    pub fn may_leak(&self, child: &Child) -> bool {
        child.handed.iter().any(|handed| self.leaks[handed.id as usize])
    }

    pub fn list(&mut self, place: &mut Place<'s>) -> Shape<'s> {
        let members = self.branching(place, Kind::Array, self.children_vary(place));
        let children = members.map(|members| members.array_children()).unwrap_or_default();
        let (parts, hint) = (place.parts.clone(), format!("{} item", place.hint));
        let (mut count, mut length, mut last) = (Counts::default(), 0, Vec::new());
        for &(id, part) in &parts {
            let has_contains = part.array.as_ref().is_some_and(|rules| rules.contains.is_some());
            match part.unevaluated_items {
                Some(inner) if part.in_place.is_empty() && !has_contains => last.push((id, inner)),
                Some(_) => self.job.skip(id, "unevaluatedItems"),
                None => {}
            }
            let Some(rules) = &part.array else { continue };
            length = length.max(rules.prefix.len());
            // A tuple type says how many items it has.
            match rules.prefix.is_empty() {
                true => self.narrow(id, ["minItems", "maxItems"], &mut count, rules.count),
                false => {
                    count =
                        Counts { min: count.min.max(rules.count.min), max: count.max.min(rules.count.max) }
                }
            }
            if rules.unique {
                self.rule(place, id, "uniqueItems", Test::Unique, "The items must all differ");
            }
            if let Some(contains) = &rules.contains {
                let wanted =
                    self.ask(Request::new(&[contains.schema], Stance::Question), &format!("Wanted {hint}"));
                self.rule(
                    place,
                    id,
                    "contains",
                    Test::Contains(wanted, contains.count),
                    "Too few or too many items match",
                );
            }
        }
        let mut prefix = Vec::new();
        for index in 0..=length {
            let handed = |&(id, part): &(SchemaId, &Subschema)| {
                let unevaluated = || last.iter().find(|last| last.0 == id).map(|last| last.1);
                part.array.as_ref().and_then(|rules| rules.item(index)).or_else(unevaluated)
            };
            let ids: Vec<_> = parts.iter().filter_map(handed).collect();
            let step = if index < length { Selector::Item(index) } else { Selector::ItemsFrom(index) };
            let child = children.iter().find(|child| child.selector == step);
            // A branch may have a longer tuple than the parts do.
            let is_split = index == length
                && child.is_none()
                && children.iter().any(|child| {
                    self.may_leak(child)
                        && child.selector != step
                        && !matches!(child.selector, Selector::Item(at) if at < length)
                });
            if is_split {
                self.job.lose(place.origin, "", CodeLossKind::LeftOpen);
            }
            prefix.push(self.child(place, &ids, child, &hint));
        }
        let rest = prefix.pop().unwrap_or_default();
        Shape::List { prefix, rest, count }
    }
}
