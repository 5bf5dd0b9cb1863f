//! Every provider's copy of real and random schemas, held to rules written afresh here and judged by the `jsonschema`
//! crate.

use std::collections::BTreeMap;

use ajar_engine::{
    mode::{Keys, Types},
    report::Verdict,
};
use ajar_jobs::export::provider::{Converted, DifferenceKind, Form, Provider, convert};
use serde_json::{Value, json};

use crate::{
    laws::{generated, lines, seeds},
    support::{announce, column, rows, scenario, shared, source},
};

fn subschemas(schema: &mut Value) -> Vec<&mut Value> {
    let members = schema.as_object_mut().into_iter().flatten();
    members
        .flat_map(|(keyword, value)| match (keyword.as_str(), value) {
            ("properties" | "$defs", Value::Object(map)) => map.values_mut().collect(),
            ("anyOf" | "prefixItems", Value::Array(list)) => list.iter_mut().collect(),
            ("items" | "additionalProperties", value @ Value::Object(_)) => vec![value],
            _ => Vec::new(),
        })
        .collect()
}

fn each(schema: &mut Value, visit: &mut impl FnMut(&mut Value)) {
    visit(schema);
    subschemas(schema).into_iter().for_each(|inner| each(inner, visit));
}

fn assert_within_rules(provider: Provider, copy: &Value, context: &str) {
    let own = match provider {
        Provider::Openai => {
            "additionalProperties $ref $defs const minimum maximum exclusiveMinimum exclusiveMaximum multipleOf pattern maxItems"
        }
        Provider::Anthropic => "additionalProperties $ref $defs const pattern default",
        Provider::Gemini => "additionalProperties $ref $defs minimum maximum maxItems prefixItems",
        _ => {
            "nullable propertyOrdering minimum maximum minLength maxLength pattern maxItems minProperties maxProperties"
        }
    };
    let allowed =
        format!("type properties required items enum anyOf title description format minItems {own}");
    assert!(copy["type"] == "object" || copy["type"] == "OBJECT", "{context}");
    assert!(copy.get("anyOf").is_none(), "{context}");
    each(&mut copy.clone(), &mut |node| {
        let keys: Vec<_> = node.as_object().unwrap().keys().map(String::as_str).collect();
        assert!(keys.iter().all(|key| allowed.split(' ').any(|known| known == *key)), "{node}\n{context}");
        assert!(["type", "anyOf", "$ref"].iter().any(|key| keys.contains(key)), "{node}\n{context}");
        let is_object = node["type"] == "object" || node["type"] == json!(["object", "null"]);
        if is_object && matches!(provider, Provider::Openai | Provider::Anthropic) {
            assert_eq!(node["additionalProperties"], false, "{context}");
        }
        if is_object && provider == Provider::Openai {
            assert_eq!(
                node["required"].as_array().unwrap().len(),
                node["properties"].as_object().unwrap().len()
            );
        }
        if keys.contains(&"$ref") && provider != Provider::Anthropic {
            assert_eq!(keys, ["$ref"], "{context}");
        }
    });
}

/// Gemini's `parameters` in JSON Schema's spelling.
fn respelt(mut copy: Value) -> Value {
    fn respell(node: &mut Value) {
        subschemas(node).into_iter().for_each(respell);
        if let Some(name) = node["type"].as_str() {
            node["type"] = name.to_lowercase().into();
        }
        if node.as_object_mut().unwrap().remove("nullable").is_some() {
            *node = json!({ "anyOf": [node.take(), { "type": "null" }] });
        }
    }
    respell(&mut copy);
    copy
}

#[derive(Default, Debug)]
struct Score {
    schemas: usize,
    converted: usize,
    losses: usize,
    witnessed: usize,
}

