//! The tape's parser against `serde_json`, on sound texts and on damaged ones.

use ajar_engine::json::{Kind, NodeId, Span, Tape, next_row};
use fastrand::Rng;
use serde_json::Value;

const BLANKS: &[&str] = &["", "", "", " ", " ", "\n", "\r\n\t", "\n                    "];
const WORDS: &[&str] =
    &["true", "false", "null", "0", "-0", "7", "-12.50", "1e3", "2.5E-2", "12345678901234567890123"];
const IN_STRINGS: &[&str] = &[
    "a",
    "b",
    "é",
    "😀",
    r"\n",
    r#"\""#,
    r"\\",
    r"\/",
    r"\f",
    r"\u0061",
    r"\ud83d\ude00",
    "sixteen bytes...",
];
const DAMAGE: &[&str] =
    &["", ",", ":", "\"", "\\", "{", "}", "[", "]", "0", "-", ".", "e", " ", "\n", "\0", "x"];

fn pick(random: &mut Rng, options: &[&'static str]) -> &'static str {
    options[random.usize(..options.len())]
}

fn string(random: &mut Rng) -> String {
    let parts = if random.u8(..50) == 0 { 700 } else { random.usize(..4) };
    let kinds = if random.bool() { 2 } else { IN_STRINGS.len() };
    format!("\"{}\"", (0..parts).map(|_| pick(random, &IN_STRINGS[..kinds])).collect::<String>())
}

fn text(random: &mut Rng, depth: usize) -> String {
    let count = if depth == 1 && random.u8(..20) == 0 { 70 } else { random.usize(..5) };
    let mut list = |item: &dyn Fn(&mut Rng) -> String| {
        (0..count).map(|_| item(&mut random.fork())).collect::<Vec<_>>().join(",") + pick(random, BLANKS)
    };
    let member = |random: &mut Rng| {
        [pick(random, BLANKS), &string(random), pick(random, BLANKS), ":", &text(random, depth - 1)].concat()
    };
    let value = match (depth, count % 2) {
        (0, 0) => string(random),
        (0, _) => pick(random, WORDS).to_owned(),
        (_, 0) => format!("{{{}}}", list(&member)),
        _ => format!("[{}]", list(&|random| text(random, depth - 1))),
    };
    [pick(random, BLANKS), &value, pick(random, BLANKS)].concat()
}

/// It also checks that each node's span holds that node, and that each key is found by its name.
fn value_of(tape: &Tape, id: NodeId) -> Value {
    let member = |key| {
        assert_eq!(tape.get(id, tape.text(key)), Some(key + 1));
        (value_of(tape, key).as_str().unwrap().to_owned(), value_of(tape, key + 1))
    };
    let value = match tape.kind(id) {
        Kind::Object => Value::Object(tape.keys(id).map(member).collect()),
        Kind::Array => tape.items(id).map(|item| value_of(tape, item)).collect(),
        Kind::String => tape.text(id).into(),
        _ => tape.text(id).parse().unwrap(),
    };
    assert_eq!(tape.source()[tape.node(id).span().bytes()].parse::<Value>().unwrap(), value);
    value
}

#[test]
fn reads_and_refuses_what_serde_json_does() {
    let (mut random, mut counts) = (Rng::with_seed(1), [0, 0]);
    for round in 0..20_000 {
        let mut text = text(&mut random, round % 4);
        if round % 3 > 0 {
            let (at, removed) = random.choice(text.char_indices().collect::<Vec<_>>()).unwrap();
            let end = if round % 50 == 1 { text.len() } else { at + random.usize(..2) * removed.len_utf8() };
            text.replace_range(at..end, pick(&mut random, DAMAGE));
        }
        let expected = text.parse::<Value>();
        // Ajar keeps numbers that a double cannot hold.
        if expected.as_ref().is_err_and(|error| error.to_string().contains("out of range")) {
            continue;
        }
        let mut tape = Tape::new(text.as_str());
        let read = tape.read_document().ok().map(|()| value_of(&tape, Tape::ROOT));
        counts[usize::from(read.is_some())] += 1;
        assert_eq!(read, expected.ok(), "{text}");
    }
    assert!(counts.iter().all(|&count| count > 4000), "{counts:?}");
}

/// The parser suspects a repeat from a table that earlier rows, and the objects in between, have written to as well.
#[test]
fn repeated_keys_are_found_row_after_row() {
    fn object(random: &mut Rng, depth: usize, repeats: &mut usize) -> String {
        let (count, names) = random.choice([(3, 4), (3, 4000), (60, 4000), (400, 400_000)]).unwrap();
        let keys: Vec<_> = (0..count).map(|_| random.usize(..names)).collect();
        *repeats += keys.len() - keys.iter().collect::<std::collections::HashSet<_>>().len();
        let mut member = |key: &usize| {
            let start = pick(random, &["k", "k", "k", r"\u006b"]);
            let value = if depth > 0 && random.usize(..count) == 0 {
                object(random, depth - 1, repeats)
            } else {
                "0".into()
            };
            format!(r#""{start}{key}":[{value}]"#)
        };
        format!("{{{}}}", keys.iter().map(&mut member).collect::<Vec<_>>().join(","))
    }
    let (mut random, mut repeats) = (Rng::with_seed(1), vec![0; 300]);
    let text = repeats.iter_mut().map(|count| object(&mut random, 3, count)).collect::<Vec<_>>().join("\n");
    let (mut tape, mut at) = (Tape::new(text.as_str()), 0);
    for &expected in &repeats {
        let (span, is_sound) = next_row(&mut tape, Span::new(at, text.len())).unwrap();
        assert_eq!((is_sound, tape.repeated_keys().len()), (true, expected));
        assert_eq!(value_of(&tape, Tape::ROOT), text[span.bytes()].parse::<Value>().unwrap());
        at = span.end as usize;
    }
    assert!(repeats.contains(&0) && repeats.iter().any(|&count| count > 1));
}

#[test]
fn a_value_is_not_read_past_its_span() {
    for text in [r#"{"a":[1,"b"]}"#, "1234", r#""a\nb""#, "false"] {
        for end in 0..text.len() {
            let error = Tape::new(text).read_exactly(Span::new(0, end)).unwrap_err();
            assert!(error.span.end as usize <= end, "{text} up to {end}");
        }
    }
}
