//! Reads one record at a time onto a tape, and finds the payloads in it.

use ajar_engine::json::{
    NodeId, Notation, Source, Span, SyntaxCause, SyntaxError, Tape, broken_row_end, next_row, skip_blank,
};

use super::{
    Content, Form, Layout, Payload, Record, Skip, Stream, Target,
    decode::undecoded,
    layout::{Between, Stretch},
    lines::{self, Openers},
    log::{self, Found, Search, Sighting, Whole},
};
use crate::{
    notation::{python, starts_a_line, yaml},
    routes::Schemas,
};

/// It keeps the last record on the tape, so that its payloads can be taken in turn.
pub struct Loader<'a> {
    layout: &'a Layout,
    text: &'a Source,
    schemas: &'a dyn Schemas,
    /// The stretches that may have records still to come.
    ahead: &'a [Stretch],
    current: Option<Record>,
    pub(super) found: Found,
    pub yaml_words: Vec<Span>,
}

impl<'a> Loader<'a> {
    pub fn new(layout: &'a Layout, text: &'a Source, schemas: &'a dyn Schemas) -> Self {
        let (current, found, yaml_words) = Default::default();
        Self { layout, text, schemas, ahead: &layout.stretches, current, found, yaml_words }
    }

    /// Those of the record that was loaded last.
    pub fn payloads(&self) -> &[Payload] {
        &self.found.payloads
    }

    /// Whether the record that was loaded last is a sound value.
    pub fn was_parsed(&self) -> bool {
        self.found.was_parsed
    }

    /// Loads the first record at or after the byte `from`, which never goes back.
    pub fn next(&mut self, tape: &mut Tape, from: usize) -> Option<Record> {
        let (record, is_sound) = self.parse_from(tape, from)?;
        match is_sound {
            true => self.look_inside(tape, record),
            false => self.reload(tape, record, &[]),
        }
        Some(record)
    }

    /// Loads a record that was found before, unless it is still there.
    pub fn load(&mut self, tape: &mut Tape, record: Record, streams: &[Stream]) {
        tape.undo(0);
        if self.current != Some(record) {
            self.reload(tape, record, streams);
        }
    }

    /// What is left of the stretch at the byte `from`, if each JSON value in it may be its own payload. The caller is
    /// then to put those on the tape itself.
    pub fn plain_run_from(&mut self, from: usize) -> Option<Span> {
        let is_plain =
            |stretch: &Stretch| stretch.notation == Notation::Json && stretch.between == Between::Blanks;
        let run = self.stretch_from(from).filter(|stretch| is_plain(stretch) && !self.layout.is_log)?;
        self.current = None;
        Some(run.span)
    }

    fn stretch_from(&mut self, from: usize) -> Option<Stretch> {
        let is_past = |stretch: &Stretch| stretch.span.end as usize <= from;
        // It is nearly always this one or the next.
        let near = self.ahead.iter().take(2).position(|stretch| !is_past(stretch));
        self.ahead = &self.ahead[near.unwrap_or_else(|| self.ahead.partition_point(is_past))..];
        let stretch = *self.ahead.first()?;
        Some(Stretch { span: Span { start: stretch.span.start.max(from as u32), ..stretch.span }, ..stretch })
    }

    /// The first record at or after the byte `from`, and whether it is a sound value, which is then on the tape.
    pub(super) fn parse_from(&mut self, tape: &mut Tape, from: usize) -> Option<(Record, bool)> {
        loop {
            let stretch = self.stretch_from(from)?;
            match self.parse_next(tape, stretch) {
                None => self.ahead = &self.ahead[1..],
                found => return found,
            }
        }
    }

    /// The same for the first record of a stretch.
    pub(super) fn parse_next(&mut self, tape: &mut Tape, stretch: Stretch) -> Option<(Record, bool)> {
        let text = &self.text[..stretch.span.end as usize];
        let start =
            Some(skip_blank(text, stretch.span.start as usize)).filter(|&start| start < text.len())?;
        if stretch.between == Between::Anything {
            return self.parse_in_log(tape, start, stretch.notation);
        }
        let is_prose = stretch.between == Between::Prose && !text[start..].starts_with('{');
        let (span, is_sound) = match stretch.notation {
            Notation::Json | Notation::Jsonc => next_row(tape, stretch.span)?,
            _ if is_prose && !text[start..].starts_with('[') => (Span::new(start, start), false),
            notation => self.parse_other(tape, Span::new(start, text.len()), notation),
        };
        // A link or a footnote starts with a bracket too.
        if is_prose && !is_sound && !looks_like_an_array(&text[start..lines::line_end(text, start)]) {
            return Some((
                Record { span: Span::new(start, lines::line_end(text, start)), form: Form::Text },
                false,
            ));
        }
        Some((Record { span, form: Form::Value(stretch.notation) }, is_sound))
    }

