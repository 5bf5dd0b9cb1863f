//! Which subschemas can take an edit without changing any verdict but by closing.

use ajar_analysis::{
    graph::Selector,
    objects::{ArmId, Child, Guard, Handed, Key, KeyRule, Member, Members, Site, Sites, declared_keys},
};
use ajar_engine::{
    json::{Kind, Tape},
    schema::{InPlace, Schema, SchemaId},
};
use hashbrown::HashMap;

use super::subject::Scope;

/// Each field has an entry for each subschema.
pub struct Editable<'s> {
    /// It must keep its verdicts: an `if` or the like asks about it, or it applies somewhere that is not understood.
    frozen: Vec<bool>,
    /// The rule that it would have to enforce, if its site can be closed there.
    rules: Vec<Shared<Option<KeyRule<'s>>>>,
    /// The site at which it applies.
    sites: Vec<Shared<usize>>,
    /// It somewhere applies under a condition.
    conditional: Vec<bool>,
    schema: &'s Schema,
}

/// What all the uses of a subschema have in common.
#[derive(Clone, PartialEq)]
enum Shared<T> {
    Unused,
    Same(T),
    Mixed,
}

impl<T: PartialEq> Shared<T> {
    fn add(&mut self, value: T) {
        match self {
            Self::Unused => *self = Self::Same(value),
            Self::Same(known) if *known != value => *self = Self::Mixed,
            _ => {}
        }
    }
}

impl<'s> Editable<'s> {
    /// The rules of the sites that are `relied_on` are taken to be enforced, which makes more edits safe.
    pub fn new(sites: &Sites<'s>, scope: &Scope, wanted: &[bool], relied_on: &[bool]) -> Self {
        let schema = sites.graph.schema;
        let count = schema.subschemas().len();
        let mut editable = Self {
            frozen: vec![false; count],
            rules: vec![Shared::Unused; count],
            sites: vec![Shared::Unused; count],
            conditional: vec![false; count],
            schema,
        };
        for subschema in schema.subschemas() {
            subschema.questions().into_iter().for_each(|id| editable.freeze(id));
        }
        scope.unsound.iter().for_each(|&id| editable.freeze(id));
        editable.add_wrappers(sites, Schema::ROOT, 0);
        for (index, site) in sites.all.iter().enumerate() {
            let is_enforced = relied_on[index]
                && site
                    .object
                    .as_ref()
                    .and_then(|members| members.rule(&[]))
                    .is_none_or(|rule| rule.is_expressible(&sites.graph.matcher));
            // Another component need not be closed, but may be, where it needs the same rule as this one.
            let may_close = wanted[index] || !scope.contains[index];
            editable.add_site(index, site, may_close, is_enforced);
            editable.add_children(sites, site, is_enforced);
        }
        editable
    }

    /// The rule that every use of a subschema needs, if it can be written there.
    pub fn shared_rule(&self, id: SchemaId) -> Option<&KeyRule<'s>> {
        let Shared::Same(Some(rule)) = &self.rules[id as usize] else { return None };
        // A rule with conditions refers to branches, so inside one it would refer to itself.
        (self.is_editable(id) && (rule.is_simple() || !self.conditional[id as usize])).then_some(rule)
    }

    /// Whether a subschema serves this one site, unconditionally, and so can take any constraint for it.
    pub fn belongs_to(&self, id: SchemaId, site: usize) -> bool {
        self.sites[id as usize] == Shared::Same(site)
            && !self.conditional[id as usize]
            && self.is_editable(id)
    }

    fn is_editable(&self, id: SchemaId) -> bool {
        let subschema = self.schema.get(id);
        let (tape, node, dialect) =
            (self.schema.tape(subschema), subschema.location.node, self.schema.dialect(id));
        // An edit moves a `$ref` into an `allOf`, and the siblings that a draft ignores beside it would start to count.
        let would_start_to_count = |key| match tape.text(key) {
            "id" | "$id" => node != Tape::ROOT,
            name => dialect.keyword(name).is_some_and(|keyword| keyword.asserts()),
        };
        !self.frozen[id as usize]
            && subschema.location.document == 0
            && tape.is_editable
            && tape.kind(node) == Kind::Object
            && dialect.keyword("allOf").is_some()
            && !(dialect.draft.ignores_ref_siblings()
                && tape.get(node, "$ref").is_some()
                && tape.keys(node).any(would_start_to_count))
    }

    fn freeze(&mut self, start: SchemaId) {
        let mut pending = vec![start];
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut self.frozen[id as usize], true) {
                pending.extend(self.schema.parts(id));
            }
        }
    }

    /// Records the wrappers, such as a bare `$ref`, through which `id` leads to a site.
    fn add_wrappers(&mut self, sites: &Sites, mut id: SchemaId, site: usize) {
        let resolved = sites.graph.resolve(id);
        while id != resolved {
            self.sites[id as usize].add(site);
            self.rules[id as usize] = Shared::Mixed;
            id = self.schema.get(id).in_place.iter().flat_map(InPlace::branches).next().unwrap_or(resolved);
        }
    }

    fn add_site(&mut self, index: usize, site: &Site<'s>, may_close: bool, is_enforced: bool) {
        if site.is_too_tangled {
            return site.sources.iter().for_each(|source| self.freeze(source.id));
        }
        for member in site.object.iter().chain(&site.array).flat_map(Members::applying) {
            self.sites[member.id as usize].add(index);
            self.conditional[member.id as usize] |= !member.route.is_empty();
        }
        let Some(members) = &site.object else { return };
        let are_safe: Vec<_> = (0..members.switches.len())
            .map(|switch| can_close_by_branch(members, switch, is_enforced))
            .collect();
        let mut rules = HashMap::new();
        for member in members.applying() {
            let takes_rule =
                may_close && !site.leaks.is_empty() && member.route.iter().all(|step| are_safe[step.switch]);
            let rule = takes_rule.then(|| {
                rules
                    .entry(&member.route)
                    .or_insert_with(|| members.rule(&members.literals(&member.route)))
                    .clone()
            });
            self.rules[member.id as usize].add(rule.flatten());
        }
    }

    fn add_children(&mut self, sites: &Sites, site: &Site, is_enforced: bool) {
        for (index, child) in site.children.iter().enumerate() {
            let Some(members) = site.members(child.selector.parent_kind()) else { continue };
            let is_fixed = members.applying().any(|member| !member.subschema.choices.is_empty());
            // A site's edges are in the order of its children.
            let edges = &site.edges[site.edges.partition_point(|edge| edge.child < index)..];
            let edges = &edges[..edges.partition_point(|edge| edge.child == index)];
            for &Handed { member, id } in &child.handed {
                let resolved = sites.graph.resolve(id);
                let has_it = |to: usize| {
                    sites.all[to].sources.iter().any(|source| !source.inside_if && source.id == resolved)
                };
                let targets: Vec<_> = edges.iter().filter(|edge| has_it(edge.to)).collect();
                if is_fixed
                    || child.uncertainty.is_some()
                    || targets.is_empty()
                    || could_pass_by_another_branch(members, child, member, resolved, is_enforced)
                {
                    self.freeze(id);
                }
                targets.into_iter().for_each(|edge| self.add_wrappers(sites, id, edge.to));
            }
        }
    }
}

