//! Doubles from text and to it, for the runtimes and exports that do not count exactly.

/// A decimal number, or `inf`, `infinity` or `nan` in any case, with or without a sign.
pub fn parse(text: &str) -> Option<f64> {
    text.parse().ok()
}

/// As JavaScript writes it.
pub fn to_text(number: f64) -> String {
    ryu_js::Buffer::new().format(number).to_owned()
}
