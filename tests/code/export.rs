//! Exports many schemas in one process, for `compare.js`. Each line of input is a case, and so is each line of output:
//! its payloads with more made from them, and for each column the cells and the code in each language.

#[path = "../core/generate.rs"]
mod generate;

use std::{collections::BTreeMap, io::BufRead};

use ajar_engine::{draft::Draft, schema::Force};
use ajar_input::reading::Read;
use ajar_jobs::{
    audit,
    column::Column,
    export::code::{self, Language},
};
use ajar_session::{Detail, Session, scenario::Scenario};
use fastrand::Rng;
use serde::Deserialize;
use serde_json::{Value, json};

use generate::Generator;

#[derive(Deserialize)]
struct Case {
    /// Without one, the seed makes a schema and payloads.
    schema: Option<String>,
    #[serde(default)]
    draft: Draft,
    read: Option<Read>,
    seed: u64,
    payloads: Vec<String>,
    mutations: usize,
    columns: Vec<(Column, Vec<Language>)>,
    #[serde(default)]
    overrides: BTreeMap<String, Force>,
    #[serde(default)]
    resources: BTreeMap<String, String>,
}

fn main() {
    for line in std::io::stdin().lock().lines() {
        println!("{}", export(serde_json::from_str(&line.unwrap()).unwrap()));
    }
}

fn export(case: Case) -> Value {
    let Case { schema, draft, read, seed, mut payloads, mutations, columns, overrides, resources } = case;
    let mut generator = Generator(Rng::with_seed(seed));
    let schema = schema.unwrap_or_else(|| {
        payloads.extend((0..mutations).map(|_| generator.payload().to_string()));
        generator.schema().to_string()
    });
    let all = columns.iter().map(|column| column.0.clone()).collect();
    let mut scenario = Scenario {
        read: read.unwrap_or(Read::Plain),
        draft,
        overrides,
        resources,
        ..Scenario::new(schema, String::new(), all)
    };
    let source = scenario.source();
    let Ok(attempts) = audit::try_to_break(&source) else { return Value::Null };
    payloads.extend(attempts.into_iter().map(|attempt| attempt.payload));
    let seeds: Vec<Value> = payloads.iter().filter_map(|text| serde_json::from_str(text).ok()).collect();
    for _ in 0..if seeds.is_empty() { 0 } else { mutations } {
        let mut value = generator.0.choice(&seeds).unwrap().clone();
        mutate(&mut value, &seeds, &mut generator.0);
        payloads.push(value.to_string());
    }
    scenario.payloads = payloads.join("\n");
    let session = Session::run(scenario);
    let rows: Vec<_> = session.rows(0..payloads.len(), Detail::EVERYTHING).collect();
    assert_eq!(rows.len(), payloads.len());
    let exported = columns.iter().enumerate().map(|(index, (column, languages))| {
        let cells = rows.iter().map(|row| &row.cells[index]).map(|cell| {
            let problems: Vec<_> =
                cell.errors.iter().map(|error| json!(error.problem)["kind"].take()).collect();
            json!({ "verdict": cell.verdict, "value": cell.value, "problems": problems })
        });
        let code = languages.iter().map(|&language| code::generate(&source, language, column).ok());
        json!({ "cells": cells.collect::<Vec<_>>(), "code": code.collect::<Vec<_>>() })
    });
    json!({ "schema": source.schema, "payloads": payloads, "columns": exported.collect::<Vec<_>>() })
}

/// Changes one place in a value.
fn mutate(value: &mut Value, others: &[Value], rng: &mut Rng) {
    let inside: Vec<&mut Value> = match value {
        Value::Object(members) => members.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    if rng.u8(0..4) > 0
        && let Some(inner) = rng.choice(inside)
    {
        return mutate(inner, others, rng);
    }
    let odd = json!([
        null,
        null,
        true,
        false,
        0,
        1,
        -1,
        2.0,
        2.5,
        1000000,
        "",
        "yes",
        " 07",
        "é😀",
        [],
        {},
        [null]
    ]);
    match (rng.u8(0..8), &mut *value) {
        (0..3, Value::Object(members)) => {
            let key = rng.choice(members.keys().cloned().collect::<Vec<_>>());
            members.remove(&key.unwrap_or_default());
        }
        (3, Value::Object(members)) => drop(members.insert("invented".to_owned(), json!(1))),
        (4, Value::Object(members)) => {
            members.extend(rng.choice(others).and_then(Value::as_object).cloned().unwrap_or_default())
        }
        (0..3, Value::Array(items)) => items.extend(items.last().cloned()),
        (3, Value::Array(items)) => *value = items.pop().unwrap_or_default(),
        (0, Value::String(text)) => text.push('\n'),
        (1, Value::String(text)) => *text = text.repeat(3),
        (0..3, Value::Number(number)) => {
            *value = json!(number.as_f64().unwrap() + [0.0, 0.5, -1.0][rng.usize(0..3)])
        }
        (5, _) => *value = json!(value.to_string()),
        _ => *value = rng.choice(odd.as_array().unwrap()).unwrap().clone(),
    }
}
