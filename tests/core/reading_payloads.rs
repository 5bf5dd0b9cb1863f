//! Runs of payloads as people have them: other notations, fences and arrays.

use ajar_engine::json::Notation;
use ajar_input::{
    payloads::decode,
    reading::{Reading, Wrapper, YamlVersion},
};
use serde_json::json;

use crate::{
    payloads::{
        ONE, SCHEMA, TOOLS, TWO, account, brief, chat, chat_calls, check, check_as, run, tool_use, written_in,
    },
    support::{rows_of, typed},
};

#[test]
fn every_layout_gives_the_same_payloads() {
    for text in [
        "{\"n\": 1}\n\n{\"n\": 2}",
        "{\"n\": 1}{\"n\": 2}",
        "{\n  \"n\": 1\n}\n{\n  \"n\": 2\n}",
        "[{\"n\": 1},\n {\"n\": 2}]",
        "n: 1\n---\nn: 2",
        "%YAML 1.2\n---\n# één\nn: 1\n...\n---\n\n---\nn: 2 # two",
        "---\n{\"n\": 1}\n--- {\"n\": 2}",
        "- n: 1\n- n: 2",
        "n: 1\r---\rn: 2",
        "So:\r```\r{\"n\": 1}\r{\"n\": 2}\r```\r",
        "Here it is:\n```json\n{\"n\": 1}\n```\nAnd also:\n```yaml\nn: 2\n```\nAnything else?",
        "1. First:\n   ```json\n   {\"n\": 1}\n   ```\n2. Then:\n   ```\n   {\"n\": 2}",
        "```json\n[{\"n\": 1}, {\"n\": 2}]\n```",
        "{\"n\": 1}\n```\n{\"n\": 2}\n```",
        "```\n{\"n\": 1}\n```\nAnd then\n{\"n\": 2}",
    ] {
        check(SCHEMA, text, &[ONE, TWO]);
    }
    for text in [
        "{'n': 1}\n{'n': 2,}",
        "[{'n': 1},\n {'n': 2}]",
        "```python\n{'n':\n 1} {'n': 2}\n```",
        "{'n': 1}  # one\n{'n': 2}",
    ] {
        check_as(written_in(Notation::Python), SCHEMA, text, &[ONE, TWO]);
    }
    for text in ["{n: 1}\n{n: 2}", "{n: 1}\n---\n{n: 2}\n---\n", "[{n: 1}, {n: 2}]"] {
        check_as(written_in(Notation::Yaml), SCHEMA, text, &[ONE, TWO]);
    }
}

