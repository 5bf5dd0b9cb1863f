//! `additionalProperties: false` sees only the `properties` beside it, so it forbids the keys that another subschema
//! declares for the same object. The repair names those keys beside it, which lets more payloads pass.
//!
//! Bad: `{"allOf": [{"properties": {"a": {}}, "additionalProperties": false}, {"properties": {"b": {}}}]}`.

use ajar_analysis::{graph::Ordered, objects::Member};
use ajar_engine::{
    json::Tree,
    schema::{InPlace, Property, TypeSet},
};

use super::Object;
use crate::{
    audit::{Finding, Flaw, Severity},
    edit::PatchBuilder,
};

pub(super) fn check(object: &Object, findings: &mut Vec<Finding>) {
    let is_wanted = |key: &Property| {
        key.schema.is_some_and(|id| {
            object.sites.graph.kinds(id) != TypeSet::NONE
                && !object.schema.get(id).in_place.iter().any(|rule| matches!(rule, InPlace::Not(_)))
        })
    };
    for closed in object.members.applying().filter(|member| is_closed(object, member)) {
        let siblings = object.members.applying().filter(|other| other.route.starts_with(&closed.route));
        let keys = object
            .schema
            .properties(siblings.map(|other| other.id))
            .filter(|key| is_wanted(key) && forbids(object, closed, &key.name));
        let keys: Vec<_> =
            keys.map(|key| (key.name.to_string(), ())).collect::<Ordered<_, _>>().into_keys().collect();
        if !keys.is_empty() {
            findings.push(declaring(
                object,
                closed,
                &keys,
                Flaw::ClosedAgainstSibling { keys: keys.clone() },
                "additionalProperties",
            ));
        }
    }
}

pub(super) fn is_closed(object: &Object, member: &Member) -> bool {
    member
        .subschema
        .object
        .as_ref()
        .and_then(|rules| rules.additional)
        .is_some_and(|id| object.schema.get(id).never)
}

/// Whether a closed member's own `properties` and `patternProperties` leave a key out.
pub(super) fn forbids(object: &Object, closed: &Member, name: &str) -> bool {
    closed
        .subschema
        .object
        .as_ref()
        .is_some_and(|rules| rules.declared_schemas(name, &object.sites.graph.matcher).next().is_none())
}

/// A finding at a closed member's keyword, whose repair declares `keys` there.
pub(super) fn declaring(
    object: &Object,
    closed: &Member,
    keys: &[String],
    flaw: Flaw,
    keyword: &str,
) -> Finding {
    let mut patch = PatchBuilder::new(object.schema.document_of(closed.id));
    let stubs = keys.iter().map(|key| (key.clone(), Tree::EMPTY)).collect();
    if object.schema.is_given(closed.id) {
        patch.extend(closed.subschema.location.node, "properties", &Tree::Object(stubs));
    }
    Finding::new(Severity::Warning, flaw, object.schema.place(closed.id, &[keyword])).with_fix(patch)
}
