//! An `anyOf` or `oneOf` as a union of types, where that is what it means.

use ajar_engine::{
    json::Kind,
    schema::{InPlace, SchemaId, TypeSet, Union},
};

use super::{GapKind, Shape, TypeId, build::Request, shape::TypeBuilder};
use crate::{graph::Written, objects::Source};

/// The most branches that are given a copy of the keys beside them, and the most fields that those copies come to.
const MAX_BRANCHES: usize = 48;
const MAX_COPIES: usize = 600;

impl<'s> TypeBuilder<'_, 's> {
    pub fn union(&mut self) -> Option<Shape<'s>> {
        let &[rule @ Written { by, value: InPlace::Union(union) }] = self.undecided.as_slice() else {
            return None;
        };
        // With nothing beside the union, its members are the types of its branches.
        let stands_alone =
            !self.request.sources.iter().any(|source| source.inside_if) && !self.says_more_than_type();
        let tag = self.node.tag(union).filter(|_| self.kinds.contains(TypeSet::OBJECT));
        let branches = union.branches.len();
        let is_small = branches <= MAX_BRANCHES && self.node.properties().count() * branches <= MAX_COPIES;
        if !stands_alone && !(is_small && (tag.is_some() || !self.node.lists_keys())) {
            return None;
        }
        self.types.spend(branches);
        let members = self.branch_types(union, stands_alone);
        let mut is_exclusive = false;
        if union.exclusive
            && self.types.checks_types(&self.request)
            && self.may_overlap(union, tag, stands_alone)
        {
            // Counting the members that pass is right only if they are the branches as written.
            let are_as_written =
                !(self.closes() || self.settings.repairs() || self.graph.schema.has_overrides);
            is_exclusive =
                self.settings.has_exclusive_unions && (self.settings.is_library_model || are_as_written);
            if !is_exclusive {
                self.condition_rule(rule);
            }
        }
        let pools_keys = self.closes() || self.node.has(|part| part.unevaluated_properties.is_some());
        if !union.exclusive && pools_keys && self.may_need_two_branches(union) {
            self.gap(by, "anyOf", GapKind::MixedBranches);
        }
        Some(Shape::Union { members, tag, is_exclusive })
    }

    fn branch_types(&mut self, union: &'s Union, stands_alone: bool) -> Vec<TypeId> {
        let schema = self.graph.schema;
        let kinds = if self.node.is_integer() { self.kinds.without(TypeSet::DECIMAL) } else { self.kinds };
        let is_container = |id: &SchemaId| self.graph.kinds(*id).intersects(TypeSet::CONTAINERS);
        // The one object or array of a pair can have the union's own name.
        let needs_names = union.branches.len() != 2 || union.branches.iter().all(is_container);
        let branch_type = |(index, &branch): (usize, &SchemaId)| {
            let mut request = Request { kinds, ..Request::new(&[branch], self.request.treatment) };
            if !stands_alone {
                request = self.request.clone();
                request.sources.push(Source::applying(branch));
                request.taken.push(branch);
            }
            let name =
                match schema.tag(union).and_then(|tag| schema.allowed_values(tag.schemas[index]?).next()) {
                    _ if !needs_names => self.name.clone(),
                    Some(value) => format!("{value} {}", self.name),
                    None => format!("{} option", self.name),
                };
            self.types.ask(request, &name)
        };
        union.branches.iter().enumerate().map(branch_type).collect()
    }

    /// Whether a value that passes one member might pass another branch too.
    fn may_overlap(&self, union: &'s Union, tag: Option<&str>, stands_alone: bool) -> bool {
        let are_closed = stands_alone && self.closes() && !self.settings.strips();
        match self.settings.is_library_model {
            true => tag.is_none(),
            false => self.node.within(self.kinds).may_overlap(union, are_closed),
        }
    }

    /// Whether a value may need two branches at once to declare its keys.
    fn may_need_two_branches(&self, union: &'s Union) -> bool {
        let (graph, node) = (self.graph, self.node.within(self.kinds));
        // A branch that forbids other keys itself already declares all that the value has.
        let declares_all =
            |id| !self.types.may_leak(id) && graph.forbids_other_keys(graph.schema.get(graph.resolve(id)));
        let names_keys =
            |id| graph.possible(&[id]).into_iter().any(|id| graph.schema.get(id).object.is_some());
        [Kind::Object, Kind::Array].into_iter().any(|kind| {
            let mut branches = node.branches_for(union, TypeSet::of(kind));
            branches.retain(|&id| self.types.may_leak(id) || (kind == Kind::Object && names_keys(id)));
            node.may_share(union, &branches, kind, |a, b| !declares_all(a) && !declares_all(b))
        })
    }
}
