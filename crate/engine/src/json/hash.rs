//! The hash of a key. The parser stores it with each key, so that looking the key up in a schema need not hash it again.

use std::{
    hash::{BuildHasher, Hasher, RandomState},
    sync::OnceLock,
};

use foldhash::{SharedSeed, fast::FoldHasher};
use hashbrown::HashTable;

use super::{
    Name, NodeId, Tape, Text,
    text::{BLOCK, first_bytes},
};

/// It is chosen once per process, so that nobody can prepare keys that collide.
pub(super) struct Seed {
    shared: SharedSeed,
    start: u64,
}

static SEED: OnceLock<Seed> = OnceLock::new();

/// Supplies the seed where the standard library has no source of randomness. It has no effect once a key was hashed.
pub fn seed_key_hash(random: u64) {
    SEED.get_or_init(|| Seed::from_bits(random));
}

/// A key's hash, spread over the 64 bits that a `HashTable` reads.
#[inline]
pub fn table_hash(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Seed {
    #[inline]
    pub fn get() -> &'static Self {
        SEED.get_or_init(|| Self::from_bits(RandomState::new().hash_one(())))
    }

    fn from_bits(random: u64) -> Self {
        Self { shared: SharedSeed::from_u64(random), start: random }
    }

    #[inline]
    pub fn hasher(&self) -> FoldHasher<'_> {
        FoldHasher::with_seed(self.start, &self.shared)
    }

    /// The hash of a text of `len` bytes, which `block_at` reads from an offset on. Whole blocks are hashed, with zeros
    /// past the end of the text, so that a usual key takes no branch on its length.
    #[inline(always)]
    pub fn hash(&self, len: usize, block_at: impl Fn(usize) -> [u8; BLOCK]) -> u32 {
        let (mut hasher, mut offset) = (self.hasher(), 0);
        hasher.write_u128(first_bytes(block_at(0), len));
        while len - offset > BLOCK {
            offset += BLOCK;
            hasher.write_u128(first_bytes(block_at(offset), len - offset));
        }
        let hash = hasher.finish();
        (hash >> 32) as u32 ^ hash as u32
    }
}

/// A map from fixed names, in which an object's key is looked up by the hash that it already has.
#[derive(Debug)]
pub struct NameTable<Value>(HashTable<Named<Value>>);

#[derive(Debug)]
struct Named<Value> {
    hash: u32,
    name: Name,
    value: Value,
}

impl<Value> FromIterator<(&'static str, Value)> for NameTable<Value> {
    fn from_iter<Entries: IntoIterator<Item = (&'static str, Value)>>(entries: Entries) -> Self {
        let mut table = HashTable::new();
        for (name, value) in entries {
            let hash = Text::from(name).hash();
            table.insert_unique(
                table_hash(hash),
                Named { hash, name: Name::new(name.into()), value },
                |named| table_hash(named.hash),
            );
        }
        Self(table)
    }
}

impl<Value: Copy> NameTable<Value> {
    #[inline]
    pub fn get(&self, tape: &Tape, key: NodeId) -> Option<Value> {
        let hash = tape.hash(key);
        let likely = self.0.find(table_hash(hash), |named| named.hash == hash)?;
        if tape.is_plainly(tape.node(key), &likely.name) {
            Some(likely.value)
        } else {
            self.named(tape.content(key))
        }
    }

    #[cold]
    fn named(&self, name: Text) -> Option<Value> {
        self.0.find(table_hash(name.hash()), |named| name.equals(named.name.text())).map(|named| named.value)
    }
}
