//! Text to doubles, for the runtimes and exports that do not count exactly.

use lexical_parse_float::FromLexical;

/// As `text.parse::<f64>()`, whose table of powers would add 10 kB to the gzipped wasm.
pub fn parse(text: &str) -> Option<f64> {
    f64::from_lexical(text.as_bytes()).ok()
}
