//! JSON Schema's equality: numbers by value, objects in any order.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;

use super::{Decimal, Kind, NodeId, Tape, hash::Seed, table_hash, value_of};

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
    let is_same = |earlier: &Seen, later: &Seen| {
        earlier.hash == later.hash && equal(tape, earlier.item, tape, later.item)
    };
    let mut items = tape.items(array).enumerate().map(|(index, item)| Seen {
        hash: fingerprint(tape, item),
        item,
        index,
    });
    if count <= FEW {
        let mut seen = [Seen::default(); FEW];
        return items.find_map(|next| {
            seen[next.index] = next;
            let earlier = seen[..next.index].iter().find(|earlier| is_same(earlier, &next))?;
            Some((next.item, earlier.index))
        });
    }
    let mut seen = HashTable::with_capacity(count);
    items.find_map(|next| {
        let first =
            *seen.entry(next.hash, |earlier| is_same(earlier, &next), |seen| seen.hash).or_insert(next).get();
        (first.index < next.index).then_some((next.item, first.index))
    })
}

#[derive(Clone, Copy, Default)]
struct Seen {
    hash: u64,
    item: NodeId,
    index: usize,
}

/// A seeded hash on which equal values agree. Values that differ may agree too.
pub fn fingerprint(tape: &Tape, id: NodeId) -> u64 {
    let mut hasher = Seed::get().hasher();
    match tape.kind(id) {
        Kind::String | Kind::Boolean | Kind::Null => return table_hash(tape.content(id).hash()),
        Kind::Integer | Kind::Decimal => Decimal::parse(tape.text(id)).hash(&mut hasher),
        Kind::Array => {
            hasher.write_u8(b'[');
            tape.items(id).for_each(|item| hasher.write_u64(fingerprint(tape, item)));
        }
        Kind::Object => {
            let of_member = |key| {
                let mut hasher = Seed::get().hasher();
                (tape.hash(key), fingerprint(tape, value_of(key))).hash(&mut hasher);
                hasher.finish()
            };
            // A sum does not depend on the order of the keys.
            (b'{', tape.keys(id).map(of_member).fold(0, u64::wrapping_add)).hash(&mut hasher);
        }
    }
    hasher.finish()
}
