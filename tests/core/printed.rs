//! Schemas that Zod and Pydantic print for models which do more than the schema says.

use ajar_engine::report::Verdict;
use ajar_jobs::{column::Column, explain::Cell};
use ajar_session::{Detail, Session, scenario::Scenario};
use serde_json::{Value, json};

use crate::support::scenario;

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
