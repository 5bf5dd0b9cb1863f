//! Compares short texts sixteen bytes at a time, with no branch on their length.

use std::ops::Deref;

use wide::{CmpEq, i8x16};

use super::hash::Seed;

/// How many bytes are read at once.
pub(super) const BLOCK: usize = 16;

/// For each length up to a block, the bits of the block that belong to a text of that length.
static MASKS: [u128; BLOCK + 1] = {
    let (mut masks, mut len) = ([u128::MAX; BLOCK + 1], 0);
    while len < BLOCK {
        masks[len] = (1 << (8 * len)) - 1;
        len += 1;
    }
    masks
};

/// A text with whatever is stored after it, so that a whole block can be read even where the text is shorter.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    onward: &'a [u8],
    len: usize,
}

/// A text that is compared with many others. Its first two blocks are held in place, which for most is all of it.
#[derive(Clone, Debug)]
pub struct Name {
    blocks: [u8; 2 * BLOCK],
    len: u32,
    /// The whole of a longer one.
    long: Option<Box<[u8]>>,
}

impl Name {
    /// How many bytes are held in place.
    pub(super) const HELD: usize = 2 * BLOCK;

    #[inline]
    pub fn new(text: Text) -> Self {
        Self {
            blocks: text.onward.first_chunk().map_or_else(|| padded(text.onward), |blocks| *blocks),
            len: text.len as u32,
            long: (text.len > Self::HELD).then(|| text.bytes().into()),
        }
    }

    #[inline]
    pub fn text(&self) -> Text<'_> {
        Text::new(self.long.as_deref().unwrap_or(&self.blocks), self.len as usize)
    }

    /// Whether it is the first `len` bytes of `onward`. It says no if that is more than two blocks.
    #[inline]
    pub(super) fn is(&self, onward: &[u8; 2 * BLOCK], len: u32) -> bool {
        let same = |at| bits(block(onward, at).cmp_eq(block(&self.blocks, at))).trailing_ones();
        len == self.len && (same(0) >= len || (same(0) == BLOCK as u32 && same(BLOCK) + BLOCK as u32 >= len))
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        str::from_utf8(self.text().bytes()).expect("it was made from a whole text")
    }
}

impl<'a> From<&'a str> for Text<'a> {
    #[inline]
    fn from(text: &'a str) -> Self {
        Self { onward: text.as_bytes(), len: text.len() }
    }
}

impl<'a> Text<'a> {
    /// The first `len` bytes of `onward`.
    #[inline]
    pub(super) fn new(onward: &'a [u8], len: usize) -> Self {
        Self { onward, len }
    }

    #[inline]
    pub fn bytes(self) -> &'a [u8] {
        &self.onward[..self.len]
    }

    /// Sixteen bytes from `at` on. Those past the end may be anything.
    #[inline]
    pub fn block(self, at: usize) -> i8x16 {
        bytemuck::cast(self.block_bytes(at))
    }

    #[inline]
    fn block_bytes(self, at: usize) -> [u8; BLOCK] {
        let onward = &self.onward[at..];
        onward.first_chunk().map_or_else(|| padded(onward), |block| *block)
    }

    /// The first sixteen bytes, with zeros past the end of the text.
    #[inline]
    fn first_block(self) -> u128 {
        first_bytes(self.block_bytes(0), self.len)
    }

    /// The hash that the parser stores with a key of this name.
    #[inline]
    pub fn hash(self) -> u32 {
        Seed::get().hash(self.len, |offset| self.block_bytes(offset))
    }

    #[inline]
    pub fn equals(self, other: Text) -> bool {
        self.len == other.len
            && self.first_block() == other.first_block()
            && (self.len <= BLOCK || self.bytes()[BLOCK..] == other.bytes()[BLOCK..])
    }
}

/// A block with zeros after its first `len` bytes.
#[inline]
pub(super) fn first_bytes(block: [u8; BLOCK], len: usize) -> u128 {
    u128::from_le_bytes(block) & MASKS[len.min(BLOCK)]
}

#[cold]
fn padded<const N: usize>(short: &[u8]) -> [u8; N] {
    let mut blocks = [0; N];
    blocks[..short.len()].copy_from_slice(short);
    blocks
}

#[inline]
pub(super) fn block(bytes: &[u8], at: usize) -> i8x16 {
    bytemuck::cast::<[u8; BLOCK], _>(*bytes[at..].first_chunk().expect("a whole block is left"))
}

/// One bit for each lane of a comparison that held.
#[inline]
pub(super) fn bits(lanes: i8x16) -> u32 {
    lanes.move_mask() as u32
}

/// The `N` items from `at` on.
#[inline]
pub(super) fn window<T, const N: usize>(items: &[T], at: usize) -> &[T; N] {
    items[at..at + N].try_into().expect("the slice has that length")
}
