//! `ajar run` and `ajar check`: judges payloads piece by piece, and prints each piece's rows before it reads the next.

use std::io::Write;

use ajar_session::{PinTotals, Session, Summary, scenario::Scenario};
use serde_json::json;

use crate::{
    Failure,
    print::{Layout, Printer},
    words,
};

/// What to call the schema and the payloads in messages.
pub struct Names<'a> {
    pub schema: &'a str,
    pub payloads: &'a str,
}

pub struct Judged {
    pub rows: usize,
    /// By column.
    pub passed: Vec<usize>,
    pub pins: PinTotals,
}

/// `more` are the pieces that follow the scenario's own payloads.
pub fn judge(
    out: &mut impl Write,
    scenario: Scenario,
    mut more: impl Iterator<Item = Result<String, String>>,
    names: &Names,
    layout: Layout,
) -> Result<Judged, Failure> {
    let shows_handler = scenario.handler.is_some();
    let mut session = Session::run(scenario);
    let mut summary = session.summary();
    refuse(&summary, names)?;
    let mut printer = Printer::start(out, session.columns(), names.payloads, layout, shows_handler)?;
    let mut judged = Judged { rows: 0, passed: vec![0; summary.totals.len()], pins: summary.pins.clone() };
    let mut said = Vec::new();
    loop {
        let idle = summary
            .idle_overrides
            .iter()
            .map(|address| words::say("cli.idleOverride", &json!({ "address": address })));
        for note in words::reading_notes(&summary, names.schema, names.payloads).into_iter().chain(idle) {
            if !said.contains(&note) {
                eprintln!("ajar: {}", words::inert(&note));
                said.push(note);
            }
        }
        printer.rows(&session, judged.rows)?;
        judged.rows += summary.rows;
        judged.passed.iter_mut().zip(&summary.totals).for_each(|(passed, totals)| *passed += totals.passed);
        let Some(piece) = more.next() else { break };
        session.continue_payloads(piece?);
        session.advance(usize::MAX);
        summary = session.summary();
        refuse(&summary, names)?;
    }
    printer.finish(&judged.passed, judged.rows)?;
    Ok(judged)
}

fn refuse(summary: &Summary, names: &Names) -> Result<(), Failure> {
    if !summary.schema_errors.is_empty() {
        let errors = summary.schema_errors.iter().map(|error| words::schema_error(names.schema, error));
        let offer = words::offer(&summary.schema_read, names.schema, "--schema-as");
        return Err(Failure::Input(errors.chain(offer).collect()));
    }
    if let Some(refusal) = &summary.refusal {
        return Err(format!("{}: {}", names.payloads, words::problem(refusal)).into());
    }
    if !summary.handler_is_valid {
        return Err(words::say("handler.invalid", &json!({})).into());
    }
    Ok(())
}