    fn parse_in_log(
        &mut self,
        tape: &mut Tape,
        mut start: usize,
        notation: Notation,
    ) -> Option<(Record, bool)> {
        let text: &str = self.text;
        let openers = Openers { arrays: self.schemas.takes_arrays(), python: notation == Notation::Python };
        while start < text.len() {
            match openers.find(text, start) {
                Ok(at) => {
                    let rest = Span::new(at, text.len());
                    let end = if openers.python {
                        python::read(tape, text, rest).ok()
                    } else {
                        tape.read_value(rest)
                    };
                    let span = Span::new(at, end.unwrap_or_else(|| lines::broken_end(text, at)));
                    return Some((Record { span, form: Form::Value(notation) }, end.is_some()));
                }
                Err(end)
                    if starts_a_line(text, start) && !text[start..end].chars().all(lines::is_punctuation) =>
                {
                    return Some((Record { span: Span::new(start, end), form: Form::Text }, false));
                }
                Err(end) => start = skip_blank(text, end),
            }
        }
        None
    }

    /// Loads the end of a log, if that comes inside a list and straight after its `last` record.
    pub fn cut_after(&mut self, tape: &mut Tape, last: Record) -> Option<Record> {
        let end = last.span.end as usize;
        let is_cut = self.layout.is_log
            && !self.layout.splits
            && lines::is_cut_after(self.text, last.span.start as usize, end);
        let cut = is_cut.then_some(Record { span: Span::new(end, end), form: Form::Cut })?;
        self.reload(tape, cut, &[]);
        Some(cut)
    }

    fn parse_other(&mut self, tape: &mut Tape, rest: Span, notation: Notation) -> (Span, bool) {
        let (text, start) = (&self.text[..rest.end as usize], rest.start as usize);
        let is_block = notation == Notation::Yaml && !text[start..].starts_with(['{', '[']);
        let python = (notation == Notation::Python).then(|| python::read(tape, text, rest).ok()).flatten();
        let end = python.filter(|&end| {
            !text[end..]
                .trim_start_matches(|next: char| next.is_whitespace() && next != '\n')
                .starts_with(|next| !"{[\n".contains(next))
        });
        let span = if is_block {
            rest
        } else {
            Span::new(start, end.unwrap_or_else(|| broken_row_end(text, start)))
        };
        (span, end.is_some() || self.parse(tape, span, notation).is_ok())
    }

    fn parse(&mut self, tape: &mut Tape, span: Span, notation: Notation) -> Result<(), SyntaxError> {
        match notation {
            Notation::Json | Notation::Jsonc => tape.read_exactly(span),
            Notation::Yaml => {
                yaml::read(tape, self.text, span, self.layout.reading.yaml, &mut self.yaml_words)
            }
            Notation::Python => python::read_exactly(tape, self.text, span),
        }
    }

    fn reload(&mut self, tape: &mut Tape, record: Record, streams: &[Stream]) {
        let unreadable =
            |error| Found::of(Payload::new(record.span, Target::Picked, Content::Unreadable(error)));
        self.found = match record.form {
            Form::Value(notation) => match self.parse(tape, record.span, notation) {
                Ok(()) => return self.look_inside(tape, record),
                Err(_) if self.layout.is_log && log::is_a_reply(&self.text[record.span.bytes()]) => {
                    Found::skipped(Skip::Protocol)
                }
                Err(error) => unreadable(undecoded(self.text, record.span).unwrap_or(error)),
            },
            Form::Text if self.layout.is_log => log::in_text_line(self.text, record.span, self.schemas),
            Form::Text => Found::skipped(Skip::Prose),
            Form::Cut => unreadable(SyntaxError { span: record.span, cause: SyntaxCause::EndsEarly }),
            Form::Stream(index) => streams[index as usize].load(tape, self.schemas),
        };
        self.current = Some(record);
    }

    /// Finds the payloads of the record that is on the tape.
    fn look_inside(&mut self, tape: &mut Tape, record: Record) {
        let is_list = self.layout.splits && record.form == Form::Value(Notation::Yaml);
        if is_list {
            let mut all = Found::default();
            for item in Vec::from_iter(tape.items(Tape::ROOT)) {
                self.find_payloads(tape, record, item);
                all.add_item(tape.node(item).span(), &mut self.found);
            }
            self.found = all;
        } else {
            self.find_payloads(tape, record, Tape::ROOT);
        }
        if self.layout.is_log
            && self.found.whole.is_none()
            && lines::is_item(self.text, record.span.start as usize)
        {
            self.found.whole = Some(Whole::List);
        }
        // JSON's own parser refuses the mark of an undecoded byte.
        if record.form != Form::Value(Notation::Json) {
            for payload in &mut self.found.payloads {
                if let Some(error) = undecoded(self.text, payload.span) {
                    payload.content = Content::Unreadable(error);
                }
            }
        }
        (self.current, self.found.was_parsed) = (Some(record), true);
    }

    fn find_payloads(&mut self, tape: &mut Tape, record: Record, node: NodeId) {
        if self.layout.is_log {
            self.search(tape, record, node);
        } else {
            self.found.clear();
            self.found.add(log::bare_payload(tape, node, self.schemas), Sighting::default());
        }
    }

    /// What a value holds, if it is taken for a record of a log.
    pub(super) fn search(&mut self, tape: &mut Tape, record: Record, node: NodeId) -> &Found {
        let text = self.text;
        let around = || {
            (lines::prefix(text, record.span.start as usize), lines::suffix(text, record.span.end as usize))
        };
        Search::new(tape, self.schemas, &mut self.found).record(node, &self.layout.reading, around);
        &self.found
    }
}

fn looks_like_an_array(line: &str) -> bool {
    ajar_engine::fits!(line, r#"^\[\s*(?:$|[\[\{"']|-?[\d.]+\s*,)"#)
}
