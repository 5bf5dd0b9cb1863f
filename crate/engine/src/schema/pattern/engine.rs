//! A whole ECMA-262 engine. It says which patterns are valid and which characters have a Unicode property, and it
//! runs the few patterns that [`read`](super::read) declines.

/// A browser has one, with Unicode tables that would be a fifth of the download.
#[cfg(target_arch = "wasm32")]
pub use super::regexp::Engine;

#[cfg(not(target_arch = "wasm32"))]
#[derive(Clone, Debug)]
pub struct Engine(regress::Regex);

#[cfg(not(target_arch = "wasm32"))]
impl Engine {
    pub fn compile(source: &str, flags: &str) -> Result<Self, String> {
        regress::Regex::with_flags(source, flags).map(Self).map_err(|error| error.text)
    }

    pub fn test(&self, text: &str) -> bool {
        self.0.find(text).is_some()
    }
}
