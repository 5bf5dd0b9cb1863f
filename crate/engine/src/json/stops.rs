//! Where strings stop being plain. Marking a whole text in one sweep is quicker than searching string by string, where
//! each search has to wait for the one before.

use wide::{CmpEq, CmpLt, i8x16};

use super::text::{BLOCK, bits, block};

const GROUP: usize = 4 * BLOCK;

/// One bit for each byte of a text's whole groups: set for a quote, a backslash and a control character.
pub fn mark(text: &[u8]) -> Vec<[u16; GROUP / BLOCK]> {
    // Flipping one bit moves the quote next to the control characters, and flipping the sign puts them all lowest.
    static VECTORS: [[i8; BLOCK]; 3] = [[i8::MIN | 2; BLOCK], [i8::MIN + 0x21; BLOCK], [b'\\' as i8; BLOCK]];
    // V8 keeps what is loaded in a register, but would build a constant anew at each use.
    let [flips, plain, backslashes]: [i8x16; 3] = bytemuck::cast(*std::hint::black_box(&VECTORS));
    let groups = text.as_chunks::<GROUP>().0;
    let mut marks = vec![[0; GROUP / BLOCK]; groups.len()];
    for (marks, group) in marks.iter_mut().zip(groups) {
        let stops = |index| {
            let block = block(group, index * BLOCK);
            (bits((block ^ flips).cmp_lt(plain) | block.cmp_eq(backslashes)) as u16).to_le()
        };
        *marks = [stops(0), stops(1), stops(2), stops(3)];
    }
    marks
}
