//! The lessons: what they claim is true, their fixes work, other right fixes work too, and cheats do not.

use ajar_engine::{
    mode::{Keys, Mode, Types},
    report::{Outcome, Verdict},
};
use ajar_jobs::{column::Column, explain::Cell, handler::Call};
use ajar_session::{
    Detail, Session,
    lesson::{Lesson, LessonWords, Miss},
    scenario::Scenario,
};
use serde_json::{Value, json};

fn course() -> Vec<Scenario> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../lessons")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| Scenario::parse(&std::fs::read_to_string(path).unwrap()).unwrap()).collect()
}

fn start(number: usize) -> Scenario {
    course().swap_remove(number - 1)
}

fn lesson(scenario: &Scenario) -> &Lesson {
    scenario.lesson.as_ref().unwrap()
}

fn check(scenario: &Scenario) -> Result<(), Miss> {
    lesson(scenario).goal.as_ref().unwrap().check(scenario)
}

fn fixed(start: &Scenario) -> Scenario {
    let fix = lesson(start).fix.clone().unwrap();
    Scenario {
        schema: fix.schema.unwrap_or(start.schema.clone()),
        columns: if fix.columns.is_empty() { start.columns.clone() } else { fix.columns },
        pins: fix.pins,
        ..start.clone()
    }
}

/// The scenario with some keywords set at a place in its schema. A null removes one.
fn with(scenario: Scenario, pointer: &str, keywords: Value) -> Scenario {
    let mut schema: Value = serde_json::from_str(&scenario.schema).unwrap();
    let place = schema.pointer_mut(pointer).unwrap().as_object_mut().unwrap();
    place.extend(keywords.as_object().unwrap().clone());
    place.retain(|_, value| !value.is_null());
    Scenario { schema: schema.to_string(), ..scenario }
}

/// By the payload's number, as the lessons count them.
fn cells(scenario: Scenario, payload: usize) -> Vec<Cell> {
    Session::run(scenario).rows(payload - 1..payload, Detail { limit: 8, values: true }).next().unwrap().cells
}

#[test]
fn the_twelve_are_in_order_and_whole_in_both_languages() {
    let course = course();
    assert_eq!(course.len(), 12);
    for (scenario, number) in course.iter().zip(1..) {
        let Lesson { words, answer, .. } = lesson(scenario);
        assert_eq!(lesson(scenario).number, Some(number));
        let english =
            LessonWords { title: scenario.title.clone(), note: scenario.note.clone(), ..words["en"].clone() };
        assert!((*answer as usize) < english.choices.len(), "{number}");
        assert_eq!(english.choices.len(), words["zh"].choices.len(), "{number}");
        for words in [&english, &words["zh"]] {
            for (field, text) in json!(words).as_object().unwrap() {
                assert!(text != "" && text.to_string().matches('`').count() % 2 == 0, "{number} {field}");
            }
        }
    }
}

#[test]
fn every_verdict_is_pinned_and_holds() {
    for scenario in course() {
        let session = Session::run(scenario.clone());
        let pins = session.summary().pins;
        assert_eq!(
            (pins.held, pins.broken, pins.lost),
            (session.outcomes().len(), 0, 0),
            "{}",
            scenario.title
        );
    }
}

#[test]
fn each_starts_unsolved_and_its_fix_solves_it() {
    for scenario in course() {
        assert!(matches!(check(&scenario), Err(Miss::Verdict { .. })), "{}", scenario.title);
        assert_eq!(check(&fixed(&scenario)), Ok(()), "{}", scenario.title);
    }
}

