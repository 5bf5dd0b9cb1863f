//! Streams are assembled, and calls come out of any envelope and any noise exactly once.

use ajar_engine::mode::{Keys, Types};
use ajar_input::reading::{Read, Reading};
use ajar_session::{Session, scenario::Scenario};
use fastrand::Rng;
use serde_json::{Value, json};

use crate::{
    payloads::{ONE, SCHEMA, TOOLS, brief, check, lines, run},
    support::{column, rows_of, scenario, typed},
};

const COUNTED: &str = r#"count: {"n":1}"#;
const UNFINISHED: &str = "truncated unfinishedStream";

/// Each API's chunks for one call whose arguments come in these fragments.
fn streams(id: &str, name: &str, fragments: &[&str]) -> Vec<Vec<Value>> {
    let whole = fragments.concat();
    let stream = |start: Vec<Value>, delta: &dyn Fn(&str) -> Value, end: Vec<Value>| {
        start.into_iter().chain(fragments.iter().map(|fragment| delta(fragment))).chain(end).collect()
    };
    let chat = |call: Value, finish: Value| json!({ "id": id, "choices": [{ "index": 0, "delta": { "tool_calls": call }, "finish_reason": finish }] });
    let item = |arguments: &str| json!({ "type": "function_call", "id": format!("item-{id}"), "call_id": id, "name": name, "arguments": arguments });
    vec![
        stream(
            vec![chat(
                json!([{ "index": 0, "id": id, "function": { "name": name, "arguments": "" } }]),
                json!(null),
            )],
            &|text| chat(json!([{ "index": 0, "function": { "arguments": text } }]), json!(null)),
            vec![chat(json!(null), json!("tool_calls"))],
        ),
        stream(
            vec![
                json!({ "type": "response.created", "response": { "id": id } }),
                json!({ "type": "response.output_item.added", "output_index": 0, "item": item("") }),
            ],
            &|text| json!({ "type": "response.function_call_arguments.delta", "item_id": format!("item-{id}"), "output_index": 0, "delta": text }),
            vec![
                json!({ "type": "response.output_item.done", "output_index": 0, "item": item(&whole) }),
                json!({ "type": "response.completed", "response": { "id": id, "object": "response", "status": "completed", "output": [item(&whole)] } }),
            ],
        ),
        stream(
            vec![
                json!({ "type": "message_start" }),
                json!({ "type": "content_block_start", "index": 0, "content_block": { "type": "tool_use", "id": id, "name": name, "input": {} } }),
            ],
            &|text| json!({ "type": "content_block_delta", "index": 0, "delta": { "type": "input_json_delta", "partial_json": text } }),
            vec![
                json!({ "type": "content_block_stop", "index": 0 }),
                json!({ "type": "message_delta", "delta": { "stop_reason": "tool_use" } }),
            ],
        ),
        stream(
            vec![
                json!({ "messageStart": { "role": "assistant" } }),
                json!({ "contentBlockStart": { "contentBlockIndex": 0, "start": { "toolUse": { "toolUseId": id, "name": name } } } }),
            ],
            &|text| json!({ "contentBlockDelta": { "contentBlockIndex": 0, "delta": { "toolUse": { "input": text } } } }),
            vec![
                json!({ "contentBlockStop": { "contentBlockIndex": 0 } }),
                json!({ "messageStop": { "stopReason": "tool_use" } }),
            ],
        ),
    ]
}

#[test]
fn a_stream_is_one_row_however_it_is_framed() {
    for chunks in streams("a", "count", &["{\"n", "\":", "1}"]) {
        let events: String = chunks.iter().map(|chunk| format!("event: chunk\ndata: {chunk}\n\n")).collect();
        for text in [lines(&chunks), json!(chunks).to_string(), json!({ "body": events }).to_string(), events]
        {
            check(TOOLS, text, &[COUNTED]);
        }
    }
}

