//! Finds every *stop* of a text: a quote, a backslash or a control character, where a string ends or needs a closer look.
//! One SIMD sweep over the whole text is quicker than a search per string, each of which waits for the one before.

use wide::{CmpEq, CmpLt, i8x16};

use super::text::{BLOCK, bits, block};

/// One bit for each byte of the text's whole blocks, set for a stop. Each word is little-endian.
pub fn find_stops(text: &[u8]) -> Vec<u16> {
    // Flipping one bit moves the quote next to the control characters, and flipping the sign puts them all lowest.
    let (flips, first_plain) = (i8x16::splat(i8::MIN | 2), i8x16::splat(i8::MIN + 0x21));
    let stops_in = |bytes: &[u8; BLOCK]| {
        let block = block(bytes, 0);
        let stops = (block ^ flips).cmp_lt(first_plain) | block.cmp_eq(i8x16::splat(b'\\' as i8));
        (bits(stops) as u16).to_le()
    };
    text.as_chunks().0.iter().map(stops_in).collect()
}
