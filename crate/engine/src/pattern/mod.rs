//! ECMA-262 regular expressions, matched in bounded time. No ECMA-262 engine offers that, so a pattern that one has
//! accepted is parsed into pieces, and then matched as plain runs of characters, by a DFA, or by a search with a limit.

mod automaton;
mod class;
mod engine;
mod fixed;
mod matcher;
mod piece;
mod read;
mod runs;
mod search;

use std::{
    hash::{Hash, Hasher},
    sync::{Arc, OnceLock},
};

use crate::json::Text;
use engine::Engine;
use runs::Runs;

pub use fixed::FixedPattern;
pub use matcher::Matcher;
pub use piece::Piece;

/// No shorter pattern is too much for the engine.
const LONG_SOURCE: usize = 500;

/// A schema's pattern. It never changes: a [`Matcher`] holds what does.
#[derive(Clone, Debug)]
pub struct Pattern(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    source: Box<str>,
    unicode: bool,
    pieces: OnceLock<Option<Piece>>,
    runs: OnceLock<Option<Runs>>,
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.source() == other.source()
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.source().hash(hasher);
    }
}

impl Pattern {
    /// Compiles with the `u` flag, as the specification recommends.
    pub fn unicode(source: &str) -> Result<Self, String> {
        Engine::check(source, "u").map(|()| Self::accepted(source, true))
    }

    /// Also takes what ECMA-262 allows only without the `u` flag, such as `\_` and `[\w-.]`, which real schemas are
    /// full of. In that grammar `\p{L}`, `\A` and `\Z` would be plain letters, which no author means: they stay errors.
    pub fn new(source: &str) -> Result<Self, String> {
        // What is past Ajar's limits is not put to the engine, which would give up or take long.
        if source.len() > LONG_SOURCE && matches!(read::read(source, true), Err(read::Declined::PastLimit)) {
            return Ok(Self::accepted(source, true));
        }
        let Err(error) = Engine::check(source, "u") else { return Ok(Self::accepted(source, true)) };
        let (mut characters, mut needs_flag) = (source.chars(), false);
        while characters.any(|character| character == '\\') {
            needs_flag |= characters.next().is_some_and(|escaped| "pPAZzhQ".contains(escaped));
        }
        let is_taken = !needs_flag && Engine::check(source, "").is_ok();
        if is_taken { Ok(Self::accepted(source, false)) } else { Err(error) }
    }

    fn accepted(source: &str, unicode: bool) -> Self {
        let (pieces, runs) = Default::default();
        Self(Arc::new(Compiled { source: source.into(), unicode, pieces, runs }))
    }

    /// Whether the text holds a match, if the pattern is plain runs of characters and ASCII settles it.
    pub fn test_if_simple(&self, text: Text) -> Option<bool> {
        self.0.runs.get_or_init(|| Runs::of(self.pieces()?)).as_ref()?.test(text)
    }

    /// Nothing if it is past the limits of what is taken apart.
    pub fn pieces(&self) -> Option<&Piece> {
        self.0.pieces.get_or_init(|| read::read(&self.0.source, self.0.unicode).ok()).as_ref()
    }

    pub fn source(&self) -> &str {
        &self.0.source
    }

    /// False only if each starts with fixed text, and no string can start with both.
    pub fn may_overlap(&self, other: &Self) -> bool {
        self.fixed_start().chars().zip(other.fixed_start().chars()).all(|(a, b)| a == b)
    }

    fn fixed_start(&self) -> &str {
        let Some(rest) = self.source().strip_prefix('^').filter(|rest| !rest.contains('|')) else {
            return "";
        };
        let end = rest
            .find(|next: char| !next.is_ascii_alphanumeric() && !"-_/@:#".contains(next))
            .unwrap_or(rest.len());
        &rest[..end.saturating_sub(usize::from(rest[end..].starts_with(['?', '*', '{'])))]
    }
}
