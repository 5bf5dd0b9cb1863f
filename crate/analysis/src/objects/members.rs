//! A node of the graph with all its branches unfolded: every subschema that may apply to one value, as a tree of the
//! conditions under which it does.

use std::{cell::RefCell, hash::Hash};

use ajar_engine::{
    json::Kind,
    schema::{InPlace, SchemaId, Subschema},
};
use hashbrown::HashMap;

use super::{Fact, Guard, Literal, Source};
use crate::graph::{Graph, Ordered, described_kinds};

/// Past these, a value's subschemas are too tangled to reason about.
const MAX_MEMBERS: usize = 4000;
const MAX_DEPTH: usize = 48;

/// One way in which a subschema can come to apply.
pub struct Member<'s> {
    /// Where it is in [`Members::all`].
    pub index: usize,
    pub id: SchemaId,
    pub subschema: &'s Subschema,
    /// It lies inside an `if`, so it declares keys and constrains nothing.
    pub inside_if: bool,
    /// A reference was followed on the way to it.
    pub referenced: bool,
    /// The arms that are taken on the way to it.
    pub route: Vec<ArmId>,
    /// The members that apply wherever it does.
    always: Vec<usize>,
    switches: Vec<usize>,
}

/// A union, a condition or a dependency. Wherever its owner applies, at least one of its arms does.
pub struct Switch<'s> {
    pub owner: usize,
    /// A `oneOf`.
    pub exclusive: bool,
    pub is_union: bool,
    pub arms: Vec<Arm<'s>>,
}

pub struct Arm<'s> {
    pub when: Literal<'s>,
    pub member: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ArmId {
    pub switch: usize,
    pub arm: usize,
}

/// The members for values of one kind. Branches that cannot take that kind are left out.
pub struct Members<'s> {
    pub graph: &'s Graph<'s>,
    kind: Kind,
    pub all: Vec<Member<'s>>,
    pub roots: Vec<usize>,
    pub switches: Vec<Switch<'s>>,
    /// The keys that are required whatever the branches.
    present: Vec<&'s str>,
    /// The `oneOf` that each branch belongs to.
    one_of: HashMap<SchemaId, SchemaId>,
    disjoint: RefCell<HashMap<[SchemaId; 2], bool>>,
}

impl<'s> Members<'s> {
    /// Nothing if they are too tangled, loop, or depend on the dynamic scope.
    pub fn new(graph: &'s Graph<'s>, sources: &[Source], kind: Kind) -> Option<Self> {
        let (all, roots, switches, present, one_of, disjoint) = Default::default();
        let mut members = Self { graph, kind, all, roots, switches, present, one_of, disjoint };
        for &source in sources {
            let root = members.add(source, false, &[], 0)?;
            members.roots.push(root);
        }
        let certain = members.applying().filter(|member| member.route.is_empty());
        members.present =
            graph.node(&certain.map(|member| member.id).collect::<Vec<_>>()).required().collect();
        Some(members)
    }

    fn add(&mut self, source: Source, referenced: bool, route: &[ArmId], depth: usize) -> Option<usize> {
        let (index, schema, Source { id, inside_if }) = (self.all.len(), self.graph.schema, source);
        if index == MAX_MEMBERS || depth == MAX_DEPTH {
            return None;
        }
        let (subschema, (always, switches)) = (schema.get(id), Default::default());
        self.all.push(Member {
            index,
            id,
            subschema,
            inside_if,
            referenced,
            route: route.to_vec(),
            always,
            switches,
        });
        for rule in &subschema.in_place {
            if schema.is_open_ended(rule) {
                return None;
            }
            let mut always: Vec<_> = match rule {
                InPlace::If(rule) if !inside_if => vec![Source { id: rule.test, inside_if: true }],
                InPlace::Union(_) | InPlace::Dependent { .. } if !inside_if => Vec::new(),
                _ => rule.branches().map(|id| Source { id, inside_if }).collect(),
            };
            let mut arms = if inside_if { Vec::new() } else { self.arms(id, rule) };
            // Of one arm, there is no choice.
            if let [(_, only)] = arms.as_slice() {
                always.extend(only.map(Source::applying));
                arms.clear();
            }
            for inner in always {
                let member =
                    self.add(inner, referenced || matches!(rule, InPlace::Ref(_)), route, depth + 1)?;
                self.all[index].always.push(member);
            }
            if arms.iter().any(|(_, branch)| branch.is_some()) {
                self.add_switch(index, rule, arms, depth)?;
            }
        }
        Some(index)
    }

