//! JSON Schema's equality: numbers by value, objects in any order.

use hashbrown::{HashTable, hash_table::Entry};

use super::{Decimal, Kind, NodeId, Tape, keys::table_hash, value_of};

/// The fingerprints of up to this many values are compared pair by pair, which beats a table.
const FEW: usize = 24;

pub fn equal(left: &Tape, a: NodeId, right: &Tape, b: NodeId) -> bool {
    match (left.kind(a), right.kind(b)) {
        (x, y) if x.is_number() && y.is_number() => {
            let (x, y) = (left.text(a), right.text(b));
            x == y || Decimal::parse(x).compare(&Decimal::parse(y)).is_eq()
        }
        (x, y) if x != y => false,
        (Kind::Array, _) => {
            left.cursor(a, Kind::Array).remaining() == right.cursor(b, Kind::Array).remaining()
                && left.items(a).zip(right.items(b)).all(|(x, y)| equal(left, x, right, y))
        }
        (Kind::Object, _) => {
            left.keys(a).count() == right.keys(b).count()
                && left.keys(a).all(|key| {
                    right.get(b, left.text(key)).is_some_and(|y| equal(left, value_of(key), right, y))
                })
        }
        _ => left.content(a).equals(right.content(b)),
    }
}

/// The first item of an array that equals an earlier one, and the index of that earlier one.
pub fn first_repeat(tape: &Tape, array: NodeId) -> Option<(NodeId, usize)> {
    let count = tape.cursor(array, Kind::Array).remaining();
    if count <= FEW {
        let (mut seen, mut items, mut index) = ([(0, 0); FEW], tape.cursor(array, Kind::Array), 0);
        while let Some(item) = items.item(tape) {
            let hash = (fingerprint(tape, item) >> 32) as u32;
            let is_same = |earlier: &(u32, NodeId)| earlier.0 == hash && equal(tape, earlier.1, tape, item);
            if let Some(first) = seen[..index].iter().position(is_same) {
                return Some((item, first));
            }
            seen[index] = (hash, item);
            index += 1;
        }
        return None;
    }
    let mut seen: HashTable<(u64, NodeId, usize)> = HashTable::with_capacity(count);
    tape.items(array).enumerate().find_map(|(index, item)| {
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
#[inline(always)]
pub fn fingerprint(tape: &Tape, id: NodeId) -> u64 {
    match tape.kind(id) {
        Kind::String | Kind::Boolean | Kind::Null => text_fingerprint(tape, id),
        _ => other_fingerprint(tape, id),
    }
}

#[inline(never)]
fn text_fingerprint(tape: &Tape, id: NodeId) -> u64 {
    table_hash(tape.content(id).hash())
}

fn other_fingerprint(tape: &Tape, id: NodeId) -> u64 {
    let stir = |hash: u64| {
        let spread = (hash ^ hash >> 29).wrapping_mul(0xd6e8_feb8_6659_fd93);
        spread ^ spread >> 32
    };
    let (kind, mut hash) = (tape.kind(id), 0_u64);
    if kind.is_number() {
        Decimal::parse(tape.text(id)).parts(|part| hash = stir(hash.wrapping_add(part)));
        return hash;
    }
    let (mut items, mut keys) = (tape.cursor(id, Kind::Array), tape.cursor(id, Kind::Object));
    while let Some(item) = items.item(tape) {
        hash = stir(hash.rotate_left(1) ^ fingerprint(tape, item) ^ 1);
    }
    while let Some((key, [name, _])) = keys.member(tape) {
        hash =
            hash.wrapping_add(stir(fingerprint(tape, value_of(key)).rotate_left(7) ^ u64::from(name.hash())));
    }
    stir(hash.wrapping_add(kind as u64))
}
