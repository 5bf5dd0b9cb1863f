//! JSON Schema's equality: numbers by value, objects in any order.

use std::hash::{BuildHasher, Hasher};

use hashbrown::{HashTable, hash_table::Entry};

use super::{Decimal, Kind, NodeId, Tape, keys::table_hash};

/// Up to this many values are compared pair by pair, which beats hashing them.
const FEW: usize = 8;

#[inline(always)]
pub fn equal(left: &Tape, a: NodeId, right: &Tape, b: NodeId) -> bool {
    match (left.kind(a), right.kind(b)) {
        (Kind::String, Kind::String) => {
            left.size(a) == right.size(b) && left.content(a).equals(right.content(b))
        }
        _ => equal_values(left, a, right, b),
    }
}

fn equal_values(left: &Tape, a: NodeId, right: &Tape, b: NodeId) -> bool {
    match (left.kind(a), right.kind(b)) {
        (x, y) if x.is_number() && y.is_number() => {
            Decimal::parse(left.text(a)).compare(&Decimal::parse(right.text(b))).is_eq()
        }
        (x, y) if x != y => false,
        (Kind::Array, _) => {
            left.cursor(a, Kind::Array).remaining() == right.cursor(b, Kind::Array).remaining()
                && left.items(a).zip(right.items(b)).all(|(x, y)| equal_values(left, x, right, y))
        }
        (Kind::Object, _) => {
            left.keys(a).count() == right.keys(b).count()
                && left.keys(a).all(|key| {
                    right.get(b, left.text(key)).is_some_and(|y| equal_values(left, key + 1, right, y))
                })
        }
        _ => left.content(a).equals(right.content(b)),
    }
}

/// The first item of an array that equals an earlier one, and the index of that earlier one.
pub fn first_repeat(tape: &Tape, array: NodeId) -> Option<(NodeId, usize)> {
    let count = tape.cursor(array, Kind::Array).remaining();
    let mut items = tape.items(array).enumerate();
    if count <= FEW {
        return items.find_map(|(index, item)| {
            Some((item, tape.items(array).take(index).position(|earlier| equal(tape, earlier, tape, item))?))
        });
    }
    let mut seen: HashTable<(u64, NodeId, usize)> = HashTable::with_capacity(count);
    items.find_map(|(index, item)| {
        let hash = fingerprint(tape, item);
        match seen.entry(
            hash,
            |earlier| earlier.0 == hash && equal(tape, earlier.1, tape, item),
            |entry| entry.0,
        ) {
            Entry::Occupied(earlier) => return Some((item, earlier.get().2)),
            Entry::Vacant(slot) => slot.insert((hash, item, index)),
        };
        None
    })
}

/// A hash on which equal values agree.
pub fn fingerprint(tape: &Tape, id: NodeId) -> u64 {
    if tape.kind(id) == Kind::String {
        return table_hash(tape.content(id).hash());
    }
    let mut hasher = hasher_state().build_hasher();
    match tape.kind(id) {
        Kind::Integer | Kind::Decimal => Decimal::parse(tape.text(id)).hash(&mut hasher),
        Kind::Array => tape.items(id).for_each(|item| hasher.write_u64(fingerprint(tape, item))),
        Kind::Object => {
            let member = |key| hasher_state().hash_one((tape.hash(key), fingerprint(tape, key + 1)));
            hasher.write_u64(tape.keys(id).map(member).fold(1, u64::wrapping_add));
        }
        _ => hasher.write(tape.text(id).as_bytes()),
    }
    if !tape.kind(id).is_number() {
        hasher.write_u8(tape.kind(id) as u8);
    }
    hasher.finish()
}

fn hasher_state() -> foldhash::quality::FixedState {
    foldhash::quality::FixedState::default()
}
