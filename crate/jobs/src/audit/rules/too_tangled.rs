//! The subschemas of a value loop, multiply, or depend on a dynamic reference, so no other rule can speak for it.
//! Silence would pass for a clean result.
//!
//! Bad: `{"allOf": [{"$ref": "#"}]}`. Good: a reference to the root from inside `properties` or `items`.

use ajar_analysis::objects::Site;
use ajar_engine::schema::Schema;

use crate::audit::{Finding, Flaw, Severity};

pub(super) fn check(schema: &Schema, site: &Site, findings: &mut Vec<Finding>) {
    if site.is_too_tangled && schema.is_given(site.subschema()) {
        findings.push(Finding::at(Severity::Warning, Flaw::TooTangled, schema, site.subschema()));
    }
}
