//! What the targets share.

mod mutate;

use ajar_engine::{
    draft::Draft,
    json::Notation,
    mode::{Keys, Mode, Types},
    report::Verdict,
};
use ajar_input::reading::{Reading, YamlVersion};
use ajar_jobs::column::Column;
use ajar_session::{Detail, Session, scenario::Scenario};
use serde_json::Value;

pub use mutate::mutate;

/// The first byte chooses how the rest is read. Under `@`, everything is worked out from the text.
pub fn reading_and_text(data: &[u8]) -> Option<(Reading, &str)> {
    let (&choice, text) = data.split_first()?;
    let notation =
        [None, Some(Notation::Json), Some(Notation::Yaml), Some(Notation::Python)][usize::from(choice & 3)];
    let reading = Reading {
        schema: notation,
        payloads: notation,
        split: (choice & 4 != 0).then_some(choice & 8 != 0),
        keep_responses: choice & 16 != 0,
        log: choice & 128 != 0,
        name_at: None,
        arguments_at: None,
        yaml: if choice & 32 == 0 { YamlVersion::V1_2 } else { YamlVersion::V1_1 },
    };
    Some((reading, std::str::from_utf8(text).ok()?))
}

/// The input is a JSON array: a schema, then payloads. Its length chooses the draft.
pub fn scenario(data: &[u8]) -> Option<Scenario> {
    let values: Vec<Value> = serde_json::from_slice(data).ok()?;
    let (schema, payloads) = values.split_first()?;
    let payloads = payloads.iter().map(|payload| format!("{payload}\n")).collect();
    Some(Scenario {
        draft: Draft::ALL[data.len() % Draft::ALL.len()],
        reading: Reading { split: Some(false), keep_responses: true, ..Reading::default() },
        ..Scenario::new(schema.to_string(), payloads, Vec::new())
    })
}

pub fn column(keys: Keys, types: Types) -> Column {
    Column::Mode(Mode::new(keys, types))
}

/// Judges a scenario and asks for all that the page can show of it. Each cell must say what the table's quick pass did.
pub fn show(scenario: Scenario) -> Session {
    let mut session = Session::run(scenario);
    session.summary();
    let width = session.columns().len();
    for row in session.rows(0..session.row_count().min(8), Detail::EVERYTHING) {
        session.excerpt(row.index);
        for (column, cell) in row.cells.iter().enumerate() {
            assert_eq!(cell.outcome, session.outcomes()[row.index * width + column], "column {column}");
            assert_eq!(cell.errors.is_empty(), cell.verdict == Verdict::Pass, "column {column}");
            session.inspect(row.index, column, Detail::EVERYTHING).expect("the cell exists");
        }
    }
    session.advance_inventory(0, usize::MAX);
    session.inventory();
    session
}
