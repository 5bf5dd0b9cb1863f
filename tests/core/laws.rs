//! The laws of docs/modes.md, and agreement with the `jsonschema` crate.

use ajar_engine::{
    mode::{Keys, Types},
    report::{Outcome, Verdict},
};
use ajar_jobs::{column::Column, explain::Cell};
use ajar_session::{Session, scenario::Scenario};
use serde_json::{Value, json};

use crate::{
    generate::Generator,
    support::{cell, column, rows, scenario},
};

/// How many random schemas each property sees. Raise it with `AJAR_SEEDS` for a long run.
pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("AJAR_SEEDS").map_or(600, |count| count.parse().unwrap())
}

pub fn generated(seed: u64) -> (Value, Vec<Value>) {
    let mut generator = Generator(fastrand::Rng::with_seed(seed));
    (generator.schema(), (0..20).map(|_| generator.payload()).collect())
}

pub fn lines(values: &[Value]) -> String {
    values.iter().map(|value| format!("{value}\n")).collect()
}

/// Checks laws 1 to 3 on every payload of a scenario, and returns the outcomes seen.
pub fn check(base: Scenario) -> Vec<Outcome> {
    let grid: Vec<Column> =
        Keys::ALL.iter().flat_map(|&keys| Types::ALL.map(|types| column(keys, types))).collect();
    let table = rows(Scenario { columns: grid, ..base.clone() });
    let mut deliveries: [String; 5] = Default::default();
    for row in &table {
        let at = |keys: Keys, types: Types| &row.cells[keys as usize * Types::ALL.len() + types as usize];
        let context = format!("\nschema: {:.3000}\npayload: {}", base.schema, row.excerpt);
        let within =
            |narrow: &Cell, wide: &Cell| narrow.verdict != Verdict::Pass || narrow.value == wide.value;
        for types in Types::ALL {
            let [written, open, root, closed, strip] = Keys::ALL.map(|keys| at(keys, types));
            // A column that closes may convert more, to get a key declared.
            let implies = |narrow: &Cell, wide: &Cell| {
                within(narrow, wide) || (wide.outcome == Outcome::Slipped && !narrow.converted.is_empty())
            };
            assert!(implies(closed, root) && implies(root, written), "law 1 under {types:?}{context}");
            assert!(
                written.verdict != Verdict::Pass || open.verdict == Verdict::Pass,
                "law 1, open, under {types:?}{context}"
            );
            assert!(within(closed, strip), "law 2 under {types:?}{context}");
        }
        for keys in Keys::ALL {
            for types in [Types::Controlled, Types::Loose, Types::Unchecked] {
                let (strict, lenient) = (at(keys, Types::Strict), at(keys, types));
                // Under `strip`, converting comes before dropping, so it may save a key that `strict` loses.
                let saved = keys == Keys::Strip
                    && strict.outcome == Outcome::Changed
                    && lenient.verdict == Verdict::Pass;
                assert!(within(strict, lenient) || saved, "law 3 for {keys:?} under {types:?}{context}");
            }
            for types in [Types::Strict, Types::Controlled, Types::Loose] {
                deliveries[keys as usize]
                    .extend(at(keys, types).value.iter().map(|value| format!("{value}\n")));
            }
        }
    }
    for (keys, payloads) in Keys::ALL.into_iter().zip(deliveries) {
        let columns = vec![column(if keys == Keys::Strip { Keys::Closed } else { keys }, Types::Strict)];
        let again = Session::run(Scenario { columns, payloads: payloads.clone(), ..base.clone() });
        for (outcome, payload) in again.outcomes().iter().zip(payloads.lines()) {
            assert_eq!(
                outcome.verdict(),
                Verdict::Pass,
                "{keys:?} delivered {payload}\nschema: {}",
                base.schema
            );
        }
    }
    table.iter().flat_map(|row| &row.cells).map(|cell| cell.outcome).collect()
}

