//! The rules, one to a file. Some read the text as it is written, and the rest read the sites of a compiled schema.

mod array_without_items;
mod boolean_required;
mod closed_against_sibling;
mod forbidden_required_key;
mod free_form_object;
mod ignored_ref_siblings;
pub(super) mod invalid_schema;
mod keyword_inside_properties;
mod keyword_of_another_draft;
mod keyword_of_another_type;
mod keyword_without_partner;
mod missing_properties_wrapper;
mod misspelt_keyword;
mod name_without_unit;
mod nullable;
mod open_object;
mod optional_keys;
mod too_tangled;
mod unbounded_values;
mod untyped_property;
mod unused_open_definition;

use ajar_analysis::{
    graph::Ordered,
    objects::{Members, Sites},
};
use ajar_engine::schema::{Schema, SchemaId};

use super::{
    Finding,
    written::{WrittenSchema, WrittenSubschema},
};
use crate::leaks::Leaks;

const TEXT_RULES: &[fn(&WrittenSchema, WrittenSubschema, &mut Vec<Finding>)] = &[
    misspelt_keyword::check,
    missing_properties_wrapper::check,
    keyword_inside_properties::check,
    boolean_required::check,
    keyword_of_another_type::check,
    keyword_of_another_draft::check,
    keyword_without_partner::check,
    ignored_ref_siblings::check,
    nullable::check,
    unused_open_definition::check,
];

const OBJECT_RULES: &[fn(&Object, &mut Vec<Finding>)] = &[
    free_form_object::check,
    untyped_property::check,
    closed_against_sibling::check,
    forbidden_required_key::check,
    optional_keys::check,
    unbounded_values::check,
    name_without_unit::check,
];

pub(super) fn in_text(text: &WrittenSchema, findings: &mut Vec<Finding>) {
    for &subschema in &text.subschemas {
        TEXT_RULES.iter().for_each(|rule| rule(text, subschema, findings));
    }
}

pub(super) fn in_sites(sites: &Sites, leaks: &Leaks, findings: &mut Vec<Finding>) {
    open_object::check(sites, leaks, findings);
    for (index, site) in sites.plain() {
        too_tangled::check(sites.graph.schema, site, findings);
        array_without_items::check(site, findings);
        if let Some(members) = &site.object {
            let object = Object::new(sites, index, members);
            OBJECT_RULES.iter().for_each(|rule| rule(&object, findings));
        }
    }
}

/// A site that can be an object, as the rules for objects see it.
struct Object<'a, 's> {
    sites: &'a Sites<'s>,
    site: usize,
    schema: &'s Schema,
    members: &'a Members<'s>,
    /// Each key in any `properties`, with every subschema that is given for it.
    keys: Ordered<&'s str, Vec<SchemaId>>,
}

impl<'a, 's> Object<'a, 's> {
    fn new(sites: &'a Sites<'s>, site: usize, members: &'a Members<'s>) -> Self {
        let (schema, mut keys) = (sites.graph.schema, Ordered::<_, Vec<_>>::default());
        for key in schema.properties(members.applying().map(|member| member.id)) {
            if let Some(id) = key.schema {
                keys.entry(&*key.name).or_default().push(id);
            }
        }
        Self { sites, site, schema, members, keys }
    }

    /// The first subschema that lists keys, else the outermost.
    fn subschema(&self) -> SchemaId {
        let lists = self.members.applying().find(|member| {
            member.route.is_empty() && member.subschema.object.as_ref().is_some_and(|rules| rules.lists_keys)
        });
        lists.map_or(self.sites.all[self.site].subschema(), |member| member.id)
    }
}
