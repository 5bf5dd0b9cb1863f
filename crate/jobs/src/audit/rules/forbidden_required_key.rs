//! A key is both required and forbidden, so no object can pass. Where it is forbidden only for want of a declaration,
//! the repair declares it.
//!
//! Bad: `{"required": ["id"], "additionalProperties": false}`. Good: the same with `"properties": {"id": {}}`.

use ajar_engine::schema::TypeSet;

use super::{
    Object,
    closed_against_sibling::{declaring, forbids, is_closed},
};
use crate::audit::{Finding, Flaw, Severity};

pub(super) fn check(object: &Object, findings: &mut Vec<Finding>) {
    let members = object.members;
    for requiring in members.applying() {
        let required = object.schema.properties([requiring.id]).filter(|key| key.required);
        for key in required.map(|key| key.name.to_string()) {
            let flaw = || Flaw::ForbiddenRequiredKey { key: key.clone() };
            let together = members.applying().filter(|other| {
                other.route.starts_with(&requiring.route) || requiring.route.starts_with(&other.route)
            });
            for other in together {
                let handed = other
                    .subschema
                    .object
                    .iter()
                    .flat_map(|rules| rules.declared_schemas(&key, &object.sites.graph.matcher));
                if let Some(never) =
                    handed.into_iter().find(|&id| object.sites.graph.kinds(id) == TypeSet::NONE)
                {
                    findings.push(Finding::at(Severity::Warning, flaw(), object.schema, never));
                } else if is_closed(object, other) && forbids(object, other, &key) {
                    findings.push(declaring(
                        object,
                        other,
                        std::slice::from_ref(&key),
                        flaw(),
                        "additionalProperties",
                    ));
                }
            }
        }
    }
}
