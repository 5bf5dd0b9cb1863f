//! What one record holds, with each call once.

use ajar_engine::json::{Span, Tape, Value};
use hashbrown::{HashMap, HashSet};

use super::stream::Event;
use crate::payloads::{Payload, Skip, Target};

#[derive(Default)]
pub struct Found {
    pub payloads: Vec<Payload>,
    /// One for each payload.
    pub sightings: Vec<Sighting>,
    /// What it adds to streams.
    pub events: Vec<Event>,
    /// What it is, should it give no row.
    pub skip: Option<Skip>,
    /// Something in it is of a known shape.
    pub has_a_shape: bool,
    /// What it is a part of.
    pub whole: Option<Whole>,
    pub was_parsed: bool,
    /// For a list whose items are records, how many there are, and which of them give no row.
    pub items: usize,
    pub skipped_items: Vec<(Span, Skip)>,
}

/// Something that is spread over several records.
#[derive(Clone, PartialEq, Eq)]
pub enum Whole {
    /// By its id.
    Trace(String),
    List,
}

/// Where a payload was seen.
#[derive(Clone, Default)]
pub struct Sighting {
    /// The id that the API gave to the call.
    pub call_id: Option<String>,
    /// A hash of the keys that lead to it.
    pub path: u32,
    /// Its record is little more than this call.
    pub is_an_event: bool,
    /// It is quoted by its result, or by the news that it has ended.
    pub is_quoted: bool,
    /// The index of an event. If that finds its stream open, this is a part of the stream and no payload of its own.
    pub unless_continued: Option<usize>,
    /// The API says that it was written to its end.
    pub is_complete: bool,
}

/// The copies of one call, or of one answer.
#[derive(Default)]
struct Copies<'a> {
    kept: usize,
    ids: HashSet<&'a str>,
    by_path: HashMap<u32, usize>,
}

impl Found {
    pub fn of(payload: Payload) -> Self {
        Self { payloads: vec![payload], sightings: vec![Sighting::default()], ..Self::default() }
    }

    pub fn skipped(skip: Skip) -> Self {
        Self { skip: Some(skip), ..Self::default() }
    }

    pub fn clear(&mut self) {
        self.payloads.clear();
        self.sightings.clear();
        self.events.clear();
        self.skipped_items.clear();
        (self.skip, self.has_a_shape, self.whole, self.was_parsed, self.items) = Default::default();
    }

    pub fn add(&mut self, payload: Payload, sighting: Sighting) {
        self.payloads.push(payload);
        self.sightings.push(sighting);
    }

    /// Adds what one item of a list holds.
    pub fn add_item(&mut self, span: Span, item: &mut Self) {
        self.items += 1;
        if item.payloads.is_empty() && item.events.is_empty() {
            self.skipped_items.push((span, item.skip.unwrap_or(Skip::Other)));
        }
        self.payloads.append(&mut item.payloads);
        self.sightings.append(&mut item.sightings);
        self.events.append(&mut item.events);
    }

    /// Of the payloads from `from` on, keeps those that are marked.
    pub fn retain(&mut self, from: usize, is_kept: &[bool]) {
        let all: Vec<_> = self.payloads.drain(from..).zip(self.sightings.drain(from..)).collect();
        for ((payload, sighting), _) in all.into_iter().zip(is_kept).filter(|(_, is_kept)| **is_kept) {
            self.add(payload, sighting);
        }
    }

    /// Two equal calls are one if they have one id. Without ids to go by, they are one if different keys lead to them,
    /// and two if they are neighbours in a list.
    pub fn drop_repeats(&mut self, tape: &Tape) {
        if self.payloads.len() < 2 {
            return;
        }
        let mut seen = HashMap::<(&Target, Option<Value>, Option<&str>), Copies>::new();
        let mut is_kept = Vec::new();
        for (payload, sighting) in self.payloads.iter().zip(&self.sightings) {
            let value = payload.value().map(|node| Value { tape, node });
            if value.is_none() && payload.sent.is_none() {
                is_kept.push(true);
                continue;
            }
            let copies = seen.entry((&payload.target, value, payload.sent.as_deref())).or_default();
            let here = copies.by_path.entry(sighting.path).or_default();
            *here += 1;
            let is_elsewhere = *here <= copies.kept;
            let is_repeat = match &sighting.call_id {
                Some(id) => !copies.ids.insert(id) || (is_elsewhere && copies.ids.len() <= copies.kept),
                None => is_elsewhere,
            };
            copies.kept += usize::from(!is_repeat);
            is_kept.push(!is_repeat);
        }
        drop(seen);
        if is_kept.contains(&false) {
            self.retain(0, &is_kept);
        }
    }
}
