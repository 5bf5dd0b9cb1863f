//! Finds keys by name, and keys that repeat, in time that does not grow with their object.

use std::cell::RefCell;

use foldhash::fast::FixedState;
use hashbrown::{HashMap, HashTable, hash_table::Entry};

use super::{Change, Kind, NodeId, Tape, Text};

/// An object of up to this many keys is scanned.
const SCANNED_KEYS: usize = 48;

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

impl Tape<'_> {
    /// The value of the key `name`.
    pub fn get(&self, object: NodeId, name: &str) -> Option<NodeId> {
        let mut keys = self.cursor(object, Kind::Object);
        if keys.remaining() > SCANNED_KEYS {
            return self.look_up(object, name);
        }
        while let Some((key, [node, _])) = keys.member(self) {
            if node.len as usize == name.len() && self.content(key).bytes() == name.as_bytes() {
                return Some(key + 1);
            }
        }
        None
    }

    /// All the bits that a table, indexed by the top of a hash, has for an object's keys.
    pub fn sift(&self, object: NodeId, table: &[u32; 1 << 11]) -> u32 {
        let (mut keys, mut bits) = (self.cursor(object, Kind::Object), 0);
        while let Some((_, [name, _])) = keys.member(self) {
            bits |= table[name.hash() as usize >> 21];
        }
        bits
    }

    #[cold]
    fn look_up(&self, object: NodeId, name: &str) -> Option<NodeId> {
        let (node, mut indexes) = (self.node(object), self.indexes.0.borrow_mut());
        let index =
            indexes.entry((node.first, node.len)).or_insert_with(|| self.index(object, &mut Vec::new()));
        let key = *index.find(table_hash(Text::from(name).hash()), |&key| self.text(key) == name)?;
        (!self.is_hidden(key)).then_some(key + 1)
    }

    /// An object's keys that may be repeats come hidden. Leaves hidden just those that a later key repeats, so that the
    /// last value is the one judged, and says how many came so.
    pub(super) fn clear_suspects(&mut self, object: NodeId) -> usize {
        let (mut keys, mut suspects) = (self.cursor(object, Kind::Object), 0);
        while let Some(key) = keys.sent_key(self) {
            suspects += usize::from(std::mem::take(&mut self.nodes[key as usize].hidden));
        }
        if suspects > 0 && self.may_repeat(object) {
            let mut repeated = Vec::new();
            self.index(object, &mut repeated);
            for key in repeated {
                self.nodes[key as usize].hidden = true;
                self.repeated.push(key);
            }
        }
        suspects
    }

    /// Whether two keys share a bit of their hashes, which spares most objects a table.
    fn may_repeat(&self, object: NodeId) -> bool {
        let mut seen = [0_u32; 64];
        self.sent_keys(object).any(|key| {
            let hash = table_hash(self.hash(key)) as usize;
            let (word, bit) = (&mut seen[hash / 32 % 64], 1 << (hash % 32));
            std::mem::replace(word, *word | bit) & bit != 0
        })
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
