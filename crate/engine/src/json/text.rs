//! Hashes and compares short texts sixteen bytes at a time, with no branch on their length.

/// How many bytes are read at once.
pub(super) const BLOCK: usize = 16;

/// For each length up to a block, the bits that belong to the text.
static KEPT: [[u64; 2]; BLOCK + 1] = {
    let (mut kept, mut len) = ([[0; 2]; BLOCK + 1], 1);
    while len <= BLOCK {
        let bits = u128::MAX >> (8 * (BLOCK - len));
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

/// A text's first block, padded with zeros.
pub type Head = [u64; 2];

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

    #[inline(always)]
    pub fn head(self) -> Head {
        let Some(block) = self.onward.first_chunk() else { return padded(self.bytes()) };
        let (words, kept) = (words(block), &KEPT[if self.len < BLOCK { self.len } else { BLOCK }]);
        [words[0] & kept[0], words[1] & kept[1]]
    }

    /// The hash that is stored with each key, so that look-ups in a schema need not hash it again. Only its high bits
    /// depend on every byte.
    #[inline(always)]
    pub fn hash(self) -> u32 {
        let (mut hash, mut end) = (mix(0, self.head()), self.len);
        while end > BLOCK {
            hash = mix(hash.rotate_left(29) ^ end as u64, block_before(self.onward, end));
            end -= BLOCK;
        }
        (hash >> 32) as u32
    }

    /// Whether it equals `other`, whose head is given.
    #[inline(always)]
    pub fn is(self, other: Text, head: Head) -> bool {
        if self.len != other.len || !same(self.head(), head) {
            return false;
        }
        let mut end = self.len;
        while end > BLOCK {
            if !same(block_before(self.onward, end), block_before(other.onward, end)) {
                return false;
            }
            end -= BLOCK;
        }
        true
    }

    #[inline(always)]
    pub fn equals(self, other: Text) -> bool {
        self.len == other.len && self.is(other, other.head())
    }
}

#[inline(always)]
fn mix(hash: u64, [low, high]: Head) -> u64 {
    (hash ^ low).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(high.wrapping_mul(0xd6e8_feb8_6659_fd93))
}

#[inline(always)]
fn same(left: Head, right: Head) -> bool {
    (left[0] ^ right[0]) | (left[1] ^ right[1]) == 0
}

#[inline(always)]
fn words(block: &[u8; BLOCK]) -> Head {
    let bits = u128::from_le_bytes(*block);
    [bits as u64, (bits >> 64) as u64]
}

#[inline(always)]
fn block_before(bytes: &[u8], end: usize) -> Head {
    words(bytes[..end].last_chunk().expect("more than a block comes before"))
}

fn padded(short: &[u8]) -> Head {
    let mut head = [0; 2];
    for (index, &byte) in short.iter().enumerate() {
        head[index / 8] |= u64::from(byte) << (index % 8 * 8);
    }
    head
}
