//! A type alone lets through a string or list of any length and a number of any size.
//!
//! Bad, perhaps: `"days": {"type": "integer"}`. Good: `"days": {"type": "integer", "minimum": 1, "maximum": 14}`.

use ajar_engine::{
    json::Kind,
    schema::{NumberTest, SchemaId, Subschema, TypeSet},
};

use super::Object;
use crate::audit::{Finding, Flaw, Severity};

pub(super) fn check(object: &Object, findings: &mut Vec<Finding>) {
    let is_unbounded = |ids: &[SchemaId]| {
        let graph = object.sites.graph;
        let (kinds, mut possible) = (graph.node(ids).kinds(), graph.possible(ids).into_iter());
        kinds != TypeSet::ALL
            && [Kind::String, Kind::Integer, Kind::Array].into_iter().any(|kind| kinds.has(kind))
            && !possible.any(|id| is_bounded(object.schema.get(id)))
    };
    let keys: Vec<_> =
        object.keys.iter().filter(|(_, ids)| is_unbounded(ids)).map(|(name, _)| (*name).to_owned()).collect();
    if !keys.is_empty() {
        findings.push(Finding::at(
            Severity::Advice,
            Flaw::UnboundedValues { keys },
            object.schema,
            object.subschema(),
        ));
    }
}

fn is_bounded(subschema: &Subschema) -> bool {
    !subschema.choices.is_empty()
        || subschema.number.iter().any(|rule| matches!(rule.test, NumberTest::AtMost | NumberTest::Below))
        || subschema.string.as_ref().is_some_and(|rules| {
            rules.length.max < usize::MAX || rules.pattern.is_some() || rules.format.is_some()
        })
        || subschema.array.as_ref().is_some_and(|rules| rules.count.max < usize::MAX)
}
