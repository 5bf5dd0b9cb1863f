//! Keys and values are found by a seeded hash, which is never taken for equality.

use std::collections::{HashMap, HashSet};

use ajar_engine::{
    json::{Tape, Text, equal, fingerprint},
    mode::{Keys, Types},
};
use serde_json::json;

use crate::support::{cell, paths};

/// Two names with one hash under this process's seed.
fn colliding_names() -> (String, String) {
    let mut seen = HashMap::new();
    let collision = |name: String| Some((seen.insert(Text::from(&*name).hash(), name.clone())?, name));
    (0..).map(|number| format!("key {number:x} of many")).find_map(collision).unwrap()
}

#[test]
fn keys_with_one_hash_are_still_two_keys() {
    let (declared, other) = colliding_names();
    let schema = json!({ "properties": { &declared: { "enum": [declared] } }, "additionalProperties": { "uniqueItems": true } });
    let payload = json!({ &declared: declared, &other: [declared, other] }).to_string();
    let passed = cell(&schema, &payload, Keys::Closed, Types::Strict).value.unwrap();
    assert_eq!(passed, payload);
    let wrong = cell(&schema, &json!({ &declared: other }).to_string(), Keys::Closed, Types::Strict);
    assert_eq!(paths(&wrong.errors), [format!("/{declared}")]);
}

#[test]
fn keys_that_differ_in_any_byte_spread_over_the_hash() {
    for length in [8, 16, 17, 40] {
        for at in 0..=length - 4 {
            let name = |number: u32| format!("{}{number:04}{}", "a".repeat(at), "a".repeat(length - 4 - at));
            let hashes: HashSet<_> = (0..2000).map(|number| Text::from(&*name(number)).hash()).collect();
            assert!(hashes.len() > 1900, "{} hashes for digits at {at} of {length}", hashes.len());
        }
    }
}

#[test]
fn equal_values_have_one_fingerprint() {
    let mut tape = Tape::new(r#"[{"a": [1.0, "\u0041"], "\u0062": -0}, {"b": 0e3, "a": [10e-1, "A"]}]"#);
    tape.read_document().unwrap();
    let items: Vec<_> = tape.items(Tape::ROOT).collect();
    assert!(equal(&tape, items[0], &tape, items[1]));
    assert_eq!(fingerprint(&tape, items[0]), fingerprint(&tape, items[1]));
}
