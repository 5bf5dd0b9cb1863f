//! Applies events to the streams that are open, however their chunks interleave.

use std::collections::{BTreeSet, VecDeque};

use ajar_engine::json::Span;
use hashbrown::HashMap;

use super::{Ending, Event, Family, Part, PartKind, PartUpdate, Stream, Update};
use crate::{payloads::log::Found, routes::Callee};

/// A stream that has had no chunk for this many bytes of text was cut. Rows after its start wait no longer than that.
const MOST_IDLE_BYTES: u32 = 4 << 20;

#[derive(Default)]
pub struct Assembler {
    /// In the order in which they began. Each is known by its number, which counts those that were taken too.
    streams: VecDeque<Assembly>,
    taken: usize,
    /// The numbers of the streams that are open, by family, and by id for those that have one.
    open: HashMap<Family, BTreeSet<usize>>,
    open_by_id: HashMap<(Family, String), usize>,
    /// The stream and the part that each id of a part or a call stands for.
    parts_by_id: HashMap<String, (usize, usize)>,
}

struct Assembly {
    stream: Stream,
    family: Family,
    id: Option<String>,
    by_index: HashMap<String, usize>,
    part_ids: Vec<String>,
    has_ended: bool,
}

/// What a record's events did.
#[derive(Default)]
pub struct Applied {
    /// How many streams began.
    pub opened: usize,
    /// One of them added to a call or an answer.
    pub has_content: bool,
    /// The indexes of those that could only continue a stream, and found it open.
    pub continued: Vec<usize>,
}

impl Assembler {
    /// Applies what a record holds. A call that it has whole takes the place of that call's chunks.
    pub fn apply(&mut self, found: &Found, chunk: Span) -> Applied {
        let (mut applied, before) = (Applied::default(), self.streams.len());
        let needs_a_stream =
            |event: &Event| event.family == Family::Gemini && matches!(event.change, Update::End(_));
        if self.streams.is_empty() && found.events.iter().all(needs_a_stream) {
            return applied;
        }
        let calls = found.payloads.iter().zip(&found.sightings);
        let whole: Vec<_> =
            calls.filter_map(|(payload, seen)| seen.call_id.as_deref().zip(payload.callee())).collect();
        whole.iter().for_each(|(id, callee)| self.supersede(id, callee));
        let whole: HashMap<_, _> = whole.into_iter().collect();
        for (index, event) in found.events.iter().enumerate() {
            let open = match &event.stream {
                Some(id) => self.open_by_id.get(&(event.family, id.clone())).copied(),
                None => self.open.get(&event.family).and_then(BTreeSet::last).copied(),
            };
            let is_alone = self.open.get(&event.family).is_some_and(|numbers| numbers.len() == 1);
            match (&event.change, open) {
                (Update::Begin, _) => {
                    open.into_iter().for_each(|number| self.end(number, Some(Ending::unfinished())));
                    self.begin(event, chunk);
                }
                (Update::Open, None) => drop(self.begin(event, chunk)),
                (Update::Part(update), None) if update.only_continues => {}
                (Update::Part(update), _) => {
                    applied.continued.extend(update.only_continues.then_some(index));
                    applied.has_content |= self.add(event, update, open, chunk);
                    if let Some(PartKind::Call { id: Some(id), .. }) = &update.kind {
                        whole.get(&**id).into_iter().for_each(|callee| self.supersede(id, callee));
                    }
                }
                (Update::End(ending), Some(number)) => {
                    applied.continued.extend((event.family == Family::Gemini).then_some(index));
                    self.end(number, ending.clone());
                }
                // Gemini's last chunk is a whole response unless its stream is open.
                (Update::End(Some(ending)), None) if event.family != Family::Gemini => {
                    let number = self.begin(event, chunk);
                    self.end(number, Some(ending.clone()));
                }
                // An item does not name its response. One that this response lacks belongs to another, if any is open.
                (Update::Superseded, Some(number)) => {
                    let is_kept = |part: &Part| is_alone && matches!(part.kind, Some(PartKind::Call { .. }));
                    let parts = self.streams[number - self.taken].stream.parts.iter_mut();
                    parts.filter(|part| !is_kept(part)).for_each(|part| part.kind = Some(PartKind::Ignored));
                    self.streams[number - self.taken].stream.is_superseded = true;
                    self.end(number, None);
                }
                (Update::Done, Some(number)) if is_alone => self.end(number, None),
                (Update::Open | Update::End(_) | Update::Superseded | Update::Done, _) => {}
            }
        }
        Applied { opened: self.streams.len() - before, ..applied }
    }

    fn begin(&mut self, Event { family, stream: id, .. }: &Event, chunk: Span) -> usize {
        let (number, family, id) = (self.taken + self.streams.len(), *family, id.clone());
        self.open.entry(family).or_default().insert(number);
        self.open_by_id.extend(id.clone().map(|id| ((family, id), number)));
        let stream = Stream {
            first_chunk: chunk,
            last_chunk: chunk,
            parts: Vec::new(),
            latest: 0,
            ending: None,
            is_superseded: false,
        };
        let (by_index, part_ids) = Default::default();
        self.streams.push_back(Assembly { stream, family, id, by_index, part_ids, has_ended: false });
        number
    }

