//! Whether one value can pass two branches, and the tag that tells branches apart. "It might" is always a safe answer.

use ajar_engine::{
    json::Kind,
    pattern::Matcher,
    schema::{Counts, InPlace, SchemaId, Subschema, TypeSet, Union},
};
use hashbrown::HashSet;

use super::{Graph, Node, Selector};

/// How far into keys and unions a proof looks.
const PROOF_DEPTH: usize = 3;
/// The most branches that are compared in pairs. More are told apart only by a tag or by their fixed values.
const MAX_COMPARED_BRANCHES: usize = 48;

/// Whether two subschemas share no value, by a proof that goes no deeper than `depth`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Question {
    a: SchemaId,
    b: SchemaId,
    depth: usize,
}

impl<'s> Node<'s> {
    /// The branches of one of its unions that may take a value of these kinds here.
    pub fn branches_for(&self, union: &Union, kinds: TypeSet) -> Vec<SchemaId> {
        let fits = |&id: &SchemaId| self.graph.kinds(id).intersects(self.kinds() & kinds);
        union.branches.iter().copied().filter(fits).collect()
    }

    /// The key that tells a union's objects apart, if each must have it and gives it strings of its own.
    pub fn tag(&self, union: &'s Union) -> Option<&'s str> {
        let (graph, tag, mut seen) = (self.graph, self.graph.schema.tag(union)?, HashSet::new());
        let is_always_required = self.requires(&tag.name);
        let mut objects =
            union.branches.iter().zip(&tag.schemas).filter(|(id, _)| graph.kinds(**id).has(Kind::Object));
        let is_told_apart = objects.all(|(&branch, fixed)| {
            let choices = fixed.and_then(|id| graph.node(&[id]).choices());
            (is_always_required || graph.node(&[branch]).requires(&tag.name))
                && choices.is_some_and(|choices| {
                    choices.values.into_iter().all(|value| value.kind() == Kind::String && seen.insert(value))
                })
        });
        is_told_apart.then_some(&tag.name)
    }

    /// Whether an array's or object's kind and tag are enough to say which branch it is meant for.
    pub fn is_discriminated(&self, union: &'s Union) -> bool {
        self.branches_for(union, TypeSet::ARRAY).len() < 2
            && (self.branches_for(union, TypeSet::OBJECT).len() < 2 || self.tag(union).is_some())
    }

    /// Whether a value might pass two branches of one of its unions. If `are_closed`, it has to pass one of the two
    /// with no undeclared key.
    pub fn may_overlap(&self, union: &'s Union, are_closed: bool) -> bool {
        let shut_out = |a, b| are_closed && self.shuts_out(a, b) && self.shuts_out(b, a);
        TypeSet::JSON.into_iter().any(|kind| {
            let branches = self.branches_for(union, kind);
            branches.len() > 1
                && !self.have_own_values(&branches, kind)
                && (kind != TypeSet::OBJECT
                    || self.may_share(union, &branches, Kind::Object, |a, b| !shut_out(a, b)))
        })
    }

    /// Whether an object, or an array with items, might pass two of these `branches` for which `matters` holds.
    pub fn may_share(
        &self,
        union: &'s Union,
        branches: &[SchemaId],
        kind: Kind,
        matters: impl Fn(SchemaId, SchemaId) -> bool,
    ) -> bool {
        if branches.len() < 2 || (kind == Kind::Object && self.tag(union).is_some()) {
            return false;
        }
        let present: Vec<_> = self.required().collect();
        let share = |a, b| matters(a, b) && !self.graph.are_disjoint(a, b, kind, &present);
        branches.len() > MAX_COMPARED_BRANCHES
            || branches.iter().enumerate().any(|(index, &a)| branches[..index].iter().any(|&b| share(a, b)))
    }

    /// Whether each branch lists its values of a kind, and no two list the same one.
    fn have_own_values(&self, branches: &[SchemaId], kind: TypeSet) -> bool {
        let mut seen = HashSet::new();
        branches.iter().map(|&id| self.graph.node(&[id])).all(|branch| {
            let is_exact = branch.is_exact() && !(kind == TypeSet::NULL && branch.admits_null());
            branch.choices().filter(|_| is_exact).is_some_and(|choices| {
                choices.values.into_iter().all(|value| !kind.has(value.kind()) || seen.insert(value))
            })
        })
    }

    /// Whether the branch `b` requires a key that the branch `a`, once closed, cannot have.
    fn shuts_out(&self, a: SchemaId, b: SchemaId) -> bool {
        let (graph, closed) = (self.graph, self.with(a));
        let beside = self.unmerged().filter(|rule| !rule.value.branches().any(|branch| branch == a));
        let others: Vec<_> = beside.flat_map(|rule| rule.value.branches()).chain([a]).collect();
        let possible = graph.possible(&others);
        let declarers = || self.parts().iter().chain(&possible).map(|&id| graph.schema.get(id));
        let may_stay_open = |part: &Subschema| {
            part.force.is_some()
                || graph.allows_other_keys(part)
                || !part.choices.is_empty()
                || part.in_place.iter().any(|rule| graph.schema.is_open_ended(rule))
        };
        closed.lists_keys()
            && !declarers().any(may_stay_open)
            && graph
                .node(&[b])
                .required()
                .any(|name| !declarers().any(|part| declares(part, name, &graph.matcher)))
    }

    /// Whether every part is sure to apply. The target of a dynamic reference is only a guess.
    fn is_exact(&self) -> bool {
        self.dynamic_references().next().is_none()
    }
}

impl Graph<'_> {
    /// Whether no object that has the keys `present` passes both; or for arrays, none but the empty one.
    pub fn are_disjoint(&self, a: SchemaId, b: SchemaId, kind: Kind, present: &[&str]) -> bool {
        if kind == Kind::Object {
            return self.objects_differ(a, b, present, PROOF_DEPTH);
        }
        let (left, right) = (self.node(&[a]), self.node(&[b]));
        left.is_exact()
            && right.is_exact()
            && self.any_differ(&left.child(Selector::Item(0)), &right.child(Selector::Item(0)), PROOF_DEPTH)
    }

