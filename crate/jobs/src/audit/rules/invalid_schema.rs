//! The schema cannot be used at all, and no more particular rule says why.
//!
//! Bad: `"additionalProperties": "false"`. Good: `"additionalProperties": false`.

use ajar_engine::{
    json::Tree,
    report::{Hint, Problem, SchemaError},
    schema::Document,
};

use crate::{
    audit::{Finding, Flaw, Severity},
    edit::{Patch, PatchBuilder},
};

pub(in crate::audit) fn check(
    document: Option<&Document>,
    errors: &[SchemaError],
    findings: &mut Vec<Finding>,
) {
    for SchemaError { place, problem, hint } in errors {
        let explains = |finding: &Finding| {
            matches!(finding.flaw, Flaw::BooleanRequired | Flaw::KeywordInsideProperties { .. })
                && finding.place == *place
        };
        if !findings.iter().any(explains) {
            let finding = Finding::new(
                Severity::Warning,
                Flaw::InvalidSchema { problem: problem.clone(), hint: hint.clone() },
                place.clone(),
            );
            let own = document.filter(|_| place.resource.is_none());
            findings.push(Finding {
                fix: own.and_then(|document| fix(document, &place.pointer, problem, hint)),
                ..finding
            });
        }
    }
}

/// Takes the quotes off a boolean or number, or writes the value that was evidently meant.
fn fix(document: &Document, pointer: &str, problem: &Problem, hint: &Option<Hint>) -> Option<Patch> {
    let node = document.tape.node_at(pointer)?;
    let text = document.tape.string(node)?;
    let json = match (problem, hint) {
        (_, Some(Hint::DidYouMean { name })) => name.as_str(),
        (Problem::Type { expected, .. }, _) => {
            let is_wanted = |name: &&str| match *name {
                "boolean" => matches!(text, "true" | "false"),
                "integer" | "number" => text.parse::<serde_json::Number>().is_ok(),
                _ => false,
            };
            expected.iter().any(is_wanted).then_some(text)?
        }
        _ => return None,
    };
    let mut patch = PatchBuilder::new(document);
    patch.replace(node, &Tree::scalar(json));
    patch.finish()
}
