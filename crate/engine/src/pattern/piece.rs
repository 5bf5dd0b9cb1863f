//! The parts of a pattern.

use std::ops::{Range, RangeInclusive};

use regex_automata::util::look::Look;

use super::engine::Engine;

/// Asking the engine about a character takes about as long as so many steps of a search.
pub const ENGINE_STEPS: usize = 20;

#[derive(Debug)]
pub enum Piece {
    Character(Class),
    Sequence(Vec<Piece>),
    Either(Vec<Piece>),
    Repeat(Box<Repeat>),
    /// `^`, `$`, `\b` or `\B`.
    Edge(Look),
    Around {
        piece: Box<Piece>,
        behind: bool,
        negated: bool,
    },
    /// A capturing group, numbered from 0.
    Group(usize, Box<Piece>),
    /// Groups in different alternatives may share a name, so there may be several. At most one has taken part.
    Backreference {
        groups: Vec<usize>,
        ignoring_case: Option<Folding>,
    },
}

/// Says which characters differ in nothing but case.
#[derive(Debug)]
pub struct Folding(Engine);

impl Folding {
    pub(super) fn new(unicode: bool) -> Option<Self> {
        Engine::compile(r"^(.)\1$", if unicode { "iu" } else { "i" }).ok().map(Self)
    }

    pub(super) fn equates(&self, one: char, other: char) -> bool {
        one.eq_ignore_ascii_case(&other)
            || (!(one.is_ascii() && other.is_ascii()) && self.0.test(&String::from_iter([one, other])))
    }
}

#[derive(Debug)]
pub struct Repeat {
    pub piece: Piece,
    pub min: u32,
    /// The largest number stands for no limit.
    pub max: u32,
    pub greedy: bool,
    /// The groups inside, which each round starts afresh.
    pub groups: Range<usize>,
}

/// A set of characters.
#[derive(Debug, Default)]
pub struct Class {
    /// One bit for each ASCII member. The other fields speak only of the characters beyond.
    pub ascii: u128,
    ranges: Vec<RangeInclusive<u32>>,
    properties: Vec<Engine>,
    /// Classes that it holds whole, such as the `\S` in `[\S,]`.
    parts: Vec<Class>,
    negated: bool,
}

impl Class {
    pub fn of(ranges: &[(char, char)]) -> Self {
        let mut class = Self::default();
        for &(first, last) in ranges {
            class.add(first.into(), last.into());
        }
        class
    }

    /// `atom` is a pattern for one character, such as `\p{L}`.
    pub(super) fn matched_by(atom: &str, unicode: bool) -> Option<Self> {
        let engine = Engine::compile(atom, if unicode { "u" } else { "" }).ok()?;
        let has = |byte: &u8| engine.test(char::from(*byte).encode_utf8(&mut [0; 4]));
        let ascii = (0..128).filter(has).fold(0, |bits, byte| bits | 1 << byte);
        Some(Self { ascii, properties: vec![engine], ..Self::default() })
    }

    pub(super) fn add(&mut self, first: u32, last: u32) {
        if first < 128 {
            self.ascii |= u128::MAX << first & u128::MAX >> (127 - last.min(127));
        }
        if last >= 128 {
            self.ranges.push(first..=last);
        }
    }

    pub(super) fn include(&mut self, other: Self) {
        self.ascii |= other.ascii;
        self.parts.push(other);
    }

    pub(super) fn negated_if(self, negated: bool) -> Self {
        if negated { Self { ascii: !self.ascii, negated: !self.negated, ..self } } else { self }
    }

    pub fn has(&self, character: char) -> bool {
        if character.is_ascii() {
            return self.ascii >> u32::from(character) & 1 == 1;
        }
        let is_listed = self.ranges.iter().any(|range| range.contains(&character.into()))
            || self.parts.iter().any(|part| part.has(character))
            || self.properties.iter().any(|property| property.test(character.encode_utf8(&mut [0; 4])));
        is_listed != self.negated
    }

    /// The most steps that [`has`](Self::has) takes for a character beyond ASCII.
    pub(super) fn cost(&self) -> usize {
        let own = 1 + self.ranges.len() / 16 + ENGINE_STEPS * self.properties.len();
        self.parts.iter().fold(own, |cost, part| cost + part.cost())
    }

    /// Some characters beyond ASCII that it names.
    pub fn named(&self) -> impl Iterator<Item = char> {
        self.ranges.iter().filter_map(|range| char::from_u32(*range.start().max(&128)))
    }
}

impl Piece {
    /// The pieces directly inside.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Sequence(parts) | Self::Either(parts) => parts,
            Self::Repeat(repeat) => std::slice::from_ref(&repeat.piece),
            Self::Around { piece, .. } | Self::Group(_, piece) => std::slice::from_ref(piece),
            Self::Character(_) | Self::Edge(_) | Self::Backreference { .. } => &[],
        }
    }

    /// The fewest characters that it matches.
    pub fn shortest(&self) -> usize {
        let lengths = self.parts().iter().map(Self::shortest);
        match self {
            Self::Character(_) => 1,
            Self::Either(_) => lengths.min().unwrap_or(0),
            Self::Repeat(repeat) => repeat.piece.shortest().saturating_mul(repeat.min as usize),
            Self::Around { .. } => 0,
            _ => lengths.fold(0, usize::saturating_add),
        }
    }

    /// Whether it is sure to match only at the start of the text.
    pub(super) fn is_anchored(&self) -> bool {
        match self {
            Self::Edge(edge) => *edge == Look::Start,
            Self::Sequence(_) | Self::Group(..) => self.parts().first().is_some_and(Self::is_anchored),
            Self::Either(options) => options.iter().all(Self::is_anchored),
            _ => false,
        }
    }
}
