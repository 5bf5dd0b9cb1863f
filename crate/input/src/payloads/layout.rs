//! Works out where the records of a payloads' text are, and in which notations.

use ajar_engine::{
    fits,
    json::{Kind, NodeId, Notation, Source, Span, Tape, skip_blank},
};
use hashbrown::HashSet;

use super::{Loader, calls, recognise::telling_key};
use crate::{
    notation::{fence, yaml},
    reading::{HowRead, Read, Reading, Wrapper},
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
    /// The schema's top keys. A payload made mostly of them is what the schema describes, however like a response it looks.
    pub own_keys: HashSet<String>,
    pub takes_arrays: bool,
}

impl Layout {
    pub fn new(text: &Source, read: Read, reading: Reading, takes_arrays: bool) -> Self {
        let reading = reading.under(read);
        let parts = if read == Read::Plain { Vec::new() } else { fence::parts(text) };
        let mut layout = Self { reading, fenced: !parts.is_empty(), takes_arrays, ..Self::default() };
        // Outside a fence there is prose, up to a line that starts like JSON.
        let data = |fence::Part { span, is_fenced }| {
            let part = &text[span.bytes()];
            let is_data = is_fenced || part[skip_blank(part, 0)..].starts_with(['{', '[']);
            let skipped = if is_data { 0 } else { part.find("\n{")? };
            Some(Span { start: span.start + skipped as u32, ..span })
        };
        let parts = if parts.is_empty() {
            vec![fence::Part { span: Span::new(0, text.len()), is_fenced: true }]
        } else {
            parts
        };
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
        let (mut items, mut responses, mut is_all_messages) = (Vec::new(), 0, !self.takes_arrays);
        let is_chosen = self.reading.split == Some(true);
        let is_list = self.each_item(text, only, |tape, item| {
            items.push(Record { span: tape.node(item).span(), ..only });
            let is_response = is_all_messages && self.is_response(tape, item);
            responses += usize::from(is_response);
            is_all_messages = is_response || (is_all_messages && calls::is_message(tape, item));
            is_chosen || tape.kind(item) == Kind::Object
        });
        // A conversation is no list of payloads: its calls are taken out of it when it is loaded.
        let is_conversation = is_all_messages && 0 < responses && responses < items.len();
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

    /// Whether the value on the tape has its payloads inside it, so that a [`Loader`] has to find them.
    pub fn wraps_payloads(&self, tape: &Tape) -> bool {
        self.holds_responses(tape) || self.is_response(tape, Tape::ROOT)
    }

    pub(super) fn is_response(&self, tape: &Tape, node: NodeId) -> bool {
        let is_own = |key: NodeId| self.own_keys.contains(tape.text(key));
        let is_mostly_own =
            || 2 * tape.keys(node).filter(|&key| is_own(key)).count() > tape.keys(node).count();
        !self.reading.keep_responses
            && telling_key(tape, node, self.has_tools).is_some_and(|key| !(is_own(key) && is_mostly_own()))
    }

    /// Whether the root is a list of responses or calls, with nothing between them but other messages.
    pub(super) fn holds_responses(&self, tape: &Tape) -> bool {
        !self.takes_arrays
            && tape.kind(Tape::ROOT) == Kind::Array
            && tape
                .items(Tape::ROOT)
                .all(|item| self.is_response(tape, item) || calls::is_message(tape, item))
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
