//! Markdown's fenced code blocks, as chat programs and models write them.

use crate::json::Span;

/// The text cut at its fence lines: each part, and whether it is inside a fence. Nothing if it has none.
/// A last fence may be left open.
pub fn parts(text: &str) -> Vec<(Span, bool)> {
    let (mut parts, mut start, mut inside) = (Vec::new(), 0, false);
    for at in memchr::memmem::find_iter(text.as_bytes(), "```").filter(|&at| !text[..at].ends_with('`')) {
        let before = text[..at].trim_end_matches([' ', '\t', '\u{feff}']);
        let line = text[at..].lines().next().unwrap_or_default();
        let info = line.trim_start_matches('`');
        if at < start || !(before.is_empty() || before.ends_with('\n')) || info.contains(['`', '"', '{']) {
            continue;
        }
        parts.push((Span::new(start, before.len().max(start)), inside));
        (start, inside) = (at + line.len(), !inside);
    }
    if !parts.is_empty() {
        parts.push((Span::new(start, text.len()), inside));
    }
    parts
}

/// The inside of the first fence.
pub fn first(text: &str) -> Option<Span> {
    parts(text).into_iter().find(|part| part.1).map(|part| part.0)
}
