//! Loads each record's payloads onto a tape.

use ajar_engine::json::{
    NodeId, Notation, Source, Span, SyntaxCause, SyntaxError, Tape, broken_row_end, next_row, skip_blank,
};

use super::{Content, Layout, Payload, Record, calls};
use crate::notation::{python, yaml};

/// Reads records onto one tape, and keeps the last so that its payloads can be taken in turn.
pub struct Loader<'a> {
    layout: &'a Layout,
    text: &'a Source,
    /// The stretches that may have records still to come.
    ahead: &'a [Record],
    current: Option<Record>,
    /// Empty when the record is its own payload.
    pub payloads: Vec<Payload>,
    pub yaml_words: Vec<Span>,
    /// Whether the current record is a response.
    pub is_response: bool,
}

impl<'a> Loader<'a> {
    pub fn new(layout: &'a Layout, text: &'a Source) -> Self {
        Self {
            layout,
            text,
            ahead: &layout.stretches,
            current: None,
            payloads: Vec::new(),
            yaml_words: Vec::new(),
            is_response: false,
        }
    }

    /// Loads the first record at or after the byte `from`, which never goes back.
    pub fn next(&mut self, tape: &mut Tape, from: usize) -> Option<Record> {
        let (record, sound) = loop {
            let stretch = self.stretch_from(from)?;
            match self.parse_next(tape, stretch) {
                Some(found) => break found,
                None => self.ahead = &self.ahead[1..],
            }
        };
        match sound {
            true => self.unwrap(tape, record),
            false => self.reload(tape, record),
        }
        Some(record)
    }

    /// What is left of the first stretch that goes on past the byte `from`.
    pub fn stretch_from(&mut self, from: usize) -> Option<Record> {
        let is_past = |stretch: &Record| stretch.span.end as usize <= from;
        // It is nearly always this one or the next.
        let near = self.ahead.iter().take(2).position(|stretch| !is_past(stretch));
        self.ahead = &self.ahead[near.unwrap_or_else(|| self.ahead.partition_point(is_past))..];
        let stretch = *self.ahead.first()?;
        Some(Record { span: Span { start: stretch.span.start.max(from as u32), ..stretch.span }, ..stretch })
    }

    /// The caller is about to put rows on the tape itself, so the last record will no longer be there.
    pub fn forget_record(&mut self) {
        self.current = None;
    }

    /// Loads a record that was found before, unless it is still there.
    pub fn load(&mut self, tape: &mut Tape, record: Record) {
        tape.undo(0);
        if self.current != Some(record) {
            self.reload(tape, record);
        }
    }

    fn reload(&mut self, tape: &mut Tape, record: Record) {
        match self.parse(tape, record) {
            Ok(()) => self.unwrap(tape, record),
            Err(error) => {
                self.current = Some(record);
                self.payloads =
                    vec![Payload { span: record.span, tool: None, content: Content::Unreadable(error) }];
            }
        }
    }

    /// Whether a broken record would read in another notation.
    pub fn offer(&mut self, record: Record) -> Option<Notation> {
        let mut tape = Tape::new(self.text.clone());
        // YAML would take curly quotes for part of the text, which nobody means.
        let looks_structured = self.text[record.span.bytes()].starts_with(['{', '[', '('])
            && tape
                .read_exactly(record.span)
                .is_err_and(|error| !matches!(error.cause, SyntaxCause::LookAlike { .. }));
        let is_chosen = self.layout.reading.payloads.is_some();
        let mut reads = |notation| self.parse(&mut tape, Record { notation, ..record }).is_ok();
        if record.notation != Notation::Json && is_chosen && reads(Notation::Json) {
            return Some(Notation::Json);
        }
        [Notation::Python, Notation::Yaml]
            .into_iter()
            .find(|&notation| looks_structured && record.notation == Notation::Json && reads(notation))
    }

    /// The first record of a stretch, and whether it is on the tape and sound.
    pub(super) fn parse_next(&mut self, tape: &mut Tape, stretch: Record) -> Option<(Record, bool)> {
        let (span, sound) = match stretch.notation {
            Notation::Json | Notation::Jsonc => next_row(tape, stretch.span)?,
            _ => self.parse_next_other(tape, stretch)?,
        };
        Some((Record { span, ..stretch }, sound))
    }

    #[inline(never)]
    fn parse_next_other(&mut self, tape: &mut Tape, stretch: Record) -> Option<(Span, bool)> {
        let notation = stretch.notation;
        let text = &self.text[..stretch.span.end as usize];
        let start =
            Some(skip_blank(text, stretch.span.start as usize)).filter(|&start| start < text.len())?;
        let is_block = notation == Notation::Yaml && !text[start..].starts_with(['{', '[']);
        let python = (notation == Notation::Python)
            .then(|| python::read(tape, text, Span::new(start, text.len())).ok())
            .flatten();
        let end = python.filter(|&end| {
            !text[end..]
                .trim_start_matches(|next: char| next.is_whitespace() && next != '\n')
                .starts_with(|next| !"{[\n".contains(next))
        });
        let span = if is_block {
            stretch.span
        } else {
            Span::new(start, end.unwrap_or_else(|| broken_row_end(text, start)))
        };
        Some((span, end.is_some() || self.parse(tape, Record { span, notation }).is_ok()))
    }

    fn parse(&mut self, tape: &mut Tape, Record { span, notation }: Record) -> Result<(), SyntaxError> {
        match notation {
            Notation::Json | Notation::Jsonc => tape.read_exactly(span),
            Notation::Yaml => {
                yaml::read(tape, self.text, span, self.layout.reading.yaml, &mut self.yaml_words)
            }
            Notation::Python => python::read_exactly(tape, self.text, span),
        }
    }

    fn unwrap(&mut self, tape: &mut Tape, record: Record) {
        self.current = Some(record);
        self.payloads.clear();
        self.is_response = false;
        let (layout, splits) = (self.layout, self.layout.splits && record.notation == Notation::Yaml);
        if splits || layout.holds_responses(tape) {
            for item in tape.items(Tape::ROOT).collect::<Vec<_>>() {
                if layout.is_response(tape, item) {
                    self.add_response(tape, item);
                } else if splits {
                    let span = tape.node(item).span();
                    self.payloads.push(Payload { span, tool: None, content: Content::Value(item) });
                }
            }
        } else if layout.is_response(tape, Tape::ROOT) {
            self.add_response(tape, Tape::ROOT);
        }
    }

    fn add_response(&mut self, tape: &mut Tape, response: NodeId) {
        self.is_response = true;
        self.payloads.extend(calls::unwrap(tape, response, self.layout.expects_text));
    }
}
