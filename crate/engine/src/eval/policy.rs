//! What varies from one walk to another.

use crate::{mode::Conversions, runtime::Runtime};

/// The default is the specification. It is copied for every row, and aligned so that this takes two moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(8))]
pub struct Policy {
    pub assert_format: bool,
    pub strict_integers: bool,
    pub lift: Lift,
    /// `type` is not enforced, though it still tells apart the branches of an `if` or a union.
    pub unchecked: bool,
    pub convert: Conversions,
    pub guess: bool,
    /// An `anyOf` that passes still converts for its other branches, where that gets their keys declared.
    pub widen: bool,
    /// A union's branch may be rescued by dropping undeclared keys.
    pub strip: bool,
    /// A union that cannot be rescued keeps its closest branch's conversions, so that only real mistakes remain to
    /// be explained. Never for a value that is delivered.
    pub keep_closest: bool,
    /// The library to follow in place of the specification.
    pub runtime: Option<Runtime>,
    /// Which provider's copy of the schema is walked, or 0. Equal policies share a walk, so they must share a schema.
    pub copy: u8,
}

/// Where `additionalProperties: false` and `unevaluatedProperties: false` are treated as deleted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lift {
    #[default]
    Nowhere,
    WhereForced,
    Everywhere,
}

impl Policy {
    #[inline(always)]
    pub fn converts(self) -> bool {
        self.convert != Conversions::default()
    }

    #[inline(always)]
    pub fn repairs(self) -> bool {
        self.converts() || self.strip
    }

    /// A number that is another for every other policy.
    #[inline(never)]
    pub fn code(self) -> u32 {
        let Self {
            assert_format,
            strict_integers,
            lift,
            unchecked,
            convert,
            guess,
            widen,
            strip,
            keep_closest,
            runtime,
            copy,
        } = self;
        let Conversions { numbers, booleans, json, nulls } = convert;
        let flags = [
            assert_format,
            strict_integers,
            unchecked,
            guess,
            widen,
            strip,
            keep_closest,
            numbers,
            booleans,
            json,
            nulls,
        ];
        let choices =
            u32::from(copy) << 8 | runtime.map_or(0, |runtime| runtime as u32 + 1) << 2 | lift as u32;
        flags.into_iter().fold(choices, |code, flag| code << 1 | u32::from(flag))
    }

    pub fn without_repairs(self) -> Self {
        Self {
            convert: Conversions::default(),
            guess: false,
            widen: false,
            strip: false,
            keep_closest: false,
            ..self
        }
    }
}
