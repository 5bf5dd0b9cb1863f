//! Finds where tokens end, sixteen bytes at a time. Each function declines what is not JSON, and says nothing of why.

use wide::{CmpEq, CmpLt, i8x16};

use super::{
    Kind,
    padded::{Padded, WINDOW, rarely},
    text::{BLOCK, bits, block},
};

/// A number with more digits than this in one of its parts may be past a limit.
const USUAL_DIGITS: usize = 18;

/// A token's first bytes, and where it starts.
#[derive(Clone, Copy)]
pub struct Token<'a, const SEEN: usize> {
    pub bytes: &'a [u8; SEEN],
    pub start: usize,
}

/// Enough of a token for its first byte and two blocks.
pub type Opening<'a> = Token<'a, { 1 + 2 * BLOCK }>;
pub type Sight<'a> = Token<'a, WINDOW>;

/// The vectors that a block is compared with.
#[derive(Clone, Copy)]
pub struct Sieve([i8x16; 3]);

impl Sieve {
    #[inline(always)]
    pub fn new() -> Self {
        // Flipping one bit moves the quote next to the control characters, and flipping the sign puts them all lowest.
        static VECTORS: [[i8; BLOCK]; 3] =
            [[i8::MIN | 2; BLOCK], [i8::MIN + 0x21; BLOCK], [b'\\' as i8; BLOCK]];
        // V8 keeps what is loaded in a register, but would build a constant anew at each use.
        Self(bytemuck::cast(*std::hint::black_box(&VECTORS)))
    }

    /// A bit for each stop in the block at `at`.
    #[inline(always)]
    pub fn stops(self, bytes: &[u8], at: usize) -> u32 {
        let (Self([flips, plain, backslashes]), block) = (self, block(bytes, at));
        bits((block ^ flips).cmp_lt(plain) | block.cmp_eq(backslashes))
    }
}

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub text: Padded<'a>,
    pub sieve: Sieve,
}

impl<'a> Scanner<'a> {
    #[inline(always)]
    pub fn sight(self, start: usize) -> Sight<'a> {
        Token { bytes: self.text.window(start), start }
    }

    /// The first token from `at` on.
    #[inline(always)]
    pub fn token(self, mut at: usize) -> Sight<'a> {
        let mut bytes = self.text.window(at);
        while bytes[0] <= b' ' && matches!(bytes[0], b' ' | b'\n' | b'\t' | b'\r') {
            at += 1 + bits(block(bytes, 1).cmp_eq(i8x16::splat(b' ' as i8))).trailing_ones() as usize;
            bytes = self.text.window(at);
        }
        Token { bytes, start: at }
    }

    /// The token that comes `count` bytes on, or after the white space there. It is mostly in sight already.
    #[inline(always)]
    pub fn token_after(self, mark: Sight<'a>, count: usize) -> Opening<'a> {
        match mark.bytes[count..] {
            [b'!'..=u8::MAX, ..] => mark.skip(count),
            [b' ', b'!'..=u8::MAX, ..] => mark.skip(count + 1),
            _ => self.token(mark.start + count).skip(0),
        }
    }

    /// The quote that closes the string that opens at `start`. Each escape is reported, with whether it is sure to be
    /// sound.
    #[inline(always)]
    pub fn string_end<const BLOCKS: usize>(
        self,
        opening: Opening,
        mut escape: impl FnMut(bool),
    ) -> Option<Sight<'a>> {
        let more = if BLOCKS > 1 { self.sieve.stops(opening.bytes, 1 + BLOCK) } else { 1 };
        let plain = (self.sieve.stops(opening.bytes, 1) | more << BLOCK).trailing_zeros();
        let mut seen = self.sight(opening.start + 1 + plain as usize);
        while seen.bytes[0] != b'"' {
            rarely();
            let mut at = seen.start;
            match seen.bytes {
                [b'\\', rest @ ..] => {
                    escape(is_sound_escape(rest));
                    at += 2;
                }
                [..b' ', ..] => return None,
                _ => {}
            }
            seen = loop {
                let window = self.text.window(at);
                match self.sieve.stops(window, 0) | self.sieve.stops(window, BLOCK) << BLOCK {
                    0 => at += 2 * BLOCK,
                    stops => break self.sight(at + stops.trailing_zeros() as usize),
                }
            };
        }
        Some(seen)
    }

    /// A literal's or number's kind and end. One that may be past a limit is reported as `long`.
    #[inline(always)]
    pub fn word(self, Token { bytes, start }: Opening<'a>, mut long: impl FnMut()) -> Option<(Kind, usize)> {
        let literal = |kind, len| Some((kind, start + len));
        match bytes.first_chunk::<4>().map(|word| u32::from_le_bytes(*word))? {
            word if word == u32::from_le_bytes(*b"true") => return literal(Kind::Boolean, 4),
            word if word == u32::from_le_bytes(*b"fals") && bytes[4] == b'e' => {
                return literal(Kind::Boolean, 5);
            }
            word if word == u32::from_le_bytes(*b"null") => return literal(Kind::Null, 4),
            _ => {}
        }
        let sign = usize::from(bytes[0] == b'-');
        let (mut end, mut next) = self.digits_end(start + sign, &mut long)?;
        if bytes[sign] == b'0' && end > start + sign + 1 {
            return None;
        }
        let mut kind = Kind::Integer;
        if next == b'.' {
            (kind, (end, next)) = (Kind::Decimal, self.digits_end(end + 1, &mut long)?);
        }
        if matches!(next, b'e' | b'E') {
            let sign = usize::from(matches!(self.text.window(end)[1], b'+' | b'-'));
            (kind, end) = (Kind::Decimal, self.digits_end(end + 1 + sign, &mut long)?.0);
        }
        Some((kind, end))
    }

    /// The end of one or more digits, and the byte there.
    #[inline(always)]
    fn digits_end(self, start: usize, long: &mut impl FnMut()) -> Option<(usize, u8)> {
        let mut at = start;
        loop {
            let window = self.text.window(at);
            // The digits become the ten lowest of the signed bytes.
            let moved = block(window, 0) + i8x16::splat(i8::MIN.wrapping_sub_unsigned(b'0'));
            let count = bits(moved.cmp_lt(i8x16::splat(i8::MIN + 10))).trailing_ones() as usize;
            at += count;
            if count < BLOCK {
                if at - start > USUAL_DIGITS {
                    rarely();
                    long();
                }
                return (at > start).then_some((at, window[count]));
            }
        }
    }
}

impl<'a, const SEEN: usize> Token<'a, SEEN> {
    #[inline(always)]
    pub fn skip(self, count: usize) -> Opening<'a> {
        Token { bytes: self.bytes[count..].first_chunk().expect("it is in sight"), start: self.start + count }
    }
}

/// What follows a backslash. Half of a surrogate pair is not known to be sound without the other.
#[inline(always)]
fn is_sound_escape(rest: &[u8]) -> bool {
    match *rest {
        [b'u', b'd' | b'D', ..] => false,
        [b'u', a, b, c, d, ..] => {
            let is_hex = |digit: u8| digit.wrapping_sub(b'0') < 10 || (digit | 0x20).wrapping_sub(b'a') < 6;
            is_hex(a) & is_hex(b) & is_hex(c) & is_hex(d)
        }
        _ => matches!(rest, [b'"' | b'\\' | b'/' | b'n' | b'r' | b't', ..]),
    }
}
