//! Decides where each object's rule is written: as near the object as it can be, and in as few words.

use ajar_analysis::{
    graph::Ordered,
    objects::{ArmId, Edge, Guard, Key, KeyRule, Member, Members, Sites},
};
use ajar_engine::schema::{Schema, SchemaId};

use super::{Obstacle, hosts::Hosts};

/// Naming another subschema's keys inside a definition is a last resort: the definition is not about them.
const FOREIGN_KEYS_IN_A_DEFINITION: usize = 10_000;

/// How many unions deep a rule is pushed into the branches.
const MAX_SPLITS: usize = 4;

/// A rule written as keywords of the subschema itself.
#[derive(Clone)]
pub struct Seal<'s> {
    pub keyword: &'static str,
    /// The keys that it must be told of.
    pub hoisted: Vec<Key<'s>>,
    /// Keys that it lets through although they are declared only sometimes.
    pub conditional: Vec<(Key<'s>, Guard<'s>)>,
}

/// Sites that stay open.
#[derive(Clone)]
pub struct Failure {
    pub sites: Vec<usize>,
    pub reason: Obstacle,
}

#[derive(Default)]
pub struct Plan<'s> {
    /// By subschema, with a site that it serves.
    pub seals: Ordered<SchemaId, (Seal<'s>, usize)>,
    /// For each site, its rule if no subschema of its own could take it as keywords.
    pub unplaced: Vec<Option<KeyRule<'s>>>,
    /// For each site, the edges whose constraints it must carry.
    pub carried: Vec<Vec<Edge>>,
    /// Subschemas that take all that a site has unplaced and carried.
    pub extras: Ordered<SchemaId, usize>,
    pub failures: Vec<Failure>,
}

impl<'s> Plan<'s> {
    pub fn new(sites: &Sites<'s>, hosts: &Hosts<'s>, wanted: &[bool]) -> Self {
        let mut plan = Self {
            unplaced: vec![None; sites.all.len()],
            carried: vec![Vec::new(); sites.all.len()],
            ..Self::default()
        };
        for (index, site) in
            sites.all.iter().enumerate().filter(|(index, site)| wanted[*index] && !site.leaks.is_empty())
        {
            let Some(members) = &site.object else { continue };
            match (cover(members, hosts, &[]), members.rule(&[])) {
                (Some(seals), _) => {
                    plan.seals.extend(seals.into_iter().map(|(id, seal)| (id, (seal, index))))
                }
                (None, Some(rule)) if rule.is_expressible(&sites.graph.matcher) => {
                    plan.unplaced[index] = Some(rule)
                }
                _ => {
                    plan.failures.push(Failure { sites: vec![index], reason: Obstacle::OverlappingPatterns })
                }
            }
        }
        plan.pass_up(sites, hosts);
        plan
    }

    /// Finds a subschema for whatever is unplaced: one of the site's own, else its uses, else an ancestor's.
    fn pass_up(&mut self, sites: &Sites, hosts: &Hosts) {
        let mut ways_in = vec![Vec::new(); sites.all.len()];
        for &edge in sites
            .all
            .iter()
            .flat_map(|site| &site.edges)
            .filter(|&&edge| sites.child(edge).uncertainty.is_none())
        {
            ways_in[edge.to].push(edge);
        }
        let mut pending: Vec<_> =
            (0..sites.all.len()).filter(|&site| self.unplaced[site].is_some()).collect();
        let mut seen = vec![false; sites.all.len()];
        while let Some(index) = pending.pop() {
            if std::mem::replace(&mut seen[index], true) {
                continue;
            }
            let site = &sites.all[index];
            let own = site
                .sources
                .iter()
                .filter(|source| !source.inside_if)
                .map(|source| source.id)
                .find(|&id| hosts.belongs_to(id, index));
            if let Some(id) = own {
                self.extras.insert(id, index);
                continue;
            }
            for &edge in &ways_in[index] {
                let uses = |source: SchemaId| {
                    let handed = sites.child(edge).handed.iter().map(|handed| handed.id);
                    handed.filter(|&id| sites.graph.resolve(id) == source).collect::<Vec<_>>()
                };
                let mut candidates =
                    site.sources.iter().filter(|source| !source.inside_if).map(|source| uses(source.id));
                match candidates.find(|uses| uses.iter().all(|&id| hosts.belongs_to(id, index))) {
                    Some(uses) => self.extras.extend(uses.into_iter().map(|id| (id, index))),
                    None => {
                        self.carried[edge.from].push(edge);
                        pending.push(edge.from);
                    }
                }
            }
        }
        if seen[0] && !self.extras.contains_key(&sites.all[0].subschema()) {
            match hosts.belongs_to(Schema::ROOT, 0) {
                true => drop(self.extras.insert(Schema::ROOT, 0)),
                false => self.failures.push(Failure { sites: self.beneath(0), reason: Obstacle::NoPlace }),
            }
        }
    }

    /// The sites whose rules a site holds or carries.
    pub fn beneath(&self, start: usize) -> Vec<usize> {
        let (mut found, mut next) = (Ordered::from_iter([(start, ())]), 0);
        while let Some((&site, ())) = found.get_index(next) {
            found.extend(self.carried[site].iter().map(|edge| (edge.to, ())));
            next += 1;
        }
        found.into_keys().filter(|&site| self.unplaced[site].is_some()).collect()
    }
}

