//! Finds keys by name, and keys that repeat, in time that does not grow with their object.

use std::cell::RefCell;

use foldhash::fast::FixedState;
use hashbrown::{HashMap, HashTable, hash_table::Entry};

use super::{Change, Kind, NodeId, Tape, Text, value_of};

/// An object of up to this many keys is scanned.
const SCANNED_KEYS: usize = 48;
/// An object is scanned for the repeats of up to this many keys.
const SCANNED_SUSPECTS: usize = 8;

/// The keys of each larger object that has been searched, by its first key and number of keys.
#[derive(Clone, Debug, Default)]
pub struct Indexes(RefCell<HashMap<(NodeId, u32), HashTable<NodeId>, FixedState>>);

impl Indexes {
    #[inline(always)]
    pub fn is_empty(&mut self) -> bool {
        self.0.get_mut().is_empty()
    }
}

/// A key's hash, spread over the 64 bits that a table reads.
#[inline(always)]
pub fn table_hash(hash: u32) -> u64 {
    let spread = u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    spread ^ spread >> 32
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
        let (node, mut indexes) = (self.node(object), self.indexes.0.borrow_mut());
        let index =
            indexes.entry((node.first, node.len)).or_insert_with(|| self.index(object, &mut Vec::new()));
        let key = *index.find(table_hash(Text::from(name).hash()), |&key| self.text(key) == name)?;
        (!self.is_hidden(key)).then_some(value_of(key))
    }

    /// Hides each key that a later one repeats, so that the last value is the one judged. Only `suspects` can be repeats.
    pub(super) fn hide_repeats(&mut self, object: NodeId, suspects: &[NodeId]) {
        let has_a_twin = |&suspect: &NodeId| {
            let (mut keys, hash, mut alike) = (self.cursor(object, Kind::Object), self.hash(suspect), 0);
            while let Some((_, [name, _])) = keys.member(self) {
                alike += usize::from(name.hash() == hash);
            }
            alike > 1
        };
        if suspects.len() > SCANNED_SUSPECTS || suspects.iter().any(has_a_twin) {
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