    fn any_differ(&self, left: &[SchemaId], right: &[SchemaId], depth: usize) -> bool {
        left.iter().any(|&a| right.iter().any(|&b| self.values_differ(Question { a, b, depth })))
    }

    fn values_differ(&self, question @ Question { a, b, depth }: Question) -> bool {
        let shared = self.kinds(a) & self.kinds(b);
        if shared == TypeSet::NONE {
            return true;
        }
        if let Some(&known) = self.proofs.borrow().get(&question) {
            return known;
        }
        let both = self.node(&[a, b]);
        let differ = (both.is_exact()
            && !both.admits_null()
            && both.choices().is_some_and(|choices| choices.values.is_empty()))
            || (shared == TypeSet::OBJECT && depth > 0 && self.objects_differ(a, b, &[], depth - 1));
        self.proofs.borrow_mut().insert(question, differ);
        differ
    }

    fn objects_differ(&self, a: SchemaId, b: SchemaId, present: &[&str], depth: usize) -> bool {
        let (left, right) = (self.node(&[a]), self.node(&[b]));
        if !left.is_exact() || !right.is_exact() {
            return false;
        }
        let keys: Vec<_> = present.iter().copied().chain(left.required()).chain(right.required()).collect();
        let by_key = keys.iter().any(|name| {
            let (x, y) = (left.child(Selector::Key(name)), right.child(Selector::Key(name)));
            x.iter().chain(&y).any(|&id| self.kinds(id) == TypeSet::NONE)
                || self.any_differ(&x, &y, depth)
                || left.unmerged().chain(right.unmerged()).any(|rule| self.bans(rule.value, name))
        });
        let by_union = |side: &Node, other: SchemaId| {
            side.unions().any(|union| {
                union.value.branches.iter().all(|&branch| {
                    !self.kinds(branch).has(Kind::Object)
                        || self.objects_differ(branch, other, &keys, depth - 1)
                })
            })
        };
        by_key || (depth > 1 && (by_union(&left, b) || by_union(&right, a)))
    }

    /// Whether a rule is `"not": {"required": [name]}`.
    fn bans(&self, rule: &InPlace, name: &str) -> bool {
        let InPlace::Not(inner) = rule else { return false };
        let inner = self.schema.get(*inner);
        inner.types.has(Kind::Object)
            && inner.choices.is_empty()
            && inner.in_place.is_empty()
            && inner.other_keys().next().is_none()
            && inner.object.as_ref().is_some_and(|rules| {
                matches!(rules.properties.as_slice(), [only] if only.required && *only.name == *name)
                    && !rules.lists_keys
                    && rules.names.is_none()
                    && rules.dependent_required.is_empty()
                    && rules.count == Counts::default()
            })
    }
}

/// Whether a subschema's own keywords may name or match a key.
fn declares(subschema: &Subschema, name: &str, matcher: &Matcher) -> bool {
    let in_rules = subschema.object.as_ref().is_some_and(|rules| {
        rules.named(name).is_some()
            || rules.declared_schemas(name, matcher).next().is_some()
            || rules
                .dependent_required
                .iter()
                .flat_map(|needs| needs.names.iter().chain([&needs.trigger]))
                .any(|key| **key == *name)
    });
    let is_trigger =
        |rule: &InPlace| matches!(rule, InPlace::Dependent { trigger, .. } if **trigger == *name);
    in_rules || subschema.in_place.iter().any(is_trigger)
}
