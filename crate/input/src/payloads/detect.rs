//! Decides whether a text is a log or a run of payloads, by a vote of its first records.

use std::cell::LazyCell;

use ajar_engine::{
    fits,
    json::{NodeId, Notation, Source, Tape},
};

use super::{
    Form, Layout, Loader, Payload, Record, lines,
    log::{is_envelope_key, is_stamped},
};
use crate::routes::Schemas;

/// Only the records that start within this many bytes have a vote.
const SAMPLE_BYTES: usize = 256 << 10;
/// Without tools, the vote ends after this many, or once payloads are ahead after `SHORT_SAMPLE_BYTES`.
const MOST_VOTES: usize = 7;
const SHORT_SAMPLE_BYTES: usize = 2 << 10;

#[derive(Clone, Copy, PartialEq)]
enum Vote {
    Payload,
    Log,
    /// It holds a call to one of the tools, which settles it.
    KnownCall,
    /// It has a time or a level, and nothing else to go by.
    Stamped,
    None,
}

/// `log` reads the text as a log. If it `may_be_yaml`, only the values on lines that YAML would not nest have a vote.
pub fn is_log(log: &Layout, text: &Source, schemas: &dyn Schemas, may_be_yaml: bool) -> bool {
    if schemas.takes_arrays() && fits!(text.get(..64).unwrap_or(text), r#"^\s*\[\s*[\[\{"]"#) {
        return false;
    }
    let (mut loader, mut tape) = (Loader::new(log, text, schemas), Tape::new(text.clone()));
    tape.skips_inner_spans = true;
    let (mut votes, mut from, has_tools) = (Votes::default(), 0, schemas.routes().has_tools());
    // Prose around a fence may quote JSON, which does not make it a line of a log.
    let sample = &text.as_bytes()[..text.len().min(SAMPLE_BYTES)];
    let is_markdown =
        LazyCell::new(|| sample.starts_with(b"```") || memchr::memmem::find(sample, b"\n```").is_some());
    while from < SAMPLE_BYTES
        && (has_tools || !votes.are_enough(from))
        && let Some((record, is_sound)) = loader.parse_from(&mut tape, from)
    {
        from = record.span.end as usize;
        let start = record.span.start as usize;
        let is_nested = || text[..start].rsplit('\n').next().is_some_and(|line| line.starts_with([' ', '-']));
        if record.form == Form::Text
            && !may_be_yaml
            && fits!(&text[record.span.bytes()], r"^\W?(?:\d{2,4}[\-:/]\d\d|INFO|DEBUG|WARN|ERROR)")
        {
            votes.stamped_lines += 1;
        }
        if !is_sound || !matches!(record.form, Form::Value(_)) || (may_be_yaml && is_nested()) {
            continue;
        }
        let has_prefix = !may_be_yaml && !lines::prefix(text, start).is_empty();
        match vote(&mut loader, &mut tape, record, Tape::ROOT, schemas) {
            Vote::KnownCall => return true,
            _ if has_prefix && !*is_markdown => votes.add(Vote::Log),
            vote => votes.add(vote),
        }
    }
    votes.are_for_a_log(has_tools)
}

/// The same for a text in YAML, whose first document stands for the rest.
pub fn is_yaml_log(layout: &Layout, text: &Source, schemas: &dyn Schemas) -> bool {
    let Some(&(mut first)) = layout.data().next().filter(|first| first.notation == Notation::Yaml) else {
        return false;
    };
    let sample = text.as_bytes()[first.span.bytes()].get(..SAMPLE_BYTES);
    if let Some(item) = sample.and_then(|sample| memchr::memmem::rfind(sample, b"\n-")) {
        first.span.end = first.span.start + item as u32;
    }
    let (mut loader, mut tape) = (Loader::new(layout, text, schemas), Tape::new(text.clone()));
    let Some((record, true)) = loader.parse_next(&mut tape, first) else { return false };
    let items: Vec<_> = tape.items(Tape::ROOT).filter(|_| !schemas.takes_arrays()).collect();
    let mut votes = Votes::default();
    for node in if items.is_empty() { vec![Tape::ROOT] } else { items } {
        match vote(&mut loader, &mut tape, record, node, schemas) {
            Vote::KnownCall => return true,
            vote => votes.add(vote),
        }
    }
    votes.are_for_a_log(schemas.routes().has_tools())
}

fn vote(loader: &mut Loader, tape: &mut Tape, record: Record, node: NodeId, schemas: &dyn Schemas) -> Vote {
    let routes = schemas.routes();
    let own_keys = || tape.members(node).filter(|member| schemas.declares(routes.picked, member.name));
    // Invented keys cannot undo any but the first of these signs, so they never turn a payload into a log's record.
    let is_mostly_own = 2 * own_keys().count() > tape.keys(node).count();
    let has_own_key = own_keys().any(|member| !is_envelope_key(member.name));
    let is_own_message = ["role", "content"].iter().all(|name| own_keys().any(|member| member.name == *name));
    if is_mostly_own
        || is_own_message
        || (has_own_key && (!routes.has_tools() || (routes.is_settled && !is_stamped(tape, node))))
    {
        return Vote::Payload;
    }
    let found = loader.search(tape, record, node);
    match found.payloads.iter().filter_map(Payload::callee).any(|callee| routes.knows(&callee.name)) {
        true => Vote::KnownCall,
        false if found.has_a_shape => Vote::Log,
        false if is_stamped(tape, node) => Vote::Stamped,
        false if routes.is_settled => Vote::Payload,
        false => Vote::None,
    }
}

#[derive(Default)]
struct Votes {
    payload: usize,
    log: usize,
    stamped: usize,
    /// Lines that start with a time or a level, and have no value.
    stamped_lines: usize,
}

impl Votes {
    fn add(&mut self, vote: Vote) {
        self.payload += usize::from(vote == Vote::Payload);
        self.log += usize::from(vote == Vote::Log);
        self.stamped += usize::from(vote == Vote::Stamped);
    }

    fn are_enough(&self, bytes_read: usize) -> bool {
        self.payload + self.log >= MOST_VOTES || (self.payload > self.log && bytes_read > SHORT_SAMPLE_BYTES)
    }

    /// A tie goes to payloads, which are judged whole.
    fn are_for_a_log(&self, has_tools: bool) -> bool {
        self.log > self.payload
            || (self.payload == 0 && ((has_tools && self.stamped > 0) || self.stamped_lines > 1))
    }
}
