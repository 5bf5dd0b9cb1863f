//! Finds the ends of the commonest tokens. Each function declines whatever is unusual, which leaves it to `jiter`.

use wide::u8x16;

use super::{Kind, text::BLOCK};

/// The byte at `at`, or at the end a zero, which starts no token.
#[inline(always)]
pub fn byte_at(bytes: &[u8], at: usize) -> u8 {
    if at < bytes.len() { bytes[at] } else { 0 }
}

/// The first byte from `at` on that is not white space, and where it is.
#[inline(always)]
pub fn token(bytes: &[u8], at: usize) -> (u8, usize) {
    let byte = byte_at(bytes, at);
    if byte > b' ' {
        return (byte, at);
    }
    let next = byte_at(bytes, at + 1);
    if byte == b' ' && next > b' ' {
        return (next, at + 1);
    }
    let at = blank_end(bytes, at);
    (byte_at(bytes, at), at)
}

#[cold]
#[inline(never)]
fn blank_end(bytes: &[u8], mut at: usize) -> usize {
    while matches!(byte_at(bytes, at), b' ' | b'\n' | b'\t' | b'\r') {
        at += 1;
        if let Some(block) = block_at(bytes, at) {
            at += (!block.cmp_eq(u8x16::splat(b' ')).move_mask()).trailing_zeros() as usize;
        }
    }
    at
}

/// The character that the escape at the start stands for, and the escape's length.
#[inline(always)]
pub fn escape(bytes: &[u8]) -> Option<(char, usize)> {
    match bytes.first_chunk::<6>()? {
        [b'\\', itself @ (b'"' | b'\\' | b'/'), ..] => Some((char::from(*itself), 2)),
        [b'\\', b'n', ..] => Some(('\n', 2)),
        [b'\\', b'r', ..] => Some(('\r', 2)),
        [b'\\', b't', ..] => Some(('\t', 2)),
        [b'\\', b'u', digits @ ..] => {
            let code =
                digits.iter().try_fold(0, |code, &digit| Some(code * 16 + char::from(digit).to_digit(16)?));
            Some((char::from_u32(code?)?, 6))
        }
        _ => None,
    }
}

/// The kind and end of a literal, or of a number that has no exponent.
#[inline(always)]
pub fn word(bytes: &[u8], at: usize) -> Option<(Kind, usize)> {
    match bytes.get(at..)?.first_chunk()? {
        [b't', b'r', b'u', b'e', _] => Some((Kind::Boolean, at + 4)),
        [b'f', b'a', b'l', b's', b'e'] => Some((Kind::Boolean, at + 5)),
        [b'n', b'u', b'l', b'l', _] => Some((Kind::Null, at + 4)),
        [first, ..] => {
            let start = at + usize::from(*first == b'-');
            let whole = digits_end(bytes, start)?;
            if bytes[start] == b'0' && whole > start + 1 {
                return None;
            }
            let (kind, end) = match byte_at(bytes, whole) {
                b'.' => (Kind::Decimal, digits_end(bytes, whole + 1)?),
                _ => (Kind::Integer, whole),
            };
            (!matches!(byte_at(bytes, end), b'e' | b'E')).then_some((kind, end))
        }
    }
}

/// The end of one or more digits.
#[inline(always)]
fn digits_end(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start;
    loop {
        let values = block_at(bytes, at)? - u8x16::splat(b'0');
        let digits = (!values.min(u8x16::splat(9)).cmp_eq(values).move_mask()).trailing_zeros() as usize;
        at += digits;
        if digits < BLOCK {
            return (at > start).then_some(at);
        }
    }
}

#[inline(always)]
fn block_at(bytes: &[u8], at: usize) -> Option<u8x16> {
    Some(u8x16::new(*bytes.get(at..)?.first_chunk()?))
}
