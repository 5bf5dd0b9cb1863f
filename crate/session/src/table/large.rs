//! Payloads that are too many to show or to hold: a stretch of their text, and a log judged one piece at a time.

use ajar_engine::{
    json::{Notation, Positions, Range, Span},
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

    /// Where a text can be cut so that each side reads as it does in the whole: the last line that opens a bracket
    /// straight after one that closes a bracket. Inside a value, a comma would have to stand between them.
    pub fn last_cut(text: &[u8]) -> Option<usize> {
        memchr::memrchr_iter(b'\n', text).map(|at| at + 1).find(|&at| {
            matches!(text.get(at), Some(b'{' | b'['))
                && matches!(text[..at].trim_ascii_end().last(), Some(b'}' | b']'))
        })
    }

    /// Replaces the payloads with the next piece of the same text. Positions count on from the last piece's end.
    pub fn continue_payloads(&mut self, piece: String) {
        let positions = Positions::after(
            self.positions.range(&self.payloads, Span::new(self.payloads.len(), self.payloads.len())),
        );
        let notation = self.layout.how(false).notation;
        let reading = &mut self.tools.workspace.source.reading;
        // A later piece might look like another notation, or like one array, if it stood alone.
        (reading.payloads, reading.split) =
            (Some(notation).filter(|&known| known != Notation::Yaml).or(reading.payloads), Some(false));
        self.set_payloads(piece);
        self.positions = positions;
    }
}
