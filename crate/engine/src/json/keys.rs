//! Finds keys by name, and keys that repeat, in time that does not grow with their object.

use std::sync::{Mutex, PoisonError};

use hashbrown::{HashMap, HashTable, hash_table::Entry};

use super::{Change, Kind, NodeId, Tape, Text, table_hash, value_of};

/// An object of up to this many keys is scanned.
const SCANNED_KEYS: usize = 48;
/// An object is scanned for the repeats of up to this many keys.
const SCANNED_SUSPECTS: usize = 8;

/// The keys of each larger object that has been searched, by its first key and number of keys. It is a cache of what the
/// tape already says, so a copy of the tape starts without it.
#[derive(Debug, Default)]
pub struct Indexes(Mutex<HashMap<(NodeId, u32), HashTable<NodeId>>>);

impl Clone for Indexes {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Indexes {
    #[inline]
    pub fn is_empty(&mut self) -> bool {
        self.0.get_mut().is_ok_and(|indexes| indexes.is_empty())
    }
}

impl Tape {
    /// The value of the key `name`.
    pub fn get(&self, object: NodeId, name: &str) -> Option<NodeId> {
        let mut keys = self.cursor(object, Kind::Object);
        if keys.remaining() > SCANNED_KEYS {
            return self.look_up(object, name);
        }
        while let Some((key, [node, _])) = keys.member(self) {
            if node.len as usize == name.len() && self.content(key).bytes() == name.as_bytes() {
                return Some(value_of(key));
            }
        }
        None
    }

    #[cold]
    fn look_up(&self, object: NodeId, name: &str) -> Option<NodeId> {
        let (node, mut indexes) =
            (self.node(object), self.indexes.0.lock().unwrap_or_else(PoisonError::into_inner));
        let index =
            indexes.entry((node.first, node.len)).or_insert_with(|| self.index(object, &mut Vec::new()));
        let key = *index.find(table_hash(Text::from(name).hash()), |&key| self.text(key) == name)?;
        (!self.is_hidden(key)).then_some(value_of(key))
    }

    /// Hides each key that a later one repeats, so that the last value is the one judged. Only `suspects` can be repeats.
    pub(super) fn hide_repeats(&mut self, object: NodeId, suspects: &[NodeId]) {
        let shares_its_hash = |&suspect: &NodeId| {
            let (mut keys, hash, mut alike) = (self.cursor(object, Kind::Object), self.hash(suspect), 0);
            while let Some((_, [name, _])) = keys.member(self) {
                alike += usize::from(name.hash() == hash);
            }
            alike > 1
        };
        if suspects.len() > SCANNED_SUSPECTS || suspects.iter().any(shares_its_hash) {
            let mut repeated = Vec::new();
            self.index(object, &mut repeated);
            for key in repeated {
                self.nodes[key as usize].hidden = true;
                self.repeated.push(key);
            }
        }
    }

    /// The last key of each name. The others go to `repeated`.
    fn index(&self, object: NodeId, repeated: &mut Vec<NodeId>) -> HashTable<NodeId> {
        let mut index = HashTable::with_capacity(self.node(object).len as usize);
        let hash = |&key: &NodeId| table_hash(self.hash(key));
        for key in self.sent_keys(object) {
            match index.entry(hash(&key), |&other| self.content(other).equals(self.content(key)), hash) {
                Entry::Vacant(slot) => drop(slot.insert(key)),
                // A default goes to the front, and may stand in for a key that was dropped.
                Entry::Occupied(earlier) if self.node(*earlier.get()).change == Some(Change::Defaulted) => {}
                Entry::Occupied(mut earlier) => repeated.push(std::mem::replace(earlier.get_mut(), key)),
            }
        }
        index
    }
}
