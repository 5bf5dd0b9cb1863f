//! The schema cannot be used at all, and no more particular rule says why.
//!
//! Bad: `"additionalProperties": "false"`. Good: `"additionalProperties": false`.

use ajar_engine::{
    json::{Tape, Tree},
    report::{Hint, Problem, SchemaError},
};
use ajar_input::workspace::node_at;

use crate::{
    audit::{Finding, Flaw, Severity, text::Text},
    edit::Patch,
};

pub(in crate::audit) fn check(text: Option<&Text>, errors: &[SchemaError], findings: &mut Vec<Finding>) {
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
            let edit = |text: &Text| fix(text.tape(), &place.pointer, problem, hint)?.edit_of(&text.document);
            findings
                .push(Finding { fix: text.filter(|_| place.resource.is_none()).and_then(edit), ..finding });
        }
    }
}

/// Takes the quotes off a boolean or number, or writes the value that was evidently meant.
fn fix(tape: &Tape, pointer: &str, problem: &Problem, hint: &Option<Hint>) -> Option<Patch> {
    let node = node_at(tape, pointer)?;
    let text = tape.string(node)?;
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
    let mut patch = Patch::default();
    patch.replace(node, Tree::scalar(json));
    Some(patch)
}
