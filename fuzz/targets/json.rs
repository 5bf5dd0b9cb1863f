//! The JSON reader accepts what `serde_json` accepts, and reads the same values.
#![no_main]

use ajar_engine::json::{Kind, NodeId, Span, Tape, next_row};
use serde_json::Value;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Ok(text) = std::str::from_utf8(data) else { return };
    let mut tape = Tape::new(text);
    let is_sound = tape.read_document().is_ok();
    compare(text, is_sound.then_some(&tape));
    let mut at = 0;
    while let Some((span, is_sound)) = next_row(&mut tape, Span::new(at, text.len())) {
        assert!(span.end as usize > at);
        if is_sound {
            compare(&text[span.bytes()], Some(&tape));
        }
        at = span.end as usize;
    }
});

fn compare(text: &str, ours: Option<&Tape>) {
    let theirs = serde_json::from_str::<Value>(text);
    // Ajar skips byte-order marks, and has other limits on nesting and numbers.
    let error = theirs.as_ref().err().map(ToString::to_string).unwrap_or_default();
    let has_long_exponent = text
        .split(['e', 'E'])
        .skip(1)
        .any(|rest| rest.trim_start_matches(['+', '-']).bytes().take_while(u8::is_ascii_digit).count() > 9);
    if text.contains('\u{feff}')
        || error.contains("recursion")
        || error.contains("range")
        || has_long_exponent
    {
        return;
    }
    assert_eq!(ours.map(|tape| value(tape, Tape::ROOT)).as_ref(), theirs.as_ref().ok());
    assert_eq!(
        ours.and_then(|tape| serde_json::from_str::<Value>(&tape.to_json(Tape::ROOT)).ok()),
        theirs.ok()
    );
}

fn value(tape: &Tape, id: NodeId) -> Value {
    let value = match tape.kind(id) {
        Kind::Array => tape.items(id).map(|item| value(tape, item)).collect(),
        Kind::Object => {
            assert!(tape.keys(id).all(|key| tape.get(id, tape.text(key)) == Some(key + 1)));
            tape.keys(id).map(|key| (tape.text(key), value(tape, key + 1))).collect()
        }
        Kind::String => tape.text(id).into(),
        _ => serde_json::from_str(tape.text(id)).unwrap(),
    };
    assert_eq!(serde_json::from_str::<Value>(&tape.source()[tape.node(id).span().bytes()]).unwrap(), value);
    value
}