#[test]
fn a_fence_inside_a_yaml_string_is_text() {
    check(SCHEMA, "s: |\n  ```\n  a\n  ```\nn: 1", &[r#"{"s":"```\na\n```\n","n":1}"#]);
}

#[test]
fn a_broken_document_spoils_no_other() {
    check(SCHEMA, "n: 1\n---\nn: [\n---\nn: 2", &[ONE, "unreadable yaml", TWO]);
    check_as(
        written_in(Notation::Python),
        SCHEMA,
        "{'n': 1}\n{'n': \n{'n': 2}",
        &[ONE, "unreadable endsEarly", TWO],
    );
}

#[test]
fn an_array_is_split_only_where_that_is_evident_or_asked_for() {
    let (pair, object) = (r#"[{"n":1},{"n":2}]"#, r#"{"type": "object"}"#);
    check(object, pair, &[ONE, TWO]);
    for text in [r#"[{"n":1}]"#, r#"[{"n":1},2]"#, "[]"] {
        check(object, text, &["reject type"]);
    }
    check(object, format!("{pair}\n{ONE}"), &["reject type", ONE]);
    for schema in ["{}", r#"{"type": "array"}"#, r#"{"type": ["object", "array"]}"#, r#"{"items": {}}"#] {
        check(schema, pair, &[pair]);
    }
    let split = |split| Reading { split: Some(split), ..Reading::default() };
    check_as(split(false), object, pair, &["reject type"]);
    check_as(split(true), "{}", "[1, [2], \"a\"]", &["1", "[2]", "\"a\""]);
    assert_eq!(run(object, pair, Reading::default()).summary().payloads_read.wrapper, Some(Wrapper::Array));
}

#[test]
fn a_fault_is_never_laundered() {
    let (python, yaml) = (Some(Notation::Python), Some(Notation::Yaml));
    for (text, cause, offer) in [
        (r#"{"n": 1,}"#, "trailingComma", python),
        ("{'n': 1}", "singleQuotes", python),
        (r#"{"s": None}"#, "foreignLiteral", python),
        ("{'s': true}", "singleQuotes", yaml),
        ("{n: 1}", "unquotedKey", yaml),
        (r#"{"s": NaN}"#, "notFinite", None),
        ("{'s': UUID('12345678-1234-5678-1234-567812345678')}", "singleQuotes", None),
        ("{'s': datetime.datetime(2026, 1, 2, 0, 0)}", "singleQuotes", None),
        ("{'s': <Colour.RED: 1>}", "singleQuotes", None),
        ("{s: None}", "unquotedKey", None),
        ("{\"s\": 1, // why\n \"n\": 2}", "comment", None),
        ("{s: 1 /* why */}", "unquotedKey", None),
        (r#"{"s": ["a" "b"]}"#, "missingComma", None),
        (r#"{"s": [1 2]}"#, "missingComma", None),
        (r#"{"s": ture}"#, "unexpected", None),
        (r#"[{"n": 1}, {"n": 2},]"#, "trailingComma", python),
        ("```json\n{\"n\": 1,}\n```", "trailingComma", python),
        ("---\n{\"n\": 1,}", "trailingComma", None),
        (r#"{"n": 1"#, "endsEarly", None),
        (r#"Here it is: {"n": 1,}"#, "unexpected", None),
        ("{“n”: 1}", "lookAlike", None),
        (r#"{"n"：1}"#, "lookAlike", None),
        (r#"{"n": 1，"s": 2}"#, "lookAlike", None),
        ("｛\"n\": 1｝", "lookAlike", None),
    ] {
        check(SCHEMA, text, &[&format!("unreadable {cause}")]);
        assert_eq!(run(SCHEMA, text, Reading::default()).summary().payloads_read.offer, offer, "{text}");
    }
    check(
        TOOLS,
        chat(chat_calls(&[("count", "{'n': 1}"), ("count", "")]), "tool_calls"),
        &["count: unreadable singleQuotes", "count: unreadable empty"],
    );
    let typed = TOOLS.replace(r#"{"properties""#, r#"{"type": "object", "properties""#);
    check(&typed, tool_use("count", json!(ONE)), &["count: reject type"]);
    check(
        &typed,
        json!({ "method": "tools/call", "params": { "name": "count", "arguments": ONE } }),
        &["count: reject type"],
    );
}

#[test]
fn python_literals_mean_what_they_do_in_python() {
    for (text, expected) in [
        (
            r#"[True, None, -1.5e-07, (1,), (), (1), {1: "it's"}]"#,
            r#"[true,null,-1.5e-07,[1],[],1,{"1":"it's"}]"#,
        ),
        ("['\\xe9\\U0001f600\\d', ('a'\n 'b')]", r#"["é😀\\d","ab"]"#),
        ("[nan]", "unreadable notFinite"),
        ("[true]", "unreadable notAPythonLiteral"),
        ("[open('f')]", "unreadable notAPythonLiteral"),
        ("{'a'： 1}", "unreadable lookAlike"),
        (&"[".repeat(5000), "unreadable tooDeep"),
    ] {
        check_as(written_in(Notation::Python), "{}", text, &[expected]);
    }
}

#[test]
fn yaml_versions_differ_and_the_words_are_pointed_out() {
    let text = "é: [no, 'no', On, y, 010, 1e3, 1_000, 1:30, 0x1f, ~, 2024-01-02, !!str 1]\nb:";
    let old = Reading { yaml: YamlVersion::V1_1, ..Reading::default() };
    check(
        "{}",
        text,
        &[r#"{"é":["no","no","On","y",10,1e3,"1_000","1:30",31,null,"2024-01-02","1"],"b":null}"#],
    );
    check_as(
        old,
        "{}",
        text,
        &[r#"{"é":[false,"no",true,"y",8,"1e3",1000,90,31,null,"2024-01-02","1"],"b":null}"#],
    );
    let words = run("{}", text, Reading::default()).summary().payloads_read.yaml_words;
    assert_eq!(words.into_iter().map(|word| typed(text, word)).collect::<Vec<_>>(), ["no", "On"]);
    check("{}", "a: .nan", &["unreadable notFinite"]);
}

#[test]
fn yaml_aliases_are_followed_but_cannot_multiply() {
    check("{}", "a: &a {x: 1, y: 2}\nb:\n  <<: *a\n  y: 3", &[r#"{"a":{"x":1,"y":2},"b":{"x":1,"y":3}}"#]);
    check("{}", "a: &a [*a]", &["unreadable yaml"]);
    let bomb = |seed: &str, levels: usize| {
        let level = |at: usize| format!("a{at}: &a{at} [{}]\n", format!("*a{}, ", at - 1).repeat(9));
        format!("a0: &a0 {seed}\n{}", (1..=levels).map(level).collect::<String>())
    };
    check("{}", bomb("x", 12), &["unreadable aliasGrowth"]);
    check("{}", bomb(&"x".repeat(20_000), 4), &["unreadable aliasGrowth"]);
}

#[test]
fn ranges_point_into_the_text_as_typed() {
    let held = |arguments| chat(chat_calls(&[("count", arguments)]), "tool_calls").to_string();
    for (text, notation, expected) in [
        ("\u{feff}😀\r\n```json\r\n{\"s\": \"é\", \"n\": \"x\"}\r\n```".to_owned(), None, r#""n": "x""#),
        ("s: 1\n---\ns: 😀é\r\nn: x # why".to_owned(), None, "n: x"),
        ("{'s': '😀', 'n': None}".to_owned(), Some(Notation::Python), "'n': None"),
        (held("{\"s\": \"😀\\n\",\n \"n\": \"x\"}"), None, r#"\"n\": \"x\""#),
        (held("{\"s\": \"😀\", \"n\": NaN}").replace('😀', "\\ud83d\\ude00"), None, "NaN"),
        (
            r#"{'function': {'name': 'count', 'arguments': '{"n": "x"}'}}"#.to_owned(),
            Some(Notation::Python),
            r#""n": "x""#,
        ),
    ] {
        let rows = rows_of(&run(SCHEMA, &text, Reading { payloads: notation, ..Reading::default() }));
        assert_eq!(typed(&text, rows.last().unwrap().cells[0].errors[0].range), expected, "{text}");
    }
}

#[test]
fn text_cut_anywhere_is_answered() {
    let log = format!("é\n```\n{}\n```\n", chat(chat_calls(&[("count", "{\"n\": \"é😀\"}")]), "tool_calls"));
    let yaml = "- &a é: |\n   😀\n  b: &b [1, {c: \"é\"}]\n- <<: *b\n---\n? a\n: 'é'\n...\n";
    for text in [&log, yaml, "[{'é': ('a' '\\xe9', None)}, # 😀\n {'n': -1}]"] {
        for (at, _) in text.char_indices() {
            for payloads in [None, Some(Notation::Yaml), Some(Notation::Python)] {
                for part in [&text[..at], &text[at..]] {
                    rows_of(&run(TOOLS, part, Reading { payloads, ..Reading::default() }));
                }
            }
        }
    }
}

#[test]
fn added_payloads_are_written_as_the_text_is() {
    let more = [r#"{"a":true,"b":"null"}"#.to_owned(), r#"{"a":null}"#.to_owned()];
    for (text, payloads) in [
        ("", None),
        ("{\"a\": 1}\n", None),
        ("a: 1", None),
        ("a: 1\n---\na: 2\n", Some(Notation::Yaml)),
        ("- a: 1\n- a: 2\n", None),
        ("[{\"a\": 1}, {\"a\": 2}]", None),
        ("Here:\n```yaml\na: 1\n```\nDone.", None),
        ("{'a': False}", Some(Notation::Python)),
    ] {
        let run = |text: &str| run(r#"{"type": "object"}"#, text, Reading { payloads, ..Reading::default() });
        let values = |text: &str| -> Vec<_> { rows_of(&run(text)).iter().map(brief).collect() };
        let after = run(text).with_payloads(&more).unwrap();
        assert_eq!(values(&after), [values(text), more.to_vec()].concat(), "{after}");
        assert_eq!(run(&after).with_payloads(&more), Some(after));
    }
}

#[test]
fn json_is_offered_when_a_chosen_notation_no_longer_fits() {
    let reading = Reading { payloads: Some(Notation::Python), ..Reading::default() };
    assert_eq!(run(SCHEMA, r#"{"s": null}"#, reading).summary().payloads_read.offer, Some(Notation::Json));
}

#[test]
fn a_notation_is_offered_only_if_every_record_reads_in_it() {
    let offer = |text| run(SCHEMA, text, Reading::default()).summary().payloads_read.offer;
    assert_eq!(offer("{'n': 1}\n{'s': None}"), Some(Notation::Python));
    assert_eq!(offer("{'s': None}\n{'s': UUID('1')}"), None);
    assert_eq!(offer("{\"s\": null}\n{'s': None}"), None);
    let log = "12:00 call {'name': 'count', 'arguments': {'n': 1}}\n12:01 call {\"name\": \"count\", \"arguments\": {}}";
    assert_eq!(run(TOOLS, log, Reading::default()).summary().payloads_read.offer, Some(Notation::Python));
    check_as(written_in(Notation::Python), TOOLS, log, &[r#"count: {"n":1}"#, "count: {}"]);
}

#[test]
fn whatever_is_around_a_fence_is_a_row_or_is_counted() {
    let text = "Try [this](x):\n```json\n[1]\n```\n[2] is a footnote.\n[3]\nDone.\n[\"x\"]\n[4,\n";
    let schema = r#"{"items": {"type": "integer"}}"#;
    check(schema, text, &["[1]", "[3]", "reject type", "unreadable endsEarly"]);
    assert_eq!(
        account(schema, text),
        json!({ "records": 7, "judged": 3, "unjudged": 1, "chunks": 0, "skipped": { "prose": 3 } })
    );
    assert_eq!(account(SCHEMA, ONE), json!(null));
}

#[test]
fn bytes_that_are_not_text_spoil_only_their_row() {
    for (before, after) in [
        ("{\"n\":1}\n{\"s\":\"", "\"}\n{\"n\":2}"),
        ("[{\"n\":1},{\"s\":\"", "\"},{\"n\":2}]"),
        ("n: 1\n---\ns: caf", "\n---\nn: 2"),
        ("- n: 1\n- s: caf", "\n- n: 2"),
    ] {
        let text = decode([before.as_bytes(), b"\xe9", after.as_bytes()].concat());
        check(SCHEMA, text, &[ONE, "unreadable notText", TWO]);
    }
    check(SCHEMA, decode("{\"s\":\"\u{fffd}\"}".into()), &["{\"s\":\"\u{fffd}\"}"]);
}
