//! Where strings stop being plain. Marking a whole text in one sweep is quicker than searching string by string, where
//! each search has to wait for the one before.

use std::ops::Range;

use wide::{CmpEq, CmpLt, i8x16};

use super::text::{BLOCK, bits, block};

const GROUP: usize = 4 * BLOCK;

pub struct Marks {
    /// One bit for each byte of the text's whole groups: set for a quote, a backslash and a control character.
    pub stops: Vec<[u16; GROUP / BLOCK]>,
    /// Stretches, with ASCII on either side, outside which there is no backtick and nothing but ASCII. They spare the
    /// checks for UTF-8 and for Markdown's fences a sweep each.
    pub unusual: Vec<Range<usize>>,
}

#[inline(never)]
pub fn mark(text: &[u8]) -> Marks {
    // Flipping one bit moves the quote next to the control characters, and flipping the sign puts them all lowest.
    static VECTORS: [[i8; BLOCK]; 4] =
        [[i8::MIN | 2; BLOCK], [i8::MIN + 0x21; BLOCK], [b'\\' as i8; BLOCK], [b'`' as i8; BLOCK]];
    let groups = text.as_chunks::<GROUP>().0;
    let (mut stops, mut is_unusual) = (vec![[0; GROUP / BLOCK]; groups.len()], vec![0_u8; groups.len()]);
    // V8 keeps what is loaded in a register, but would build a constant anew at each use.
    let [flips, plain, backslashes, backticks]: [i8x16; 4] = bytemuck::cast(*std::hint::black_box(&VECTORS));
    for ((stops, is_unusual), group) in stops.iter_mut().zip(&mut is_unusual).zip(groups) {
        let mut signs = i8x16::ZERO;
        let mut stops_in = |index| {
            let block = block(group, index * BLOCK);
            signs |= block | block.cmp_eq(backticks);
            (bits((block ^ flips).cmp_lt(plain) | block.cmp_eq(backslashes)) as u16).to_le()
        };
        *stops = [stops_in(0), stops_in(1), stops_in(2), stops_in(3)];
        *is_unusual = u8::from(bits(signs) != 0);
    }
    let (mut unusual, mut end) = (Vec::new(), 0);
    while let Some(start) = memchr::memchr(1, &is_unusual[end..]).map(|usual| end + usual) {
        end = start + is_unusual[start..].iter().take_while(|&&flag| flag == 1).count();
        unusual.push(start * GROUP..end * GROUP);
    }
    Marks { stops, unusual }
}
