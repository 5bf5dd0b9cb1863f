//! Fills the table, a slice of the payloads at a time.

use ajar_engine::{
    json::{Notation, Span},
    report::{Outcome, plain_data},
};
use ajar_input::payloads::{Form, Ledger, Record, RowLocation};

use super::{RowJudge, Session};

plain_data! {
    /// How many of a column's cells have each outcome. `passed` includes `slipped` and `changed`.
    #[derive(Copy, Default)]
    pub struct Totals { pub passed: usize, pub slipped: usize, pub changed: usize, pub rejected: usize, pub unreadable: usize, pub unknown: usize, pub refused: usize, pub truncated: usize }
}

/// What has been judged so far.
#[derive(Default)]
pub struct Judged {
    pub bytes_read: usize,
    /// The record that was read last, if the loader read it.
    last_record: Option<Record>,
    pub rows: Vec<RowLocation>,
    /// Row by row, one for each column.
    pub outcomes: Vec<Outcome>,
    /// The rows in which two known outcomes differ.
    pub disagreements: Vec<u32>,
    pub unreadable: Vec<u32>,
    /// By column.
    pub totals: Vec<Totals>,
    pub ledger: Ledger,
    pub yaml_words: Vec<Span>,
}

impl Session {
    /// Judges about `bytes` more of the payloads, and returns the share that is done: exactly 1 at the end.
    pub fn advance(&mut self, bytes: usize) -> f64 {
        self.lay_out();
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
            was_plain = matches!(row_judge.loader.payloads(), [only] if only.value().is_some());
        }
        if judged.bytes_read == len && !self.has_more_pieces {
            judged.close(&mut row_judge);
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

    /// For the next piece of the same text, which starts with the last `kept` of this one's `len` bytes.
    pub fn continued(mut self, len: usize, kept: usize) -> Self {
        self.ledger.drop_text((len - kept) as u32);
        Self { bytes_read: kept, ledger: self.ledger, ..Self::new(self.totals.len()) }
    }

    /// Adds the rows that start before `stop`, for as long as each is valid JSON and is itself the payload. Nearly all
    /// rows are, and they need no loader.
    fn add_plain_rows(&mut self, row_judge: &mut RowJudge, stop: usize) {
        let Some(run) = row_judge.loader.plain_run_from(self.bytes_read) else { return };
        let before = self.rows.len();
        row_judge.judge_plain_rows(run, stop, &mut self.outcomes, |span| {
            self.rows
                .push(RowLocation { record: Record { span, form: Form::Value(Notation::Json) }, part: 0 });
            self.bytes_read = span.end as usize;
        });
        self.ledger.enter_plain_rows(self.rows.len() - before);
    }

    /// Enters the record that has just been loaded.
    fn add_record(&mut self, record: Record, row_judge: &mut RowJudge) {
        self.ledger.enter(record, &row_judge.loader, row_judge.tape());
        (self.bytes_read, self.last_record) =
            (record.span.end as usize, row_judge.loader.was_parsed().then_some(record));
        self.add_ready_rows(row_judge);
    }

    /// Ends what the text leaves open: a list, and streams.
    fn close(&mut self, row_judge: &mut RowJudge) {
        if let Some(cut) = self
            .last_record
            .take()
            .and_then(|last| row_judge.loader.cut_after(row_judge.judge.next_tape(), last))
        {
            self.ledger.enter(cut, &row_judge.loader, row_judge.tape());
        }
        self.ledger.close();
        self.add_ready_rows(row_judge);
    }

    fn add_ready_rows(&mut self, row_judge: &mut RowJudge) {
        while let Some(location) = self.ledger.next_row(&mut row_judge.loader, row_judge.judge.next_tape()) {
            let loaded = row_judge.load_among(location, &self.ledger.streams);
            match &loaded {
                Ok(loaded) => row_judge.judge_for(loaded, &mut self.outcomes),
                Err(unjudged) => {
                    self.outcomes.resize(self.outcomes.len() + self.totals.len(), unjudged.outcome)
                }
            }
            let outcome = loaded.err().map(|unjudged| unjudged.outcome);
            self.ledger.count_row(outcome.is_none_or(|outcome| outcome == Outcome::Rejected));
            self.unreadable.extend((outcome == Some(Outcome::Unreadable)).then_some(self.rows.len() as u32));
            self.rows.push(location);
        }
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
