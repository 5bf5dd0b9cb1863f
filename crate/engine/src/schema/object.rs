//! The compiled keywords of objects, and the look-up of a key among them.

use hashbrown::HashTable;

use super::{Counts, Schema, SchemaId, TypeSet, shortcuts::ObjectShortcuts};
use crate::{
    json::{Name, NodeId, Tape, Text, table_hash},
    pattern::{Matcher, Pattern},
};

#[derive(Debug, Default)]
pub struct ObjectRules {
    pub count: Counts,
    /// Each key named by `properties` or `required`, in the order written.
    pub properties: Vec<Property>,
    by_name: HashTable<Slot>,
    /// How many of `properties` are required.
    pub required: usize,
    /// It has `properties` or `patternProperties`, even empty ones.
    pub lists_keys: bool,
    pub patterns: Vec<(Pattern, SchemaId)>,
    pub additional: Option<SchemaId>,
    /// What `additional` amounts to.
    pub(crate) other_keys: OtherKeys,
    /// `propertyNames`.
    pub names: Option<SchemaId>,
    pub dependent_required: Vec<DependentRequired>,
    pub(crate) shortcuts: ObjectShortcuts,
}

/// What an `additionalProperties` or an `unevaluatedProperties` says of the keys that it applies to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum OtherKeys {
    #[default]
    Unmentioned,
    Forbidden,
    Allowed,
}

#[derive(Debug)]
pub struct Property {
    pub name: Name,
    pub hash: u32,
    /// Nothing if only `required` names it.
    pub schema: Option<SchemaId>,
    pub required: bool,
    /// A copy of its subschema's [`always_passes`](super::Subschema::always_passes), which saves a look at that.
    pub(crate) always_passes: TypeSet,
}

/// A property's place in the list, under the hash of its name.
#[derive(Debug)]
struct Slot {
    hash: u32,
    index: u32,
}

/// Keys that must be present once `trigger` is.
#[derive(Debug)]
pub struct DependentRequired {
    pub keyword: &'static str,
    pub trigger: Box<str>,
    pub names: Vec<Box<str>>,
}

impl ObjectRules {
    /// The property that a key of a payload names. The key was hashed when it was parsed.
    #[inline]
    pub fn find(&self, tape: &Tape, key: NodeId) -> Option<&Property> {
        let node = tape.node(key);
        let slot = self.by_name.find(table_hash(node.hash()), |slot| slot.hash == node.hash())?;
        let likely = &self.properties[slot.index as usize];
        if tape.is_plainly(node, &likely.name) { Some(likely) } else { self.named(tape.text(key)) }
    }

    pub fn named(&self, name: &str) -> Option<&Property> {
        let text = Text::from(name);
        self.position(text, text.hash()).map(|index| &self.properties[index])
    }

    fn position(&self, name: Text, hash: u32) -> Option<usize> {
        let is_named = |slot: &Slot| name.equals(self.properties[slot.index as usize].name.text());
        self.by_name.find(table_hash(hash), is_named).map(|slot| slot.index as usize)
    }

    /// Makes room for so many more keys.
    pub(super) fn reserve(&mut self, keys: usize) {
        self.properties.reserve(keys);
        self.by_name.reserve(keys, |slot| table_hash(slot.hash));
    }

    /// The property of a name, which is added if it is new.
    pub(super) fn entry(&mut self, text: Text, hash: u32) -> &mut Property {
        let index = self.position(text, hash).unwrap_or_else(|| {
            let (index, name) = (self.properties.len(), Name::new(text));
            self.properties.push(Property {
                name,
                hash,
                schema: None,
                required: false,
                always_passes: TypeSet::NONE,
            });
            let slot = Slot { hash, index: index as u32 };
            self.by_name.insert_unique(table_hash(hash), slot, |slot| table_hash(slot.hash));
            index
        });
        &mut self.properties[index]
    }

    /// The subschemas that apply to a key's value, `additionalProperties` included.
    pub fn schemas_for(&self, name: &str, matcher: &Matcher) -> Vec<SchemaId> {
        let declared: Vec<_> = self.declared_schemas(name, matcher).collect();
        if declared.is_empty() { self.additional.into_iter().collect() } else { declared }
    }

    /// The subschemas that `properties` and `patternProperties` apply to a key's value.
    pub fn declared_schemas(&self, name: &str, matcher: &Matcher) -> impl Iterator<Item = SchemaId> {
        let matching = self.patterns.iter().filter(move |(pattern, _)| matcher.is_match(pattern, name));
        self.named(name)
            .and_then(|property| property.schema)
            .into_iter()
            .chain(matching.map(|&(_, schema)| schema))
    }
}

impl Schema {
    /// `keyword` is the value of an `additionalProperties` or an `unevaluatedProperties`, if there is one.
    pub(crate) fn other_keys(&self, keyword: Option<SchemaId>) -> OtherKeys {
        match keyword {
            None => OtherKeys::Unmentioned,
            Some(id) if self.get(id).never => OtherKeys::Forbidden,
            Some(_) => OtherKeys::Allowed,
        }
    }
}
