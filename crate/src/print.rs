//! The table for people and the report for programs.

use std::{
    collections::HashMap,
    io::{self, Write},
};

use ajar_engine::{
    json::{Range, abridge},
    report::{Issue, Outcome, Verdict},
};
use ajar_input::payloads::Account;
use ajar_jobs::{column::Column, explain::Cell, handler::Call};
use ajar_session::{Detail, Row, Session};
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::words::{self, inert, say};

const IN_TERMINAL: Detail = Detail { limit: 20, values: false };
const PAYLOAD_WIDTH: usize = 60;

/// A column is wide enough for the totals of this many rows. The rows are printed before they are counted.
const USUAL_ROWS: usize = 9999;

#[derive(Clone, Copy)]
pub struct Layout {
    pub json: bool,
    /// Leaves out the rows that pass in every column, and in the handler if there is one.
    pub errors_only: bool,
}

/// Prints one row at a time, so that a large report is never held whole.
pub struct Printer<'a, Out> {
    out: &'a mut Out,
    titles: Vec<String>,
    widths: Vec<usize>,
    file: &'a str,
    layout: Layout,
    shows_handler: bool,
    /// The rows so far that pass, and that the handler would fail on.
    pub failed_calls: usize,
    has_printed_a_row: bool,
    /// The word for each outcome that has come up, since nearly every row repeats one.
    outcomes: HashMap<Outcome, String>,
}

impl<'a, Out: Write> Printer<'a, Out> {
    pub fn start(
        out: &'a mut Out,
        columns: &[Column],
        file: &'a str,
        layout: Layout,
        shows_handler: bool,
    ) -> io::Result<Self> {
        let titles: Vec<_> = columns.iter().map(title).collect();
        let least = say("outcome.slipped", &json!({})).width().max(total(USUAL_ROWS, USUAL_ROWS).width());
        let widths = titles.iter().map(|title| title.width().max(least)).collect();
        let mut printer = Self {
            out,
            titles: titles.clone(),
            widths,
            file,
            layout,
            shows_handler,
            failed_calls: 0,
            has_printed_a_row: false,
            outcomes: HashMap::new(),
        };
        match layout.json {
            true => write!(printer.out, "{{\"columns\":{},\"rows\":[", inert(&json!(columns).to_string()))?,
            false => printer.line(&say("cli.line", &json!({})), &titles, &say("cli.payload", &json!({})))?,
        }
        Ok(printer)
    }

    /// A session's rows, which come after `earlier` others.
    pub fn rows(&mut self, session: &Session, earlier: usize) -> io::Result<()> {
        let Layout { json, errors_only } = self.layout;
        let fails = |cells: &[Outcome]| cells.iter().any(|outcome| outcome.verdict() != Verdict::Pass);
        // Describing a row costs several times what judging it does, so without a handler the table's outcomes choose.
        let (outcomes, shows_handler) = (session.outcomes().chunks(self.titles.len()), self.shows_handler);
        let described =
            (0..).zip(outcomes).filter(|(_, cells)| !errors_only || shows_handler || fails(cells));
        for row in session
            .rows(described.map(|(index, _)| index), if json { Detail::EVERYTHING } else { IN_TERMINAL })
        {
            let call_fails =
                shows_handler && row.cells.iter().any(|cell| cell.call.as_ref().is_some_and(Call::fails));
            self.failed_calls += usize::from(call_fails);
            if errors_only && !call_fails && row.cells.iter().all(|cell| cell.verdict == Verdict::Pass) {
                continue;
            }
            let row = Row { index: earlier + row.index, ..row };
            if json { self.as_data(&row) } else { self.as_line(row) }?;
            self.has_printed_a_row = true;
        }
        Ok(())
    }

    pub fn finish(
        mut self,
        passed: &[usize],
        rows: usize,
        account: Option<Account>,
        is_log: bool,
    ) -> io::Result<()> {
        if self.layout.json {
            // Without the flag, the rows themselves give the totals.
            let totals =
                self.layout.errors_only.then(|| ("totals", json!({ "rows": rows, "passed": passed })));
            write!(self.out, "\n]")?;
            for (name, value) in totals.into_iter().chain(account.map(|account| ("read", json!(account)))) {
                write!(self.out, ",\"{name}\":{value}")?;
            }
            return writeln!(self.out, "}}");
        }
        self.line("", &passed.iter().map(|&passed| total(passed, rows)).collect::<Vec<_>>(), "")?;
        let failed_calls =
            (self.failed_calls > 0).then(|| words::counted("cli.failedCalls", self.failed_calls));
        let account = account.map(|account| words::account(&account, is_log));
        failed_calls.into_iter().chain(account).try_for_each(|line| writeln!(self.out, "{line}"))
    }

    fn as_data(&mut self, row: &Row) -> io::Result<()> {
        let text = match row.cells.iter().all(|cell| cell.errors.is_empty()) {
            true => serde_json::to_string(row)?,
            false => {
                let mut data = json!(row);
                for (column, cell) in row.cells.iter().enumerate() {
                    for (index, error) in cell.errors.iter().enumerate() {
                        data["cells"][column]["errors"][index]["message"] = error_message(error).into();
                    }
                }
                data.to_string()
            }
        };
        write!(self.out, "{}\n{}", if self.has_printed_a_row { "," } else { "" }, inert(&text))
    }

