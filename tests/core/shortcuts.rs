//! The evaluator's shortcuts: against the plain path, and at the places where they end.

use ajar_engine::{
    judge::Plan,
    mode::{Keys, Mode, Types},
    report::Outcome,
    schema::{Force, Schema},
};
use ajar_input::{
    reading::Read,
    workspace::{SchemaSource, Workspace},
};
use ajar_jobs::{explain::Cell, predict::Runtime};
use ajar_session::scenario::Scenario;
use serde_json::{Value, json};

use crate::{
    laws::{generated, seeds},
    support::{cell, cells_under, column, paths, rows, scenario, source},
};

/// Both schemas must give each payload the same cells: verdict, outcome, value and every word of the report.
fn assert_same_cells([fast, plain]: [&Schema; 2], payloads: &[Value], plans: impl Fn(&Schema) -> Vec<Plan>) {
    let [fast_plans, plain_plans] =
        [fast, plain].map(|schema| plans(schema).into_iter().map(Ok).collect::<Vec<_>>());
    for payload in payloads.iter().map(Value::to_string) {
        let cells: Vec<Cell> = cells_under(fast, &fast_plans, &payload);
        for (index, expected) in cells_under(plain, &plain_plans, &payload).iter().enumerate() {
            assert_eq!(
                &cells[index],
                expected,
                "column {index}\n{}\n{payload}",
                fast.document().tape.source()
            );
        }
    }
}

fn every_mode(schema: &Schema) -> Vec<Plan<'_>> {
    let modes = Keys::ALL.into_iter().flat_map(|keys| Types::ALL.map(|types| Mode::new(keys, types)));
    modes.map(|mode| Plan::new(mode, schema)).collect()
}

#[test]
fn no_shortcut_changes_a_cell_in_any_mode() {
    for seed in seeds().step_by(3) {
        let (schema, payloads) = generated(seed);
        let forced = [None, None, Some(Force::Open), Some(Force::Closed)][seed as usize % 4];
        let overrides = forced.map(|force| ("#/$defs/part".to_owned(), force)).into_iter().collect();
        let source = SchemaSource { overrides, ..source(&schema) };
        let (fast, plain) = (source.compile().unwrap(), source.compile().unwrap().without_shortcuts());
        assert_same_cells([&fast, &plain], &payloads, every_mode);
    }
}

#[test]
fn no_shortcut_changes_a_prediction() {
    for seed in seeds().step_by(3) {
        let (schema, payloads) = generated(seed);
        let workspace = Workspace::open(&source(&schema));
        for runtime in [Runtime::Ajv, Runtime::AjvStrip, Runtime::ZodCoerce, Runtime::PythonJsonschema] {
            let compile = || runtime.compile(&workspace, 0).unwrap();
            let schemas = [&compile(), &compile().without_shortcuts()];
            assert_same_cells(schemas, &payloads, |schema| vec![Plan::following_behaviour(schema)]);
        }
    }
}

#[test]
fn a_tag_that_is_nullable_rules_out_no_branch() {
    let branch = |kind: &str| json!({ "type": "OBJECT", "properties": { "kind": { "type": "STRING", "enum": [kind], "nullable": true } } });
    let schema = json!({ "type": "OBJECT", "anyOf": [branch("a"), branch("b")] });
    let scenario = scenario(&schema, r#"{"kind":null}"#, &[column(Keys::Closed, Types::Strict)]);
    let rows = rows(Scenario { read: Read::default(), ..scenario });
    assert_eq!(rows[0].cells[0].outcome, Outcome::Clean);
}

fn outcomes(schema: &Value, payloads: &[String], keys: Keys) -> Vec<Outcome> {
    let rows = rows(scenario(schema, &payloads.join("\n"), &[column(keys, Types::Strict)]));
    rows.iter().map(|row| row.cells[0].outcome).collect()
}

/// Texts that differ only in their last character, around the lengths at which they are compared differently.
fn near_misses() -> Vec<(String, String)> {
    [1, 15, 16, 17, 31, 32, 33, 48, 49, 70]
        .map(|length| "/".repeat(length - 1))
        .map(|start| (format!("{start}a"), format!("{start}b")))
        .into()
}

/// The same string as it is, with a short escape, and with a long one.
fn spellings(text: &str) -> [String; 3] {
    let quoted = format!("\"{text}\"");
    [quoted.replace('/', r"\/"), quoted.replace('a', r"\u0061"), quoted]
}

#[test]
fn a_key_is_declared_however_long_it_is_and_however_it_is_spelt() {
    let declared: serde_json::Map<_, _> =
        near_misses().into_iter().map(|(name, _)| (name, json!(true))).collect();
    let schema = json!({ "properties": declared });
    for (name, other) in near_misses() {
        let objects = |name: &str| spellings(name).map(|key| format!("{{{key}:1}}"));
        assert_eq!(outcomes(&schema, &objects(&name), Keys::AsWritten), [Outcome::Clean; 3]);
        assert_eq!(outcomes(&schema, &objects(&other), Keys::AsWritten), [Outcome::Slipped; 3]);
    }
}

#[test]
fn an_enum_of_any_size_holds_its_strings_and_no_others() {
    for (name, other) in near_misses() {
        for size in [0, 3, 4, 50] {
            let values: Vec<_> = (0..size).map(|index| json!(index % 40)).chain([json!(name)]).collect();
            let schema = json!({ "enum": values });
            assert_eq!(outcomes(&schema, &spellings(&name), Keys::Closed), [Outcome::Clean; 3]);
            assert_eq!(outcomes(&schema, &spellings(&other), Keys::Closed), [Outcome::Rejected; 3]);
            let two = if size > 2 { Outcome::Clean } else { Outcome::Rejected };
            assert_eq!(
                outcomes(&schema, &["2.0".into(), "\"2\"".into()], Keys::Closed),
                [two, Outcome::Rejected]
            );
        }
    }
}

#[test]
fn a_string_is_as_long_as_what_its_escapes_stand_for() {
    let schema = json!({ "minLength": 3, "maxLength": 3 });
    assert_eq!(outcomes(&schema, &spellings("/a/"), Keys::Closed), [Outcome::Clean; 3]);
    assert_eq!(outcomes(&schema, &spellings("aa"), Keys::Closed), [Outcome::Rejected; 3]);
    let short = [r#""\u0061\u0061\u0061""#.to_owned()];
    assert_eq!(outcomes(&json!({ "minLength": 4 }), &short, Keys::Closed), [Outcome::Rejected]);
}

#[test]
fn a_union_leaves_each_kind_to_its_only_branch() {
    let named = json!({ "type": "object", "properties": { "name": { "type": "string" } } });
    let schema = json!({ "items": { "oneOf": [{ "type": "integer" }, { "allOf": [named] }] } });
    let payloads = ["[1, 1.0]", "[1.5]", r#"[{"name":1}]"#, r#"[{"nmae":""}]"#, "[null]"].map(String::from);
    let expected =
        [Outcome::Clean, Outcome::Rejected, Outcome::Rejected, Outcome::Slipped, Outcome::Rejected];
    assert_eq!(outcomes(&schema, &payloads, Keys::AsWritten), expected);
    assert_eq!(paths(&cell(&schema, &payloads[3], Keys::AsWritten, Types::Strict).slipped), ["/0/nmae"]);
}