#[test]
fn a_stream_that_is_cut_anywhere_never_passes_as_a_whole() {
    for chunks in streams("a", "count", &["{\"n", "\":", "1}"]) {
        for kept in 1..chunks.len() {
            let rows = rows_of(&run(TOOLS, &lines(&chunks[..kept]), Reading::default()));
            assert!(
                rows.last().map(brief).is_some_and(|last| last.ends_with(UNFINISHED)),
                "{:?}",
                &chunks[..kept]
            );
        }
        let first_delta = chunks.iter().position(|chunk| chunk.to_string().contains(r#"{\"n"#)).unwrap();
        let rows = rows_of(&run(TOOLS, &lines(&chunks[..=first_delta]), Reading::default()));
        assert_eq!((rows[0].id.as_deref(), &*rows[0].excerpt), (Some("a"), "{\"n"));
    }
    check(TOOLS, json!({ "choices": [{ "delta": { "role": "assistant" } }] }), &[UNFINISHED]);
    check(
        TOOLS,
        json!({ "type": "error", "code": "server_error", "message": "Down." }),
        &["unknown responseFailed"],
    );
    let headless = &streams("a", "count", &[ONE])[2][2..];
    check(TOOLS, lines(headless), &["unknown streamFragment"]);
}

#[test]
fn marks_point_into_the_chunk_that_has_the_mistake() {
    for chunks in streams("a", "count", &["{\"é😀\": 1,", " \"n\": \"x\"", "}"]) {
        let text = lines(&chunks);
        let rows = rows_of(&run(TOOLS, &text, Reading::default()));
        let marked: Vec<_> = rows[0].cells[0].errors.iter().map(|error| typed(&text, error.range)).collect();
        assert_eq!(marked, [r#"\"é😀\": 1"#, r#"\"n\": \"x\""#]);
    }
}

#[test]
fn streamed_text_is_joined_into_an_answer() {
    let chat = |text: &str, finish: Value| json!({ "id": "a", "choices": [{ "delta": { "content": text }, "finish_reason": finish }] });
    let gemini = |text: &str, finish: Value| json!({ "responseId": "a", "candidates": [{ "content": { "parts": [{ "text": text }] }, "finishReason": finish }] });
    for chunk in [&chat as &dyn Fn(&str, Value) -> Value, &gemini] {
        let start = [chunk("{\"n", json!(null)), chunk("\":", json!(null))];
        let ended = |text, finish| lines(&start) + &lines(&[chunk(text, json!(finish))]);
        check(SCHEMA, ended("1}", "stop").repeat(2), &[ONE, ONE]);
        let with_another = ended("1}", "stop") + &lines(&[chunk("{\"n\":2}", json!("stop"))]);
        check(SCHEMA, json!({ "body": with_another }), &[ONE, "{\"n\":2}"]);
        check(SCHEMA, ended("1", "max_tokens"), &["truncated truncated"]);
        check(SCHEMA, lines(&start), &[UNFINISHED]);
        check(TOOLS, lines(&[chunk("Do", json!(null)), chunk("ne.", json!("stop"))]), &[]);
    }
}

fn pick<Item: Clone>(rng: &mut Rng, items: &[Item]) -> Item {
    items[rng.usize(..items.len())].clone()
}

fn whole_call(rng: &mut Rng, id: &str, name: &str, arguments: &Value) -> Value {
    let text = arguments.to_string();
    pick(
        rng,
        &[
            json!({ "type": "tool_use", "id": id, "name": name, "input": arguments }),
            json!({ "role": "assistant", "tool_calls": [{ "id": id, "type": "function", "function": { "name": name, "arguments": text } }] }),
            json!({ "type": "function_call", "call_id": id, "name": name, "arguments": text }),
            json!({ "functionCall": { "name": name, "args": arguments } }),
            json!({ "toolUse": { "toolUseId": id, "name": name, "input": arguments } }),
            json!({ "jsonrpc": "2.0", "id": id, "method": "tools/call", "params": { "name": name, "arguments": arguments } }),
            json!({ "type": "tool-call", "toolCallId": id, "toolName": name, "input": arguments }),
            json!({ "tool": format!("mcp__server__{name}"), "arguments": arguments }),
        ],
    )
}

fn noise(rng: &mut Rng) -> Value {
    let decoy = json!({ "type": "tool_use", "name": "greet", "input": { "decoy": true } });
    pick(
        rng,
        &[
            json!({ "level": "info", "msg": "listening on {port}" }),
            json!({ "role": "user", "content": decoy.to_string() }),
            json!({ "role": "tool", "content": [decoy] }),
            json!({ "role": "assistant", "content": "Done." }),
            json!({ "jsonrpc": "2.0", "method": "ping" }),
            json!({ "usage": { "tokens": [1, 2] } }),
        ],
    )
}

fn envelope(rng: &mut Rng, inner: Value) -> Value {
    const KEYS: [&str; 14] = [
        "data",
        "body",
        "result",
        "response",
        "output",
        "input",
        "payload",
        "message",
        "content",
        "attributes",
        "steps",
        "error",
        "event",
        "x-7",
    ];
    let (key, beside) = (pick(rng, &KEYS), noise(rng));
    match rng.u8(..5) {
        0 => json!({ key: inner }),
        1 => json!({ "id": 7, "name": "app", "type": "entry", "level": "info", key: inner }),
        2 => json!({ key: [beside, inner] }),
        3 => json!({ key: inner.to_string() }),
        _ => json!({ "before": beside, key: format!("12:00 {inner} ok") }),
    }
}

/// A log, and the rows that it should give.
fn random_log(rng: &mut Rng) -> (String, Vec<String>) {
    let (mut records, mut expected) = (Vec::new(), Vec::new());
    for number in 0..rng.usize(1..6) {
        let (id, arguments) = (format!("call-{number}"), json!({ "n": number }));
        expected.push(format!("count: {arguments}"));
        let text = arguments.to_string();
        let own = match rng.bool() {
            true => vec![whole_call(rng, &id, "count", &arguments)],
            false => {
                let (start, end) = text.split_at(rng.usize(1..text.len()));
                pick(rng, &streams(&id, "count", &[start, end]))
            }
        };
        for record in own {
            records.extend((0..rng.usize(..2)).map(|_| noise(rng)));
            records.push((0..rng.usize(..4)).fold(record, |inner, _| envelope(rng, inner)));
        }
    }
    let line = |record: &Value| {
        let (before, after) = pick(
            rng,
            &[
                ("", "\n"),
                ("data: ", "\n\n"),
                ("[12:00] [1] got ", " { took: 3 }\r\n"),
                ("Listening.\n", "\n"),
            ],
        );
        if rng.u8(..4) == 0 {
            format!("{before}{record:#}{after}")
        } else {
            format!("{before}{record}{after}")
        }
    };
    (records.iter().map(line).collect(), expected)
}

#[test]
fn each_call_in_random_envelopes_and_noise_is_exactly_one_row() {
    for seed in 0..2000 {
        let (log, expected) = random_log(&mut Rng::with_seed(seed));
        let found: Vec<_> = rows_of(&run(TOOLS, &log, Reading::default())).iter().map(brief).collect();
        assert_eq!(found, expected, "seed {seed}:\n{log}");
    }
}

#[test]
fn a_log_that_is_judged_in_pieces_gives_the_same_report() {
    let tools = TOOLS.replace("integer", "string");
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let log = format!("{}\n{}", json!({ "tool": "greet", "args": {} }), random_log(&mut rng).0);
        let whole = run(&tools, &log, Reading::default());
        let mut session = Session::open(Scenario {
            read: Read::Auto,
            ..scenario(&tools, "", &[column(Keys::Closed, Types::Strict)])
        });
        let (mut rest, mut rows, mut wanted) = (&*log, Vec::new(), 0);
        while !rest.is_empty() {
            wanted += rng.usize(100..400);
            let Some(cut) =
                rest.as_bytes().get(..wanted).map_or(Some(rest.len()), |read| session.find_cut(read))
            else {
                continue;
            };
            session.judge_piece(rest[..cut].to_owned(), cut == rest.len());
            let earlier = rows.len();
            rows.extend(
                rows_of(&session)
                    .into_iter()
                    .map(|row| ajar_session::Row { index: earlier + row.index, ..row }),
            );
            (rest, wanted) = (&rest[cut..], 0);
        }
        assert_eq!(
            (rows, session.summary().account),
            (rows_of(&whole), whole.summary().account),
            "seed {seed}"
        );
    }
}

#[test]
fn concurrent_streams_keep_their_calls_apart_and_in_order() {
    for family in 0..2 {
        let first = streams("a", "count", &["{\"n", "\":", "1}"]).remove(family);
        let second = streams("b", "greet", &["{", "}"]).remove(family);
        let mut chunks: Vec<_> =
            first.iter().zip(&second).flat_map(|(a, b)| [a.clone(), b.clone()]).collect();
        chunks.extend(first.last().cloned());
        let mut found: Vec<_> =
            rows_of(&run(TOOLS, &lines(&chunks), Reading::default())).iter().map(brief).collect();
        // A stream of Responses ends with all of its calls again, and those are the rows.
        found[..2 * family].sort();
        assert_eq!(found, [COUNTED, "greet: {}"]);
    }
}

#[test]
fn a_log_that_is_cut_or_spliced_anywhere_is_answered() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let log = random_log(&mut rng).0.replace("12:00", "é😀");
        let mut boundary = || (0..=rng.usize(..log.len())).rfind(|&at| log.is_char_boundary(at)).unwrap();
        let spliced = [&log[..boundary()], &log[boundary()..]].concat();
        for schema in [TOOLS, SCHEMA] {
            let session = run(schema, &spliced, Reading { log: true, ..Reading::default() });
            let account = session.summary().account.unwrap();
            assert_eq!(account.judged + account.unjudged, rows_of(&session).len());
        }
    }
}
