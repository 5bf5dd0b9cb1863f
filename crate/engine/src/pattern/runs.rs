//! Most real patterns, such as `^x-` and `^[a-z][a-z0-9-]*$`, are runs of characters that never have to give one back.
//! Those are matched as they stand, sixteen bytes at a time, with no automaton to build.

use regex_automata::util::look::Look;
use wide::{CmpEq, i8x16, u16x8};

use super::piece::Piece;
use crate::json::Text;

/// A pattern that may start anywhere is tried at each place, so it has to be short.
const LONGEST_UNANCHORED: usize = 16;

#[derive(Debug)]
pub struct Runs {
    runs: Vec<Run>,
    from_start: bool,
    to_end: bool,
}

#[derive(Debug)]
struct Run {
    /// One bit for each ASCII character that it takes.
    ascii: u128,
    /// The same by a character's low four bits, with a bit for each value of its high ones.
    columns: [u8; 16],
    min: usize,
    max: usize,
}

impl Runs {
    pub fn of(pattern: &Piece) -> Option<Self> {
        let mut found = Self { runs: Vec::new(), from_start: false, to_end: false };
        found.add(pattern)?;
        let Self { runs, from_start, to_end } = &mut found;
        // At an end that is not anchored, a match need take no more than it must.
        while !*to_end && let Some(last) = runs.last_mut() {
            last.max = last.min;
            if last.min > 0 {
                break;
            }
            runs.pop();
        }
        let is_greedy = |(index, run): (usize, &Run)| {
            let later = &runs[index + 1..];
            let next = later.iter().position(|run| run.min > 0).map_or(later, |last| &later[..=last]);
            run.min == run.max || next.iter().all(|other| other.ascii & run.ascii == 0)
        };
        let longest = runs.iter().fold(0_usize, |length, run| length.saturating_add(run.max));
        (runs.iter().enumerate().all(is_greedy) && (*from_start || longest <= LONGEST_UNANCHORED))
            .then_some(found)
    }

    fn add(&mut self, piece: &Piece) -> Option<()> {
        let (class, min, max) = match piece {
            Piece::Sequence(_) | Piece::Group(..) => {
                return piece.parts().iter().try_for_each(|part| self.add(part));
            }
            Piece::Edge(Look::Start) if self.runs.is_empty() && !self.to_end => {
                self.from_start = true;
                return Some(());
            }
            Piece::Edge(Look::End) => {
                self.to_end = true;
                return Some(());
            }
            Piece::Character(class) => (class, 1, 1),
            Piece::Repeat(repeat) => match &repeat.piece {
                Piece::Character(class) => (class, repeat.min, repeat.max),
                _ => return None,
            },
            _ => return None,
        };
        let (mut columns, mut left) = ([0; 16], class.ascii);
        while left != 0 {
            let character = left.trailing_zeros() as usize;
            columns[character % 16] |= 1 << (character / 16);
            left &= left - 1;
        }
        self.runs.push(Run { ascii: class.ascii, columns, min: min as usize, max: max as usize });
        (!self.to_end && self.runs.len() <= 64).then_some(())
    }

    /// Whether the text holds a match. Nothing if that depends on a character beyond ASCII.
    #[inline]
    pub fn test(&self, text: Text) -> Option<bool> {
        let (bytes, mut start) = (text.bytes(), 0);
        'start: loop {
            let (mut at, is_last) = (start, self.from_start || start == bytes.len());
            start += 1;
            for run in &self.runs {
                let length = run.length(text, at, run.max.min(bytes.len() - at));
                at += length;
                if length < run.max && bytes.get(at).is_some_and(|byte| !byte.is_ascii()) {
                    return None;
                }
                if length < run.min {
                    if is_last {
                        return Some(false);
                    }
                    continue 'start;
                }
            }
            let is_match = !self.to_end || at == bytes.len();
            if is_match || is_last {
                return Some(is_match);
            }
        }
    }
}

impl Run {
    /// How many of the characters from `at` on it takes, up to `most`.
    #[inline]
    fn length(&self, text: Text, at: usize, most: usize) -> usize {
        if most <= 1 {
            let is_taken =
                |&byte: &u8| u32::from(self.columns[usize::from(byte % 16)]) >> (byte / 16) & 1 == 1;
            return usize::from(most == 1 && text.bytes().get(at).is_some_and(is_taken));
        }
        const ROWS: [i8; 16] = [1, 2, 4, 8, 16, 32, 64, i8::MIN, 0, 0, 0, 0, 0, 0, 0, 0];
        let (columns, nibble): (i8x16, _) = (bytemuck::cast(self.columns), i8x16::splat(15));
        let mut length = 0;
        loop {
            let block = text.block(at + length);
            let high: i8x16 = bytemuck::cast(bytemuck::cast::<_, u16x8>(block) >> 4);
            let taken =
                columns.swizzle_relaxed(block & nibble) & i8x16::from(ROWS).swizzle_relaxed(high & nibble);
            let count = (taken.cmp_eq(i8x16::ZERO).move_mask() | 1 << 16).trailing_zeros() as usize;
            length += count;
            if count < 16 || length >= most {
                return length.min(most);
            }
        }
    }
}