#[test]
fn laws_hold_on_random_schemas() {
    let mut seen = Vec::new();
    for (schema, payloads) in seeds().map(generated) {
        seen.extend(check(scenario(schema, &lines(&payloads), &[])));
    }
    for outcome in [Outcome::Clean, Outcome::Slipped, Outcome::Changed, Outcome::Rejected] {
        let share = seen.iter().filter(|&&found| found == outcome).count() as f64 / seen.len() as f64;
        assert!(share > 0.03, "the generator rarely reaches {outcome:?}: {share}");
    }
}

fn without_closings(schema: &Value) -> Value {
    let is_closing = |key: &str, value: &Value| {
        matches!(key, "additionalProperties" | "unevaluatedProperties") && *value == json!(false)
    };
    match schema {
        Value::Array(items) => items.iter().map(without_closings).collect(),
        Value::Object(members) => members
            .iter()
            .filter(|(key, value)| !is_closing(key, value))
            .map(|(key, value)| (key, without_closings(value)))
            .collect(),
        other => other.clone(),
    }
}

#[test]
fn as_written_and_open_agree_with_the_jsonschema_crate() {
    let columns = [column(Keys::AsWritten, Types::Strict), column(Keys::Open, Types::Strict)];
    for (schema, payloads) in seeds().map(generated) {
        let written = jsonschema::draft202012::new(&schema).unwrap();
        let opened = jsonschema::draft202012::new(&without_closings(&schema)).unwrap();
        for (row, payload) in rows(scenario(&schema, &lines(&payloads), &columns)).iter().zip(&payloads) {
            let expected = [written.is_valid(payload), written.is_valid(payload) || opened.is_valid(payload)];
            assert_eq!(
                [0, 1].map(|index| row.cells[index].verdict == Verdict::Pass),
                expected,
                "{schema}\n{payload}"
            );
        }
    }
}

/// Law 4: a branch that would convert and drop much, and then fails, changes nothing wherever it stands.
#[test]
fn a_failed_branch_leaves_no_trace() {
    let greedy = json!({
        "properties": { "a": { "type": "integer" }, "b": { "type": "array" }, "kind": { "type": "boolean" }, "x1": { "type": "object" } },
        "required": ["never sent"],
    });
    for (mut schema, payloads) in seeds().step_by(4).map(generated) {
        let definitions = schema.as_object_mut().unwrap().remove("$defs");
        let union = |branches: Value| json!({ "$defs": definitions, "anyOf": branches });
        let (alone, beside) = (union(json!([schema])), union(json!([greedy, schema, greedy])));
        for payload in payloads.iter().map(Value::to_string) {
            for (keys, types) in [
                (Keys::AsWritten, Types::Loose),
                (Keys::Strip, Types::Controlled),
                (Keys::Strip, Types::Strict),
            ] {
                assert_eq!(
                    cell(&beside, &payload, keys, types).value,
                    cell(&alone, &payload, keys, types).value,
                    "{alone}\n{payload}"
                );
            }
        }
    }
}

#[test]
fn no_column_depends_on_the_columns_beside_it() {
    use ajar_jobs::export::provider::{Profile, Provider};
    let mut columns =
        vec![Column::Provider(Profile { provider: Provider::Generic, drop: vec!["type".into()] })];
    columns.extend(Provider::NAMED.map(|provider| Column::Provider(provider.into())));
    columns.extend(["ajv", "zod", "python-jsonschema"].map(|name| Column::Runtime { runtime: name.into() }));
    columns.extend(Keys::ALL.map(|keys| column(keys, Types::Strict)));
    for (schema, payloads) in seeds().step_by(10).map(generated) {
        let outcomes = |columns: &[Column]| {
            Session::run(scenario(&schema, &lines(&payloads), columns)).outcomes().to_vec()
        };
        let together = outcomes(&columns);
        for (index, column) in columns.iter().enumerate() {
            let its_own: Vec<_> = together.iter().skip(index).step_by(columns.len()).copied().collect();
            assert_eq!(its_own, outcomes(std::slice::from_ref(column)), "{column:?}\n{schema}");
        }
    }
}
