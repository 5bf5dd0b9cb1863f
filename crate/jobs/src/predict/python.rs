//! What the Python libraries share: their numbers, and regular expressions that are not ECMA-262's.
//!
//! Ajar has only ECMA-262's, so it speaks for another dialect only where the two provably agree, or differ in a way
//! that it knows.

use ajar_engine::{
    fits,
    json::{Kind, NodeId, Tape},
    pattern::Pattern,
    schema::{
        Schema, SchemaId,
        behaviour::{Converted, Decision, PatternAnswer, PatternException},
    },
};

use super::{Surprise, library::round};

/// Characters that the dialects disagree about, as line breaks or as white space.
const DISPUTED: [char; 9] =
    ['\r', '\u{1c}', '\u{1d}', '\u{1e}', '\u{1f}', '\u{85}', '\u{2028}', '\u{2029}', '\u{feff}'];

/// An integer is read exactly, and any other number as a double.
pub fn parse_number(tape: &Tape, node: NodeId) -> Converted {
    if tape.kind(node) == Kind::Integer { Decision::Accept.into() } else { round(tape, node) }
}

/// Whether a subschema's `multipleOf` is an `int`, and not a `float`.
pub fn has_integer_divisor(schema: &Schema, id: SchemaId) -> bool {
    !schema.keyword_text(id, "multipleOf").contains(['.', 'e', 'E'])
}

/// A pattern without its escaped backslashes, so that each backslash that is left starts an escape.
pub fn without_escaped_backslashes(source: &str) -> String {
    source.replace(r"\\", "")
}

/// Whether a pattern has syntax that the dialects read differently. It is [`without_escaped_backslashes`].
pub fn has_disputed_syntax(bare: &str) -> bool {
    fits!(
        bare,
        r"\\[^dDwWsSbBtnrfvxu\W_]|\\u\{|\\[<>_]|\(\?<|\[\^?\]|\[[^\]]*(?:(?<!\\)\[|&&|--|~~|\\[dDwWsS]-[^\]]|-\\[dDwWsS])|\{,"
    )
}

/// The exceptions of both dialects, with a dialect's `own` in their place among them.
pub fn pattern_exceptions(pattern: &Pattern, own: Vec<PatternException>) -> Vec<PatternException> {
    let unknown = |applies_to| PatternException { applies_to, answer: PatternAnswer::Unknown };
    let mut exceptions = vec![unknown(|text| text.contains(DISPUTED))];
    if pattern.source().contains(r"\B") {
        exceptions.push(unknown(str::is_empty));
    }
    exceptions.extend(own);
    let beyond_ascii = |answer| PatternException { applies_to: |text| !text.is_ascii(), answer };
    exceptions.extend(answer_beyond_ascii(pattern.source()).map(beyond_ascii));
    exceptions
}

/// Both dialects count the digits and letters of every script. Nothing if the pattern has no class for those.
fn answer_beyond_ascii(source: &str) -> Option<PatternAnswer> {
    if fits!(source, r"\\[wWbB]") {
        return Some(PatternAnswer::Unknown);
    }
    if !fits!(source, r"\\[dD]") {
        return None;
    }
    let widened = Pattern::unicode(&source.replace(r"\d", r"\p{Nd}").replace(r"\D", r"\P{Nd}"));
    Some(match widened {
        Ok(widened) if !source.contains(r"\\") => {
            PatternAnswer::Instead(widened, Surprise::UnicodeDigits.into())
        }
        _ => PatternAnswer::Unknown,
    })
}