#[test]
fn what_they_say_beyond_their_pins_is_true() {
    let outcomes = |scenario| cells(scenario, 3).iter().map(|cell| cell.outcome).collect::<Vec<_>>();
    assert_eq!(outcomes(start(3)), [Outcome::Slipped, Outcome::Changed, Outcome::Changed]);
    let closed = with(start(3), "", json!({"additionalProperties": false}));
    assert_eq!(outcomes(closed), [Outcome::Rejected, Outcome::Changed, Outcome::Rejected]);

    let call = |scenario, payload| cells(scenario, payload).remove(0).call.unwrap();
    assert_eq!(call(start(5), 2), Call::MissingArgument { keys: vec!["path".into()] });
    assert_eq!(call(start(5), 3), Call::Swallows { keys: vec!["day".into()], name: "kwargs".into() });
    assert_eq!(call(start(5), 4), Call::Overrides { keys: vec!["dry_run".into()] });
    let handler = start(5).handler.map(|handler| handler.replace(", **kwargs", ""));
    assert_eq!(call(Scenario { handler, ..start(5) }, 3), Call::UnexpectedKeyword { key: "day".into() });

    let values =
        |payload| cells(start(6), payload).into_iter().filter_map(|cell| cell.value).collect::<Vec<_>>();
    assert_eq!(values(3), [r#"{"outdoor":true}"#, r#"{"outdoor":false}"#]);
    assert_eq!(values(5), [r#"{"seats":1}"#; 2]);
}

#[test]
fn other_right_fixes_pass() {
    let user = json!({"id": {"type": "integer"}, "name": {"type": "string"}});
    for scenario in [
        with(start(1), "", json!({"unevaluatedProperties": false})),
        with(start(1), "", json!({"propertyNames": {"enum": ["order", "reason_code"]}})),
        with(start(7), "/properties", json!({"note": {"anyOf": [{"type": "null"}, {"type": "string"}]}})),
        with(
            fixed(&start(8)),
            "/properties/timeout_seconds",
            json!({"minimum": null, "exclusiveMinimum": 0}),
        ),
        with(
            start(9),
            "",
            json!({"allOf": null, "properties": user, "required": ["id", "name"], "additionalProperties": false}),
        ),
        with(
            start(10),
            "/properties",
            json!({"plan": {"enum": ["free", "pro"]}, "crm_id": {"type": "number"}}),
        ),
        Scenario { payloads: "anything: at all".into(), ..fixed(&start(12)) },
    ] {
        assert_eq!(check(&scenario), Ok(()), "{}", scenario.schema);
    }
}

#[test]
fn no_cheat_passes_any_lesson() {
    let column = |keys| vec![Column::Mode(Mode::new(keys, Types::Strict))];
    for start in course() {
        let schemas = ["", "{", "true", "false", r#"{"additionalProperties": false}"#];
        let cheats =
            schemas.map(|schema| Scenario { schema: schema.into(), ..fixed(&start) }).into_iter().chain([
                Scenario { payloads: String::new(), ..start.clone() },
                Scenario { columns: column(Keys::Closed), ..start.clone() },
                Scenario { columns: column(Keys::Open), ..start.clone() },
            ]);
        for cheat in cheats {
            assert!(check(&cheat).is_err(), "{}: {}", start.title, cheat.schema);
        }
    }
}

#[test]
fn a_near_miss_says_what_is_left() {
    let missed = |scenario| match check(&scenario) {
        Err(Miss::Verdict { payload, expected, .. }) => (payload, expected),
        other => panic!("{other:?}"),
    };
    let only_the_typo = with(start(1), "/properties", json!({"reasn_code": false}));
    assert_eq!(missed(only_the_typo), (r#"{"order": "A20", "skip_review": true}"#.into(), Verdict::Reject));
    let too_closed = with(fixed(&start(4)), "/properties/tags", json!({"additionalProperties": false}));
    assert_eq!(missed(too_closed), (r#"{"tags": {"team": "north"}}"#.into(), Verdict::Pass));
    assert_eq!(missed(with(start(7), "/properties/note", json!({"nullable": true}))).1, Verdict::Pass);
    assert_eq!(missed(with(start(10), "", json!({"additionalProperties": null}))).1, Verdict::Reject);

    let mut without_zod = fixed(&start(3));
    without_zod.columns.remove(1);
    assert_eq!(check(&without_zod), Err(Miss::NoColumn { column: start(3).columns[1].clone() }));
    let unconverted = with(fixed(&start(6)), "/properties/seats", json!({"type": ["integer", "string"]}));
    assert!(matches!(check(&unconverted), Err(Miss::Value { got, .. }) if got == r#"{"seats":"5"}"#));
    let unpinned = Scenario { pins: start(6).pins, ..fixed(&start(6)) };
    assert!(matches!(check(&unpinned), Err(Miss::NotPinned { .. })));
    let mut mispinned = fixed(&start(6));
    mispinned.pins.truncate(1);
    assert!(matches!(check(&mispinned), Err(Miss::NotPinned { .. })));
}
