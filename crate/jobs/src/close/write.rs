//! Turns a plan into a patch.

use ajar_analysis::{
    graph::Ordered,
    objects::{KeyRule, Sites},
};
use ajar_engine::{
    json::{Tree, key_of},
    schema::{Schema, SchemaId},
};

use super::{
    constraints::{Constraints, listing},
    keywords::{ClosingKeywords, shortest_keywords},
    plan::{Failure, Plan},
};
use crate::{
    edit::{Patch, PatchBuilder},
    leaks::CLOSING_COMMENT,
};

/// All that one subschema is given.
#[derive(Default)]
struct Additions<'s> {
    keywords: Option<ClosingKeywords<'s>>,
    /// Further entries of its `allOf`.
    constraints: Vec<Tree>,
}

/// The patch, and the plan's failures together with what could not be written.
pub fn write(sites: &Sites, plan: &Plan) -> (Option<Patch>, Vec<Failure>) {
    let (schema, mut constraints) = (sites.graph.schema, Constraints::new(sites, plan));
    let mut additions = Ordered::<SchemaId, Additions>::default();
    for (&holder, (keywords, site)) in &plan.keywords {
        match constraints.conditions(&keywords.conditional, holder) {
            Some(constraints) => {
                _ = additions.insert(holder, Additions { keywords: Some(keywords.clone()), constraints })
            }
            None => constraints.fail(*site),
        }
    }
    for (&holder, &site) in &plan.holders {
        let added = additions.entry(holder).or_default();
        if let Some(rule) = &plan.unplaced[site] {
            match keywords_at_use(sites, rule, holder, site).filter(|_| added.keywords.is_none()) {
                Some(keywords) => added.keywords = Some(keywords),
                None => added.constraints.extend(constraints.rule(rule, site, holder)),
            }
        }
        added.constraints.extend(constraints.carried(site, holder));
    }
    let mut patch = PatchBuilder::new(schema.document());
    for (holder, added) in additions {
        add(&mut patch, schema, holder, added);
    }
    constraints.add_definitions(&mut patch);
    (patch.finish(), [&plan.failures[..], &constraints.failures].concat())
}

/// A plain rule at a bare `$ref` is written as that subschema's own keywords.
fn keywords_at_use<'s>(
    sites: &Sites<'s>,
    rule: &KeyRule<'s>,
    holder: SchemaId,
    site: usize,
) -> Option<ClosingKeywords<'s>> {
    let target = sites.graph.resolve(holder);
    let members = sites.all[site].object.as_ref().filter(|_| rule.is_simple() && target != holder)?;
    let own = members.roots.iter().find(|&&root| members.all[root].id == target)?;
    Some(shortest_keywords(members, *own, holder, rule, &Ordered::default()))
}

fn add(
    patch: &mut PatchBuilder,
    schema: &Schema,
    holder: SchemaId,
    Additions { keywords, mut constraints }: Additions,
) {
    if keywords.is_none() && constraints.is_empty() {
        return;
    }
    let (subschema, tape) = (schema.get(holder), &schema.document().tape);
    let node = subschema.location.node;
    if let Some(Tree::Object(first)) = constraints.first_mut() {
        first.insert(0, ("$comment".to_owned(), Tree::string(CLOSING_COMMENT)));
    }
    // A draft 7 validator ignores whatever stands beside a `$ref`, and may be the one to read a schema that names none.
    let must_stand_alone = schema.dialect(holder).draft.ignores_ref_siblings()
        || (!schema.names_draft() && !subschema.has_own_rules() && subschema.in_place.len() == 1);
    match tape.get(node, "$ref").filter(|_| must_stand_alone) {
        Some(target) => {
            constraints.insert(0, Tree::pair("$ref", Tree::copy(tape, target)));
            patch.rename(key_of(target), "allOf");
            patch.replace(target, &Tree::Array(constraints));
        }
        None => patch.extend(node, "allOf", &Tree::Array(constraints)),
    }
    if let Some(ClosingKeywords { keyword, to_declare, .. }) = keywords {
        for (listing_keyword, declarations) in listing(to_declare, &Tree::EMPTY) {
            patch.extend(node, &listing_keyword, &declarations);
        }
        patch.add(node, keyword, &Tree::scalar(false));
    }
}
