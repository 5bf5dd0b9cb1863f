//! The copies of unions: a branch for each, with all that stands beside the union, or else one flat schema.

use ajar_engine::{
    json::Kind,
    schema::{InPlace, SchemaId, Types, Union},
};
use hashbrown::HashSet;

use super::{
    CauseKind, DifferenceKind,
    convert::{Converter, Parts},
    model::Node,
};

/// The deepest that a copy may be.
const MAX_DEPTH: usize = 90;
/// A union is flattened where its branches would repeat more keys than this, or multiply other unions' past it.
const MAX_REPEATS: usize = 200;
/// Of a union with more branches, only a tag shows that they exclude each other.
const COMPARED_BRANCHES: usize = 48;

impl<'s> Converter<'s> {
    /// Gives each branch of the next union all that applies beside it. `copies` is how often that has multiplied it.
    pub fn build(&mut self, parts: &Parts, copies: usize) -> Option<Node> {
        self.nodes_left = self.nodes_left.saturating_sub(1);
        if self.nodes_left == 0 || self.stack.len() > MAX_DEPTH {
            (self.obstacle, self.nodes_left) = (Some(CauseKind::TooLarge), 0);
            return None;
        }
        let mut parts = parts.clone();
        while let Some((holder, union)) = self.next_union(&parts) {
            let shared_keys = self.schema.properties(parts.sure.iter().copied()).count();
            let is_object = |&&id: &&SchemaId| self.graph.kinds(id).has(Kind::Object);
            let is_costly =
                self.types(&parts).has(Kind::Object) && union.branches.iter().filter(is_object).count() > 1;
            if (self.settings.flatten
                && is_costly
                && self.types(&parts).0 & !(Kind::Null as u8) == Kind::Object as u8)
                || (copies - 1 + shared_keys * copies) * union.branches.len() > MAX_REPEATS
            {
                self.flatten(&mut parts, holder, union);
                continue;
            }
            self.note_overlap(&parts, holder, union);
            let mut nodes = Vec::new();
            for &branch in &union.branches {
                let adds_nothing = parts.maybe.is_empty()
                    && self.unions(&parts).count() == 1
                    && parts.sure.iter().all(|&id| !self.says_more_than(id, branch));
                nodes.extend(match adds_nothing {
                    true => self.node(Parts::of(vec![branch], Vec::new())),
                    false => self.merged(&parts, branch, copies * union.branches.len()),
                });
            }
            let mut node = Node::union(&parts.sure, nodes)?;
            node.ids.extend((!node.ids.contains(&holder)).then_some(holder));
            return Some(node);
        }
        self.typed(&parts)
    }

    fn merged(&mut self, parts: &Parts, branch: SchemaId, copies: usize) -> Option<Node> {
        let mut both = Parts { settled: parts.settled + 1, ..parts.clone() };
        both.sure.push(branch);
        let both = self.expand(both);
        let mut node = self.build(&both, copies)?;
        self.annotate(&mut node, &both.sure[parts.sure.len()..]);
        Some(node)
    }

    /// Whether a subschema checks anything, its unions aside, that a branch does not.
    fn says_more_than(&self, id: SchemaId, branch: SchemaId) -> bool {
        let subschema = self.schema.get(id);
        let is_implied = self
            .schema
            .certain(branch)
            .iter()
            .any(|&id| self.schema.get(id).types.0 & !subschema.types.0 == 0);
        let only_types = subschema.choices.is_empty()
            && subschema.number.is_empty()
            && (subschema.string.is_none() && subschema.array.is_none() && subschema.object.is_none())
            && subschema.unevaluated_items.or(subschema.unevaluated_properties).is_none()
            && !subschema.admits_null;
        !(only_types && is_implied)
            || subschema
                .in_place
                .iter()
                .any(|rule| !rule.always_applies() && !matches!(rule, InPlace::Union(_)))
    }

    pub fn flatten(&mut self, parts: &mut Parts, holder: SchemaId, union: &Union) {
        let objects = || union.branches.iter().copied().filter(|&id| self.graph.kinds(id).has(Kind::Object));
        let mut common = objects()
            .next()
            .map(|first| self.graph.node(&[first]).required().collect::<Vec<_>>())
            .unwrap_or_default();
        for branch in objects() {
            let required = self.graph.node(&[branch]).required().collect::<Vec<_>>();
            common.retain(|key| required.contains(key));
        }
        parts.settled += 1;
        if let [only] = union.branches[..] {
            parts.sure.push(only);
        } else {
            parts.required.extend(common.into_iter().map(str::to_owned));
            parts.maybe.extend(&union.branches);
            self.note(holder, DifferenceKind::Flattened { keyword: union.keyword() });
        }
        *parts = self.expand(std::mem::take(parts));
    }

    fn note_overlap(&mut self, parts: &Parts, holder: SchemaId, union: &Union) {
        let (graph, types) = (self.graph, self.types(parts));
        let present: Vec<_> =
            parts.sure.iter().flat_map(|&id| graph.node(&[id]).required().collect::<Vec<_>>()).collect();
        let keys = |id| {
            self.schema.properties(self.schema.possible(id)).map(|key| &*key.name).collect::<HashSet<_>>()
        };
        let base: HashSet<_> =
            self.schema.properties(parts.sure.iter().copied()).map(|key| &*key.name).collect();
        // Once closed, the first cannot have a key that the second requires.
        let lacks = |a, b| {
            graph
                .node(&[b])
                .required()
                .collect::<Vec<_>>()
                .iter()
                .any(|key| !keys(a).contains(key) && !base.contains(key))
        };
        let overlap = |a: SchemaId, b: SchemaId| {
            let shared = Types(types.0 & graph.kinds(a).0 & graph.kinds(b).0);
            let as_objects = shared.has(Kind::Object) && !graph.are_disjoint(a, b, Kind::Object, &present);
            match union.exclusive {
                true => {
                    (as_objects && !(self.rules.closes_objects && lacks(a, b) && lacks(b, a)))
                        || (shared.0 & !(Kind::Object as u8) != 0 && !graph.share_no_value(a, b))
                }
                false => {
                    as_objects && !keys(a).is_subset(&keys(b)) && !keys(b).is_subset(&keys(a)) && {
                        !keys(a).is_subset(&base) && !keys(b).is_subset(&base)
                    }
                }
            }
        };
        let overlaps = match &union.branches[..] {
            all if all.len() > COMPARED_BRANCHES => {
                self.schema.tag(union).is_none()
                    && all.iter().any(|&id| self.schema.get(id).choices.is_empty())
            }
            all => all.iter().enumerate().any(|(index, &a)| all[..index].iter().any(|&b| overlap(a, b))),
        };
        if overlaps {
            self.note(
                holder,
                if union.exclusive { DifferenceKind::Overlap } else { DifferenceKind::OneBranch },
            );
        }
    }

    fn unions(&self, parts: &Parts) -> impl Iterator<Item = (SchemaId, &'s Union)> {
        let schema = self.schema;
        parts.sure.iter().flat_map(move |&id| {
            schema.get(id).in_place.iter().filter_map(move |rule| match rule {
                InPlace::Union(union) => Some((id, union)),
                _ => None,
            })
        })
    }

    pub fn next_union(&self, parts: &Parts) -> Option<(SchemaId, &'s Union)> {
        self.unions(parts).nth(parts.settled)
    }
}
