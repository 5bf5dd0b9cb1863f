//! Every subschema that may apply to one value, as a tree of the conditions under which it does.

use std::{cell::RefCell, hash::Hash};

use ajar_engine::{
    json::Kind,
    schema::{InPlace, SchemaId, Subschema},
};
use hashbrown::HashMap;

use super::{Fact, Facts, Guard, Literal, Ordered, Source};

/// Past these, a value's subschemas are too tangled to reason about.
const MAX_MEMBERS: usize = 4000;
const MAX_DEPTH: usize = 48;

/// One way in which a subschema can come to apply.
pub struct Member<'s> {
    pub id: SchemaId,
    pub subschema: &'s Subschema,
    /// It lies inside an `if`, so it names keys and nothing more.
    pub naming: bool,
    /// A reference was followed on the way to it.
    pub referenced: bool,
    /// The switch and arm of each choice on the way to it.
    pub route: Vec<(usize, usize)>,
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

/// The members for values of one kind. Branches that cannot take that kind are left out.
pub struct Members<'s> {
    pub facts: &'s Facts<'s>,
    kind: Kind,
    pub all: Vec<Member<'s>>,
    pub roots: Vec<usize>,
    pub switches: Vec<Switch<'s>>,
    /// The keys that are required whatever the branches.
    present: Vec<&'s str>,
    /// The `oneOf` that each branch belongs to.
    one_of: HashMap<SchemaId, SchemaId>,
    disjoint: RefCell<HashMap<(SchemaId, SchemaId), bool>>,
}

impl<'s> Members<'s> {
    /// Nothing if they are too tangled, loop, or depend on the dynamic scope.
    pub fn new(facts: &'s Facts<'s>, sources: &[Source], kind: Kind) -> Option<Self> {
        let (all, roots, switches, present, one_of, disjoint) = Default::default();
        let mut members = Self { facts, kind, all, roots, switches, present, one_of, disjoint };
        for source in sources {
            let root = members.add(source.id, source.naming, false, &[], 0)?;
            members.roots.push(root);
        }
        let certain = members
            .all
            .iter()
            .filter(|member| member.route.is_empty() && !member.naming)
            .map(|member| member.id);
        members.present =
            facts.schema.properties(certain).filter(|key| key.required).map(|key| &*key.name).collect();
        Some(members)
    }

    fn add(
        &mut self,
        id: SchemaId,
        naming: bool,
        referenced: bool,
        route: &[(usize, usize)],
        depth: usize,
    ) -> Option<usize> {
        let (index, schema) = (self.all.len(), self.facts.schema);
        if index == MAX_MEMBERS || depth == MAX_DEPTH {
            return None;
        }
        let subschema = schema.get(id);
        self.all.push(Member {
            id,
            subschema,
            naming,
            referenced,
            route: route.to_vec(),
            always: Vec::new(),
            switches: Vec::new(),
        });
        for rule in &subschema.in_place {
            if schema.is_open_ended(rule) {
                return None;
            }
            let (always, mut arms) = match rule {
                _ if naming => (rule.branches().collect(), Vec::new()),
                InPlace::Union(union) => {
                    self.one_of.extend(
                        union.branches.iter().filter(|_| union.exclusive).map(|&branch| (branch, id)),
                    );
                    (
                        Vec::new(),
                        union
                            .branches
                            .iter()
                            .map(|&branch| ((Fact::Passes(branch), true), Some(branch)))
                            .collect(),
                    )
                }
                InPlace::If(rule) => {
                    (vec![rule.test], two_arms(Fact::Passes(rule.test), rule.then, rule.otherwise))
                }
                InPlace::Dependent { trigger, schema } if self.kind == Kind::Object => {
                    (Vec::new(), two_arms(Fact::Has(trigger), Some(*schema), None))
                }
                InPlace::Dependent { .. } => continue,
                _ => (rule.branches().collect(), Vec::new()),
            };
            for inner in always {
                let (naming, referenced) =
                    (naming || matches!(rule, InPlace::If(_)), referenced || matches!(rule, InPlace::Ref(_)));
                let member = self.add(inner, naming, referenced, route, depth + 1)?;
                self.all[index].always.push(member);
            }
            arms.retain(|arm| arm.1.is_none_or(|branch| self.facts.kinds(branch).has(self.kind)));
            match arms.as_slice() {
                [] | [(_, None)] | [(_, None), (_, None)] => {}
                [(_, Some(only))] => {
                    let member = self.add(*only, false, referenced, route, depth + 1)?;
                    self.all[index].always.push(member);
                }
                _ => self.add_switch(index, rule, arms, depth)?,
            }
        }
        Some(index)
    }

    fn add_switch(
        &mut self,
        owner: usize,
        rule: &InPlace,
        arms: Vec<(Literal<'s>, Option<SchemaId>)>,
        depth: usize,
    ) -> Option<()> {
        let (switch, exclusive) =
            (self.switches.len(), matches!(rule, InPlace::Union(union) if union.exclusive));
        self.switches.push(Switch {
            owner,
            exclusive,
            is_union: matches!(rule, InPlace::Union(_)),
            arms: Vec::new(),
        });
        self.all[owner].switches.push(switch);
        for (arm, (when, branch)) in arms.into_iter().enumerate() {
            let route = [&self.all[owner].route[..], &[(switch, arm)]].concat();
            let member = match branch {
                Some(branch) => {
                    Some(self.add(branch, false, self.all[owner].referenced, &route, depth + 1)?)
                }
                None => None,
            };
            self.switches[switch].arms.push(Arm { when, member });
        }
        Some(())
    }

    /// What holds when a route is taken.
    pub fn literals(&self, route: &[(usize, usize)]) -> Vec<Literal<'s>> {
        route.iter().map(|&(switch, arm)| self.switches[switch].arms[arm].when.clone()).collect()
    }

