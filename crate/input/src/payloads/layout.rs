//! Works out whether a text is a log, where its records are, and in which notations.

use ajar_engine::{
    fits,
    json::{Kind, NodeId, Notation, Source, Span, Tape, skip_blank},
};

use super::{Loader, decode::SUBSTITUTE, detect};
use crate::{
    notation::{fence, yaml},
    reading::{HowRead, Reading, Wrapper},
    routes::Schemas,
};

/// One payload as it is written, or one entry of a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    pub span: Span,
    pub form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Value(Notation),
    /// A line with no value in it.
    Text,
    /// The end of a text that stops between two items of a list.
    Cut,
    /// A stream that has been assembled, by its index in the [`Ledger`](super::Ledger). Its span is its first chunk's.
    Stream(u32),
}

/// A part of the text in one notation, with any number of records.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    pub span: Span,
    pub notation: Notation,
    pub between: Between,
}

/// What a stretch may have between its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Between {
    Blanks,
    /// Lines of prose, as around a fence.
    Prose,
    /// Any text, on a value's own line too, as in a log.
    Anything,
}

/// Where the records are, and what may be done with them.
#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub(super) stretches: Vec<Stretch>,
    pub(super) reading: Reading,
    pub(super) fenced: bool,
    /// The text is one array, and each item is a record.
    pub(super) splits: bool,
    pub is_log: bool,
}

impl Layout {
    pub fn new(text: &Source, reading: Reading, finds_fences: bool, schemas: &dyn Schemas) -> Self {
        if let Some(log) = Self::of_log_lines(text, &reading, schemas) {
            return log;
        }
        let parts = if finds_fences { fence::parts(text) } else { Vec::new() };
        let mut layout = Self { reading, fenced: !parts.is_empty(), ..Self::default() };
        let whole =
            parts.is_empty().then_some(fence::Part { span: Span::new(0, text.len()), is_fenced: true });
        parts.into_iter().chain(whole).for_each(|part| layout.add_stretches(text, part));
        layout.is_log =
            layout.reading.is_log().unwrap_or_else(|| detect::is_yaml_log(&layout, text, schemas));
        layout.split(text, schemas);
        layout
    }

    /// The layout of a log in JSON or Python literals, if the text is one.
    pub fn of_log_lines(text: &Source, reading: &Reading, schemas: &dyn Schemas) -> Option<Self> {
        let notation = reading.payloads.unwrap_or(Notation::Json);
        if notation == Notation::Yaml || reading.is_log() == Some(false) {
            return None;
        }
        let stretch = Stretch { span: Span::new(0, text.len()), notation, between: Between::Anything };
        let log =
            Self { stretches: vec![stretch], reading: reading.clone(), is_log: true, ..Self::default() };
        let may_be_yaml = reading.payloads.is_none() && looks_like_yaml(&text[skip_blank(text, 0)..]);
        ((reading.is_log().is_some() && !may_be_yaml) || detect::is_log(&log, text, schemas, may_be_yaml))
            .then_some(log)
    }

    fn add_stretches(&mut self, text: &str, fence::Part { span, is_fenced }: fence::Part) {
        let body = &text[skip_blank(&text[..span.end as usize], span.start as usize)..span.end as usize];
        let chosen = self.reading.payloads;
        let notation = chosen.unwrap_or(if is_fenced && looks_like_yaml(body) {
            Notation::Yaml
        } else {
            Notation::Json
        });
        if !is_fenced || notation != Notation::Yaml {
            let between = if is_fenced { Between::Blanks } else { Between::Prose };
            return self.stretches.extend((!body.is_empty()).then_some(Stretch { span, notation, between }));
        }
        for span in yaml::documents(text, span) {
            let is_json = chosen.is_none() && text[span.bytes()].trim_start().starts_with(['{', '[']);
            let notation = if is_json { Notation::Json } else { notation };
            self.stretches.push(Stretch { span, notation, between: Between::Blanks });
        }
    }

    /// The stretches that are meant to hold values.
    pub(super) fn data(&self) -> impl DoubleEndedIterator<Item = &Stretch> {
        self.stretches.iter().filter(|stretch| stretch.between != Between::Prose)
    }

    fn split(&mut self, text: &Source, schemas: &dyn Schemas) {
        let (Some(&only), None) = (self.data().next(), self.data().nth(1)) else { return };
        let starts_a_list = text[skip_blank(text, only.span.start as usize)..].starts_with(['[', '-']);
        if !starts_a_list || !(self.is_log || self.reading.split.unwrap_or(!schemas.takes_arrays())) {
            return;
        }
        let (mut items, is_chosen) = (Vec::new(), self.is_log || self.reading.split == Some(true));
        let is_list = self.each_item(text, schemas, only, |tape, item| {
            items.push(Stretch { span: tape.node(item).span(), ..only });
            is_chosen || tape.kind(item) == Kind::Object
        });
        self.splits = is_list && (is_chosen || items.len() > 1);
        // YAML's items cannot be read apart from their list, so the loader takes them from it.
        if self.splits && only.notation != Notation::Yaml {
            let at = self.stretches.partition_point(|stretch| stretch.span.start < only.span.start);
            self.stretches.splice(at..=at, items);
        }
    }

    /// Whether a stretch is one array and `accept` takes each of its items. JSON's are read one at a time, since the
    /// array may be a whole log.
    fn each_item(
        &self,
        source: &Source,
        schemas: &dyn Schemas,
        stretch: Stretch,
        mut accept: impl FnMut(&Tape, NodeId) -> bool,
    ) -> bool {
        let (mut tape, text) = (Tape::new(source.clone()), &source[..stretch.span.end as usize]);
        let is_end = |at| skip_blank(text, at) == text.len();
        if matches!(stretch.notation, Notation::Yaml | Notation::Python) {
            let first = Loader::new(self, source, schemas).parse_next(&mut tape, stretch);
            return first.is_some_and(|(record, is_sound)| is_sound && is_end(record.span.end as usize))
                && tape.kind(Tape::ROOT) == Kind::Array
                && tape.items(Tape::ROOT).all(|item| accept(&tape, item));
        }
        // An item with bytes that could not be decoded is still an item.
        if text.contains(SUBSTITUTE) {
            tape = Tape::new(text.replace(SUBSTITUTE, "?"));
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

    pub fn how(&self) -> HowRead {
        let notation = self.data().next().map_or(Notation::Json, |stretch| stretch.notation);
        let wrapper = if self.is_log { Some(Wrapper::Log) } else { self.splits.then_some(Wrapper::Array) };
        HowRead {
            notation,
            fenced: self.fenced,
            unread_lines: 0,
            wrapper,
            offer: None,
            yaml_words: Vec::new(),
        }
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
