//! Bytes that are not UTF-8, which spoil their own row and no other.

use ajar_engine::json::{Span, SyntaxCause, SyntaxError};

/// ASCII's mark for a character that could not be read. Unlike U+FFFD, it is never part of valid JSON.
pub const SUBSTITUTE: char = '\u{1a}';

/// The text, with a mark for each stretch of bytes that is not UTF-8.
pub fn decode(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| {
        let mut text = String::with_capacity(error.as_bytes().len());
        for chunk in error.as_bytes().utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend((!chunk.invalid().is_empty()).then_some(SUBSTITUTE));
        }
        text
    })
}

/// The first such mark in a span.
pub fn undecoded(text: &str, span: Span) -> Option<SyntaxError> {
    let at = span.start as usize + text[span.bytes()].find(SUBSTITUTE)?;
    Some(SyntaxError { span: Span::new(at, at + 1), cause: SyntaxCause::NotText })
}
