//! The compiled form of one subschema: its keywords, grouped by the kind of value they speak of.

use std::cell::OnceCell;

use super::{Choices, Force, Location, Matcher, Pattern, ResourceId, SchemaId, gate::Gates};
use crate::{
    format::Format,
    json::{Decimal, Kind, Name, Node, NodeId, Tape, Text},
};

#[derive(Debug, Default)]
pub struct Subschema {
    pub location: Location,
    pub resource: ResourceId,
    pub types: Types,
    /// The kinds of value that might pass, going by its own keywords and those that apply with it.
    pub kinds: Types,
    /// The kinds of value for which `type` is the only thing to check.
    pub plain_for: Types,
    /// The kinds of value for which there is also the keywords for that kind, a scalar's choices, and nothing else.
    pub simple_for: Types,
    /// The subschema that this one merely refers to, if the evaluator may go straight there.
    pub alias_of: Option<SchemaId>,
    /// By [`Kind::index`]: itself, or the subschema to which it leaves all judging of that kind of value.
    pub stands_for: [SchemaId; 8],
    /// `null` passes whatever the keywords say.
    pub admits_null: bool,
    /// The schema `false`.
    pub never: bool,
    /// Draft 4 does not count `1.0` as an integer.
    pub strict_integers: bool,
    pub force: Option<Force>,
    /// `const` and `enum`.
    pub choices: Vec<Choices>,
    pub number: Vec<NumberRule>,
    pub string: Option<Box<StringRules>>,
    pub array: Option<Box<ArrayRules>>,
    pub object: Option<Box<ObjectRules>>,
    /// Subschemas that apply to the same value, in the order they are evaluated.
    pub in_place: Vec<InPlace>,
    pub unevaluated_items: Option<SchemaId>,
    pub unevaluated_properties: Option<SchemaId>,
}

/// A set of [`Kind`]s. `number` is both kinds of number, and `integer` the one written without a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Types(pub u8);

impl Types {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(127);
    pub const NAMES: [(&str, u8); 7] = [
        ("object", Kind::Object as u8),
        ("array", Kind::Array as u8),
        ("string", Kind::String as u8),
        ("number", Kind::Integer as u8 | Kind::Decimal as u8),
        ("integer", Kind::Integer as u8),
        ("boolean", Kind::Boolean as u8),
        ("null", Kind::Null as u8),
    ];

    #[inline(always)]
    pub fn has(self, kind: Kind) -> bool {
        self.0 & kind as u8 != 0
    }

    /// None for any word but a type's name.
    pub fn named(name: &str) -> Self {
        let is_it = |known: &str| {
            known.len() == name.len() && known.as_bytes()[0] == name.as_bytes()[0] && known == name
        };
        Self(Self::NAMES.iter().find(|known| is_it(known.0)).map_or(0, |known| known.1))
    }

    pub fn within(self, other: Self) -> bool {
        self.0 & !other.0 & !(Kind::Decimal as u8) == 0
    }

    pub fn names(self) -> Vec<&'static str> {
        let mut left = self.0;
        let take = |&(name, bits): &(&'static str, u8)| {
            (left & bits == bits).then(|| {
                left &= !bits;
                name
            })
        };
        Self::NAMES.iter().filter_map(take).collect()
    }
}

impl Default for Types {
    fn default() -> Self {
        Self::ALL
    }
}

#[derive(Debug)]
pub struct NumberRule {
    pub keyword: &'static str,
    pub test: NumberTest,
    pub limit: Decimal<'static>,
    /// The same, if it is a [small integer](crate::json::small_integer).
    pub whole_limit: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberTest {
    AtLeast,
    Above,
    AtMost,
    Below,
    MultipleOf,
}

/// The fewest and the most characters, items, keys or matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts {
    pub min: usize,
    pub max: usize,
}

impl Default for Counts {
    fn default() -> Self {
        Self { min: 0, max: usize::MAX }
    }
}

#[derive(Debug, Default)]
pub struct StringRules {
    pub length: Counts,
    pub pattern: Option<Pattern>,
    pub format: Option<Format>,
    /// The dialect asserts `format` whatever the column says.
    pub asserts_format: bool,
}

#[derive(Debug, Default)]
pub struct ArrayRules {
    pub count: Counts,
    pub unique: bool,
    pub prefix: Vec<SchemaId>,
    pub rest: Option<SchemaId>,
    pub contains: Option<Contains>,
}

impl ArrayRules {
    #[inline(always)]
    pub fn item(&self, index: usize) -> Option<SchemaId> {
        if index < self.prefix.len() { Some(self.prefix[index]) } else { self.rest }
    }
}

#[derive(Debug)]
pub struct Contains {
    pub schema: SchemaId,
    pub count: Counts,
    /// From 2020-12, matching items count as evaluated.
    pub evaluates: bool,
}

