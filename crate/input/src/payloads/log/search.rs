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
const LEVELS_PER_STRING: u16 = 20;

pub struct Search<'a> {
    pub(super) tape: &'a mut Tape,
    pub(super) schemas: &'a dyn Schemas,
    pub(super) found: &'a mut Found,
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
    pub depth: u16,
    /// The same with lists and strings, for the limit.
    pub levels: u16,
    /// The object that it is directly inside.
    pub parent: Option<NodeId>,
    /// The id that this object has, which may be a call's.
    pub parent_id: Option<NodeId>,
    pub batch_id: Option<NodeId>,
    pub chunk: Option<PossibleChunk>,
    /// A call here is quoted by its result, or by the news that it has ended.
    pub is_quoted: bool,
    /// It is inside the record of a tool's result, so whatever is named as a result is that.
    pub hides_results: bool,
}

impl<'a> Search<'a> {
    /// What is found replaces what `found` holds.
    pub fn new(tape: &'a mut Tape, schemas: &'a dyn Schemas, found: &'a mut Found) -> Self {
        found.clear();
        Self { tape, schemas, found, prose_after: None }
    }

    /// `around` gives the text before and after the record on its line.
    pub fn record<'text>(
        mut self,
        node: NodeId,
        reading: &Reading,
        around: impl FnOnce() -> (&'text str, &'text str),
    ) {
        if !self.follow_pointers(node, reading) {
            self.visit(node, Place::default());
        }
        let gives_something = !self.found.payloads.is_empty() || !self.found.events.is_empty();
        self.found.has_a_shape = gives_something || self.found.skip > Some(Skip::Other);
        if !self.found.has_a_shape {
            self.shapeless(node, around());
        }
        if self.found.payloads.is_empty()
            && self.found.events.is_empty()
            && self.found.skip != Some(Skip::ToolResult)
        {
            self.loose_answers(node);
        }
        self.found.drop_repeats(self.tape);
        if !self.found.payloads.is_empty() {
            let context = self.tape.get(node, "context").unwrap_or(node);
            self.found.whole =
                identifier(self.tape, any_of(self.tape, context, &["trace_id", "traceId"])).map(Whole::Trace);
        }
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
        self.found.add(payload, Sighting { path: place.path, is_quoted: place.is_quoted, ..sighting });
    }

    pub(super) fn visit(&mut self, node: NodeId, place: Place) {
        let place = Place { levels: place.levels + 1, ..place };
        match self.tape.kind(node) {
            Kind::Object | Kind::Array if usize::from(place.levels) > MAX_NESTING => {
                let too_deep = Payload::unjudged(self.tape.node(node).span(), Problem::TooDeep);
                self.add(too_deep, Sighting::default(), place);
            }
            Kind::Object => self.object(&Fields::of(self.tape, node), place),
            Kind::Array => {
                let (mut items, from) = (self.tape.cursor(node, Kind::Array), self.found.payloads.len());
                while let Some(item) = items.item(self.tape) {
                    self.visit(item, place);
                }
                if place.key == Some(Field::Output) {
                    self.drop_commentary(from);
                }
            }
            Kind::String if may_hold_json(self.tape, node) => self.string(node, place),
            _ => {}
        }
    }

    /// A string is read as lines of a log.
    fn string(&mut self, node: NodeId, place: Place) {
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

    pub(super) fn object(&mut self, fields: &Fields, mut place: Place) {
        // Most objects are only on the way to something, or are none of Ajar's business.
        let is_on_the_way =
            fields.has_only(&[Field::Id, Field::Choices, Field::Call, Field::Function, Field::Stamp]);
        if is_on_the_way && !matches!(place.key, Some(Field::Call | Field::Choices)) {
            return self.members(fields, place, |_, _| true);
        }
        place.batch_id = fields.get(Field::BatchId).or(place.batch_id);
        if self.stream_chunk(fields, place) || self.call(fields, place) || self.failure(fields, place) {
            return;
        }
        place.is_quoted |= tells_of_an_end(fields.kind(self.tape));
        if self.unsearched(fields, place) {
            return;
        }
        let (from, chunk) = (self.found.payloads.len(), PossibleChunk::of(self.tape, fields, place));
        place.chunk = chunk.or(place.chunk);
        if !self.answer(fields, place) {
            self.members(fields, place, |_, _| true);
        }
        self.apply_ending(fields, place, from);
        chunk.into_iter().for_each(|chunk| self.end_chunk(chunk, fields, from));
    }

    /// Visits the values of an object's wanted keys.
    pub(super) fn members(
        &mut self,
        fields: &Fields,
        place: Place,
        is_wanted: impl Fn(Option<Field>, &str) -> bool,
    ) {
        if fields.has(Field::ToolResult) {
            self.note(Skip::ToolResult);
        }
        let mut keys = self.tape.cursor(fields.node, Kind::Object);
        while let Some(key) = keys.key(self.tape) {
            let value = value_of(key);
            if !self.tape.kind(value).is_container() && !may_hold_json(self.tape, value) {
                continue;
            }
            let (field, name) = (Field::of(self.tape, key), self.tape.text(key));
            match field {
                _ if !is_wanted(field, name) => {}
                Some(Field::ToolResult | Field::Schema | Field::Instructions) => {}
                Some(Field::Output | Field::Result | Field::Content | Field::Text) if place.hides_results => {
                }
                // Counts of tokens, as a rule.
                None if self.tape.kind(value) == Kind::Object
                    && self.tape.children(value).all(|count| self.tape.kind(count).is_number()) => {}
                None if name == "prompt"
                    && self.tape.string(value).is_some_and(|text| !text.starts_with(['{', '['])) => {}
                Some(Field::Attributes) => {
                    let plain = attributes::as_object(self.tape, value);
                    self.visit(plain, self.inside(fields, key, field, place));
                }
                _ => self.visit(value, self.inside(fields, key, field, place)),
            }
        }
    }

    /// The place of the value of one of an object's keys.
    pub(super) fn inside(&self, fields: &Fields, key: NodeId, field: Option<Field>, place: Place) -> Place {
        Place {
            key: field,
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

fn may_hold_json(tape: &Tape, node: NodeId) -> bool {
    tape.kind(node) == Kind::String && tape.content(node).bytes().contains(&b'{')
}

/// Whether a type says that something has ended which an earlier record began, as `item.completed` does.
fn tells_of_an_end(kind: &str) -> bool {
    kind.starts_with("finish")
        || kind.ends_with("-finish")
        || matches!(kind, "item.completed" | "item.updated")
}
