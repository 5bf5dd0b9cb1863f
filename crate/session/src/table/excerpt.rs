//! A stretch of the text, for payloads that are too many to show.

use ajar_engine::{
    json::{Range, Span},
    report::plain_data,
};

use super::Session;

/// The bytes of an excerpt that lie before its row, and in all.
const BEFORE: usize = 1000;
const LENGTH: usize = 16_000;

plain_data! {
    pub struct Excerpt { pub text: String, pub range: Range }
}

impl Session {
    /// The text around the start of a row, from the start of a line if one is near.
    pub fn excerpt(&self, row: usize) -> Excerpt {
        let text = &self.payloads;
        let boundary =
            |at: usize| (0..=at.min(text.len())).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let row_start = self.judged.rows.get(row).map_or(0, |location| location.record.span.start as usize);
        let earliest = boundary(row_start.saturating_sub(BEFORE));
        let line_start = text[earliest..row_start].find('\n').map_or(row_start, |at| earliest + at + 1);
        let start = if earliest == 0 { 0 } else { line_start };
        let span = Span::new(start, boundary(start + LENGTH));
        // An editor would take CR LF for one character, and every later position would be off.
        let shown = text[span.bytes()].replace("\r\n", " \n");
        Excerpt { text: shown, range: self.positions.range(text, span) }
    }
}
