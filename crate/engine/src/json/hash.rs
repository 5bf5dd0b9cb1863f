//! The hash of a key. The parser stores it with each key, so that looking the key up in a schema need not hash it again.

use std::{
    hash::{BuildHasher, Hasher, RandomState},
    sync::OnceLock,
};

use foldhash::{SharedSeed, fast::FoldHasher};
use hashbrown::HashTable;

use super::{
    NodeId, Tape, Text,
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

/// Some names, among which an object's keys are looked up by the hashes that they already have.
#[derive(Debug, Default)]
pub struct NameTable(HashTable<Named>);

#[derive(Debug)]
struct Named {
    hash: u32,
    name: &'static str,
    number: usize,
}

impl NameTable {
    /// Adds a name, with a number to know it by. It may be added again under another.
    pub fn insert(&mut self, name: &'static str, number: usize) {
        let hash = Text::from(name).hash();
        self.0.insert_unique(table_hash(hash), Named { hash, name, number }, |named| table_hash(named.hash));
    }

    /// The first key of an object that has one of the names, and meets `test` with that name's number.
    pub fn find_key(
        &self,
        tape: &Tape,
        object: NodeId,
        test: &dyn Fn(NodeId, usize) -> bool,
    ) -> Option<NodeId> {
        tape.keys(object).find(|&key| {
            let hash = tape.hash(key);
            let is_wanted = |named: &Named| named.name == tape.text(key) && test(key, named.number);
            self.0.find(table_hash(hash), |named| named.hash == hash).is_some()
                && self.0.iter_hash(table_hash(hash)).any(is_wanted)
        })
    }
}
