//! The table for people and the report for programs.

use std::io::{self, Write};

use ajar::{
    Detail, Session,
    column::Column,
    json::Range,
    report::{Cell, Issue, Row, Summary},
};
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use crate::words::{self, inert, say};

const IN_TERMINAL: Detail = Detail { limit: 20, values: false };
const PAYLOAD_WIDTH: usize = 60;

/// One row a line, so that a large report is never held whole.
pub fn report(out: &mut impl Write, session: &Session) -> io::Result<()> {
    write!(out, "{{\"columns\":{},\"rows\":[", inert(&json!(session.columns()).to_string()))?;
    for row in session.rows(0..session.row_count(), Detail::EVERYTHING) {
        let mut data = json!(row);
        for (column, cell) in row.cells.iter().enumerate() {
            for (index, error) in cell.errors.iter().enumerate() {
                data["cells"][column]["errors"][index]["message"] = error_message(error).into();
            }
        }
        write!(out, "{}\n{}", if row.index == 0 { "" } else { "," }, inert(&data.to_string()))?;
    }
    writeln!(out, "\n]}}")
}

pub fn table(
    out: &mut impl Write,
    session: &Session,
    summary: &Summary,
    file: &str,
    shows_handler: bool,
) -> io::Result<()> {
    let none = json!({});
    let titles: Vec<_> = session.columns().iter().map(title).collect();
    let totals: Vec<_> = summary
        .totals
        .iter()
        .map(|totals| say("cli.passed", &json!({ "passed": totals.passed, "rows": summary.rows })))
        .collect();
    let widest_outcome = say("outcome.slipped", &none).width();
    let widths: Vec<_> = titles
        .iter()
        .zip(&totals)
        .map(|(title, total)| title.width().max(total.width()).max(widest_outcome))
        .collect();
    let line = |number: &str, cells: &[String], payload: &str| {
        let padded = cells
            .iter()
            .zip(&widths)
            .map(|(cell, width)| format!("{cell}{}  ", " ".repeat(width.saturating_sub(cell.width()))));
        format!("{number:>7}  {}{payload}", padded.collect::<String>()).trim_end().to_owned()
    };
    writeln!(out, "{}", line(&say("cli.line", &none), &titles, &say("cli.payload", &none)))?;
    for mut row in session.rows(0..session.row_count(), IN_TERMINAL) {
        row.cells.iter_mut().for_each(|cell| cell.call = cell.call.take().filter(|_| shows_handler));
        let payload = row.tool.as_ref().map_or(row.excerpt.clone(), |tool| format!("{tool} {}", row.excerpt));
        let cells: Vec<_> = row
            .cells
            .iter()
            .map(|cell| say(&format!("outcome.{}", words::name(&cell.outcome)), &none))
            .collect();
        writeln!(
            out,
            "{}",
            line(&row.range.line.to_string(), &cells, &inert(&ajar::json::abridge(&payload, PAYLOAD_WIDTH)))
        )?;
        for note in notes(&row, &titles, file) {
            writeln!(out, "{:11}{}", "", inert(&note))?;
        }
    }
    writeln!(out, "{}", line("", &totals, ""))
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
