//! An object lists no keys, so anything in it passes and closing leaves it open. That may be meant, and is advice,
//! unless it is the whole payload.
//!
//! Bad: `{"type": "object"}`. Good: give it `properties`, or `additionalProperties` if it is a map.

use ajar_analysis::objects::Guard;

use super::Object;
use crate::audit::{Finding, Flaw, Severity};

pub(super) fn check(object: &Object, findings: &mut Vec<Finding>) {
    let (members, is_root) = (object.members, object.site == 0);
    let is_accounted_for = members.force().is_some()
        || members
            .applying()
            .any(|member| members.graph.allows_other_keys(member.subschema) || members.is_closed(member));
    if (is_root || members.is_described())
        && !is_accounted_for
        && members.when_unlisted(&members.roots, &[]) == Guard::Always
    {
        let severity = if is_root { Severity::Warning } else { Severity::Advice };
        findings.push(Finding::at(
            severity,
            Flaw::FreeFormObject { path: object.sites.path(object.site) },
            object.schema,
            object.subschema(),
        ));
    }
}