/// `closed` are the payloads that pass the original, closed.
fn examine(
    provider: Provider,
    schema: &Value,
    text: &str,
    payloads: &[Value],
    closed: &[bool],
    score: &mut Score,
) {
    let Converted { text: printed, differences, obstacles, .. } =
        convert(&source(text), &provider.into(), Form::Schema, true).unwrap();
    score.schemas += 1;
    if !obstacles.is_empty() {
        return;
    }
    score.converted += 1;
    let mut copy: Value = serde_json::from_str(&printed).unwrap();
    let kinds: Vec<_> = differences.iter().map(|difference| &difference.kind).collect();
    let context =
        format!("{provider:?}\n{:.2500}\n{:.2500}\n{kinds:?}", schema.to_string(), copy.to_string());
    assert_within_rules(provider, &copy, &context);
    copy = respelt(copy);
    let compile = |schema: &Value| jsonschema::options().should_validate_formats(false).build(schema).ok();
    let (Some(original), Some(wire)) = (compile(schema), compile(&copy)) else { return };
    for loss in differences.iter().filter(|difference| difference.is_loss) {
        score.losses += 1;
        if let Some(witness) = &loss.witness {
            score.witnessed += 1;
            let witness = serde_json::from_str(witness).unwrap();
            assert!(wire.is_valid(&witness) && !original.is_valid(&witness), "{witness}\n{context}");
        }
    }
    // Gemini's `parameters` cannot forbid a key that they leave out.
    let is_unsaid = |kind: &DifferenceKind| {
        provider == Provider::GeminiOpenapi && matches!(kind, DifferenceKind::LeftOut { .. })
    };
    let is_lossy = differences.iter().any(|difference| difference.is_loss || is_unsaid(&difference.kind));
    let is_narrower = kinds.iter().any(|kind| {
        use DifferenceKind::{Dropped, Flattened, Format, NullForAbsent, Overlap};
        match kind {
            // Gemini's copy of an open object holds a key to what its condition or branch says, even where that would not apply.
            Dropped { keyword } => {
                provider == Provider::Gemini && (keyword == "if" || keyword == "dependentSchemas")
            }
            Flattened { .. } => provider == Provider::Gemini,
            kind => !matches!(kind, Format { .. } | NullForAbsent { .. } | Overlap),
        }
    });
    if provider == Provider::Openai
        || kinds.iter().any(|kind| matches!(kind, DifferenceKind::NullForAbsent { .. }))
    {
        each(&mut copy, &mut |node| drop(node.as_object_mut().unwrap().remove("required")));
    }
    let lenient = compile(&copy).unwrap();
    for (payload, &passes_closed) in payloads.iter().zip(closed).filter(|pair| pair.0.is_object()) {
        // Only draft 4 minds how an integer is spelt.
        let is_spelling = text.contains("draft-04") && payload.to_string().contains(".0");
        assert!(
            is_lossy || is_spelling || !wire.is_valid(payload) || original.is_valid(payload),
            "a silent loss: {payload}\n{context}"
        );
        assert!(
            is_narrower || !passes_closed || lenient.is_valid(payload),
            "cannot be sent: {payload}\n{context}"
        );
    }
}

fn examine_all(schema: &Value, text: &str, payloads: &[Value], scores: &mut BTreeMap<String, Score>) {
    let table = rows(scenario(text, &lines(payloads), &[column(Keys::Closed, Types::Strict)]));
    let closed: Vec<_> = table.iter().map(|row| row.cells[0].verdict == Verdict::Pass).collect();
    for provider in Provider::NAMED {
        examine(
            provider,
            schema,
            text,
            payloads,
            &closed,
            scores.entry(format!("{provider:?}")).or_default(),
        );
    }
}

#[test]
fn copies_of_random_schemas_keep_the_rules_and_hide_no_difference() {
    let mut scores = BTreeMap::new();
    for (schema, payloads) in seeds().step_by(3).map(generated) {
        examine_all(&schema, &schema.to_string(), &payloads, &mut scores);
    }
    announce(&format!("providers, random: {scores:?}"));
    assert!(
        scores
            .values()
            .all(|score| score.converted * 2 > score.schemas && score.witnessed * 2 > score.losses)
    );
}

#[test]
#[cfg_attr(not(shared_data), ignore = "AJAR_SHARED is not set")]
fn copies_of_real_schemas_keep_the_rules_and_hide_no_difference() {
    // The counts are for Anthropic, Gemini, Gemini's `parameters` and OpenAI.
    for (file, schemas, converted, percent_witnessed) in
        [("tools", 458, [458, 458, 457, 458], 100), ("github", 828, [688, 784, 704, 770], 90)]
    {
        let path = shared(&format!("corpora/real-schemas/{file}.jsonl"));
        let mut scores = BTreeMap::new();
        for line in std::fs::read_to_string(path).unwrap().lines() {
            let case: Value = serde_json::from_str(line).unwrap();
            let payloads: Vec<_> =
                case["tests"].as_array().unwrap().iter().map(|test| test["data"].clone()).collect();
            examine_all(&case["schema"], &case["schema"].to_string(), &payloads, &mut scores);
        }
        announce(&format!("providers, {file}: {scores:?}"));
        assert!(!scores.is_empty() && scores.values().all(|score| score.schemas == schemas));
        assert_eq!(scores.values().map(|score| score.converted).collect::<Vec<_>>(), converted);
        assert!(scores.values().all(|score| score.witnessed * 100 >= score.losses * percent_witnessed));
    }
}
