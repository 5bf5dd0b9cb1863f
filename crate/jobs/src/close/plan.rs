//! Decides where each object's rule is written: as near the object as it can be, and in as few words.

use ajar_analysis::{
    graph::{Ordered, OrderedSet},
    objects::{Edge, KeyRule, Sites},
};
use ajar_engine::schema::SchemaId;

use super::{
    Obstacle,
    editable::Editable,
    keywords::{self, ClosingKeywords, Placed},
    subject::Scope,
};

/// Sites that stay open.
#[derive(Clone)]
pub struct Failure {
    pub sites: Vec<usize>,
    pub reason: Obstacle,
}

#[derive(Default)]
pub struct Plan<'s> {
    /// By subschema, with a site that it serves.
    pub keywords: Ordered<SchemaId, (ClosingKeywords<'s>, usize)>,
    /// For each site, its rule if no subschema of its own could take it as keywords.
    pub unplaced: Vec<Option<KeyRule<'s>>>,
    /// For each site, the edges whose constraints it must carry.
    pub carried: Vec<Vec<Edge>>,
    /// The subschemas that take all that a site has unplaced and carried, each with that site.
    pub holders: Ordered<SchemaId, usize>,
    pub failures: Vec<Failure>,
}

impl<'s> Plan<'s> {
    pub fn new(sites: &Sites<'s>, scope: &Scope, editable: &Editable<'s>, wanted: &[bool]) -> Self {
        let mut plan = Self {
            unplaced: vec![None; sites.all.len()],
            carried: vec![Vec::new(); sites.all.len()],
            ..Self::default()
        };
        for (index, site) in
            sites.all.iter().enumerate().filter(|(index, site)| wanted[*index] && !site.leaks.is_empty())
        {
            let Some(members) = &site.object else { continue };
            match (keywords::for_route(members, editable, &[]), members.rule(&[])) {
                (Some(placed), _) => plan.keywords.extend(
                    placed.into_iter().map(|Placed { holder, keywords }| (holder, (keywords, index))),
                ),
                (None, Some(rule)) if rule.is_expressible(&sites.graph.matcher) => {
                    plan.unplaced[index] = Some(rule)
                }
                _ => {
                    plan.failures.push(Failure { sites: vec![index], reason: Obstacle::OverlappingPatterns })
                }
            }
        }
        plan.place_the_rest(sites, scope, editable);
        plan
    }

    /// Finds a subschema for whatever is unplaced: one of the site's own, else its uses, else an ancestor's.
    fn place_the_rest(&mut self, sites: &Sites, scope: &Scope, editable: &Editable) {
        let mut ways_in = vec![Vec::new(); sites.all.len()];
        for &edge in sites
            .all
            .iter()
            .flat_map(|site| &site.edges)
            .filter(|&&edge| scope.contains[edge.from] && sites.child(edge).uncertainty.is_none())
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
                .find(|&id| editable.belongs_to(id, index));
            if let Some(id) = own {
                self.holders.insert(id, index);
                continue;
            }
            for &edge in &ways_in[index] {
                let uses = |source: SchemaId| {
                    let handed = sites.child(edge).handed.iter().map(|handed| handed.id);
                    handed.filter(|&id| sites.graph.resolve(id) == source).collect::<Vec<_>>()
                };
                let mut candidates =
                    site.sources.iter().filter(|source| !source.inside_if).map(|source| uses(source.id));
                match candidates.find(|uses| uses.iter().all(|&id| editable.belongs_to(id, index))) {
                    Some(uses) => self.holders.extend(uses.into_iter().map(|id| (id, index))),
                    None => {
                        self.carried[edge.from].push(edge);
                        pending.push(edge.from);
                    }
                }
            }
        }
        // A whole payload has no ancestor, so only the top subschema itself is left.
        for top in scope.tops.iter().filter(|top| seen[top.site]) {
            if self.holders.contains_key(&sites.all[top.site].subschema()) {
                continue;
            }
            if editable.belongs_to(top.id, top.site) {
                self.holders.insert(top.id, top.site);
            } else {
                self.failures.push(Failure { sites: self.beneath(top.site), reason: Obstacle::NoPlace });
            }
        }
    }

    /// The sites whose rules a site holds or carries.
    pub fn beneath(&self, start: usize) -> Vec<usize> {
        let (mut found, mut next) = (OrderedSet::from_iter([start]), 0);
        while let Some(&site) = found.get_index(next) {
            found.extend(self.carried[site].iter().map(|edge| edge.to));
            next += 1;
        }
        found.into_iter().filter(|&site| self.unplaced[site].is_some()).collect()
    }
}
