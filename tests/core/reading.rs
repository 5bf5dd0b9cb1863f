//! Splitting payloads, and naming syntax errors.

use ajar_engine::mode::{Keys, Types};
use ajar_session::Row;
use serde_json::{Value, json};

use crate::support::{column, rows, scenario};

fn read(text: &str) -> Vec<Row> {
    rows(scenario("true", text, &[column(Keys::AsWritten, Types::Strict)]))
}

/// Each row's value, or "!" if it is unreadable.
#[track_caller]
fn check(text: &str, expected: &[&str]) {
    for text in [text.to_owned(), format!("\u{feff}{}\r\n\r\n", text.replace('\n', "\r\n"))] {
        let values: Vec<_> =
            read(&text).iter().map(|row| row.cells[0].value.clone().unwrap_or("!".to_owned())).collect();
        assert_eq!(values, expected, "{text:?}");
    }
}

#[test]
fn values_follow_one_another_in_any_layout() {
    check("", &[]);
    check("1\n\n  \"a\"\nnull", &["1", "\"a\"", "null"]);
    check("{}{} [1] 2 true", &["{}", "{}", "[1]", "2", "true"]);
    check("{\n  \"a\": [\n    1\n  ]\n}\n{\n\"b\": 1e400\n}", &[r#"{"a":[1]}"#, r#"{"b":1e400}"#]);
    check(r#"{"\u0061":"\ud83d\ude00\n","a\"":-0.0}"#, &["{\"a\":\"😀\\n\",\"a\\\"\":-0.0}"]);
}

#[test]
fn a_broken_line_spoils_its_own_row_only() {
    let broken = [
        r#"{"a":1"#,
        r#"{"a":"#,
        r#"{"a":"x"#,
        r#"{"a":[1,"#,
        r#"{"a":1,"#,
        r#"{"a":1}}"#,
        r#"{"a":1},"#,
        r#"{"a":1} ok"#,
        "{'a': 1}",
        r#"{"a":"}" x}"#,
        "hello there",
        "2027-01-02",
        r#""a": 1"#,
        "[1,",
        "01",
        "{“a”：1}",
        "// note",
    ];
    for line in broken {
        check(&format!("{{}}\n{line}\n{{\"b\":2}}\n3"), &["{}", "!", r#"{"b":2}"#, "3"]);
        check(&format!("{line}\n{line}\n[]"), &["!", "!", "[]"]);
    }
    check("{\"a\":1\n [2]\n [3]", &["!", "[2]", "[3]"]);
    check(r#"{"a":1} {"b":x} {"c":3}"#, &[r#"{"a":1}"#, "!", r#"{"c":3}"#]);
}

#[test]
fn a_broken_value_of_many_lines_is_one_row() {
    for broken in [
        "{\n  \"a\": 1\n  \"b\": [\n    {}\n  ]\n}",
        "{\n  \"a\": {\n    \"b\": 1\n}",
        "{\n  \"a\":\n    \"b\": 1\n  },\n  \"c\": 2\n}",
        "{\"a\":[\n{\"b\":x},\n{\"b\":2}\n]}",
        "{\n\"a\": x,\n\"b\": 2\n}",
        "[\n{\"a\": 1},\n{\"a\": x},\n{\"a\": 3}\n]",
        "{\n  \"a\": \"unclosed,\n  \"b\": 2\n}",
    ] {
        check(&format!("{{}}\n{broken}\n{{\n  \"z\": 0\n}}"), &["{}", "!", r#"{"z":0}"#]);
    }
}

#[test]
fn a_syntax_error_names_its_cause_and_place() {
    let cases: [(&str, u32, Value); 24] = [
        (r#"{"a":1,}"#, 7, json!({ "cause": "trailingComma" })),
        ("[1, ]", 3, json!({ "cause": "trailingComma" })),
        ("{'a':1}", 2, json!({ "cause": "singleQuotes" })),
        ("{a:1}", 2, json!({ "cause": "unquotedKey", "found": "a" })),
        (r#"{"a" 1}"#, 6, json!({ "cause": "missingColon" })),
        (r#"{"a":1 "b":2}"#, 8, json!({ "cause": "missingComma", "closer": "}" })),
        (r#"[1"b"]"#, 3, json!({ "cause": "missingComma", "closer": "]" })),
        (r#"{"a":1"#, 6, json!({ "cause": "endsEarly" })),
        (r#"{"a":"é"#, 7, json!({ "cause": "unclosedString" })),
        (r#"{"a":True}"#, 6, json!({ "cause": "foreignLiteral", "found": "True", "json": "true" })),
        (r#"{"a":None}"#, 6, json!({ "cause": "foreignLiteral", "found": "None", "json": "null" })),
        ("[NaN]", 2, json!({ "cause": "notFinite", "found": "NaN" })),
        ("[-Infinity]", 2, json!({ "cause": "notFinite", "found": "-Infinity" })),
        ("[nope]", 2, json!({ "cause": "unexpected", "found": "nope" })),
        ("[007]", 2, json!({ "cause": "badNumber", "found": "007" })),
        ("[1.]", 2, json!({ "cause": "badNumber", "found": "1." })),
        ("[1 /* c */]", 4, json!({ "cause": "comment" })),
        ("{“a”:1}", 2, json!({ "cause": "lookAlike", "found": "“", "ascii": "\"" })),
        ("[1，2]", 3, json!({ "cause": "lookAlike", "found": "，", "ascii": "," })),
        ("[1,\u{a0}2]", 4, json!({ "cause": "invisible", "code": "U+00A0" })),
        (r#""C:\dir""#, 5, json!({ "cause": "badEscape" })),
        ("\"a\tb\"", 3, json!({ "cause": "controlCharacter", "code": "U+0009" })),
        ("{},", 3, json!({ "cause": "commaAfterValue" })),
        ("```json", 1, json!({ "cause": "codeFence" })),
    ];
    for (text, column, mut cause) in cases {
        let error = read(&format!("0\n{text}"))[1].cells[0].errors[0].clone();
        cause["kind"] = json!("syntax");
        assert_eq!(
            (error.range.line, error.range.column, json!(error.problem)),
            (2, column, cause),
            "{text}"
        );
    }
}

#[test]
fn the_last_of_a_repeated_key_counts() {
    let many: String = (0..200).map(|index| format!("\"k{index}\":0,")).collect();
    let row = read(&format!(r#"{{"a":1,{many}"\u0061":2,"in":{{"b":1,"b":2,"b":3}}}}"#)).remove(0);
    assert_eq!(row.cells[0].value.as_deref().unwrap(), format!(r#"{{{many}"a":2,"in":{{"b":3}}}}"#));
    assert_eq!(
        row.repeated.iter().map(|place| place.path.as_str()).collect::<Vec<_>>(),
        ["/a", "/in/b", "/in/b"]
    );
}

#[test]
fn damaged_text_is_read_as_serde_json_reads_it() {
    let sound: Vec<char> = r#"{"a":[1,-2.5e3,true,null],"é\n":{"c":"x\u00e9"}}"#.chars().collect();
    let noise: Vec<char> = "{}[]\",:\\ 0-e.tu'“é".chars().collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let mut text = sound.clone();
        let at = random.usize(..text.len());
        text.splice(at..at + random.usize(0..2), random.bool().then(|| noise[random.usize(..noise.len())]));
        let text: String = text.into_iter().collect();
        let rows = read(&text);
        let is_one_value = rows.len() == 1 && rows[0].cells[0].value.is_some();
        assert_eq!(
            is_one_value,
            serde_json::from_str::<&serde_json::value::RawValue>(&text).is_ok(),
            "{text}"
        );
    }
}
