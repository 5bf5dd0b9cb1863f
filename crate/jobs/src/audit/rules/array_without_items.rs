//! An array says nothing of its items, so any value passes as one.
//!
//! Bad: `{"type": "array"}`. Good: `{"type": "array", "items": {"type": "string"}}`.

use ajar_analysis::objects::{Member, Site};
use ajar_engine::json::Kind;

use crate::audit::{Finding, Flaw, Severity};

pub(super) fn check(site: &Site, findings: &mut Vec<Finding>) {
    let Some(members) = site.array.as_ref().filter(|members| members.names_type(Kind::Array)) else { return };
    let limits_items = |member: &Member| {
        member.subschema.array.as_ref().is_some_and(|rules| rules.item(0).is_some() || rules.count.max == 0)
            || member.subschema.unevaluated_items.is_some()
            || !member.subschema.choices.is_empty()
    };
    if !members.applying().any(limits_items) {
        findings.push(Finding::at(
            Severity::Warning,
            Flaw::ArrayWithoutItems,
            members.graph.schema,
            site.subschema(),
        ));
    }
}