    /// Returns whether that added to a call or an answer.
    fn add(&mut self, event: &Event, update: &PartUpdate, open: Option<usize>, chunk: Span) -> bool {
        let by_id = update.id.as_ref().and_then(|id| self.parts_by_id.get(id)).copied();
        // A part's id may come again in a later stream, where the chunk that starts the part is a new one.
        let by_id =
            by_id.filter(|&(number, _)| update.kind.is_none() || update.is_whole || Some(number) == open);
        let number = match by_id.map(|(number, _)| number).or(open) {
            Some(number) => number,
            None if update.fragment.is_none() && !matches!(update.kind, Some(PartKind::Call { .. })) => {
                return false;
            }
            None => self.begin(event, chunk),
        };
        let Assembly { stream, by_index, part_ids, .. } = &mut self.streams[number - self.taken];
        let is_same = |&index: &usize| !starts_another(&stream.parts[index], update);
        let known =
            by_id.map(|(_, index)| index).or_else(|| by_index.get(&update.index).copied().filter(is_same));
        let index = known.unwrap_or_else(|| {
            stream.parts.push(Part { kind: None, span: chunk, fragments: Vec::new(), is_closed: false });
            by_index.insert(update.index.clone(), stream.parts.len() - 1);
            stream.parts.len() - 1
        });
        let part = &mut stream.parts[index];
        if part.kind.is_none() {
            part.kind.clone_from(&update.kind);
            let call_id = if let Some(PartKind::Call { id, .. }) = &part.kind { id.as_ref() } else { None };
            for id in update.id.iter().chain(call_id) {
                self.parts_by_id.insert(id.clone(), (number, index));
                part_ids.push(id.clone());
            }
        }
        (part.is_closed, stream.last_chunk) = (part.is_closed || update.closes, chunk);
        if part.kind == Some(PartKind::Ignored) {
            return false;
        }
        if let Some(fragment) = &update.fragment {
            // Some servers send a call's name and all of its arguments once more at the end.
            let is_repeat = (update.is_whole || matches!(update.kind, Some(PartKind::Call { .. })))
                && part.fragments.iter().flat_map(|earlier| earlier.text.bytes()).eq(fragment.text.bytes());
            if update.is_whole && !is_repeat {
                part.fragments.clear();
            }
            part.fragments.extend((!is_repeat).then(|| fragment.clone()));
            stream.latest = index;
        }
        stream.latest = stream.latest.max(if known.is_none() { index } else { 0 });
        update.fragment.is_some() || matches!(update.kind, Some(PartKind::Call { .. }))
    }

    fn end(&mut self, number: usize, ending: Option<Ending>) {
        let assembly = &mut self.streams[number - self.taken];
        (assembly.has_ended, assembly.stream.ending) = (true, ending);
        self.open.entry(assembly.family).or_default().remove(&number);
        if let Some(id) = assembly.id.take() {
            self.open_by_id.remove(&(assembly.family, id));
        }
        for id in assembly.part_ids.drain(..) {
            if self.parts_by_id.get(&id).is_some_and(|place| place.0 == number) {
                self.parts_by_id.remove(&id);
            }
        }
    }

    /// A call has come whole, so the chunks of it are not to be judged too.
    fn supersede(&mut self, id: &str, called: &Callee) {
        let Some(&(number, index)) = self.parts_by_id.get(id) else { return };
        let part = &mut self.streams[number - self.taken].stream.parts[index];
        if matches!(&part.kind, Some(PartKind::Call { callee, .. }) if callee.name == called.name) {
            part.kind = Some(PartKind::Ignored);
        }
    }

    /// The stream that began first, once it has ended. `position` is how far the text is read, or nothing at its end.
    pub fn take_oldest(&mut self, position: Option<u32>) -> Option<Stream> {
        let oldest = self.streams.front()?;
        if !oldest.has_ended {
            if position.is_some_and(|position| position - oldest.stream.last_chunk.end < MOST_IDLE_BYTES) {
                return None;
            }
            // A Gemini response that was shortened by hand has neither an id nor an ending.
            let is_shortened =
                oldest.family == Family::Gemini && oldest.id.is_none() && oldest.stream.is_prose();
            self.end(self.taken, (!is_shortened).then(Ending::unfinished));
        }
        self.taken += 1;
        self.streams.pop_front().map(|assembly| assembly.stream)
    }

    pub fn oldest_start(&self) -> Option<usize> {
        self.streams.front().map(|oldest| oldest.stream.first_chunk.start as usize)
    }

    /// Takes the text to have lost its first `bytes`.
    pub fn drop_text(&mut self, bytes: u32) {
        for Assembly { stream, .. } in &mut self.streams {
            (stream.first_chunk, stream.last_chunk) =
                (stream.first_chunk.back(bytes), stream.last_chunk.back(bytes));
            for part in &mut stream.parts {
                part.span = part.span.back(bytes);
                part.fragments.iter_mut().for_each(|fragment| fragment.span = fragment.span.back(bytes));
            }
        }
    }
}

/// Whether a chunk starts a new call at the index of an earlier part, as servers do that give every call the index 0.
fn starts_another(part: &Part, update: &PartUpdate) -> bool {
    match (&part.kind, &update.kind) {
        (Some(PartKind::Call { callee, id }), Some(PartKind::Call { callee: next, id: next_id })) => {
            callee != next || (next_id.is_some() && id != next_id) || (part.is_closed && !update.is_whole)
        }
        (Some(_), Some(PartKind::Call { .. })) => !update.is_whole,
        _ => false,
    }
}
