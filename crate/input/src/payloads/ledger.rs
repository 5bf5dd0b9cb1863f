//! Takes a text's records in order, and accounts for each: it gives rows, is a chunk of a stream, or is skipped.

use std::{cmp::Reverse, collections::VecDeque};

use ajar_engine::{
    json::{Span, Tape},
    report::plain_data,
};
use serde::Serializer;

use super::{
    Form, Loader, Record, Skip, Stream,
    log::{Assembler, Repeats},
};

plain_data! {
    /// What became of a text's records.
    #[derive(Default)]
    pub struct Account {
        pub records: usize,
        /// The rows that had a value to judge.
        pub judged: usize,
        /// The other rows: unreadable, unknown, refused or truncated.
        pub unjudged: usize,
        /// The records that hold a piece of a streamed call or answer.
        pub chunks: usize,
        /// How many records of each kind give no row, the commonest first.
        #[serde(serialize_with = "as_map")]
        #[cfg_attr(feature = "typescript", ts(type = "Partial<Record<Skip, number>>"))]
        pub skipped: Vec<(Skip, usize)>,
    }
}

fn as_map<Out: Serializer>(counts: &[(Skip, usize)], out: Out) -> Result<Out::Ok, Out::Error> {
    out.collect_map(counts.iter().copied())
}

/// Where a row's payload is.
#[derive(Clone, Copy)]
pub struct RowLocation {
    pub record: Record,
    /// Which of the record's payloads it is.
    pub part: u32,
}

/// Rows come out in the order of the text, so those after the start of a stream wait for its end.
enum Waiting {
    Row(RowLocation),
    /// The oldest that the [`Assembler`] still has.
    Stream,
}

#[derive(Default)]
pub struct Ledger {
    account: Account,
    pub skipped: Vec<(Span, Skip)>,
    /// The streams that have given rows.
    pub streams: Vec<Stream>,
    assembler: Assembler,
    waiting: VecDeque<Waiting>,
    repeats: Repeats,
    /// How far the text has been read. Nothing once it has ended.
    position: Option<u32>,
}

impl Ledger {
    pub fn account(&self) -> Account {
        let mut account = self.account.clone();
        account.skipped.sort_by_key(|&(_, count)| Reverse(count));
        account
    }

    /// Enters the record that has just been loaded.
    pub fn enter(&mut self, record: Record, loader: &Loader, tape: &Tape) {
        let found = &loader.found;
        self.position = Some(record.span.end);
        let applied = self.assembler.apply(found, record.span);
        self.waiting.extend((0..applied.opened).map(|_| Waiting::Stream));
        let (before, mut has_repeats) = (self.waiting.len(), false);
        for (part, sighting) in found.sightings.iter().enumerate() {
            if self.repeats.is_repeat(&found.payloads[part], sighting, found, tape) {
                has_repeats = true;
            } else if sighting
                .unless_continued
                .is_none_or(|event| applied.continued.binary_search(&event).is_err())
            {
                self.waiting.push_back(Waiting::Row(RowLocation { record, part: part as u32 }));
            }
        }
        self.account.records += if record.form == Form::Cut { 0 } else { found.items.max(1) };
        found.skipped_items.iter().for_each(|&(span, skip)| self.skip(span, skip));
        if self.waiting.len() > before || found.items > 0 {
            return;
        }
        if applied.has_content && found.skip != Some(Skip::Prose) {
            self.account.chunks += 1;
        } else {
            self.skip(
                record.span,
                if has_repeats { Skip::Repeat } else { found.skip.unwrap_or(Skip::Other) },
            );
        }
    }

    /// Enters records that were each judged as one payload, with no help from the loader.
    pub fn enter_plain_rows(&mut self, count: usize) {
        self.account.records += count;
        self.account.judged += count;
    }

    /// Counts a row that has come out.
    pub fn count_row(&mut self, is_judged: bool) {
        *if is_judged { &mut self.account.judged } else { &mut self.account.unjudged } += 1;
    }

    fn skip(&mut self, span: Span, skip: Skip) {
        match self.account.skipped.iter_mut().find(|(kind, _)| *kind == skip) {
            Some((_, count)) => *count += 1,
            None => self.account.skipped.push((skip, 1)),
        }
        self.skipped.push((span, skip));
    }

    /// The text has ended, so every stream that is still open was cut.
    pub fn close(&mut self) {
        self.position = None;
    }

    /// The next row, if nothing that starts before it is still open. The loader may be used to count a stream's rows.
    pub fn next_row(&mut self, loader: &mut Loader, tape: &mut Tape) -> Option<RowLocation> {
        while let Waiting::Stream = self.waiting.front()? {
            let stream = self.assembler.take_oldest(self.position)?;
            let record = Record { span: stream.first_chunk, form: Form::Stream(self.streams.len() as u32) };
            self.streams.push(stream);
            loader.load(tape, record, &self.streams);
            self.waiting.pop_front();
            for part in (0..loader.payloads().len() as u32).rev() {
                self.waiting.push_front(Waiting::Row(RowLocation { record, part }));
            }
        }
        match self.waiting.pop_front()? {
            Waiting::Row(location) => Some(location),
            Waiting::Stream => None,
        }
    }

    /// The first byte that a row still to come may point to.
    pub fn first_needed(&self) -> Option<usize> {
        self.assembler.oldest_start()
    }

    /// Forgets the rows that have come out, and takes the text to have lost its first `bytes`.
    pub fn drop_text(&mut self, bytes: u32) {
        self.skipped.clear();
        self.streams.clear();
        self.position = self.position.map(|position| position.saturating_sub(bytes));
        self.assembler.drop_text(bytes);
        for waiting in &mut self.waiting {
            if let Waiting::Row(location) = waiting {
                location.record.span = location.record.span.back(bytes);
            }
        }
    }
}
