//! Exact arithmetic on numbers as they were written. No step expands an exponent, so `1e999999999` is cheap.

use std::{
    borrow::Cow,
    cmp::Ordering,
    hash::{Hash, Hasher},
};

use num_bigint::BigUint;

/// Exponents of up to this many digits fit an `i64` with room for the digits' own shift.
const MAX_EXPONENT_DIGITS: usize = 18;
/// As many as `jiter` takes before the point.
const MAX_DIGITS: usize = 4300;

pub(super) fn is_within_limits(number: &[u8]) -> bool {
    let (digits, exponent) =
        number.split_at(number.iter().position(|byte| matches!(byte, b'e' | b'E')).unwrap_or(number.len()));
    digits.iter().filter(|byte| byte.is_ascii_digit()).count() <= MAX_DIGITS
        && exponent.iter().skip_while(|byte| !matches!(byte, b'1'..=b'9')).count() <= MAX_EXPONENT_DIGITS
}

/// The value of a number that is written as a few digits, with or without a sign.
#[inline]
pub fn small_integer(text: &str) -> Option<i64> {
    let (sign, digits) = match text.as_bytes() {
        [b'-', digits @ ..] => (-1, digits),
        digits => (1, digits),
    };
    let add = |value: i64, digit: &u8| digit.is_ascii_digit().then(|| value * 10 + i64::from(digit - b'0'));
    Some(sign * (digits.len() <= 18).then_some(digits)?.iter().try_fold(0, add)?)
}

/// The number `sign × 0.digits × 10^magnitude`.
#[derive(Clone, Debug)]
pub struct Decimal<'text> {
    sign: i8,
    magnitude: i64,
    /// From the first digit that is not zero to the last. A decimal point may lie between.
    digits: Cow<'text, [u8]>,
}

impl<'text> Decimal<'text> {
    /// `text` is a number that the parser accepted.
    pub fn parse(text: &'text str) -> Self {
        let unsigned = text.get(usize::from(text.as_bytes().first() == Some(&b'-'))..).unwrap_or(text);
        let split = unsigned.bytes().position(|byte| matches!(byte, b'e' | b'E')).unwrap_or(unsigned.len());
        let exponent: i64 = unsigned.get(split + 1..).map_or(0, |digits| digits.parse().unwrap_or(0));
        let mantissa = &unsigned.as_bytes()[..split];
        let significant = |byte: &u8| matches!(byte, b'1'..=b'9');
        let (Some(first), Some(last)) =
            (mantissa.iter().position(significant), mantissa.iter().rposition(significant))
        else {
            return Self { sign: 0, magnitude: 0, digits: Cow::Borrowed(&[]) };
        };
        let point = mantissa.iter().position(|&byte| byte == b'.').unwrap_or(mantissa.len());
        Self {
            sign: if unsigned.len() < text.len() { -1 } else { 1 },
            magnitude: exponent + point as i64 - first as i64 + i64::from(first > point),
            digits: Cow::Borrowed(&mantissa[first..=last]),
        }
    }

    pub fn into_owned(self) -> Decimal<'static> {
        Decimal { digits: Cow::Owned(self.digits.into_owned()), ..self }
    }

    fn digits(&self) -> impl Iterator<Item = u8> {
        self.digits.iter().filter(|&&byte| byte != b'.').map(|byte| byte - b'0')
    }

    /// The power of ten of the last significant digit.
    fn scale(&self) -> i64 {
        self.magnitude - self.digits().count() as i64
    }

    pub fn is_integer(&self) -> bool {
        self.scale() >= 0
    }

    pub fn is_positive(&self) -> bool {
        self.sign > 0
    }

    /// The value as a count, or the largest count if it is larger. Nothing for a negative or a fraction.
    pub fn to_count(&self) -> Option<usize> {
        let whole = self.digits().chain(std::iter::repeat(0)).take(self.magnitude.clamp(0, 24) as usize);
        (self.sign >= 0 && self.is_integer()).then(|| {
            whole.fold(0_usize, |count, digit| count.saturating_mul(10).saturating_add(digit.into()))
        })
    }

    /// `divisor` is above zero.
    pub fn is_multiple_of(&self, divisor: &Decimal) -> bool {
        if self.sign == 0 {
            return true;
        }
        // Neither run of digits ends in zero, so a finer last digit than the divisor's can never divide out.
        let Ok(shift) = u64::try_from(self.scale() - divisor.scale()) else { return false };
        // Powers of ten only supply twos and fives, and the divisor has fewer than four of either per digit.
        let zeros = std::iter::repeat_n(0, shift.min(4 * divisor.digits.len() as u64) as usize);
        let mut dividend = self.digits().chain(zeros);
        if divisor.digits.len() <= 18 {
            let modulus = divisor.digits().fold(0, |value, digit| value * 10 + u64::from(digit));
            return dividend.fold(0, |rest, digit| (rest * 10 + u64::from(digit)) % modulus) == 0;
        }
        let spelt = |digits: &mut dyn Iterator<Item = u8>| {
            digits.map(|digit| char::from(b'0' + digit)).collect::<String>()
        };
        divides(&spelt(&mut divisor.digits()), &spelt(&mut dividend))
    }

    pub fn compare(&self, other: &Decimal) -> Ordering {
        self.sign.cmp(&other.sign).then_with(|| {
            let size = self.magnitude.cmp(&other.magnitude).then_with(|| self.digits().cmp(other.digits()));
            if self.sign < 0 { size.reverse() } else { size }
        })
    }
}

/// Equal numbers hash alike, however they are written.
impl Hash for Decimal<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.sign, self.magnitude).hash(hasher);
        self.digits().for_each(|digit| hasher.write_u8(digit + 1));
    }
}

/// Whether one run of digits divides another.
fn divides(divisor: &str, dividend: &str) -> bool {
    let big = |digits: &str| digits.parse::<BigUint>().expect("decimal digits");
    big(dividend) % big(divisor) == BigUint::ZERO
}
