//! An object lists its keys and takes any others too. This is a leak: `closed` restricts it more than the schema does.
//!
//! Bad: `{"properties": {"city": {}}}`. Good: the same with `"additionalProperties": false`.

use ajar_analysis::objects::Sites;

use crate::{
    audit::{Finding, Flaw, Severity},
    leaks::Leaks,
};

pub(super) fn check(sites: &Sites, leaks: &Leaks, findings: &mut Vec<Finding>) {
    for (index, site) in sites.plain().filter(|(index, _)| leaks.open[*index]) {
        let finding = Finding::at(
            Severity::Leak,
            Flaw::OpenObject { path: sites.path(index) },
            sites.graph.schema,
            site.subschema(),
        );
        findings.push(Finding { witness: leaks.witnesses[index].clone(), object: Some(index), ..finding });
    }
}
