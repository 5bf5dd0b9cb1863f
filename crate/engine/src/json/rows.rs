//! Splits text into payloads: JSON Lines, or values one after another.
//!
//! A valid value ends where the parser says. A broken one is cut off by the layout of the lines
//! around it, so that it spoils its own row only.

use jiter::Jiter;

use super::{Span, Tape};

/// The first payload `within` a span, and whether it is valid JSON. A valid one is left on the tape.
#[inline]
pub fn next_row(tape: &mut Tape, within: Span) -> Option<(Span, bool)> {
    let (start, len) = (skip_blank(tape.source.padded(), within.start as usize), within.end as usize);
    if start >= len {
        return None;
    }
    Some(match tape.read_value(Span::new(start, len)) {
        Some(end)
            if end < len && matches!(tape.source.padded().as_bytes()[end], b'\n' | b'\r')
                || ends_within_a_line(&tape.source()[end..len]) =>
        {
            (Span::new(start, end), true)
        }
        _ => (Span::new(start, broken_row_end(&tape.source()[..len], start)), false),
    })
}

/// Skips white space, and the byte-order mark that starts a file or each file of several joined.
#[inline]
pub fn skip_blank(source: &str, mut at: usize) -> usize {
    let bytes = source.as_bytes();
    if let Some([b'\n', b'{', ..]) = bytes.get(at..) {
        return at + 1;
    }
    loop {
        match bytes.get(at) {
            Some(b' ' | b'\t' | b'\r' | b'\n') => at += 1,
            Some(0xef) if bytes[at..].starts_with("\u{feff}".as_bytes()) => at += 3,
            _ => return at,
        }
    }
}

/// Whether the rest of the line after a value is blank or starts another value.
#[cold]
fn ends_within_a_line(rest: &str) -> bool {
    let next = rest.trim_start_matches([' ', '\t', '\u{feff}']);
    next.is_empty()
        || next.starts_with(['\n', '\r', '{', '['])
        || ((next.len() < rest.len() || next.starts_with('"'))
            && Jiter::new(next.as_bytes()).next_skip().is_ok())
}

/// Where the bracketed or broken value that starts at `start` ends, going by layout alone.
pub fn broken_row_end(source: &str, start: usize) -> usize {
    let bytes = source.as_bytes();
    let indent = bytes[..start].iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let mut row = BrokenRow { indent, open: Vec::new(), last: 0, spread: false, has_items: false };
    let (mut at, mut end, mut in_string, mut first_line) = (start, start, false, true);
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'\n' | b'\r' => {
                row.spread |= first_line && end == start + 1 && !row.open.is_empty();
                if row.ends_before(&source[at..]) {
                    break;
                }
                (in_string, first_line) = (false, false);
                continue;
            }
            b' ' | b'\t' => continue,
            b'\\' if in_string && matches!(bytes.get(at), Some(b'"' | b'\\')) => at += 1,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'{' | b'[' if row.open.is_empty() && matches!(row.last, b'}' | b']') => break,
            b'{' | b'[' => row.open.push(byte),
            b'}' | b']' => row.has_items |= row.open.pop().is_some() && row.open == b"[",
            _ => {}
        }
        (row.last, end) = (byte, at);
    }
    end
}

/// What is known of a broken payload so far.
struct BrokenRow {
    indent: usize,
    open: Vec<u8>,
    /// The last byte that was not white space.
    last: u8,
    /// It began with a bracket alone on its line, as pretty-printed JSON does.
    spread: bool,
    /// It is an array, and an array or an object has been closed directly inside it.
    has_items: bool,
}

impl BrokenRow {
    /// Whether the line that starts `rest` belongs to the next payload.
    fn ends_before(&self, rest: &str) -> bool {
        let line = rest.trim_start_matches([' ', '\t']);
        let deeper = rest.len() - line.len() > self.indent;
        if line.is_empty() || line.starts_with(['\n', '\r', '}', ']', ',']) {
            return false;
        }
        if line.starts_with(['{', '[']) {
            let may_be_item = self.open.last() == Some(&b'[') && matches!(self.last, b'[' | b',');
            let is_item = may_be_item && (self.spread || is_followed_like_an_item(line, self.has_items));
            let is_inside = deeper && (self.spread || matches!(self.last, b'[' | b',' | b':'));
            return self.open.is_empty() || !(is_inside || is_item);
        }
        !deeper && (self.open.is_empty() || !(self.spread || starts_with_key(line)))
    }
}

/// Whether the line that starts `rest` is a bracketed value with a comma or a closing bracket after it, or is the last,
/// as in a list that was cut off.
fn is_followed_like_an_item(rest: &str, follows_an_item: bool) -> bool {
    let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
    let after = after.trim_start();
    line.trim_end()
        .strip_suffix(',')
        .map_or(after.starts_with(']') || (follows_an_item && after.is_empty()), |item| {
            item.ends_with(['}', ']'])
        })
}

fn starts_with_key(line: &str) -> bool {
    let mut jiter = Jiter::new(line.as_bytes());
    line.starts_with('"')
        && jiter.next_skip().is_ok()
        && jiter.peek().is_ok_and(|next| next.into_inner() == b':')
}
