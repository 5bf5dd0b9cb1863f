//! Goes through a record, and asks of each object what it is.

use ajar_engine::{
    json::{Kind, MAX_NESTING, NodeId, Tape, value_of},
    report::Problem,
};

use super::{
    Found, Sighting, Whole, attributes,
    fields::{Field, Fields, any_of, identifier},
    stream::PossibleChunk,
};
use crate::{
    payloads::{Payload, Skip, lines::Openers},
    reading::Reading,
    routes::Schemas,
};

/// A step into a string counts as this many levels of nesting, since the string's content is copied.
const LEVELS_PER_STRING: usize = 20;

pub struct Search<'a> {
    pub(super) tape: &'a mut Tape,
    pub(super) schemas: &'a dyn Schemas,
    pub(super) found: Found,
    /// How many payloads there were when prose was last met.
    pub(super) prose_after: Option<usize>,
}

/// What the way down to a value says about it.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    /// The key that it, or its list, is the value of.
    pub key: Option<Field>,
    pub key_node: Option<NodeId>,
    /// The key above that one.
    pub outer_key: Option<Field>,
    /// See [`Sighting::path`].
    pub path: u32,
    /// How many objects it is inside.
    pub depth: usize,
    /// The same with lists and strings, for the limit.
    pub levels: usize,
    /// The object that it is directly inside.
    pub parent: Option<NodeId>,
    /// The id that this object has, which may be a call's.
    pub parent_id: Option<NodeId>,
    pub batch_id: Option<NodeId>,
    pub chunk: Option<PossibleChunk>,
    pub is_in_a_result: bool,
}

impl<'a> Search<'a> {
    pub fn new(tape: &'a mut Tape, schemas: &'a dyn Schemas) -> Self {
        Self { tape, schemas, found: Found::default(), prose_after: None }
    }

    /// `prefix` gives the text before the record on its line.
    pub fn record<'text>(
        mut self,
        node: NodeId,
        reading: &Reading,
        prefix: impl FnOnce() -> &'text str,
    ) -> Found {
        if !self.follow_pointers(node, reading) {
            self.visit(node, Place::default());
        }
        let gives_something = !self.found.payloads.is_empty() || !self.found.events.is_empty();
        self.found.has_a_shape = gives_something || self.found.skip > Some(Skip::Other);
        if !self.found.has_a_shape {
            self.shapeless(node, prefix());
        }
        self.found.drop_repeats(self.tape);
        if !self.found.payloads.is_empty() {
            let context = self.tape.get(node, "context").unwrap_or(node);
            self.found.whole =
                identifier(self.tape, any_of(self.tape, context, &["trace_id", "traceId"])).map(Whole::Trace);
        }
        self.found
    }

    pub(super) fn note(&mut self, skip: Skip) {
        self.found.skip = self.found.skip.max(Some(skip));
        if skip == Skip::Prose {
            self.prose_after = Some(self.found.payloads.len());
        }
    }

    /// Adds a payload, which goes by its batch row's id if it is in one.
    pub(super) fn add(&mut self, mut payload: Payload, sighting: Sighting, place: Place) {
        payload.id = identifier(self.tape, place.batch_id).or(payload.id);
        self.found
            .add(payload, Sighting { path: place.path, is_in_a_result: place.is_in_a_result, ..sighting });
    }

    pub(super) fn visit(&mut self, node: NodeId, place: Place) {
        let place = Place { levels: place.levels + 1, ..place };
        match self.tape.kind(node) {
            Kind::Object | Kind::Array if place.levels > MAX_NESTING => {
                let too_deep = Payload::unjudged(self.tape.node(node).span(), Problem::TooDeep);
                self.add(too_deep, Sighting::default(), place);
            }
            Kind::Object => self.object(node, place),
            Kind::Array => {
                let (mut items, from) = (self.tape.cursor(node, Kind::Array), self.found.payloads.len());
                while let Some(item) = items.item(self.tape) {
                    self.visit(item, place);
                }
                if place.key == Some(Field::Output) {
                    self.drop_commentary(from);
                }
            }
            Kind::String if self.tape.size(node).1 > 2 => self.string(node, place),
            _ => {}
        }
    }

    /// A string is read as lines of a log.
    fn string(&mut self, node: NodeId, place: Place) {
        if memchr::memchr(b'{', self.tape.content(node).bytes()).is_none() {
            return;
        }
        let (mut held, mut from) = (self.tape.held(node), 0);
        let place = Place { levels: place.levels + LEVELS_PER_STRING, ..place };
        while from < held.text().len() {
            from = match Openers::default().find(held.text(), from) {
                Err(line_end) => line_end + 1,
                Ok(start) => match self.tape.push_held_from(&mut held, start) {
                    Some((value, end)) => {
                        self.visit(value, place);
                        end
                    }
                    None => self.broken_in_string(&mut held, start, place),
                },
            };
        }
    }

    fn object(&mut self, node: NodeId, mut place: Place) {
        let fields = Fields::of(self.tape, node);
        place.batch_id = fields.get(Field::BatchId).or(place.batch_id);
        if self.stream_chunk(&fields, place) || self.call(&fields, place) || self.failure(&fields, place) {
            return;
        }
        match self.unsearched(&fields, place) {
            Some(Skip::ToolResult) => {
                self.note(Skip::ToolResult);
                self.members(&fields, Place { is_in_a_result: true, ..place }, |key| {
                    key == Some(Field::Call)
                });
            }
            Some(skip) => self.note(skip),
            None => {
                let (from, chunk) = (self.found.payloads.len(), PossibleChunk::of(self.tape, &fields, place));
                place.chunk = chunk.or(place.chunk);
                if !self.answer(&fields, place) {
                    self.members(&fields, place, |_| true);
                }
                self.apply_ending(&fields, place, from);
                chunk.into_iter().for_each(|chunk| self.end_chunk(chunk, &fields, from));
            }
        }
    }

    /// Visits the values of an object's wanted keys.
    pub(super) fn members(
        &mut self,
        fields: &Fields,
        place: Place,
        is_wanted: impl Fn(Option<Field>) -> bool,
    ) {
        let mut keys = self.tape.cursor(fields.node, Kind::Object);
        while let Some(key) = keys.key(self.tape) {
            let value = value_of(key);
            if !matches!(self.tape.kind(value), Kind::Object | Kind::Array | Kind::String) {
                continue;
            }
            match Field::of(self.tape, key) {
                field if !is_wanted(field) => {}
                Some(Field::ToolResult) => self.note(Skip::ToolResult),
                Some(Field::Schema | Field::Instructions) => {}
                Some(Field::Attributes) => {
                    let plain = attributes::as_object(self.tape, value);
                    self.visit(plain, self.inside(fields, key, place));
                }
                _ => self.visit(value, self.inside(fields, key, place)),
            }
        }
    }

    /// The place of the value of one of an object's keys.
    pub(super) fn inside(&self, fields: &Fields, key: NodeId, place: Place) -> Place {
        Place {
            key: Field::of(self.tape, key),
            key_node: Some(key),
            outer_key: place.key,
            path: place.path.rotate_left(5) ^ self.tape.hash(key),
            depth: place.depth + 1,
            parent: Some(fields.node),
            parent_id: fields.first(&[Field::CallId, Field::Id]),
            ..place
        }
    }
}
