//! JSON with comments and trailing commas.

use ajar_engine::json::{Span, SyntaxError, Tape};

use super::without_leading_blanks;

pub fn read(tape: &mut Tape, text: &str, span: Span) -> Result<(), SyntaxError> {
    // Comments become spaces, so every offset stays as it is. What is left unstripped, the parser reports.
    let mut stripped = text.to_owned();
    let _reported_below = json_strip_comments::strip(&mut stripped[span.bytes()]);
    // A comma with nothing before it is not a trailing one.
    for (at, _) in text.match_indices(',') {
        let before = text[..at].trim_end();
        if before.ends_with(['{', '['])
            && stripped.as_bytes()[before.len() - 1] != b' '
            && stripped.as_bytes()[at] == b' '
        {
            stripped.replace_range(at..=at, ",");
        }
    }
    let span = without_leading_blanks(&stripped, span);
    tape.read_in_place_of(stripped, span)
}
