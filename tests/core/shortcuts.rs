//! The evaluator's shortcuts, at the places where they end.

use ajar_engine::{
    mode::{Keys, Types},
    report::Outcome,
};
use serde_json::{Value, json};

use crate::support::{cell, column, paths, rows, scenario};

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
