//! Where strings stop being plain. Marking a stretch of text in one sweep is quicker than searching string by string,
//! where each search has to wait for the one before.

use wide::u8x16;

use super::text::BLOCK;

/// How many bytes of text are marked at a time.
const STRETCH: usize = 2048;
/// How many marks one look is sure to see, out of the 64 that it reads.
const LOOK: usize = 56;
const BLOCKS: usize = (STRETCH + 64) / BLOCK;
/// The start of a stretch that no position is in.
const NOWHERE: usize = usize::MAX - STRETCH;

/// One bit for each byte of a stretch of the source: set for a quote, a backslash, a control character and the end.
#[derive(Clone, Debug)]
pub struct Stops {
    start: usize,
    /// Where the source was taken to end.
    end: usize,
    marks: [[u8; BLOCK / 8]; BLOCKS],
}

impl Default for Stops {
    fn default() -> Self {
        Self { start: NOWHERE, end: 0, marks: [[0; BLOCK / 8]; BLOCKS] }
    }
}

impl Stops {
    /// Forgets the marks, unless they were made for a source that ends at the same place.
    #[inline(always)]
    pub fn end_at(&mut self, end: usize) {
        if self.end != end {
            self.start = NOWHERE;
        }
    }

    /// The first stop from `at` on.
    #[inline(always)]
    pub fn next(&mut self, source: &[u8], at: usize) -> usize {
        match self.look(at) {
            0 => self.far(source, at),
            marks => at + marks.trailing_zeros() as usize,
        }
    }

    /// The marks from `at` on, or none if it is outside the stretch.
    #[inline(always)]
    fn look(&self, at: usize) -> u64 {
        let offset = at.wrapping_sub(self.start);
        if offset >= STRETCH {
            return 0;
        }
        let word =
            self.marks.as_flattened()[offset / 8..].first_chunk().expect("marks run on past the stretch");
        u64::from_le_bytes(*word) >> (offset % 8)
    }

    #[cold]
    fn far(&mut self, source: &[u8], mut at: usize) -> usize {
        loop {
            if at.wrapping_sub(self.start) >= STRETCH {
                self.mark(source, at);
            }
            match self.look(at) {
                0 => at += LOOK,
                marks => return at + marks.trailing_zeros() as usize,
            }
        }
    }

    fn mark(&mut self, source: &[u8], start: usize) {
        (self.start, self.end) = (start, source.len());
        let (blocks, tail) = source[start..].as_chunks::<BLOCK>();
        let count = blocks.len().min(BLOCKS);
        // Four blocks a turn, since the loop's own steps cost as much as a block's.
        let (fours, rest) = blocks[..count].as_chunks::<4>();
        for (marked, four) in self.marks.as_chunks_mut::<4>().0.iter_mut().zip(fours) {
            *marked = [marks(four[0]), marks(four[1]), marks(four[2]), marks(four[3])];
        }
        for (marked, &block) in self.marks[4 * fours.len()..].iter_mut().zip(rest) {
            *marked = marks(block);
        }
        if count < BLOCKS {
            let mut last = [0; BLOCK];
            last[..tail.len()].copy_from_slice(tail);
            self.marks[count] = marks(last);
        }
    }
}

#[inline(always)]
fn marks(block: [u8; BLOCK]) -> [u8; BLOCK / 8] {
    // Flipping one bit moves the quote next to the control characters, so that one comparison finds them all.
    let block = u8x16::new(block);
    let is_low = (block ^ u8x16::splat(2)).saturating_sub(u8x16::splat(0x20)).cmp_eq(u8x16::splat(0));
    ((is_low | block.cmp_eq(u8x16::splat(b'\\'))).move_mask() as u16).to_le_bytes()
}
