//! The text that a tape is read from.

use std::{ops::Deref, sync::Arc};

use serde::{Deserialize, Serialize};

use super::stops::{Marks, mark};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "lowercase")]
pub enum Notation {
    #[default]
    Json,
    /// JSON with comments and trailing commas. For schemas only.
    Jsonc,
    Yaml,
    Python,
}

/// A text with zeros after it. No token holds one, so the parser needs no other sign of the end, and a block can be
/// read from anywhere in the text. Clones share it, since a list of tools has a tape per tool.
#[derive(Clone, Debug)]
pub struct Source(Arc<Padded>);

#[derive(Debug)]
struct Padded {
    text: String,
    stops: Vec<[u16; 4]>,
    may_have_fence: bool,
}

impl Source {
    /// A `String` with so much room to spare becomes a source without being copied.
    pub const PADDING: usize = 128;

    /// Nothing if the bytes are not UTF-8.
    #[inline(never)]
    pub fn from_utf8(mut bytes: Vec<u8>) -> Option<Self> {
        bytes.reserve_exact(Self::PADDING);
        bytes.extend_from_slice(&[0; Self::PADDING]);
        let Marks { stops, unusual } = mark(&bytes);
        let mut may_have_fence = false;
        for stretch in unusual {
            let stretch = simdutf8::basic::from_utf8(&bytes[stretch]).ok()?.as_bytes();
            may_have_fence = may_have_fence
                || memchr::memchr_iter(b'`', stretch).any(|at| stretch[at..].starts_with(b"```"));
        }
        #[expect(unsafe_code, reason = "the standard library's own check is several times slower in wasm")]
        // SAFETY: whatever is not ASCII lies in a stretch that has been checked. Only zeros are left unmarked.
        let text = unsafe { String::from_utf8_unchecked(bytes) };
        Some(Self(Arc::new(Padded { text, stops, may_have_fence })))
    }

    /// Whether it has three backticks in a row.
    pub fn may_have_fence(&self) -> bool {
        self.0.may_have_fence
    }

    /// The text and its zeros.
    #[inline(always)]
    pub(super) fn padded(&self) -> &str {
        &self.0.text
    }

    /// The [stops](Marks::stops) of the text and of at least 64 of its zeros, eight to a byte.
    #[inline(always)]
    pub(super) fn stops(&self) -> &[u8] {
        bytemuck::cast_slice(self.0.stops.as_flattened())
    }
}

impl Deref for Source {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        &self.0.text[..self.0.text.len() - Self::PADDING]
    }
}

impl Default for Source {
    fn default() -> Self {
        "".into()
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        let mut copy = String::with_capacity(text.len() + Self::PADDING);
        copy.push_str(text);
        copy.into()
    }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Self::from_utf8(text.into_bytes()).expect("a string is UTF-8")
    }
}
