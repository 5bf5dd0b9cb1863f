//! Doubles from text and to it, for the runtimes and exports that do not count exactly.

use crate::json::Decimal;

/// Above this, a double cannot hold every integer.
pub const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// A double holds any decimal of this many digits.
const EXACT_DIGITS: usize = 15;

/// What a JSON number becomes as a double, if that is another number. Nothing at all if it overflows.
pub fn rounded(json: &str) -> Option<Option<String>> {
    if json.len() <= EXACT_DIGITS && !json.contains(['e', 'E']) {
        return Some(None);
    }
    let text = to_text(parse(json).filter(|value| value.is_finite())?);
    Some(Decimal::parse(&text).compare(&Decimal::parse(json)).is_ne().then_some(text))
}

/// A decimal number, or `inf`, `infinity` or `nan` in any case, with or without a sign.
pub fn parse(text: &str) -> Option<f64> {
    text.parse().ok()
}

/// The shortest text that reads back the same, laid out as ECMA-262 does.
pub fn to_text(number: f64) -> String {
    ryu_js::Buffer::new().format(number).to_owned()
}