    fn as_line(&mut self, mut row: Row) -> io::Result<()> {
        row.cells.iter_mut().for_each(|cell| cell.call = cell.call.take().filter(|_| self.shows_handler));
        let cells: Vec<_> = row.cells.iter().map(|cell| self.word(cell.outcome)).collect();
        let named = row.tool.as_ref().map(|tool| [tool, " ", &row.excerpt].concat());
        let mut payload = abridge(named.as_ref().unwrap_or(&row.excerpt), PAYLOAD_WIDTH);
        payload.extend(row.id.iter().map(|id| ["  [", &abridge(id, PAYLOAD_WIDTH), "]"].concat()));
        self.line(&row.range.line.to_string(), &cells, &inert(&payload))?;
        notes(&row, &self.titles, self.file)
            .iter()
            .try_for_each(|note| writeln!(self.out, "           {}", inert(note)))
    }

    fn word(&mut self, outcome: Outcome) -> String {
        let look_up = || say(&format!("outcome.{}", words::name(&outcome)), &json!(null));
        self.outcomes.entry(outcome).or_insert_with(look_up).clone()
    }

    fn line(&mut self, number: &str, cells: &[String], payload: &str) -> io::Result<()> {
        let mut line = format!("{number:>7}  ");
        for (cell, width) in cells.iter().zip(&self.widths) {
            line += cell;
            line.extend(std::iter::repeat_n(' ', width.saturating_sub(cell.width()) + 2));
        }
        writeln!(self.out, "{}", (line + payload).trim_end())
    }
}

fn total(passed: usize, rows: usize) -> String {
    say("cli.passed", &json!({ "passed": passed, "rows": rows }))
}

fn title(column: &Column) -> String {
    match column {
        Column::Mode(mode) => format!("{}/{}", words::name(&mode.keys), words::name(&mode.types)),
        Column::Runtime { runtime } => inert(runtime),
        Column::Provider(profile) => words::name(&profile.provider),
    }
}

/// Each thing to say about a row, once, with the columns it holds for unless it holds for all.
fn notes(row: &Row, titles: &[String], file: &str) -> Vec<String> {
    let mut notes: Vec<(String, Vec<&str>)> = Vec::new();
    for (cell, title) in row.cells.iter().zip(titles) {
        for note in cell_notes(cell, file) {
            match notes.iter_mut().find(|known| known.0 == note) {
                Some(known) => known.1.push(title),
                None => notes.push((note, vec![title])),
            }
        }
    }
    let repeated =
        row.repeated.iter().map(|place| at(file, place.range, &place.path, say("note.repeated", &json!({}))));
    let labelled = |(note, columns): (String, Vec<&str>)| {
        if columns.len() >= titles.len() { note } else { format!("{note} [{}]", columns.join(", ")) }
    };
    repeated.chain(notes.into_iter().map(labelled)).collect()
}

fn cell_notes(cell: &Cell, file: &str) -> Vec<String> {
    let key_note = |id, issue: &Issue| {
        at(
            file,
            issue.range,
            &issue.path,
            words::with_hint(say(id, &json!(issue.problem)), issue.hint.as_ref()),
        )
    };
    let mut notes: Vec<_> =
        cell.errors.iter().map(|error| at(file, error.range, &error.path, error_message(error))).collect();
    notes.extend(cell.slipped.iter().map(|issue| key_note("note.slipped", issue)));
    notes.extend(cell.dropped.iter().map(|issue| key_note("note.dropped", issue)));
    notes.extend(
        cell.converted
            .iter()
            .map(|change| at(file, change.range, &change.path, words::tagged("note", change))),
    );
    notes.extend(cell.left_open.iter().map(|open| {
        at(file, open.range, &open.path, say(&format!("note.{}", words::name(&open.reason)), &json!({})))
    }));
    let counts = cell.counts;
    let more =
        counts.errors + counts.slipped + counts.dropped + counts.converted + counts.left_open - notes.len();
    notes.extend(
        cell.surprises
            .iter()
            .map(|surprise| at(file, surprise.range, &surprise.path, words::tagged("surprise", surprise))),
    );
    notes.extend(cell.recovered.iter().map(|how| words::tagged("recovered", how)));
    notes.extend(cell.call.iter().map(|call| words::tagged("call", call)));
    let broken = cell.pin.filter(|&pin| pin != cell.verdict);
    notes
        .extend(broken.map(|pin| say("cli.brokenPin", &json!({ "expected": pin, "verdict": cell.verdict }))));
    notes.extend((more > 0).then(|| say("note.more", &json!({ "count": more }))));
    notes
}

fn error_message(error: &Issue) -> String {
    words::with_hint(words::problem(&error.problem), error.hint.as_ref())
}

fn at(file: &str, range: Range, path: &str, message: String) -> String {
    let path = if path.is_empty() { String::new() } else { format!(" {path}:") };
    format!("{file}:{}:{}:{path} {message}", range.line, range.column)
}
