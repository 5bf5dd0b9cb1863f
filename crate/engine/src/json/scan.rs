//! Finds where tokens end, sixteen bytes at a time. A method returns nothing for text that is not JSON.
//! No token holds a zero byte, so scanning stops at the padding of a [`Source`], and every read stays inside that.

use wide::{CmpEq, CmpLt, i8x16};

use super::{
    Kind, Source,
    text::{BLOCK, bits, block, window},
};

/// A number with more digits than this in one of its parts may be past a limit.
const USUAL_DIGITS: usize = 18;

/// How many bits of the bitmap of stops are left of a 64-bit read, once it is shifted to start within a byte.
const MAX_RUN: usize = 56;

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    bytes: &'a [u8],
    stops: &'a [u8],
}

impl<'a> Scanner<'a> {
    #[inline]
    pub fn new(source: &'a Source) -> Self {
        Self { bytes: source.padded().as_bytes(), stops: source.stops() }
    }

    #[inline]
    pub fn byte(self, at: usize) -> u8 {
        self.bytes[at]
    }

    #[inline]
    pub fn bytes<const N: usize>(self, at: usize) -> &'a [u8; N] {
        window(self.bytes, at)
    }

    #[inline]
    fn block(self, at: usize) -> i8x16 {
        block(self.bytes::<BLOCK>(at), 0)
    }

    /// Where the first token from `at` on starts, and its first byte.
    #[inline(always)]
    pub fn token(self, at: usize) -> (usize, u8) {
        match *self.bytes(at) {
            [first @ b'!'..=u8::MAX, _] => return (at, first),
            [b' ', second @ b'!'..=u8::MAX] => return (at + 1, second),
            _ => {}
        }
        let at = self.after_blanks(at);
        (at, self.byte(at))
    }

    #[inline(always)]
    pub fn after_blanks(self, mut at: usize) -> usize {
        while matches!(self.byte(at), b' ' | b'\n' | b'\t' | b'\r') {
            at += 1 + bits(self.block(at + 1).cmp_eq(i8x16::splat(b' ' as i8))).trailing_ones() as usize;
        }
        at
    }

    /// How many bytes from `at` on come before the next quote, backslash or control character, up to [`MAX_RUN`].
    #[inline]
    pub fn plain_run(self, at: usize) -> usize {
        let stops = u64::from_le_bytes(*window(self.stops, at / 8)) >> (at % 8);
        (stops | 1 << MAX_RUN).trailing_zeros() as usize
    }

    /// The quote that closes the string that `at` is in. Each escape is reported, with whether it is sure to be valid.
    #[inline(always)]
    pub fn string_end(self, mut at: usize, mut escape: impl FnMut(bool)) -> Option<usize> {
        loop {
            let run = self.plain_run(at);
            if run == MAX_RUN {
                at += MAX_RUN;
                continue;
            }
            at += run;
            match *self.bytes::<6>(at) {
                [b'"', ..] => return Some(at),
                [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => escape(true),
                // Half of a surrogate pair is not known to be valid without the other.
                [b'\\', b'u', a, b, c, d] => {
                    escape(!matches!(a, b'd' | b'D') && [a, b, c, d].iter().all(u8::is_ascii_hexdigit))
                }
                _ => return None,
            }
            at += 2;
        }
    }

    /// A literal's or number's kind and end. One that may be past a limit is reported as `long`.
    #[inline(always)]
    pub fn literal(self, start: usize, mut long: impl FnMut()) -> Option<(Kind, usize)> {
        let is = |word: &[u8; 4]| self.bytes(start) == word;
        if is(b"true") {
            return Some((Kind::Boolean, start + 4));
        } else if is(b"fals") && self.byte(start + 4) == b'e' {
            return Some((Kind::Boolean, start + 5));
        } else if is(b"null") {
            return Some((Kind::Null, start + 4));
        }
        let first = start + usize::from(self.byte(start) == b'-');
        let (mut kind, mut end) = (Kind::Integer, self.digits_end(first, &mut long)?);
        if self.byte(first) == b'0' && end > first + 1 {
            return None;
        }
        if self.byte(end) == b'.' {
            (kind, end) = (Kind::Decimal, self.digits_end(end + 1, &mut long)?);
        }
        if matches!(self.byte(end), b'e' | b'E') {
            let sign = usize::from(matches!(self.byte(end + 1), b'+' | b'-'));
            (kind, end) = (Kind::Decimal, self.digits_end(end + 1 + sign, &mut long)?);
        }
        Some((kind, end))
    }

    /// The end of one or more digits.
    #[inline(always)]
    fn digits_end(self, start: usize, long: &mut impl FnMut()) -> Option<usize> {
        // The digits become the ten lowest of the signed bytes.
        let moved = self.block(start) + i8x16::splat(i8::MIN.wrapping_sub_unsigned(b'0'));
        let mut end = start + bits(moved.cmp_lt(i8x16::splat(i8::MIN + 10))).trailing_ones() as usize;
        while self.byte(end).is_ascii_digit() {
            end += 1;
            if end - start > USUAL_DIGITS {
                long();
            }
        }
        (end > start).then_some(end)
    }
}