/// Whether closing each branch of a switch keeps the count that a `oneOf` relies on: a value that passes one closed
/// branch must fail the others even as they were.
fn can_close_by_branch(members: &Members, switch: usize, is_enforced: bool) -> bool {
    let (owner, arms) = (&members.all[members.switches[switch].owner], &members.switches[switch].arms);
    let branch = |arm: usize| arms[arm].member.map(|member| members.all[member].id);
    !members.switches[switch].exclusive
        || (0..arms.len()).all(|arm| {
            let assumed = members.literals(&[&owner.route[..], &[ArmId { switch, arm }]].concat());
            let rule = std::cell::LazyCell::new(|| {
                members.rule(&assumed).filter(|rule| is_enforced && rule.unless == Guard::Never)
            });
            let forbids = |name: &str| {
                rule.as_ref()
                    .is_some_and(|rule| !rule.keys.keys().any(|key| key.covers(name, &members.graph.matcher)))
            };
            (0..arms.len())
                .filter(|&other| other != arm)
                .filter_map(|other| branch(arm).zip(branch(other)))
                .all(|(own, other)| {
                    members.are_disjoint(own, other) || members.graph.node(&[other]).required().any(forbids)
                })
        })
}

/// Whether a value could still pass, by another branch, once closing inside a child has made its own branch fail.
fn could_pass_by_another_branch(
    members: &Members,
    child: &Child,
    member: usize,
    resolved: SchemaId,
    is_enforced: bool,
) -> bool {
    let unions = members.all[member].route.iter().filter(|step| members.switches[step.switch].is_union);
    unions.copied().any(|ArmId { switch, arm: own }| {
        let arms = &members.switches[switch].arms;
        let hands_it = |member: &Member| {
            let same = !member.inside_if
                && members
                    .handed_by(member, child.selector)
                    .iter()
                    .any(|&id| members.graph.resolve(id) == resolved);
            if same { vec![((), Guard::Always)] } else { Vec::new() }
        };
        // The value cannot pass by an arm that fails too, or that it could never have passed.
        let fails_too = |arm: usize| {
            let ids =
                arms[own].member.zip(arms[arm].member).map(|(a, b)| (members.all[a].id, members.all[b].id));
            arm == own
                || ids.is_some_and(|(a, b)| members.are_disjoint(a, b))
                || members.gather(arms[arm].member.as_slice(), &[], &hands_it).get(&())
                    == Some(&Guard::Always)
        };
        let other_ways: Vec<_> = (0..arms.len()).filter(|&arm| !fails_too(arm)).collect();
        let Selector::Key(name) = child.selector else { return !other_ways.is_empty() };
        // Nor can it if the key itself is then undeclared, in an object that is being closed.
        let keeps_key = |other: &Member| {
            other
                .route
                .iter()
                .find(|step| step.switch == switch)
                .is_none_or(|step| other_ways.contains(&step.arm))
                && declared_keys(other).iter().any(|(key, _)| Key::covers(*key, name, &members.graph.matcher))
        };
        !other_ways.is_empty()
            && (!is_enforced || members.when_open(&[]) != Guard::Never || members.all.iter().any(keeps_key))
    })
}
