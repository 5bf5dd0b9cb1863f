//! Which objects of a schema leak, and the payloads that prove it. The audit reports these, and closing mends them.

use ajar_analysis::{
    objects::{Guard, Members, Site, Sites},
    sample::Sampler,
};
use ajar_input::schemas::SchemaText;
use hashbrown::HashSet;

/// The `$comment` on the constraints that closing writes where keywords will not do. It tells a reader why they are there.
pub const CLOSING_COMMENT: &str = "Rejects keys that no matching branch declares.";

/// For each site, whether it leaks, and the proof.
pub struct Leaks {
    pub open: Vec<bool>,
    pub witnesses: Vec<Option<String>>,
}

impl Leaks {
    /// Looks at the sites that are of interest and are reached without combining branches.
    pub fn find(sites: &Sites, is_of_interest: impl Fn(usize) -> bool) -> Self {
        let (mut sampler, needs_witness) = (Sampler::new(sites.graph), needs_witness(sites));
        let mut leaks = Self { open: vec![false; sites.all.len()], witnesses: vec![None; sites.all.len()] };
        for (index, _) in
            sites.plain().filter(|(index, site)| !site.leaks.is_empty() && is_of_interest(*index))
        {
            leaks.witnesses[index] = sampler.witness(sites, index);
            leaks.open[index] = !needs_witness[index] || leaks.witnesses[index].is_some();
        }
        leaks
    }
}

/// For each site, whether a constraint that closing wrote applies to it or to a value around it. Such constraints are
/// too involved to prove that they close an object, so there only a witness shows that they do not.
pub fn needs_witness(sites: &Sites) -> Vec<bool> {
    let schema = sites.graph.schema;
    let has_constraint = |site: &Site| {
        let mut members = site.object.iter().chain(&site.array).flat_map(|members| &members.all);
        members.any(|member| schema.keyword_text(member.id, "$comment") == CLOSING_COMMENT)
    };
    reached_from(sites, (0..sites.all.len()).filter(|&index| has_constraint(&sites.all[index])))
}

/// For each site, whether it is one of `starts` or lies inside one.
pub fn reached_from(sites: &Sites, starts: impl IntoIterator<Item = usize>) -> Vec<bool> {
    let (mut reached, mut pending) = (vec![false; sites.all.len()], Vec::from_iter(starts));
    while let Some(site) = pending.pop() {
        if !std::mem::replace(&mut reached[site], true) {
            pending.extend(sites.all[site].edges.iter().map(|edge| edge.to));
        }
    }
    reached
}

/// The OpenAPI components that are sites here just as they are on their own, so that the work on them is done too.
/// A free-form object is not, since it is a worse flaw at the top. Nor is any, where what leaks depends on a witness.
pub fn covered_components(text: &SchemaText, sites: &Sites) -> Vec<usize> {
    let schema = sites.graph.schema;
    let depends_on_a_witness = || {
        sites.all.iter().zip(needs_witness(sites)).any(|(site, needs_it)| needs_it && !site.leaks.is_empty())
    };
    if !text.is_openapi() || sites.all.iter().any(|site| site.is_too_tangled) || depends_on_a_witness() {
        return Vec::new();
    }
    let is_free_form = |members: &Members| members.when_unlisted(&members.roots, &[]) == Guard::Always;
    let alone: HashSet<_> = sites
        .plain()
        .filter(|(_, site)| site.sources.len() == 1 && !site.object.as_ref().is_some_and(is_free_form))
        .map(|(_, site)| site.subschema())
        .collect();
    (0..)
        .zip(schema.subschemas())
        .filter(|&(id, subschema)| {
            subschema.location.document == 0 && alone.contains(&sites.graph.resolve(id))
        })
        .filter_map(|(_, subschema)| text.component_at(schema.document(), subschema.location.node))
        .collect()
}