/// Seals that together enforce the rule wherever `route` is taken.
fn cover<'s>(members: &Members<'s>, hosts: &Hosts<'s>, route: &[ArmId]) -> Option<Vec<(SchemaId, Seal<'s>)>> {
    if !route.is_empty() && members.leaks(route).is_empty() {
        return Some(Vec::new());
    }
    let here =
        members.all.iter().enumerate().filter(|(_, member)| !member.inside_if && member.route == route);
    let options = here.filter_map(|(index, member)| {
        let seal = seal(members, index, hosts.rule(member.id)?)?;
        let in_definition = member.referenced && !seal.hoisted.is_empty();
        Some((
            seal.hoisted.len() + usize::from(in_definition) * FOREIGN_KEYS_IN_A_DEFINITION,
            member.id,
            seal,
        ))
    });
    let best = options
        .min_by_key(|(cost, _, seal)| (!seal.conditional.is_empty(), *cost))
        .map(|(_, id, seal)| vec![(id, seal)]);
    if best.as_ref().is_some_and(|best| best[0].1.conditional.is_empty()) || route.len() == MAX_SPLITS {
        return best;
    }
    let by_branch = |switch: usize| {
        let arms = members.live_arms(switch, &members.literals(route)).into_iter();
        let seals: Option<Vec<_>> =
            arms.map(|(arm, _)| cover(members, hosts, &[route, &[ArmId { switch, arm }]].concat())).collect();
        seals.map(|seals| seals.concat())
    };
    (0..members.switches.len())
        .filter(|&switch| members.all[members.switches[switch].owner].route == route)
        .find_map(by_branch)
        .or(best)
}

/// How a member would write a rule in its own keywords, if it can.
fn seal<'s>(members: &Members<'s>, index: usize, rule: &KeyRule<'s>) -> Option<Seal<'s>> {
    let member = &members.all[index];
    if rule.unless != Guard::Never
        || member.subschema.other_keys().next().is_some()
        || !rule.is_expressible(&members.graph.matcher)
    {
        return None;
    }
    Some(seal_over(members, index, member.id, rule, &evaluated_keys(member).into_iter().collect()))
}

/// The shortest seal on `host`, which lists the keys `own` and is the member `index` or a wrapper around it.
pub fn seal_over<'s>(
    members: &Members<'s>,
    index: usize,
    host: SchemaId,
    rule: &KeyRule<'s>,
    own: &Ordered<Key<'s>, Guard<'s>>,
) -> Seal<'s> {
    let member = &members.all[index];
    let is_covered = |key: &Key, by: &Ordered<Key, Guard>| match key {
        Key::Name(name) => by.iter().any(|(other, when)| {
            matches!(other, Key::Pattern(_))
                && *when == Guard::Always
                && other.covers(name, &members.graph.matcher)
        }),
        Key::Pattern(_) => false,
    };
    let plain = Seal {
        keyword: "additionalProperties",
        hoisted: rule
            .keys
            .keys()
            .filter(|key| !own.contains_key(*key) && !is_covered(key, &rule.keys))
            .copied()
            .collect(),
        conditional: rule
            .keys
            .iter()
            .filter(|entry| *entry.1 != Guard::Always)
            .map(|(key, when)| (*key, when.clone()))
            .collect(),
    };
    // Without a `$schema` that promises it, Ajv would ignore `unevaluatedProperties`.
    let schema = members.graph.schema;
    if plain.hoisted.is_empty()
        || !schema.names_draft()
        || schema.dialect(host).keyword("unevaluatedProperties").is_none()
    {
        return plain;
    }
    let seen = members.gather(&[index], &members.literals(&member.route), &evaluated_keys);
    let unseen: Vec<_> = rule
        .keys
        .iter()
        .filter(|(key, when)| seen.get(*key) != Some(when) && !is_covered(key, &seen))
        .collect();
    let is_shorter =
        unseen.len() < plain.hoisted.len() && unseen.iter().all(|entry| *entry.1 == Guard::Always);
    let sees_all = members.all.iter().all(|member| !members.graph.allows_other_keys(member.subschema));
    match is_shorter && sees_all {
        true => Seal {
            keyword: "unevaluatedProperties",
            hoisted: unseen.into_iter().map(|entry| *entry.0).collect(),
            conditional: Vec::new(),
        },
        false => plain,
    }
}

/// The keys that a member's `properties` and `patternProperties` cover.
fn evaluated_keys<'s>(member: &Member<'s>) -> Vec<(Key<'s>, Guard<'s>)> {
    let Some(rules) = member.subschema.object.as_ref().filter(|_| !member.inside_if) else {
        return Vec::new();
    };
    let names = rules
        .properties
        .iter()
        .filter(|property| property.schema.is_some())
        .map(|property| Key::Name(&property.name));
    names
        .chain(rules.patterns.iter().map(|own| Key::Pattern(&own.0)))
        .map(|key| (key, Guard::Always))
        .collect()
}
