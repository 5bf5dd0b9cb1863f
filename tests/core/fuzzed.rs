//! What fuzzing has found, each in its smallest form.

use ajar_engine::schema::{Holds, Keyword};
use serde_json::json;

use crate::support::source;

#[test]
fn a_list_in_place_of_one_subschema_is_a_schema_error() {
    for keyword in Keyword::ALL.iter().filter(|keyword| keyword.holds == Holds::Schemas) {
        let mut schema =
            json!({ "$schema": "https://json-schema.org/draft/2019-09/schema", "if": {}, "items": [{}] });
        schema[keyword.name] = json!(["name"]);
        let errors = source(&schema).compile().err().unwrap_or_default();
        let is_reported = errors.iter().any(|error| error.place.pointer[1..].starts_with(keyword.name));
        assert_eq!(is_reported, keyword.name != "prefixItems", "{schema}");
    }
}

#[test]
fn closing_follows_every_kind_of_line_break() {
    let yaml = "properties:\n  a:\n    properties:\n      b: {}  # note\n  c: {}\n";
    let json = "{\n  \"properties\": {\n    \"a\": {}\n  }\n}\n";
    let close = |text: &str| ajar_jobs::close::close_schema(&source(text), None).unwrap().text;
    for (text, line_break) in [yaml, json].into_iter().flat_map(|text| [(text, "\r"), (text, "\r\n")]) {
        assert_ne!(close(text), text);
        assert_eq!(close(&text.replace('\n', line_break)), close(text).replace('\n', line_break));
    }
}
