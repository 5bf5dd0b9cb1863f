//! Pinned verdicts.

use ajar_engine::{
    mode::{Keys, Types},
    report::Verdict::{self, Pass, Reject},
};
use ajar_session::{
    PinChange, Session,
    scenario::{Pin, Scenario},
};

use crate::support::{column, rows_of, scenario};

const SCHEMA: &str = r#"{"properties": {"a": {}}}"#;

fn pin(keys: Keys, row: Option<u32>, verdict: Verdict) -> Pin {
    Pin { column: column(keys, Types::Strict), row, verdict }
}

fn session(payloads: &str, pins: Vec<Pin>) -> Session {
    Session::run(Scenario { pins, ..scenario(SCHEMA, payloads, &[column(Keys::Closed, Types::Strict)]) })
}

#[test]
fn a_cells_pin_outranks_its_columns() {
    let pins = vec![pin(Keys::Closed, Some(1), Reject), pin(Keys::Closed, None, Pass)];
    let session = session(r#"{"a": 1} {"b": 1} {"c": 1}"#, pins);
    let totals = session.summary().pins;
    assert_eq!((totals.held, totals.broken, totals.first_broken), (2, 1, Some((2, 0))));
    assert_eq!(
        rows_of(&session).iter().map(|row| row.cells[0].pin).collect::<Vec<_>>(),
        [Some(Pass), Some(Reject), Some(Pass)]
    );
}

#[test]
fn no_pin_goes_unchecked() {
    let hidden = session(r#"{"b": 1}"#, vec![pin(Keys::AsWritten, Some(0), Reject)]);
    assert_eq!((hidden.columns().len(), hidden.summary().pins.broken), (2, 1));
    assert_eq!(session("{}", vec![pin(Keys::Closed, Some(1), Pass)]).summary().pins.lost, 1);
    assert_eq!(session("", vec![pin(Keys::Closed, None, Pass)]).summary().pins.lost, 1);
}

#[test]
fn changing_one_columns_pins_leaves_the_others() {
    let other = pin(Keys::Open, Some(0), Pass);
    let session = session(r#"{} {"b": 1}"#, vec![other.clone(), pin(Keys::Closed, Some(0), Reject)]);
    assert_eq!(
        session.repinned(0, PinChange::Present),
        [other.clone(), pin(Keys::Closed, Some(0), Pass), pin(Keys::Closed, Some(1), Reject)]
    );
    assert_eq!(session.repinned(0, PinChange::Cell { row: 1, verdict: Some(Pass) }).len(), 3);
    assert_eq!(session.repinned(0, PinChange::Cell { row: 0, verdict: None }), std::slice::from_ref(&other));
    assert_eq!(
        session.repinned(0, PinChange::Column { verdict: Some(Pass) }),
        [other, pin(Keys::Closed, None, Pass)]
    );
}

#[test]
fn rows_are_followed_through_edits() {
    let moved = |before, after| {
        let rows = session(before, Vec::new()).rows_in(&session(after, Vec::new()));
        rows.iter().map(|row| row.map_or("-".to_owned(), |row| row.to_string())).collect::<String>()
    };
    assert_eq!(moved("1 2 3", "0 1 2 3"), "123");
    assert_eq!(moved("1 2 3", "1 3"), "0-1");
    assert_eq!(moved("1 2 3", "1 22 3"), "012");
    assert_eq!(moved("1 2 3", "3 1 2"), "120");
    assert_eq!(moved("1 1", "11 1"), "01");
    assert_eq!(moved("1 2 3", "0 1 22 3 4"), "123");
}

#[test]
fn a_released_scenario_keeps_its_pins_providers_and_words() {
    let text = include_str!("../fixtures/v1-pins.ajar.json");
    let (written, scenario) =
        (serde_json::from_str::<serde_json::Value>(text).unwrap(), Scenario::parse(text).unwrap());
    let saved = serde_json::json!(scenario);
    for part in ["/columns", "/title", "/note", "/labels", "/view/tab", "/view/export"] {
        assert_eq!(saved.pointer(part), written.pointer(part));
    }
    let totals = Session::run(scenario).summary().pins;
    assert_eq!((totals.held, totals.broken), (3, 0));
}
