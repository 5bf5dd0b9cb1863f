//! Changes JSON as a tree. Changing its bytes would seldom leave a schema that compiles.

use fastrand::Rng;
use serde_json::{Value, json};

/// Makes one change to the JSON in `data[..size]`, and returns its new size.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    let Some(mut root) = serde_json::from_slice::<Value>(&data[..size]).ok().filter(|_| random.u8(..8) > 0)
    else {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    };
    let mut pointers = Vec::new();
    list(&root, String::new(), &mut pointers);
    let [target, donor] = [(); 2].map(|()| &pointers[random.usize(..pointers.len())]);
    let other =
        if random.bool() { root.pointer(donor).cloned().unwrap_or_default() } else { leaf(&mut random) };
    let (key, reference) = (key(&mut random), format!("#{}", donor.strip_prefix("/0").unwrap_or_default()));
    let is_in_schema = target.starts_with("/0");
    match (root.pointer_mut(target).expect("the pointer was just listed"), random.u8(..8)) {
        (Value::Object(members), 0) => members.retain(|_, _| random.u8(..3) > 0),
        (Value::Object(members), 1) => drop(members.insert(key.to_owned(), other)),
        (Value::Object(members), 2) if is_in_schema => drop(members.insert("$ref".into(), json!(reference))),
        (Value::Object(members), 3..=6) if is_in_schema => {
            let schema = if other.is_object() { other } else { json!(random.bool()) };
            let (keyword, value) = keyword(&mut random, schema);
            members.insert(keyword.to_owned(), value);
        }
        (Value::Array(items), 0) => items.retain(|_| random.u8(..3) > 0),
        (Value::Array(items), 1..=5) => items.push(other),
        (value, 6) => *value = json!(value.to_string()),
        (value @ Value::Object(_), _) if is_in_schema => {
            let (keyword, wrapped) = keyword(&mut random, value.take());
            *value = json!({ keyword: wrapped });
        }
        (value, _) => *value = other,
    }
    let text = root.to_string();
    if text.len() > max_size {
        return libfuzzer_sys::fuzzer_mutate(data, size, max_size);
    }
    data[..text.len()].copy_from_slice(text.as_bytes());
    text.len()
}

fn list(value: &Value, pointer: String, pointers: &mut Vec<String>) {
    let members = value.as_object().into_iter().flatten().map(|(key, child)| (key.clone(), child));
    let items =
        value.as_array().into_iter().flatten().zip(0..).map(|(item, index)| (index.to_string(), item));
    for (step, child) in members.chain(items) {
        let mut inner = pointer.clone();
        ajar_engine::json::push_step(&mut inner, &step);
        list(child, inner, pointers);
    }
    pointers.push(pointer);
}

fn word(random: &mut Rng, words: &'static str) -> &'static str {
    random.choice(words.split(' ').collect::<Vec<_>>()).unwrap_or_default()
}

fn key(random: &mut Rng) -> &'static str {
    word(random, "a b c a b type  é/~ __proto__ class 0")
}

fn leaf(random: &mut Rng) -> Value {
    let leaves =
        r#"{} {} [] null true 0 1 -1 2.0 0.5 1e300 9007199254740993 "" "a" "1" "true" "[1]" "é😀" {"a":1}"#;
    serde_json::from_str(word(random, leaves)).expect("each leaf is JSON")
}

/// A keyword with a value that its meta-schema allows, holding `schema` if it can.
fn keyword(random: &mut Rng, schema: Value) -> (&'static str, Value) {
    let types = "object object array string integer number boolean null";
    let patterns = r"^a b$ ^[a-c]{2,4}$ ^(a|b)*$ \d+ ^\p{L}\b (?=a). (a)\1 [^\s\S]";
    let (names, value) = match random.u8(..18) {
        0..=2 => (
            "properties properties properties $defs dependentSchemas dependencies",
            json!({ key(random): schema }),
        ),
        3..=5 => ("allOf anyOf oneOf prefixItems", json!([schema, { "properties": { key(random): {} } }])),
        6 | 7 => ("if then else not items items contains additionalItems propertyNames", schema),
        8 => ("additionalProperties unevaluatedProperties unevaluatedItems", schema),
        9 => ("patternProperties", json!({ word(random, patterns): schema })),
        10 => ("pattern", json!(word(random, patterns))),
        11 if random.bool() => ("type", json!([word(random, types), "null"])),
        11 => ("type", json!(word(random, types))),
        12 => ("required enum", json!([key(random)])),
        13 => ("const default minimum maximum exclusiveMinimum multipleOf title", leaf(random)),
        14 => (
            "minLength maxLength minItems maxItems minProperties maxProperties minContains maxContains",
            json!(random.choice([0, 1, 2, 3, 1_000_000, u64::MAX])),
        ),
        15 => ("uniqueItems nullable $recursiveAnchor", json!(true)),
        16 => {
            ("format", json!(word(random, "date date-time email uri uuid ipv6 regex idn-hostname duration")))
        }
        _ if random.bool() => ("dependentRequired", json!({ key(random): [key(random)] })),
        _ if random.bool() => ("$dynamicRef $ref", json!("#a")),
        _ => ("$id $anchor $dynamicAnchor", json!("a")),
    };
    (word(random, names), value)
}
