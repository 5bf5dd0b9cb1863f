//! Matches in linear time, with `regex-automata`'s lazy DFA.
//!
//! The DFA reads one byte per character. ASCII stands for itself. Beyond it, the characters that no class of the pattern
//! tells apart share a byte, which is given out when the first of them is met.

use hashbrown::HashMap;
use regex_automata::{
    Anchored, Input,
    hybrid::dfa::{Cache, DFA},
    nfa::thompson::{Builder, Transition},
    util::primitives::StateID,
};

use super::piece::{Class, Piece, Repeat};

/// The most bytes of NFA. Counted repeats are written out, so `(a{1000}){1000}` would be far larger.
const MAX_SIZE: usize = 1 << 20;
/// The most steps spent on giving characters their bytes. Each new one is put to every class, beside each example.
const MAX_SORTING: usize = 100_000_000;

#[derive(Debug, Default)]
pub struct Automaton {
    /// Built when it is first needed. Nothing inside if the pattern is not regular, or is too large.
    dfa: Option<Option<(DFA, Cache)>>,
    bytes: HashMap<char, u8>,
    /// For each byte from 128 on, a character that it stands for.
    examples: Vec<char>,
    sorting: usize,
}

impl Automaton {
    /// Nothing if this pattern or text is beyond it.
    pub fn test(&mut self, pattern: &Piece, text: &str) -> Option<bool> {
        let spelt: Vec<u8>;
        let bytes = if text.is_ascii() || matches!(self.dfa, Some(None)) {
            text.as_bytes()
        } else {
            spelt = text.chars().map(|character| self.byte(pattern, character)).collect::<Option<_>>()?;
            &spelt
        };
        let (dfa, cache) = self.dfa.get_or_insert_with(|| build(pattern, &self.examples)).as_mut()?;
        let input = Input::new(bytes).anchored(Anchored::Yes).earliest(true);
        Some(dfa.try_search_fwd(cache, &input).ok()?.is_some())
    }

    fn byte(&mut self, pattern: &Piece, character: char) -> Option<u8> {
        if character.is_ascii() {
            return u8::try_from(character).ok();
        }
        if let Some(&byte) = self.bytes.get(&character) {
            return Some(byte);
        }
        if self.sorting > MAX_SORTING {
            return None;
        }
        let is_alike = |&example: &char| !tells_apart(pattern, [example, character], &mut self.sorting);
        let known = self.examples.iter().position(is_alike);
        let byte = u8::try_from(128 + known.unwrap_or(self.examples.len())).ok()?;
        if known.is_none() {
            self.examples.push(character);
            self.dfa = None;
        }
        self.bytes.insert(character, byte);
        Some(byte)
    }
}

fn tells_apart(piece: &Piece, pair: [char; 2], steps: &mut usize) -> bool {
    *steps += 1;
    let Piece::Character(class) = piece else {
        return piece.parts().iter().any(|part| tells_apart(part, pair, steps));
    };
    *steps += 2 * class.cost();
    class.has(pair[0]) != class.has(pair[1])
}

#[cold]
fn build(pattern: &Piece, examples: &[char]) -> Option<(DFA, Cache)> {
    let mut nfa = Nfa { builder: Builder::new(), examples };
    nfa.builder.set_size_limit(Some(MAX_SIZE)).ok()?;
    nfa.builder.start_pattern().ok()?;
    let end = nfa.builder.add_match().ok()?;
    let mut start = nfa.piece(pattern, end)?;
    if !pattern.is_anchored() {
        start = nfa.any_number(&Piece::Character(Class::default().negated_if(true)), start)?;
    }
    nfa.builder.finish_pattern(start).ok()?;
    // A DFA that keeps outgrowing its cache is no longer fast, and gives up.
    let config = DFA::config().minimum_cache_clear_count(Some(8)).minimum_bytes_per_state(Some(10));
    let dfa = DFA::builder().configure(config).build_from_nfa(nfa.builder.build(start, start).ok()?).ok()?;
    let cache = dfa.create_cache();
    Some((dfa, cache))
}

/// Is built from the end. Each method takes the state that follows, and returns the first of those that it adds.
struct Nfa<'a> {
    builder: Builder,
    examples: &'a [char],
}

impl Nfa<'_> {
    fn piece(&mut self, piece: &Piece, next: StateID) -> Option<StateID> {
        match piece {
            Piece::Character(class) => self.class(class, next),
            Piece::Sequence(parts) if parts.is_empty() => self.builder.add_union(vec![next]).ok(),
            Piece::Sequence(parts) => parts.iter().try_rfold(next, |next, part| self.piece(part, next)),
            Piece::Either(options) => {
                let starts = options.iter().map(|option| self.piece(option, next)).collect::<Option<_>>()?;
                self.builder.add_union(starts).ok()
            }
            Piece::Repeat(repeat) => self.repeat(repeat, next),
            Piece::Edge(edge) => self.builder.add_look(next, *edge).ok(),
            Piece::Group(_, inner) => self.piece(inner, next),
            Piece::Around { .. } | Piece::Backreference { .. } => None,
        }
    }

    fn repeat(&mut self, Repeat { piece, min, max, .. }: &Repeat, next: StateID) -> Option<StateID> {
        let mut start = match *max {
            u32::MAX => self.any_number(piece, next)?,
            0 => self.builder.add_union(vec![next]).ok()?,
            _ => (*min..*max).try_fold(next, |rest, _| {
                let more = self.piece(piece, rest)?;
                self.builder.add_union(vec![more, next]).ok()
            })?,
        };
        for _ in 0..*min {
            start = self.piece(piece, start)?;
        }
        Some(start)
    }

    fn any_number(&mut self, piece: &Piece, next: StateID) -> Option<StateID> {
        let fork = self.builder.add_union(vec![next]).ok()?;
        let more = self.piece(piece, fork)?;
        self.builder.patch(fork, more).ok()?;
        Some(fork)
    }

    fn class(&mut self, class: &Class, next: StateID) -> Option<StateID> {
        let beyond =
            self.examples.iter().rfold(0, |bits, &example| bits << 1 | u128::from(class.has(example)));
        let mut runs = Vec::new();
        for (base, mut bits) in [(0, class.ascii), (128, beyond)] {
            while bits != 0 {
                let first = bits.trailing_zeros();
                let last = first + (bits >> first).trailing_ones() - 1;
                runs.push(Transition { start: base + first as u8, end: base + last as u8, next });
                bits &= u128::MAX << last << 1;
            }
        }
        self.builder.add_sparse(runs).ok()
    }
}
