//! Sets of JSON types.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign};

use crate::json::Kind;

/// A set of [`Kind`]s. `number` is both kinds of number, and `integer` the one written without a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeSet(u8);

impl TypeSet {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self::of(Kind::Null);
    pub const BOOLEAN: Self = Self::of(Kind::Boolean);
    pub const INTEGER: Self = Self::of(Kind::Integer);
    pub const DECIMAL: Self = Self::of(Kind::Decimal);
    pub const STRING: Self = Self::of(Kind::String);
    pub const ARRAY: Self = Self::of(Kind::Array);
    pub const OBJECT: Self = Self::of(Kind::Object);
    pub const NUMBERS: Self = Self::INTEGER.or(Self::DECIMAL);
    pub const CONTAINERS: Self = Self::ARRAY.or(Self::OBJECT);
    pub const SCALARS: Self = Self::NULL.or(Self::BOOLEAN).or(Self::NUMBERS).or(Self::STRING);
    pub const ALL: Self = Self::SCALARS.or(Self::CONTAINERS);

    /// JSON's six kinds, in the order in which a union lists them.
    pub const JSON: [Self; 6] =
        [Self::OBJECT, Self::ARRAY, Self::STRING, Self::NUMBERS, Self::BOOLEAN, Self::NULL];

    /// The words that `type` takes.
    pub const NAMES: [(&str, Self); 7] = [
        ("object", Self::OBJECT),
        ("array", Self::ARRAY),
        ("string", Self::STRING),
        ("number", Self::NUMBERS),
        ("integer", Self::INTEGER),
        ("boolean", Self::BOOLEAN),
        ("null", Self::NULL),
    ];

    pub const fn of(kind: Kind) -> Self {
        Self(kind as u8)
    }

    /// The empty set for any word but a type's name.
    pub fn named(name: &str) -> Self {
        Self::NAMES.into_iter().find(|&(known, _)| known == name).map_or(Self::NONE, |(_, types)| types)
    }

    #[inline]
    pub fn has(self, kind: Kind) -> bool {
        self.0 & kind as u8 != 0
    }

    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub const fn contains(self, other: Self) -> bool {
        other.without(self).is_empty()
    }

    /// The same with both kinds of number if it has either, since `1.0` may be an integer and equals `1`.
    pub fn widened(self) -> Self {
        if self.intersects(Self::NUMBERS) { self | Self::NUMBERS } else { self }
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether `other` has all of these. Decimals are left out of it, since `1.0` may count as an integer.
    pub fn within(self, other: Self) -> bool {
        self.without(other | Self::DECIMAL).is_empty()
    }

    /// The fewest words for these types.
    pub fn names(self) -> Vec<&'static str> {
        let (mut names, mut left) = (Vec::new(), self);
        for (name, types) in Self::NAMES {
            if left.contains(types) {
                names.push(name);
                left = left.without(types);
            }
        }
        names
    }
}

/// A subschema with no `type` allows them all.
impl Default for TypeSet {
    fn default() -> Self {
        Self::ALL
    }
}

impl BitOr for TypeSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.or(other)
    }
}

impl BitAnd for TypeSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOrAssign for TypeSet {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAndAssign for TypeSet {
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl FromIterator<Kind> for TypeSet {
    fn from_iter<Kinds: IntoIterator<Item = Kind>>(kinds: Kinds) -> Self {
        kinds.into_iter().map(Self::of).collect()
    }
}

/// The union of several sets.
impl FromIterator<Self> for TypeSet {
    fn from_iter<Sets: IntoIterator<Item = Self>>(sets: Sets) -> Self {
        sets.into_iter().fold(Self::NONE, Self::or)
    }
}
