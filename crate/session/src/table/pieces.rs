//! A text that is too large to hold, judged one piece at a time.

use ajar_engine::json::{Notation, Positions, Source, Span};
use ajar_input::payloads::{Layout, decode, last_cut};

use super::Session;

impl Session {
    /// Where the text that has been read since the last piece can be cut to make the next, if anywhere.
    pub fn find_cut(&self, text: &[u8]) -> Option<usize> {
        let starts_a_log = |cut: &usize| match self.has_more_pieces {
            true => self.layout.is_log,
            false => {
                Layout::of_log_lines(&decode(text[..*cut].to_vec()).into(), &self.reading(), &self.tools)
                    .is_some()
            }
        };
        let starts_with_a_bracket = matches!(text.trim_ascii_start().first(), Some(b'{' | b'['));
        last_cut(text, true)
            .filter(starts_a_log)
            .or_else(|| starts_with_a_bracket.then(|| last_cut(text, false))?)
    }

    /// Replaces the table with the rows of the next piece. Positions and the account go on from the last one.
    ///
    /// The rows of a stream that is still open come with a later piece, and its text is kept until then.
    pub fn judge_piece(&mut self, piece: String, is_last: bool) {
        if self.has_more_pieces {
            self.continue_with(piece);
        } else {
            self.set_payloads(piece);
        }
        self.has_more_pieces = !is_last;
        self.advance(usize::MAX);
    }

    fn continue_with(&mut self, piece: String) {
        let (len, notation, is_log) = (self.payloads.len(), self.layout.how().notation, self.layout.is_log);
        let line_start = |at: usize| self.payloads[..at].rfind('\n').map_or(0, |end| end + 1);
        let from = self.judged.ledger.first_needed().map_or(len, line_start);
        let positions = Positions::after(self.range(Span::new(from, from)));
        let text =
            if from == len { Source::from(piece) } else { [&self.payloads[from..], &piece].concat().into() };
        let judged = std::mem::take(&mut self.judged).continued(len, len - from);
        // A later piece might look like another notation, like one array or like a log, if it stood alone.
        let reading = &mut self.tools.workspace.source.reading;
        reading.payloads = Some(notation).filter(|&known| known != Notation::Yaml).or(reading.payloads);
        (reading.split, reading.log, reading.keep_responses) = (Some(false), is_log, !is_log);
        self.set_payloads(text);
        if self.refusal.is_none() {
            (self.positions, self.judged) = (positions, judged);
        }
    }
}
