//! The text that a tape is read from.

use std::{ops::Deref, sync::Arc};

use serde::{Deserialize, Serialize};

use super::stops::find_stops;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
    stops: Vec<u16>,
}

impl Source {
    /// A `String` with so much room to spare becomes a source without being copied.
    pub const PADDING: usize = 128;

    /// The text and its zeros.
    #[inline]
    pub(super) fn padded(&self) -> &str {
        &self.0.text
    }

    /// The [stops](find_stops) of the text and of at least 64 of its zeros, eight to a byte.
    #[inline]
    pub(super) fn stops(&self) -> &[u8] {
        bytemuck::cast_slice(&self.0.stops)
    }
}

impl Deref for Source {
    type Target = str;

    #[inline]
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
    fn from(mut text: String) -> Self {
        text.reserve_exact(Self::PADDING);
        text.push_str(&"\0".repeat(Self::PADDING));
        Self(Arc::new(Padded { stops: find_stops(text.as_bytes()), text }))
    }
}
