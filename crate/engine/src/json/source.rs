//! The text that a tape was read from. It is never copied with the tape, since a list of tools has a tape per tool.

use std::{ops::Deref, sync::Arc};

use serde::{Deserialize, Serialize};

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

#[derive(Clone, Debug)]
pub enum Source<'text> {
    Borrowed(&'text str),
    Shared(Arc<str>),
}

impl Source<'static> {
    pub fn shared(text: &str) -> Self {
        Self::Shared(text.into())
    }
}

impl Deref for Source<'_> {
    type Target = str;

    #[inline(always)]
    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Shared(text) => text,
        }
    }
}

impl Default for Source<'_> {
    fn default() -> Self {
        Self::Borrowed("")
    }
}

impl<'text> From<&'text str> for Source<'text> {
    fn from(text: &'text str) -> Self {
        Self::Borrowed(text)
    }
}

impl From<String> for Source<'_> {
    fn from(text: String) -> Self {
        Self::Shared(text.into())
    }
}
