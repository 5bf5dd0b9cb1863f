//! What subschemas that apply to one value tell each other: a [`Context`] on the way in, and a [`Shape`] on the way out.

use std::num::NonZeroU64;

use crate::schema::Others;

/// What the subschemas applied so far say about an object's keys. Each of the low bits stands for a key, and is set once
/// that is declared. The keys of a large object share bits. It is never zero, so that a `Step` of it fits a register.
#[derive(Clone, Copy)]
pub(super) struct Shape(NonZeroU64);

impl Default for Shape {
    #[inline(always)]
    fn default() -> Self {
        Self::of(0)
    }
}

impl Shape {
    /// One of them lists keys or forbids others, so the object is not free-form.
    pub const LISTED: Self = Self::of(1 << 32);
    /// They declare every key sent or allow others, so closing has nothing to object to.
    pub const SETTLED: Self = Self::of(u32::MAX as u64);

    #[inline(always)]
    pub const fn of(bits: u64) -> Self {
        Self(NonZeroU64::new(bits | 1 << 33).expect("a bit is set"))
    }

    #[inline(always)]
    pub fn for_others(others: Others) -> Self {
        match others {
            Others::Unmentioned => Self::default(),
            Others::Forbidden => Self::LISTED,
            Others::Allowed => Self::SETTLED,
        }
    }

    /// A bit for each key that is not yet declared.
    #[inline(always)]
    pub fn doubts(self) -> u32 {
        !self.0.get() as u32
    }

    #[inline(always)]
    pub fn without(self, flags: Self) -> Self {
        Self::of(self.0.get() & !flags.0.get())
    }

    #[inline(always)]
    pub fn has(self, flags: Self) -> bool {
        self.0.get() & flags.0.get() == flags.0.get()
    }

    #[inline(always)]
    pub fn add(&mut self, flags: Self, condition: bool) {
        self.0 |= if condition { flags.0.get() } else { 0 };
    }
}

/// What a subschema passes on to others that apply to the same value.
#[derive(Clone, Copy, Default)]
pub(super) struct Context(u8);

impl Context {
    /// An `unevaluated*` keyword is waiting to hear what was evaluated.
    pub const COLLECTING: u8 = 1;
    /// The user forced this object open.
    pub const FORCED_OPEN: u8 = 2;
    /// An enclosing subschema lists this object's keys.
    pub const LISTED: u8 = 4;

    #[inline(always)]
    pub fn has(self, flag: u8) -> bool {
        self.0 & flag != 0
    }

    #[inline(always)]
    pub fn without(self, flag: u8) -> Self {
        Self(self.0 & !flag)
    }

    #[inline(always)]
    pub fn with(self, flag: u8, condition: bool) -> Self {
        Self(self.0 | if condition { flag } else { 0 })
    }
}
