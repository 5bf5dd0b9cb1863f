//! Finds the values in lines that have other text too, as in a log or around a fence.

use ajar_engine::json::{broken_row_end, skip_blank};

use crate::notation::starts_a_line;

/// The most bytes on each side of a value that are looked at for the name of its tool.
const LOOKED_AT: usize = 500;

/// The most lines after the start of a broken value that are looked at for the next entry of its log.
const MOST_LINES: usize = 1000;

/// Where the line that has the byte `at` ends.
pub fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}

/// The text before a value on its line, back to any earlier value. It has no brackets or commas of a list in it.
pub fn prefix(text: &str, at: usize) -> &str {
    let earliest = (at.saturating_sub(LOOKED_AT)..at).find(|&from| text.is_char_boundary(from));
    let before = text[earliest.unwrap_or(at)..at].rsplit(['\n', '\r', '}']).next().unwrap_or_default();
    before.trim_matches(is_punctuation)
}

/// The same after a value, up to any later one.
pub fn suffix(text: &str, at: usize) -> &str {
    let latest = (at..=text.len().min(at + LOOKED_AT)).rfind(|&to| text.is_char_boundary(to));
    text[at..latest.unwrap_or(at)]
        .split(['\n', '\r', '{'])
        .next()
        .unwrap_or_default()
        .trim_matches(is_punctuation)
}

/// Whether it may stand between the items of a list.
pub fn is_punctuation(character: char) -> bool {
    character.is_whitespace() || matches!(character, '[' | ']' | ',' | '\u{feff}')
}

/// What a log's values may be, beside JSON objects.
#[derive(Clone, Copy, Default)]
pub struct Openers {
    pub arrays: bool,
    pub python: bool,
}

impl Openers {
    /// Where the next value starts, from the byte `from` to the end of its line. If none does, the error is that end.
    ///
    /// A list of objects is not a value unless `arrays` says so: each of its items is.
    pub fn find(self, text: &str, from: usize) -> Result<usize, usize> {
        let bytes = text.as_bytes();
        for at in memchr::memchr3_iter(b'{', b'\n', b'\r', &bytes[from..]).map(|length| from + length) {
            if bytes[at] != b'{' {
                return Err(at);
            }
            let before = text[from..at].trim_end();
            match &bytes[skip_blank(text, at + 1)..] {
                [b'\\', b'"', ..] if before.ends_with('"') => return Ok(from + before.len() - 1),
                [b'"' | b'}', ..] | [] => {}
                [b'\'', ..] if self.python => {}
                _ if starts_a_line(text, at) => {}
                _ => continue,
            }
            return Ok(if self.arrays && before.ends_with('[') { from + before.len() - 1 } else { at });
        }
        Err(text.len())
    }
}

/// Whether the value at `start` is an item of a list.
pub fn is_item(text: &str, start: usize) -> bool {
    let before = text[..start].trim_end();
    before.ends_with('[') || before.strip_suffix(',').is_some_and(|rest| rest.trim_end().ends_with('}'))
}

/// Whether the text ends inside a list, straight after its item from `start` to `end`.
pub fn is_cut_after(text: &str, start: usize, end: usize) -> bool {
    matches!(text[end..].trim(), "" | ",") && is_item(text, start)
}

/// Where a broken value ends. An item of a list ends where its brackets balance, since the next may be on its line.
pub fn broken_end(text: &str, start: usize) -> usize {
    let (mut depth, mut in_string, mut is_escaped) = (0, false, false);
    let line = text.as_bytes()[start..].iter().take_while(|byte| !matches!(byte, b'\n' | b'\r'));
    let closes = |&byte: &u8| {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = in_string,
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string => depth -= 1,
            _ => {}
        }
        depth == 0
    };
    let balanced = is_item(text, start).then(|| { line }.position(closes)).flatten();
    // Of a value that is spread over lines, only a key or a bracket is ever at the margin.
    let is_another_entry = |&at: &usize| text.as_bytes().get(at + 1).is_some_and(u8::is_ascii_alphanumeric);
    let next_entry = || {
        memchr::memchr_iter(b'\n', &text.as_bytes()[start..])
            .map(|at| start + at)
            .take(MOST_LINES)
            .find(is_another_entry)
    };
    balanced.map_or_else(
        || broken_row_end(&text[..next_entry().unwrap_or(text.len())], start),
        |last| start + last + 1,
    )
}

/// The last line at which a text can be cut, so that each side reads as it does in the whole.
///
/// In a run of payloads, it opens a bracket straight after a line that closes one: inside a value, a comma would have
/// to stand between them. In a log, it is any line that cannot be the inside of a value.
pub fn last_cut(text: &[u8], is_log: bool) -> Option<usize> {
    memchr::memrchr_iter(b'\n', text).map(|at| at + 1).find(|&at| match text.get(at) {
        Some(next) if is_log => {
            !b" \t\r\n}],\"".contains(next)
                && text[..at].trim_ascii_end().last().is_some_and(|last| !b"{[,:".contains(last))
        }
        Some(b'{' | b'[') => matches!(text[..at].trim_ascii_end().last(), Some(b'}' | b']')),
        _ => false,
    })
}
