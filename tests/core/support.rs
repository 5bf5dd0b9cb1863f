use std::{io::Write, path::PathBuf};

use ajar_engine::{
    json::{Positions, Span, Tape, next_row},
    judge::{Judge, Plan},
    mode::{Keys, Mode, Types},
    report::{Problem, Verdict},
    schema::Schema,
};
use ajar_input::{reading::Read, workspace::SchemaSource};
use ajar_jobs::{
    column::Column,
    edit::{Patch, apply_to_source},
    explain::{Cell, Explainer},
};
use ajar_session::{Detail, Row, Session, scenario::Scenario};
use serde_json::{Value, json};

/// A path in the public test data. A test that calls this is marked `#[cfg_attr(not(shared_data), ignore = "…")]`.
pub fn shared(path: &str) -> PathBuf {
    let root = std::env::var_os("AJAR_SHARED");
    PathBuf::from(root.expect("AJAR_SHARED names the folder that holds corpora/ and cases/")).join(path)
}

/// Prints past the test runner's capture.
pub fn announce(line: &str) {
    std::io::stderr().write_all(format!("{line}\n").as_bytes()).unwrap();
}

pub fn column(keys: Keys, types: Types) -> Column {
    Column::Mode(Mode::new(keys, types))
}

pub fn scenario(schema: impl ToString, payloads: &str, columns: &[Column]) -> Scenario {
    Scenario { read: Read::Plain, ..Scenario::new(schema.to_string(), payloads.to_owned(), columns.to_vec()) }
}

/// Every row in full. It also checks that each described cell agrees with the quick pass that fills the table.
pub fn rows_of(session: &Session) -> Vec<Row> {
    let rows: Vec<_> = session.rows(0..session.row_count(), Detail::EVERYTHING).collect();
    let cells = || rows.iter().flat_map(|row| &row.cells);
    assert_eq!(cells().map(|cell| cell.outcome).collect::<Vec<_>>(), session.outcomes());
    rows
}

pub fn rows(scenario: Scenario) -> Vec<Row> {
    let schema = scenario.schema.clone();
    let session = Session::run(scenario);
    assert_eq!(session.summary().schema_errors, []);
    let rows = rows_of(&session);
    for (row, cell) in rows.iter().flat_map(|row| row.cells.iter().map(move |cell| (row, cell))) {
        assert_eq!(cell.errors.is_empty(), cell.verdict == Verdict::Pass, "{schema}\n{}", row.excerpt);
    }
    rows
}

pub fn source(schema: impl ToString) -> SchemaSource {
    SchemaSource { schema: schema.to_string(), ..SchemaSource::default() }
}

/// A text with an edit applied, as the page applies it.
pub fn edited(text: &str, patch: &Patch) -> String {
    apply_to_source(&source(text), patch).unwrap()
}

pub fn cell(schema: &Value, payload: &str, keys: Keys, types: Types) -> Cell {
    only_cell(scenario(schema, payload, &[column(keys, types)]))
}

pub fn only_cell(scenario: Scenario) -> Cell {
    let mut rows = rows(scenario);
    assert_eq!(rows.len(), 1);
    rows.remove(0).cells.remove(0)
}

/// What the handler receives, or nothing for a rejection.
pub fn delivered(schema: &Value, payload: &str, keys: Keys, types: Types) -> Option<String> {
    cell(schema, payload, keys, types).value
}

/// Each error as `[path, problem]`, or `[path, problem, hint]`.
pub fn errors(cell: &Cell) -> Value {
    let brief = |error: &ajar_engine::report::Issue| match &error.hint {
        None => json!([error.path, error.problem]),
        Some(hint) => json!([error.path, error.problem, hint]),
    };
    cell.errors.iter().map(brief).collect()
}

pub fn paths(issues: &[ajar_engine::report::Issue]) -> Vec<&str> {
    issues.iter().map(|issue| issue.path.as_str()).collect()
}

/// What an editor would select for a range.
pub fn typed(text: &str, range: ajar_engine::json::Range) -> String {
    let units: Vec<u16> = text.encode_utf16().collect();
    String::from_utf16(&units[range.from..range.to]).unwrap()
}

/// Each plan's cell for one payload, straight from the engine. The outcomes that fill a table must agree with them.
pub fn cells_under<'schema>(
    schema: &'schema Schema,
    plans: &[Result<Plan<'schema>, Problem>],
    payload: &str,
) -> Vec<Cell> {
    let (mut judge, mut outcomes) = (Judge::new(schema, payload.into()), Vec::new());
    assert!(matches!(next_row(judge.next_tape(), Span::new(0, payload.len())), Some((_, true))));
    judge.add_outcomes(plans, &mut outcomes);
    let describe = |plan| {
        let (outcome, policy) = judge.decide(plan);
        judge.replay(policy);
        let cell = Explainer::new(&judge.evaluator, &Positions::default()).cell(plan, outcome, usize::MAX);
        Cell {
            value: (cell.verdict == Verdict::Pass).then(|| judge.evaluator.tape.to_json(Tape::ROOT)),
            ..cell
        }
    };
    let cells: Vec<_> = plans.iter().flatten().map(describe).collect();
    assert_eq!(cells.iter().map(|cell| cell.outcome).collect::<Vec<_>>(), outcomes);
    cells
}
