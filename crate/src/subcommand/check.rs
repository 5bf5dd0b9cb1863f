//! `ajar run` and `ajar check`: judges payloads piece by piece, and prints each piece's rows before it reads the next.

use std::io::Write;

use ajar_input::reading::Wrapper;
use ajar_session::{PinTotals, Session, Summary};
use serde_json::json;

use crate::{
    Failure,
    files::Pieces,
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
    /// The passing rows that the handler would fail on.
    pub failed_calls: usize,
    pub is_log: bool,
    pub pins: PinTotals,
}

/// Without `pieces`, the session has judged its own payloads.
pub fn judge(
    out: &mut impl Write,
    mut session: Session,
    mut pieces: Option<Pieces>,
    names: &Names,
    layout: Layout,
) -> Result<Judged, Failure> {
    let mut judge_next = |session: &mut Session| -> Result<(Summary, bool), Failure> {
        if let Some(pieces) = &mut pieces {
            let piece = pieces.next(|text| session.find_cut(text))?;
            session.judge_piece(piece, pieces.has_ended());
        }
        let summary = session.summary();
        refuse(&summary, names)?;
        Ok((summary, pieces.as_ref().is_none_or(Pieces::has_ended)))
    };
    let (mut summary, mut is_last) = judge_next(&mut session)?;
    let mut printer = Printer::start(out, session.columns(), names.payloads, layout, session.has_handler())?;
    let (is_log, pins) = (summary.payloads_read.wrapper == Some(Wrapper::Log), summary.pins.clone());
    let mut judged = Judged { rows: 0, passed: vec![0; summary.totals.len()], failed_calls: 0, is_log, pins };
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
        if is_last {
            break;
        }
        (summary, is_last) = judge_next(&mut session)?;
    }
    judged.failed_calls = printer.failed_calls;
    printer.finish(&judged.passed, judged.rows, summary.account, is_log)?;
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
