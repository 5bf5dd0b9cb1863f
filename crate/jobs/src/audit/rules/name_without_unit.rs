//! A number passes in any unit, so an amount or duration should carry its unit in its name, where a model will see it.
//!
//! Bad: `"timeout"`, `"amount"`. Good: `"timeout_ms"`, `"amount_cents"`, or a `"currency"` beside it.

use ajar_engine::{json::Kind, schema::TypeSet};

use super::Object;
use crate::audit::{Finding, Flaw, Severity};

const MEASURES: [&str; 19] = [
    "amount",
    "price",
    "cost",
    "fee",
    "budget",
    "salary",
    "duration",
    "timeout",
    "delay",
    "interval",
    "ttl",
    "time",
    "distance",
    "radius",
    "weight",
    "height",
    "width",
    "speed",
    "temperature",
];

pub(super) fn check(object: &Object, findings: &mut Vec<Finding>) {
    if object.keys.keys().any(|name| matches!(last_word(name).as_str(), "unit" | "units" | "currency")) {
        return;
    }
    for (name, ids) in object.keys.iter().filter(|(name, _)| MEASURES.contains(&last_word(name).as_str())) {
        let kinds = object.sites.graph.kinds(ids[0]);
        if kinds != TypeSet::ALL && kinds.has(Kind::Integer) {
            findings.push(Finding::at(
                Severity::Advice,
                Flaw::NameWithoutUnit { key: (*name).to_owned() },
                object.schema,
                ids[0],
            ));
        }
    }
}

/// In snake, kebab or camel case.
fn last_word(name: &str) -> String {
    let word = name.rsplit(['_', '-', ' ']).next().unwrap_or(name);
    let hump = word
        .rfind(|letter: char| letter.is_ascii_uppercase())
        .filter(|_| word.ends_with(|last: char| last.is_ascii_lowercase()));
    word[hump.unwrap_or(0)..].to_ascii_lowercase()
}
