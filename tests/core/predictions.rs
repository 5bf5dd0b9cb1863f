//! Runtime columns, in the cases that the recording of the real libraries does not show.

use ajar_engine::report::Verdict;
use ajar_jobs::{column::Column, explain::Cell};
use ajar_session::{Detail, Session, scenario::Scenario};
use serde_json::{Value, json};

use crate::{
    laws::{generated, lines, seeds},
    support::{only_cell, scenario},
};

const RUNTIMES: [&str; 5] = ["ajv-coerce", "ajv-strip", "zod-coerce", "pydantic", "python-jsonschema"];

fn cell(runtime: &str, schema: &Value, payload: &Value) -> Cell {
    let columns = vec![Column::Runtime { runtime: runtime.to_owned() }];
    let handler = Some("def handler(v):".to_owned());
    let session = Session::run(Scenario { columns, handler, ..scenario(schema, &payload.to_string(), &[]) });
    session.inspect(0, 0, Detail { limit: 8, values: true }).unwrap().row.cells.remove(0)
}

#[test]
fn where_two_models_print_alike_only_what_they_agree_on_is_predicted() {
    let decimal = json!({ "anyOf": [{ "type": "number" }, { "type": "string" }], "title": "V" });
    let int_enum = json!({ "enum": [1, 5], "type": "integer", "title": "Level" });
    let bounded = json!({ "anyOf": [{ "type": "integer" }, { "type": "number" }], "ge": 1 });
    let url = json!({ "type": "string", "format": "uri", "minLength": 1, "maxLength": 2083 });
    for (runtime, field, value, verdict) in [
        ("pydantic", &decimal, json!("abc"), Verdict::Unknown),
        ("pydantic", &decimal, json!(1.5), Verdict::Pass),
        ("pydantic", &int_enum, json!("1"), Verdict::Unknown),
        ("pydantic", &int_enum, json!("low"), Verdict::Reject),
        ("pydantic", &bounded, json!(0), Verdict::Unknown),
        ("pydantic", &json!({ "type": "string", "format": "uuid4" }), json!("abc"), Verdict::Unknown),
        ("zod", &json!({ "type": "string", "format": "jwt" }), json!("abc"), Verdict::Unknown),
        ("pydantic", &url, json!("https://example.com/a?b=1"), Verdict::Pass),
        ("pydantic", &url, json!("example.com"), Verdict::Reject),
    ] {
        let found = cell(runtime, &json!({ "properties": { "v": field } }), &json!({ "v": value }));
        assert_eq!(found.verdict, verdict, "{runtime} on {value} for {field}");
    }
}

#[test]
fn zod_may_list_a_key_with_a_default_as_required() {
    let mut schema =
        json!({ "properties": { "v": { "type": "string", "default": "x" } }, "required": ["v"] });
    assert_eq!(cell("zod", &schema, &json!({})).verdict, Verdict::Reject);
    schema["$schema"] = json!("https://json-schema.org/draft/2020-12/schema");
    schema["additionalProperties"] = json!(false);
    assert_eq!(cell("zod", &schema, &json!({})).verdict, Verdict::Unknown);
}

#[test]
fn a_default_factory_is_pointed_out_and_raises_no_missing_argument() {
    let schema = json!({ "title": "Model", "properties": { "v": { "title": "V", "type": "array" } } });
    let found = cell("pydantic", &schema, &json!({}));
    assert_eq!((found.verdict, found.surprises.len(), found.call), (Verdict::Pass, 1, None));
}

#[test]
fn ajv_compiles_a_target_apart_for_its_keys_and_not_for_its_text() {
    let verdict = |target: &str| {
        let schema = format!(r##"{{"items":{{"$ref":"#/$defs/n"}},"$defs":{{"n":{target},"m":{{}}}}}}"##);
        let columns = [Column::Runtime { runtime: "ajv-coerce".to_owned() }];
        only_cell(scenario(schema, r#"["7"]"#, &columns)).verdict
    };
    for text in [r#""description":"Like $ref, but shorter""#, r#""examples":["$ref"]"#, r#""x-$ref":1"#] {
        assert_eq!(verdict(&format!(r#"{{"type":"integer",{text}}}"#)), Verdict::Pass, "{text}");
    }
    for key in ["$ref", r"\u0024ref"] {
        let target = format!(r##"{{"type":"integer","allOf":[{{"{key}":"#/$defs/m"}}]}}"##);
        assert_eq!(verdict(&target), Verdict::Unknown, "{key}");
    }
}

#[test]
fn no_annotation_changes_a_prediction() {
    const WORDS: &str = r#"{"$ref": "x", "type": "null", "default": 1, "nullable": true, "pattern": "\\d$"}"#;
    fn describe(schema: &mut Value) {
        let is_typed = schema.get("type").is_some();
        match schema {
            Value::Object(members) => members.values_mut().for_each(describe),
            Value::Array(items) => items.iter_mut().for_each(describe),
            _ => {}
        }
        if is_typed {
            schema["description"] = json!(WORDS);
        }
    }
    let columns = RUNTIMES.map(|name| Column::Runtime { runtime: name.to_owned() });
    for seed in seeds().step_by(4) {
        let (mut schema, payloads) = generated(seed);
        let outcomes =
            |schema: &Value| Session::run(scenario(schema, &lines(&payloads), &columns)).outcomes().to_vec();
        let plain = outcomes(&schema);
        describe(&mut schema);
        assert_eq!(outcomes(&schema), plain, "{schema}");
    }
}

#[test]
fn a_model_of_an_object_refuses_any_other_value_whatever_stands_beside_its_type() {
    for beside in
        [json!({ "not": { "type": "string" } }), json!({ "if": { "required": ["a"] }, "then": true })]
    {
        let mut schema = beside;
        schema["type"] = json!("object");
        for runtime in ["zod", "pydantic"] {
            assert_eq!(cell(runtime, &schema, &json!(5)).verdict, Verdict::Reject, "{runtime} for {schema}");
        }
    }
}

#[test]
fn a_model_does_not_lose_the_integer_beside_a_composition() {
    let beside = |inner: &str| json!({ "type": "integer", "allOf": [{ "type": inner }] });
    for runtime in ["zod", "pydantic"] {
        assert_eq!(cell(runtime, &beside("number"), &json!(1.5)).verdict, Verdict::Unknown);
        assert_eq!(cell(runtime, &beside("integer"), &json!(1.5)).verdict, Verdict::Reject);
        assert_eq!(cell(runtime, &beside("integer"), &json!(1)).verdict, Verdict::Pass);
    }
}

#[test]
fn long_tags_that_start_alike_still_discriminate() {
    let branch = |end: &str| json!({ "properties": { "kind": { "const": format!("{}{end}", "x".repeat(80)) } }, "required": ["kind"] });
    let payload = json!({ "kind": format!("{}b", "x".repeat(80)) });
    assert_eq!(
        cell("pydantic", &json!({ "oneOf": [branch("a"), branch("b")] }), &payload).verdict,
        Verdict::Pass
    );
}
