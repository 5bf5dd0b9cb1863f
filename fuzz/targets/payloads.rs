//! Payload text in every notation and wrapping: rows, YAML, Python literals, fences and logs.
#![no_main]

use ajar_engine::{
    json::Tape,
    mode::{Keys, Types},
};
use ajar_fuzz::{column, reading_and_text, show};
use ajar_session::scenario::Scenario;

const TOOLS: &str = r#"[{"name": "f", "input_schema": {"properties": {"a": {"type": "integer"}}}}]"#;
const PLAIN: &str = r#"{"type": "object", "properties": {"a": {"type": "array"}}, "required": ["a"]}"#;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((mut reading, text)) = reading_and_text(data) else { return };
    reading.schema = None;
    let schema = if text.len() % 2 == 0 { TOOLS } else { PLAIN };
    let columns = vec![column(Keys::Strip, Types::Loose)];
    let mut session = show(Scenario { reading, ..Scenario::new(schema.into(), text.into(), columns) });
    for (_, payload) in session.payloads_by_row().into_iter().flatten() {
        Tape::new(payload.as_str()).read_document().expect("whatever was read is written as JSON");
    }
    session.with_payloads(&["{}".to_owned()]);
    ajar_jobs::complete::in_payloads(text, session.schema().expect("the schema is sound"));
});