    /// The ways through a rule that a value of this kind can take, each with the subschema that then applies.
    fn arms(&mut self, owner: SchemaId, rule: &'s InPlace) -> Vec<(Literal<'s>, Option<SchemaId>)> {
        let either =
            |fact, yes, no| vec![(Literal { fact, holds: true }, yes), (Literal { fact, holds: false }, no)];
        let mut arms = match rule {
            InPlace::Union(union) => {
                self.one_of
                    .extend(union.branches.iter().filter(|_| union.exclusive).map(|&branch| (branch, owner)));
                union.branches.iter().map(|&branch| (Literal::passes(branch), Some(branch))).collect()
            }
            InPlace::If(rule) => either(Fact::Passes(rule.test), rule.then, rule.otherwise),
            InPlace::Dependent { trigger, schema } if self.kind == Kind::Object => {
                either(Fact::Has(trigger), Some(*schema), None)
            }
            _ => Vec::new(),
        };
        arms.retain(|(_, branch)| branch.is_none_or(|id| self.graph.kinds(id).has(self.kind)));
        arms
    }

    fn add_switch(
        &mut self,
        owner: usize,
        rule: &InPlace,
        arms: Vec<(Literal<'s>, Option<SchemaId>)>,
        depth: usize,
    ) -> Option<()> {
        let (switch, is_union) = (self.switches.len(), matches!(rule, InPlace::Union(_)));
        let exclusive = matches!(rule, InPlace::Union(union) if union.exclusive);
        self.switches.push(Switch { owner, exclusive, is_union, arms: Vec::new() });
        self.all[owner].switches.push(switch);
        for (arm, (when, branch)) in arms.into_iter().enumerate() {
            let route = [&self.all[owner].route[..], &[ArmId { switch, arm }]].concat();
            let member = match branch {
                Some(id) => {
                    Some(self.add(Source::applying(id), self.all[owner].referenced, &route, depth + 1)?)
                }
                None => None,
            };
            self.switches[switch].arms.push(Arm { when, member });
        }
        Some(())
    }

    /// Those that are not merely inside an `if`.
    pub fn applying(&self) -> impl Iterator<Item = &Member<'s>> {
        self.all.iter().filter(|member| !member.inside_if)
    }

    /// Whether the schema means the value to be an object, as opposed to allowing anything.
    pub fn is_described(&self) -> bool {
        self.names_type(Kind::Object)
            || self.applying().any(|member| described_kinds(member.subschema).has(Kind::Object))
    }

    /// Whether a `type` asks for this kind.
    pub fn names_type(&self, kind: Kind) -> bool {
        self.applying()
            .any(|member| member.subschema.types.has(kind) && self.graph.schema.has_key(member.id, "type"))
    }

