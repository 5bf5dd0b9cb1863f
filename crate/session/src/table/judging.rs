//! Fills the table, a slice of the payloads at a time.

use ajar_engine::{
    json::{Notation, Span},
    report::{Outcome, plain_data},
};
use ajar_input::payloads::Record;

use super::{RowJudge, Session};

plain_data! {
    /// How many of a column's cells have each outcome. `passed` includes `slipped` and `changed`.
    #[derive(Copy, Default)]
    pub struct Totals { pub passed: usize, pub slipped: usize, pub changed: usize, pub rejected: usize, pub unreadable: usize, pub unknown: usize, pub refused: usize, pub truncated: usize }
}

/// Where a row's payload is.
#[derive(Clone, Copy)]
pub struct RowLocation {
    pub record: Record,
    /// Which of the record's payloads it is.
    pub part: u32,
}

/// What has been judged so far.
#[derive(Default)]
pub struct Judged {
    pub bytes_read: usize,
    pub rows: Vec<RowLocation>,
    /// Row by row, one for each column.
    pub outcomes: Vec<Outcome>,
    /// The rows in which two known outcomes differ.
    pub disagreements: Vec<u32>,
    pub unreadable: Vec<u32>,
    /// By column.
    pub totals: Vec<Totals>,
    /// Some record was an API response, and not itself a payload.
    pub has_responses: bool,
    pub yaml_words: Vec<Span>,
}

impl Session {
    /// Judges about `bytes` more of the payloads, and returns the share that is done: exactly 1 at the end.
    pub fn advance(&mut self, bytes: usize) -> f64 {
        if self.judged.bytes_read == 0 {
            self.lay_out();
        }
        let (mut judged, len) = (std::mem::take(&mut self.judged), self.payloads.len());
        let (first_row, stop) = (judged.rows.len(), judged.bytes_read.saturating_add(bytes));
        let mut row_judge = RowJudge::new(self);
        row_judge.judge.next_tape().skips_inner_spans = true;
        // The record that ends a run of plain rows is parsed twice, so a run is tried only after a plain row.
        let mut was_plain = true;
        while judged.bytes_read < stop {
            if was_plain {
                judged.add_plain_rows(&mut row_judge, stop);
                if judged.bytes_read >= stop {
                    break;
                }
            }
            let Some(record) = row_judge.loader.next(row_judge.judge.next_tape(), judged.bytes_read) else {
                judged.bytes_read = len;
                break;
            };
            judged.add_record(record, &mut row_judge);
            was_plain = row_judge.loader.payloads.is_empty();
        }
        judged.sum_up(first_row);
        judged.yaml_words.append(&mut row_judge.loader.yaml_words);
        judged.yaml_words.dedup();
        self.judged = judged;
        if self.judged.bytes_read == len { 1.0 } else { self.judged.bytes_read as f64 / len as f64 }
    }
}

impl Judged {
    pub fn new(columns: usize) -> Self {
        Self { totals: vec![Totals::default(); columns], ..Self::default() }
    }

    /// Adds the rows that start before `stop`, for as long as each is valid JSON and is itself the payload. Nearly all
    /// rows are, and they need no loader.
    fn add_plain_rows(&mut self, row_judge: &mut RowJudge, stop: usize) {
        let stretch = row_judge.loader.stretch_from(self.bytes_read);
        let Some(stretch) = stretch.filter(|stretch| stretch.notation == Notation::Json) else { return };
        row_judge.judge_plain_rows(stretch.span, stop, &mut self.outcomes, |span| {
            self.rows.push(RowLocation { record: Record { span, ..stretch }, part: 0 });
            self.bytes_read = span.end as usize;
        });
    }

    /// Adds the rows of the record that has just been loaded.
    fn add_record(&mut self, record: Record, row_judge: &mut RowJudge) {
        self.has_responses |= row_judge.loader.is_response;
        for part in 0..row_judge.loader.payloads.len().max(1) as u32 {
            match row_judge.load(RowLocation { record, part }).map_err(|unjudged| unjudged.outcome) {
                Ok(tool) => row_judge.judge_for(tool, &mut self.outcomes),
                Err(outcome) => {
                    self.outcomes.resize(self.outcomes.len() + self.totals.len(), outcome);
                    self.unreadable
                        .extend((outcome == Outcome::Unreadable).then_some(self.rows.len() as u32));
                }
            }
            self.rows.push(RowLocation { record, part });
        }
        self.bytes_read = record.span.end as usize;
    }

    /// Counts the outcomes and the disagreements of the rows from `first_row` on.
    fn sum_up(&mut self, first_row: usize) {
        let columns = self.totals.len();
        let rows = self.outcomes[first_row * columns..].chunks(columns.max(1));
        for (row, index) in rows.zip(first_row as u32..) {
            self.totals.iter_mut().zip(row).for_each(|(totals, &outcome)| totals.add(outcome));
            let mut known = row.iter().filter(|&&outcome| outcome != Outcome::Unknown);
            if known.next().is_some_and(|first| known.any(|other| other != first)) {
                self.disagreements.push(index);
            }
        }
    }
}

impl Totals {
    fn add(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Clean => self.passed += 1,
            Outcome::Slipped => (self.passed, self.slipped) = (self.passed + 1, self.slipped + 1),
            Outcome::Changed => (self.passed, self.changed) = (self.passed + 1, self.changed + 1),
            Outcome::Rejected => self.rejected += 1,
            Outcome::Unreadable => self.unreadable += 1,
            Outcome::Unknown => self.unknown += 1,
            Outcome::Refused => self.refused += 1,
            Outcome::Truncated => self.truncated += 1,
        }
    }
}
