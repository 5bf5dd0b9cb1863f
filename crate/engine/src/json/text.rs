//! Hashes and compares short texts sixteen bytes at a time, with no branch on their length.

use std::ops::Deref;

use wide::{CmpEq, i8x16};

/// How many bytes are read at once.
pub(super) const BLOCK: usize = 16;

/// For each length up to two blocks, the bits of the first that belong to the text.
static KEPT: [[u64; 2]; 2 * BLOCK + 1] = {
    let (mut kept, mut len) = ([[u64::MAX; 2]; 2 * BLOCK + 1], 0);
    while len < BLOCK {
        let bits = (1_u128 << (8 * len)) - 1;
        kept[len] = [bits as u64, (bits >> 64) as u64];
        len += 1;
    }
    kept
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

    #[inline(always)]
    pub fn new(text: Text) -> Self {
        Self {
            blocks: text.onward.first_chunk().map_or_else(|| padded(text.onward), |blocks| *blocks),
            len: text.len as u32,
            long: (text.len > Self::HELD).then(|| text.bytes().into()),
        }
    }

    #[inline(always)]
    pub fn text(&self) -> Text<'_> {
        Text::new(self.long.as_deref().unwrap_or(&self.blocks), self.len as usize)
    }

    /// Whether it is the first `len` bytes of `onward`. It says no if that is more than two blocks.
    #[inline(always)]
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

type Words = [u64; 2];

impl<'a> From<&'a str> for Text<'a> {
    #[inline(always)]
    fn from(text: &'a str) -> Self {
        Self { onward: text.as_bytes(), len: text.len() }
    }
}

impl<'a> Text<'a> {
    /// The first `len` bytes of `onward`.
    #[inline(always)]
    pub(super) fn new(onward: &'a [u8], len: usize) -> Self {
        Self { onward, len }
    }

    #[inline(always)]
    pub fn bytes(self) -> &'a [u8] {
        &self.onward[..self.len]
    }

    /// Sixteen bytes from `at` on. Those past the end may be anything.
    #[inline(always)]
    pub fn block(self, at: usize) -> i8x16 {
        match &self.onward[at..] {
            onward if onward.len() >= BLOCK => block(onward, 0),
            short => block(&padded(short), 0),
        }
    }

    #[inline(always)]
    fn first_words(self) -> Words {
        match self.onward.first_chunk::<BLOCK>() {
            Some(block) => kept(block, self.len),
            None => kept(&padded(self.onward), self.len),
        }
    }

    /// The hash that is stored with each key, so that look-ups in a schema need not hash it again. Only its high bits
    /// depend on every byte.
    #[inline(always)]
    pub fn hash(self) -> u32 {
        hash_words(self.len, self.first_words(), |offset| words(&self.onward[offset..]))
    }

    #[inline(always)]
    pub fn equals(self, other: Text) -> bool {
        let differ = |left: Words, right: Words| (left[0] ^ right[0]) | (left[1] ^ right[1]) != 0;
        if self.len != other.len || differ(self.first_words(), other.first_words()) {
            return false;
        }
        let mut end = self.len;
        while end > BLOCK {
            end -= BLOCK;
            if differ(words(&self.onward[end..]), words(&other.onward[end..])) {
                return false;
            }
        }
        true
    }
}

/// [`Text::hash`], of a text that is read a block at a time.
#[inline(always)]
pub(super) fn hash_blocks<'a>(len: usize, at: impl Fn(usize) -> &'a [u8; BLOCK]) -> u32 {
    hash_words(len, kept(at(0), len), |offset| words(at(offset)))
}

#[inline(always)]
fn hash_words(mut len: usize, first: Words, words_at: impl Fn(usize) -> Words) -> u32 {
    let mut hash = mix(0, first);
    while len > BLOCK {
        len -= BLOCK;
        hash = mix(hash.rotate_left(29) ^ len as u64, words_at(len));
    }
    (hash >> 32) as u32
}

#[inline(always)]
fn mix(hash: u64, [low, high]: Words) -> u64 {
    (hash ^ low).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(high.wrapping_mul(0xd6e8_feb8_6659_fd93))
}

#[inline(always)]
fn words(bytes: &[u8]) -> Words {
    let bits = u128::from_le_bytes(*bytes.first_chunk().expect("a block is there"));
    [bits as u64, (bits >> 64) as u64]
}

/// A block with zeros after its first `len` bytes.
#[inline(always)]
fn kept(bytes: &[u8], len: usize) -> Words {
    let (words, kept) = (words(bytes), &KEPT[if len < 2 * BLOCK { len } else { 2 * BLOCK }]);
    [words[0] & kept[0], words[1] & kept[1]]
}

#[cold]
fn padded(short: &[u8]) -> [u8; 2 * BLOCK] {
    let mut blocks = [0; 2 * BLOCK];
    blocks[..short.len()].copy_from_slice(short);
    blocks
}

#[inline(always)]
pub(super) fn block(bytes: &[u8], at: usize) -> i8x16 {
    bytemuck::cast::<[u8; BLOCK], _>(*bytes[at..].first_chunk().expect("a block is in sight"))
}

#[inline(always)]
pub(super) fn bits(lanes: i8x16) -> u32 {
    lanes.move_mask() as u32
}

/// The `N` items from `at` on.
#[inline]
pub(super) fn window<T, const N: usize>(items: &[T], at: usize) -> &[T; N] {
    items[at..at + N].try_into().expect("the slice has that length")
}
