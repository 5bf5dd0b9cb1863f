//! A key is declared, but no subschema says what kind of value it holds.
//!
//! Bad: `"city": {"description": "A city"}`. Good: `"city": {"type": "string"}`.

use ajar_engine::schema::TypeSet;

use super::Object;
use crate::audit::{Finding, Flaw, Severity};

pub(super) fn check(object: &Object, findings: &mut Vec<Finding>) {
    for (key, ids) in &object.keys {
        let says_kind = |id| {
            let (subschema, tape) = (object.schema.get(id), object.schema.tape(object.schema.get(id)));
            // `true` says "anything" on purpose, and `not` may say "nothing".
            object.sites.graph.kinds(id) != TypeSet::ALL
                || tape.boolean(subschema.location.node).is_some()
                || ["type", "not"].iter().any(|name| tape.get(subschema.location.node, name).is_some())
        };
        let patterns = object
            .members
            .applying()
            .filter_map(|member| member.subschema.object.as_ref())
            .flat_map(|rules| rules.declared_schemas(key, &object.sites.graph.matcher));
        if !ids.iter().copied().chain(patterns).any(says_kind) {
            findings.push(Finding::at(
                Severity::Warning,
                Flaw::UntypedProperty { key: (*key).to_owned() },
                object.schema,
                ids[0],
            ));
        }
    }
}