    /// Whether two literals cannot both hold of a valid value.
    pub fn clash(&self, a: &Literal, b: &Literal) -> bool {
        match (a, b) {
            _ if a.0 == b.0 => a.1 != b.1,
            ((Fact::Passes(x), true), (Fact::Passes(y), true)) => {
                self.one_of.get(x).is_some_and(|union| self.one_of.get(y) == Some(union))
                    || self.are_disjoint(*x, *y)
            }
            _ => false,
        }
    }

    /// Whether no value of this kind that matters passes both.
    pub fn are_disjoint(&self, a: SchemaId, b: SchemaId) -> bool {
        let proof = || self.facts.are_disjoint(a, b, self.kind, &self.present);
        *self.disjoint.borrow_mut().entry((a.min(b), a.max(b))).or_insert_with(proof)
    }

    /// The arms that may be taken given what is assumed, each with what it still takes.
    pub fn live_arms(&self, switch: usize, assumed: &[Literal<'s>]) -> Vec<(usize, Guard<'s>)> {
        let arms = self.switches[switch].arms.iter().enumerate();
        let live = arms.filter(|(_, arm)| !assumed.iter().any(|known| self.clash(known, &arm.when)));
        live.map(|(index, arm)| {
            (index, if assumed.contains(&arm.when) { Guard::Always } else { Guard::Is(arm.when.clone()) })
        })
        .collect()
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
            own(member)
                .into_iter()
                .chain(self.gather(&member.always, assumed, own))
                .for_each(|(item, guard)| add(item, guard));
            for &switch in &member.switches {
                let arms = self.live_arms(switch, assumed);
                let mut by_item = Ordered::<Item, Vec<(&Guard, Guard)>>::default();
                for (arm, when) in &arms {
                    for (item, guard) in
                        self.gather(self.switches[switch].arms[*arm].member.as_slice(), assumed, own)
                    {
                        by_item.entry(item).or_default().push((when, guard));
                    }
                }
                for (item, ways) in by_item {
                    let in_every_arm =
                        ways.len() == arms.len() && ways.iter().all(|way| way.1 == Guard::Always);
                    let ways = ways.into_iter().map(|(when, guard)| when.clone().and(guard));
                    add(item, if in_every_arm { Guard::Always } else { Guard::any(ways) });
                }
            }
        }
        found
    }

    /// When an applying member meets `test`.
    pub fn when(&self, assumed: &[Literal<'s>], test: &dyn Fn(&Member<'s>) -> bool) -> Guard<'s> {
        let own = |member: &Member<'s>| {
            if !member.naming && test(member) { vec![((), Guard::Always)] } else { Vec::new() }
        };
        self.gather(&self.roots, assumed, &own).pop().map_or(Guard::Never, |found| found.1)
    }

    /// When the object is free-form as far as these members go: none lists keys, or a passing `anyOf` branch does not.
    pub fn when_unlisted(&self, starts: &[usize], assumed: &[Literal<'s>]) -> Guard<'s> {
        Guard::all(starts.iter().map(|&start| &self.all[start]).filter(|member| !member.naming).map(
            |member| {
                if member.subschema.object.as_ref().is_some_and(|rules| rules.lists_keys)
                    || self.is_sealed(member)
                {
                    return Guard::Never;
                }
                let through = |&switch: &usize| {
                    let inside = |arm: usize| {
                        self.when_unlisted(self.switches[switch].arms[arm].member.as_slice(), assumed)
                    };
                    let arms: Vec<_> = self
                        .live_arms(switch, assumed)
                        .into_iter()
                        .map(|(arm, when)| (when, inside(arm)))
                        .collect();
                    match arms.iter().all(|arm| arm.1 == Guard::Always) {
                        true => Guard::Always,
                        false => Guard::any(arms.into_iter().map(|(when, unlisted)| when.and(unlisted))),
                    }
                };
                Guard::all(member.switches.iter().map(through))
                    .and(self.when_unlisted(&member.always, assumed))
            },
        ))
    }

    /// Whether it has `additionalProperties: false` or `unevaluatedProperties: false`.
    pub fn is_sealed(&self, member: &Member) -> bool {
        member.subschema.other_keys().any(|id| self.facts.schema.get(id).never)
    }

    /// Those that are not merely inside an `if`.
    pub fn applying(&self) -> impl Iterator<Item = &Member<'s>> {
        self.all.iter().filter(|member| !member.naming)
    }
}

fn two_arms(fact: Fact, yes: Option<SchemaId>, no: Option<SchemaId>) -> Vec<(Literal, Option<SchemaId>)> {
    vec![((fact.clone(), true), yes), ((fact, false), no)]
}

impl Members<'_> {
    /// Whether the schema means the value to be an object, as opposed to allowing anything.
    pub fn is_described(&self) -> bool {
        self.names_type(Kind::Object)
            || self.applying().any(|member| {
                member.subschema.object.is_some() || member.subschema.other_keys().next().is_some()
            })
    }

    /// Whether a `type` asks for this kind.
    pub fn names_type(&self, kind: Kind) -> bool {
        self.applying().any(|member| {
            member.subschema.types.has(kind)
                && self
                    .facts
                    .schema
                    .tape(member.subschema)
                    .get(member.subschema.location.node, "type")
                    .is_some()
        })
    }
}