#[derive(Debug, Default)]
pub struct ObjectRules {
    pub count: Counts,
    /// Each key named by `properties` or `required`, in the order written.
    pub properties: Vec<Property>,
    /// Open addressing by hash, at most a quarter full. Each slot is an index into `properties`, or past its end.
    slots: Vec<u32>,
    /// Takes a hash down to a slot.
    shift: u32,
    pub required: usize,
    /// It has `properties` or `patternProperties`, even empty ones.
    pub lists_keys: bool,
    pub patterns: Vec<(Pattern, SchemaId)>,
    pub additional: Option<SchemaId>,
    pub names: Option<SchemaId>,
    pub needs: Vec<Needs>,
    /// What `additionalProperties` amounts to.
    pub others: Others,
    /// The kinds of value that a key not in `properties` may have with nothing more to check.
    pub others_plain_for: Types,
    /// It has no keyword but `properties`, `required` and `additionalProperties`.
    pub is_usual: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Others {
    #[default]
    Unmentioned,
    Forbidden,
    Allowed,
}

#[derive(Debug)]
pub struct Property {
    pub name: Name,
    pub hash: u32,
    pub schema: Option<SchemaId>,
    pub required: bool,
    /// Its subschema's [`Subschema::plain_for`], here so that most keys need no look at that.
    pub plain_for: Types,
}

/// Keys that must be present once `trigger` is.
#[derive(Debug)]
pub struct Needs {
    pub keyword: &'static str,
    pub trigger: Box<str>,
    pub names: Vec<Box<str>>,
}

impl ObjectRules {
    /// As [`find`](Self::find), given the key's node. The first slot tried mostly settles it.
    #[inline(always)]
    pub fn find_quickly(&self, tape: &Tape, key: NodeId, node: &Node) -> Option<&Property> {
        let first = self.properties.get(*self.slots.get(self.first_slot(node.hash()))? as usize)?;
        if tape.is_plainly(node, &first.name) { Some(first) } else { self.find(tape, key) }
    }

    #[inline(never)]
    pub fn find(&self, tape: &Tape, key: NodeId) -> Option<&Property> {
        self.slot_of(tape.content(key), tape.hash(key)).1
    }

    #[inline(always)]
    fn first_slot(&self, hash: u32) -> usize {
        (hash >> (self.shift % 32)) as usize
    }

    pub fn named(&self, name: &str) -> Option<&Property> {
        self.slot_of(name.into(), Text::from(name).hash()).1
    }

    /// The slot where a name is or would go, and its entry if it is there.
    fn slot_of(&self, name: Text, hash: u32) -> (usize, Option<&Property>) {
        let mut slot = self.first_slot(hash);
        loop {
            if slot >= self.slots.len() || self.slots[slot] as usize >= self.properties.len() {
                return (slot, None);
            }
            let property = &self.properties[self.slots[slot] as usize];
            if property.hash == hash && name.equals(property.name.text()) {
                return (slot, Some(property));
            }
            slot = if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        }
    }

    /// Makes room for so many keys in all.
    pub(super) fn reserve(&mut self, keys: usize) {
        if 4 * keys <= self.slots.len() {
            return;
        }
        self.properties.reserve(keys - self.properties.len());
        self.slots = vec![u32::MAX; (6 * keys + 6).next_power_of_two()];
        self.shift = 32 - self.slots.len().trailing_zeros();
        for index in 0..self.properties.len() {
            let property = &self.properties[index];
            let slot = self.slot_of(property.name.text(), property.hash).0;
            self.slots[slot] = index as u32;
        }
    }

    /// The entry for a name, added if it is new.
    pub(super) fn entry(&mut self, text: Text, hash: u32) -> &mut Property {
        if 4 * self.properties.len() >= self.slots.len() {
            self.reserve(self.properties.len() + 1);
        }
        let (slot, found) = self.slot_of(text, hash);
        if found.is_none() {
            self.slots[slot] = self.properties.len() as u32;
            self.properties.push(Property {
                name: Name::new(text),
                hash,
                schema: None,
                required: false,
                plain_for: Types::NONE,
            });
        }
        &mut self.properties[self.slots[slot] as usize]
    }

    /// The subschemas that a key is handed, `additionalProperties` included.
    pub fn schemas_for(&self, name: &str, matcher: &Matcher) -> Vec<SchemaId> {
        let declared: Vec<_> = self.declared_schemas(name, matcher).collect();
        if declared.is_empty() { self.additional.into_iter().collect() } else { declared }
    }

    /// The subschemas that `properties` and `patternProperties` hand to a key.
    pub fn declared_schemas(&self, name: &str, matcher: &Matcher) -> impl Iterator<Item = SchemaId> {
        let matching = self.patterns.iter().filter(move |(pattern, _)| matcher.is_match(pattern, name));
        self.named(name)
            .and_then(|property| property.schema)
            .into_iter()
            .chain(matching.map(|&(_, schema)| schema))
    }
}

#[derive(Debug)]
pub enum InPlace {
    Ref(Reference),
    AllOf(SchemaId),
    Union(Union),
    Dependent { trigger: Box<str>, schema: SchemaId },
    If(Conditional),
    Not(SchemaId),
}

#[derive(Debug)]
pub struct Reference {
    pub keyword: &'static str,
    pub target: SchemaId,
    /// The dynamic anchor that an outer resource may take over; empty for `$recursiveRef`.
    pub anchor: Option<Box<str>>,
}

#[derive(Debug)]
pub struct Union {
    /// `oneOf`, not `anyOf`.
    pub exclusive: bool,
    pub branches: Vec<SchemaId>,
    /// These two are worked out when they are first needed.
    pub(super) tag: OnceCell<Option<Tag>>,
    pub(super) gates: OnceCell<Gates>,
}

impl Union {
    pub fn keyword(&self) -> &'static str {
        if self.exclusive { "oneOf" } else { "anyOf" }
    }
}

/// The key whose value tells a union's branches apart.
#[derive(Debug)]
pub struct Tag {
    pub name: Box<str>,
    /// For each branch, the subschema whose `const` or `enum` the key must meet there.
    pub schemas: Vec<Option<SchemaId>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Conditional {
    pub test: SchemaId,
    pub then: Option<SchemaId>,
    pub otherwise: Option<SchemaId>,
}
