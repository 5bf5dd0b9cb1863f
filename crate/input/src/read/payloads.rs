//! Cuts the payloads' text into records, and loads each record's payloads onto a tape.

use ajar_engine::{
    fits,
    json::{
        Kind, NodeId, Sieve, Source, Span, SyntaxCause, SyntaxError, Tape, broken_row_end, next_row,
        skip_blank,
    },
};

use super::{
    Content, HowRead, Notation, Payload, Read, Reading, Wrapper, calls, fence,
    marker::{MARKERS_BY_HASH, marker},
    python, yaml,
};

/// One value as it is written: a payload, or a response that holds some.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    pub span: Span,
    pub notation: Notation,
}

/// Where the records are, and what may be done with them.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    /// Stretches of text in one notation, each with any number of records.
    pub(super) stretches: Vec<Record>,
    pub(super) reading: Reading,
    pub(super) fenced: bool,
    /// The text is one array, and each item is a payload.
    pub(super) splits: bool,
    pub has_tools: bool,
    /// A response's prose should have been JSON.
    pub expects_text: bool,
    /// The hashes of the schema's top keys. A payload made mostly of them is what the schema describes, however like a response it looks.
    pub own_keys: Vec<u32>,
    pub takes_arrays: bool,
}

impl Layout {
    pub fn new(text: &Source, read: Read, reading: Reading, takes_arrays: bool) -> Self {
        let reading = reading.under(read);
        let parts =
            if read == Read::Plain || !text.may_have_fence() { Vec::new() } else { fence::parts(text) };
        let mut layout = Self { reading, fenced: !parts.is_empty(), takes_arrays, ..Self::default() };
        // Outside a fence there is prose, up to a line that starts like JSON.
        let data = |(span, inside): (Span, bool)| {
            let part = &text[span.bytes()];
            let is_data = inside || part[skip_blank(part, 0)..].starts_with(['{', '[']);
            let skipped = if is_data { 0 } else { part.find("\n{")? };
            Some(Span { start: span.start + skipped as u32, ..span })
        };
        let parts = if parts.is_empty() { vec![(Span::new(0, text.len()), true)] } else { parts };
        for span in parts.into_iter().filter_map(data) {
            let body = &text[skip_blank(&text[..span.end as usize], span.start as usize)..span.end as usize];
            let notation = reading.payloads.unwrap_or(if looks_like_yaml(body) {
                Notation::Yaml
            } else {
                Notation::Json
            });
            if notation != Notation::Yaml {
                layout.stretches.push(Record { span, notation });
                continue;
            }
            for span in yaml::documents(text, span) {
                let is_json =
                    reading.payloads.is_none() && text[span.bytes()].trim_start().starts_with(['{', '[']);
                layout
                    .stretches
                    .push(Record { span, notation: if is_json { Notation::Json } else { notation } });
            }
        }
        layout.split(text);
        layout
    }

    fn split(&mut self, text: &Source) {
        let [only] = self.stretches[..] else { return };
        let starts_a_list = text[skip_blank(text, only.span.start as usize)..].starts_with(['[', '-']);
        if !starts_a_list || !self.reading.split.unwrap_or(!self.takes_arrays) {
            return;
        }
        let (mut items, mut responses, mut is_all_talk) = (Vec::new(), 0, !self.takes_arrays);
        let is_chosen = self.reading.split == Some(true);
        let is_list = self.each_item(text, only, |tape, item| {
            items.push(Record { span: tape.node(item).span(), ..only });
            let is_response = is_all_talk && self.is_response(tape, item);
            responses += usize::from(is_response);
            is_all_talk = is_response || (is_all_talk && calls::is_talk(tape, item));
            is_chosen || tape.kind(item) == Kind::Object
        });
        // A conversation is no list of payloads: its calls are taken out of it when it is loaded.
        let is_conversation = is_all_talk && 0 < responses && responses < items.len();
        self.splits = is_list && !is_conversation && (is_chosen || items.len() > 1);
        // YAML's items cannot be read apart from their list, so the loader takes them from it.
        if self.splits && only.notation != Notation::Yaml {
            self.stretches = items;
        }
    }

