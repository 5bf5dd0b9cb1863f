//! Scenario files and links. The fixtures stand for released formats: they must open, unchanged, in every release.

use ajar_engine::{
    draft::Draft,
    mode::{Conversions, Keys, Mode, Types},
    schema::Force,
};
use ajar_input::reading::Read;
use ajar_jobs::column::Column;
use ajar_session::scenario::{OpenError, Scenario, View};

const FILE: &str = include_str!("../fixtures/v1.ajar.json");
const LINK: &str = include_str!("../fixtures/v1.link");

#[test]
fn a_version_1_file_and_link_open_whole() {
    let convert = Conversions { nulls: false, ..Conversions::ALL };
    let expected = Scenario {
        version: 1,
        schema: "{\"properties\": {\"to\": {\"$ref\": \"place.json\"}}}".to_owned(),
        payloads: "{\"to\": {\"city\": \"北京\", \"zip\": 1}}\n{\"to\": {}, \"via\": 1}".to_owned(),
        columns: vec![
            Column::Mode(Mode::new(Keys::AsWritten, Types::Strict)),
            Column::Mode(Mode {
                convert,
                assert_format: true,
                strict_integers: true,
                ..Mode::new(Keys::Closed, Types::Controlled)
            }),
            Column::Runtime { runtime: "zod".to_owned() },
        ],
        read: Read::Plain,
        draft: Draft::Draft7,
        resources: [("place.json".to_owned(), "{\"properties\": {\"city\": {}}}".to_owned())].into(),
        overrides: [("place.json#".to_owned(), Force::Open)].into(),
        view: View { row: Some(1), column: Some(1), only_disagreements: true, ..View::default() },
        ..Scenario::new(String::new(), String::new(), Vec::new())
    };
    assert_eq!(Scenario::parse(FILE).as_ref(), Ok(&expected));
    assert_eq!(Scenario::from_link(LINK).as_ref(), Ok(&expected));
    assert_eq!(Scenario::parse(&serde_json::to_string(&expected).unwrap()), Ok(expected));
}

#[test]
fn only_four_fields_are_required() {
    let opened = Scenario::parse(
        r#"{"version":1,"schema":"{}","payloads":"","columns":[{"keys":"strip","types":"loose"}],"later":0}"#,
    );
    assert_eq!(
        opened,
        Ok(Scenario::new(
            "{}".to_owned(),
            String::new(),
            vec![Column::Mode(Mode::new(Keys::Strip, Types::Loose))]
        ))
    );
}

#[test]
fn a_link_cut_anywhere_is_damaged() {
    for end in 0..LINK.trim().len() {
        assert_eq!(Scenario::from_link(&LINK[..end]), Err(OpenError::DamagedLink), "{end}");
    }
}

#[test]
fn a_scenario_may_have_64_columns() {
    let parse = |count| {
        let columns = vec![r#"{"keys":"closed","types":"strict"}"#; count].join(",");
        Scenario::parse(&format!(r#"{{"version":1,"schema":"","payloads":"","columns":[{columns}]}}"#))
    };
    assert_eq!(parse(64).unwrap().columns.len(), 64);
    assert_eq!(parse(65), Err(OpenError::ColumnCount { limit: 64 }));
}

#[test]
fn what_cannot_be_opened_says_why() {
    assert_eq!(Scenario::from_link("#v2=abc"), Err(OpenError::NewerVersion { version: 2 }));
    assert_eq!(Scenario::parse(r#"{"version":2,"schema":{}}"#), Err(OpenError::NewerVersion { version: 2 }));
    assert_eq!(
        Scenario::parse(r#"{"version":1,"schema":"","payloads":"","columns":[]}"#),
        Err(OpenError::ColumnCount { limit: 64 })
    );
    let Err(OpenError::NotAScenario { reason }) = Scenario::parse(&FILE.replace("as-written", "ajar")) else {
        panic!("it opened")
    };
    assert!(reason.contains("`ajar`") && reason.contains("line"), "{reason}");
}
