//! Sets of kinds of value.

use std::ops::{BitAnd, BitOr};

use super::Types;
use crate::json::Kind;

impl Types {
    pub const NULL: Self = Self::of(Kind::Null);
    pub const BOOLEAN: Self = Self::of(Kind::Boolean);
    pub const INTEGER: Self = Self::of(Kind::Integer);
    pub const DECIMAL: Self = Self::of(Kind::Decimal);
    pub const STRING: Self = Self::of(Kind::String);
    pub const ARRAY: Self = Self::of(Kind::Array);
    pub const OBJECT: Self = Self::of(Kind::Object);
    pub const NUMBERS: Self = Self(Self::INTEGER.0 | Self::DECIMAL.0);
    pub const CONTAINERS: Self = Self(Self::ARRAY.0 | Self::OBJECT.0);
    /// JSON's six kinds, in the order in which a union lists them.
    pub const JSON: [Self; 6] =
        [Self::OBJECT, Self::ARRAY, Self::STRING, Self::NUMBERS, Self::BOOLEAN, Self::NULL];

    pub const fn of(kind: Kind) -> Self {
        Self(kind as u8)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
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
}

impl BitAnd for Types {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromIterator<Kind> for Types {
    fn from_iter<Kinds: IntoIterator<Item = Kind>>(kinds: Kinds) -> Self {
        kinds.into_iter().map(Self::of).fold(Self::NONE, BitOr::bitor)
    }
}
