//! Markdown's fenced code blocks, as chat programs and models write them.

use ajar_engine::{fits, json::Span};

use super::starts_a_line;

/// The text between two fence lines, or before the first or after the last.
#[derive(Clone, Copy)]
pub struct Part {
    pub span: Span,
    pub is_fenced: bool,
}

/// The text cut at its fence lines. Nothing if it has none.
/// A last fence may be left open. One inside a YAML string is part of that string.
pub fn parts(text: &str) -> Vec<Part> {
    if !memchr::memchr_iter(b'`', text.as_bytes())
        .any(|at| text.as_bytes()[at..].first_chunk() == Some(b"```") && starts_a_line(text, at))
    {
        return Vec::new();
    }
    let (mut parts, mut start, mut end) = (Vec::new(), 0, 0);
    // The length of the fence that is open, and the indentation of a YAML key whose value may run on.
    let (mut open, mut key_indent) = (None, None);
    for line in text.split_inclusive(['\n', '\r']) {
        let at = end;
        end += line.len();
        let content = line.trim_start_matches([' ', '\t', '\u{feff}']);
        let indent = line.trim_start_matches('\u{feff}').len().saturating_sub(content.len());
        if content.trim_end().is_empty() || key_indent.is_some_and(|key| indent > key) {
            continue;
        }
        let has_value = content.starts_with(|first| !"{[".contains(first))
            && fits!(content, r#"^(?:(?:- +)*(?:[\w$\-]+|"[^"]*"|'[^']*'): +\S|- +[|>])"#);
        key_indent = has_value.then_some(indent);
        let info = content.trim_start_matches('`');
        let length = content.len() - info.len();
        if length >= open.unwrap_or(3) && !info.contains(['`', '"', '{']) {
            parts.push(Part { span: Span::new(start, at), is_fenced: open.is_some() });
            (start, open) = (end, open.is_none().then_some(length));
        }
    }
    if !parts.is_empty() {
        parts.push(Part { span: Span::new(start, text.len()), is_fenced: open.is_some() });
    }
    parts
}

/// The inside of the first fence.
pub fn first(text: &str) -> Option<Span> {
    parts(text).into_iter().find(|part| part.is_fenced).map(|part| part.span)
}