    /// What holds when a route is taken.
    pub fn literals(&self, route: &[ArmId]) -> Vec<Literal<'s>> {
        route.iter().map(|taken| self.switches[taken.switch].arms[taken.arm].when).collect()
    }

    /// Whether two literals cannot both hold of a valid value.
    pub fn clash(&self, a: &Literal, b: &Literal) -> bool {
        match (a.fact, b.fact) {
            _ if a.fact == b.fact => a.holds != b.holds,
            (Fact::Passes(x), Fact::Passes(y)) if a.holds && b.holds => {
                self.one_of.get(&x).is_some_and(|union| self.one_of.get(&y) == Some(union))
                    || self.are_disjoint(x, y)
            }
            _ => false,
        }
    }

    /// Whether no value of this kind that matters passes both.
    pub fn are_disjoint(&self, a: SchemaId, b: SchemaId) -> bool {
        let proof = || self.graph.are_disjoint(a, b, self.kind, &self.present);
        *self.disjoint.borrow_mut().entry([a.min(b), a.max(b)]).or_insert_with(proof)
    }

    /// The arms that may be taken given what is assumed, each with what must still hold for that.
    pub fn live_arms(&self, switch: usize, assumed: &[Literal<'s>]) -> Vec<(usize, Guard<'s>)> {
        let arms = self.switches[switch].arms.iter().enumerate();
        let live = arms.filter(|(_, arm)| !assumed.iter().any(|known| self.clash(known, &arm.when)));
        let still = |when| if assumed.contains(&when) { Guard::Always } else { Guard::Is(when) };
        live.map(|(index, arm)| (index, still(arm.when))).collect()
    }

    /// Everything that the members from `starts` down contribute, each with the condition under which one does.
    pub fn gather<Item: Hash + Eq>(
        &self,
        starts: &[usize],
        assumed: &[Literal<'s>],
        own: &dyn Fn(&Member<'s>) -> Vec<(Item, Guard<'s>)>,
    ) -> Ordered<Item, Guard<'s>> {
        let mut found = Ordered::<Item, Guard>::default();
        let mut add = |item, guard| {
            let slot = found.entry(item).or_insert(Guard::Never);
            *slot = std::mem::replace(slot, Guard::Never).or(guard);
        };
        for member in starts.iter().map(|&start| &self.all[start]) {
            for (item, guard) in own(member).into_iter().chain(self.gather(&member.always, assumed, own)) {
                add(item, guard);
            }
            for &switch in &member.switches {
                let arms = self.live_arms(switch, assumed);
                let mut by_item = Ordered::<Item, Vec<(&Guard, Guard)>>::default();
                for (arm, when) in &arms {
                    let inside = self.switches[switch].arms[*arm].member;
                    for (item, guard) in self.gather(inside.as_slice(), assumed, own) {
                        by_item.entry(item).or_default().push((when, guard));
                    }
                }
                for (item, ways) in by_item {
                    let in_every_arm =
                        ways.len() == arms.len() && ways.iter().all(|(_, guard)| *guard == Guard::Always);
                    let ways = ways.into_iter().map(|(when, guard)| when.clone().and(guard));
                    add(item, if in_every_arm { Guard::Always } else { Guard::any(ways) });
                }
            }
        }
        found
    }

    /// When an applying member meets `test`.
    pub fn when(&self, assumed: &[Literal<'s>], test: &dyn Fn(&Member<'s>) -> bool) -> Guard<'s> {
        self.when_below(&self.roots, assumed, &|member| !member.inside_if && test(member))
    }

    /// When a member from `starts` down meets `test`.
    pub fn when_below(
        &self,
        starts: &[usize],
        assumed: &[Literal<'s>],
        test: &dyn Fn(&Member<'s>) -> bool,
    ) -> Guard<'s> {
        let own = |member: &Member<'s>| Vec::from_iter(test(member).then_some(((), Guard::Always)));
        self.gather(starts, assumed, &own).swap_remove(&()).unwrap_or(Guard::Never)
    }

    /// When the object is free-form as far as these members go: none lists keys, or a passing `anyOf` branch does not.
    pub fn when_unlisted(&self, starts: &[usize], assumed: &[Literal<'s>]) -> Guard<'s> {
        let through = |&switch: &usize| {
            let inside =
                |arm: usize| self.when_unlisted(self.switches[switch].arms[arm].member.as_slice(), assumed);
            let arms: Vec<_> =
                self.live_arms(switch, assumed).into_iter().map(|(arm, when)| (when, inside(arm))).collect();
            match arms.iter().all(|(_, unlisted)| *unlisted == Guard::Always) {
                true => Guard::Always,
                false => Guard::any(arms.into_iter().map(|(when, unlisted)| when.and(unlisted))),
            }
        };
        let unlisted = |member: &Member| {
            let lists_keys = member.subschema.object.as_ref().is_some_and(|rules| rules.lists_keys);
            match lists_keys || self.graph.forbids_other_keys(member.subschema) {
                true => Guard::Never,
                false => Guard::all(member.switches.iter().map(through))
                    .and(self.when_unlisted(&member.always, assumed)),
            }
        };
        Guard::all(
            starts.iter().map(|&start| &self.all[start]).filter(|member| !member.inside_if).map(unlisted),
        )
    }
}
