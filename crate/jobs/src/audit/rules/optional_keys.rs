//! Declaring a key does not require it. One with no `default` that is never required may simply have been forgotten.
//!
//! Bad, perhaps: `{"properties": {"city": {}}}`. Good: the same with `"required": ["city"]`.

use super::Object;
use crate::audit::{Finding, Flaw, Severity};

pub(super) fn check(object: &Object, findings: &mut Vec<Finding>) {
    let schema = object.schema;
    let is_required = |name| {
        object
            .members
            .applying()
            .filter_map(|member| member.subschema.object.as_ref()?.named(name))
            .any(|key| key.required)
    };
    let has_default = |&id: &_| schema.has_key(id, "default");
    let optional =
        object.keys.iter().filter(|(name, ids)| !is_required(name) && !ids.iter().any(has_default));
    let keys: Vec<_> = optional.map(|(name, _)| (*name).to_owned()).collect();
    if !keys.is_empty() {
        findings.push(Finding::at(Severity::Advice, Flaw::OptionalKeys { keys }, schema, object.subschema()));
    }
}
