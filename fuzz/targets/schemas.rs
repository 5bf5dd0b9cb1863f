//! Schema text in every notation and wrapping: JSONC, YAML, Python literals, fences, tool lists and OpenAPI.
#![no_main]

use ajar_input::workspace::SchemaSource;
use ajar_jobs::audit;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((reading, text)) = ajar_fuzz::reading_and_text(data) else { return };
    let source = SchemaSource { schema: text.into(), reading, ..SchemaSource::default() };
    ajar_input::schemas::looks_like_a_schema(&source.schema_text());
    ajar_jobs::complete::in_schema(text, source.draft);
    for tool in source.schema_text().tools.into_iter().take(3) {
        let source = SchemaSource { tool: tool.name, ..source.clone() };
        audit::audit(&source);
        if let Ok(closed) = ajar_jobs::close::close_schema(&source, None) {
            SchemaSource { schema: closed.text, ..source }.compile().expect("closing keeps a text sound");
        }
    }
});