    /// Whether a stretch is one array and `accept` takes each of its items. JSON's are read one at a time, since the
    /// array may be a whole log.
    fn each_item(
        &self,
        source: &Source,
        stretch: Record,
        mut accept: impl FnMut(&Tape, NodeId) -> bool,
    ) -> bool {
        let (mut tape, text) = (Tape::new(source.clone()), &source[..stretch.span.end as usize]);
        let is_end = |at| skip_blank(text, at) == text.len();
        if matches!(stretch.notation, Notation::Yaml | Notation::Python) {
            let first = Loader::new(self, source).parse_next(&mut tape, stretch);
            return first.is_some_and(|(record, is_sound)| is_sound && is_end(record.span.end as usize))
                && tape.kind(Tape::ROOT) == Kind::Array
                && tape.items(Tape::ROOT).all(|item| accept(&tape, item));
        }
        let after = |mark, at: usize| {
            let rest = text[at..].trim_start_matches([' ', '\t', '\r', '\n']).strip_prefix(mark)?;
            Some(text.len() - rest.len())
        };
        let mut next = after('[', skip_blank(text, stretch.span.start as usize));
        let mut end = next;
        while let Some(Some(item_end)) = next.map(|at| tape.read_value(Span::new(at, text.len()))) {
            if !accept(&tape, Tape::ROOT) {
                return false;
            }
            (next, end) = (after(',', item_end), Some(item_end));
        }
        end.and_then(|end| after(']', end)).is_some_and(is_end)
    }

    fn is_response(&self, tape: &Tape, node: NodeId) -> bool {
        let is_own = |key: NodeId| self.own_keys.contains(&tape.hash(key));
        let is_mostly_own =
            || 2 * tape.keys(node).filter(|&key| is_own(key)).count() > tape.keys(node).count();
        !self.reading.keep_responses
            && marker(tape, node, self.has_tools).is_some_and(|key| !(is_own(key) && is_mostly_own()))
    }

    /// Whether the root is a list of responses or calls, with nothing between them but talk.
    fn holds_responses(&self, tape: &Tape) -> bool {
        !self.takes_arrays
            && tape.kind(Tape::ROOT) == Kind::Array
            && tape.items(Tape::ROOT).all(|item| self.is_response(tape, item) || calls::is_talk(tape, item))
            && tape.items(Tape::ROOT).any(|item| self.is_response(tape, item))
    }

    pub fn how(&self, unwrapped: bool) -> HowRead {
        let notation = self.stretches.first().map_or(Notation::Json, |stretch| stretch.notation);
        let wrapper =
            if unwrapped { Some(Wrapper::Responses) } else { self.splits.then_some(Wrapper::Array) };
        HowRead { notation, fenced: self.fenced, wrapper, offer: None, yaml_words: Vec::new() }
    }
}

/// Whether text starts as block YAML does, and has no line that starts as JSON does. JSON after a label is not YAML.
fn looks_like_yaml(body: &str) -> bool {
    if body.starts_with(['{', '[']) {
        return false;
    }
    let first = body
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with('#'))
        .unwrap_or_default();
    first.starts_with("---")
        || first.starts_with("%YAML")
        || (fits!(
            first,
            r#"^(?:- |-$|[^\s\{\["'｛［【“][^:\{"]{0,200}:(?:\s(?!\{(?:"|$))|$)|(?:"[^"]*"|'[^']*'): *$)"#
        ) && !body.lines().any(|line| line.starts_with(['{', '['])))
}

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

    /// Lets `run` put rows on the tape itself, with a sieve that catches those which have to be loaded here.
    pub fn stand_aside(&mut self, run: impl FnOnce(&Sieve)) {
        self.current = None;
        let looks_closer =
            &|tape: &Tape| self.layout.holds_responses(tape) || self.layout.is_response(tape, Tape::ROOT);
        run(&Sieve { keys: &MARKERS_BY_HASH, looks_closer });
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
    fn parse_next(&mut self, tape: &mut Tape, stretch: Record) -> Option<(Record, bool)> {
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
