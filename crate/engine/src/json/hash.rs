//! The hash of a key. The parser stores it with each key, so that looking the key up in a schema need not hash it again.

use std::{
    hash::{BuildHasher, Hasher, RandomState},
    sync::OnceLock,
};

use foldhash::{SharedSeed, fast::FoldHasher};
use hashbrown::HashTable;

use super::{NodeId, Tape, Text, text::BLOCK};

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

    #[inline]
    pub fn hash(&self, text: Text) -> u32 {
        let mut hasher = self.hasher();
        // A short text is hashed as one block, which takes no branch on its length.
        match text.bytes() {
            long if long.len() > BLOCK => hasher.write(long),
            _ => hasher.write_u128(text.first_block()),
        }
        let hash = hasher.finish();
        (hash >> 32) as u32 ^ hash as u32
    }
}

/// A map from names, in which a tape's key is found by the hash that it already has.
#[derive(Clone, Debug, Default)]
pub struct KeyMap<Value>(HashTable<(Box<str>, Value)>);

impl<Value: Default> KeyMap<Value> {
    pub fn get_or_default(&mut self, name: &str) -> &mut Value {
        let hash = |name: &str| table_hash(Text::from(name).hash());
        let entry = self.0.entry(hash(name), |(known, _)| **known == *name, |(known, _)| hash(known));
        let (_, value) = entry.or_insert_with(|| (name.into(), Value::default())).into_mut();
        value
    }

    #[inline]
    pub fn get(&self, tape: &Tape, key: NodeId) -> Option<&Value> {
        let found = self.0.find(table_hash(tape.hash(key)), |(name, _)| **name == *tape.text(key));
        found.map(|(_, value)| value)
    }
}
