//! The patterns that Ajar itself is written with, as opposed to a schema's.

use regex_automata::util::pool::Pool;

use super::{
    Pattern,
    matcher::{STEPS_PER_SEARCH, Scratch},
    search::Search,
};

/// Whether `text` matches a fixed pattern, given in parts, which is compiled on first use.
#[macro_export]
macro_rules! fits {
    ($text:expr, $($part:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<$crate::pattern::FixedPattern> =
            std::sync::LazyLock::new(|| $crate::pattern::FixedPattern::new(&[$($part),+].concat()));
        PATTERN.is_match($text)
    }};
}

/// It draws on no job's budget, so its answer depends on the text alone.
pub struct FixedPattern {
    pattern: Pattern,
    scratch: Pool<Scratch>,
}

impl FixedPattern {
    pub fn new(source: &str) -> Self {
        let pattern = Pattern::unicode(source).expect("a fixed pattern compiles");
        Self { pattern, scratch: Pool::new(Scratch::default) }
    }

    pub fn is_match(&self, text: &str) -> bool {
        let in_full = || {
            let pieces = self.pattern.pieces()?;
            self.scratch.get().test(pieces, text).or_else(|| Search::new(text, STEPS_PER_SEARCH).test(pieces))
        };
        self.pattern.test_if_simple(text.into()).or_else(in_full) == Some(true)
    }

    /// What the first group holds in the first match.
    pub fn first_group<'a>(&'a self, text: &'a str) -> Option<&'a str> {
        let mut search = Search::new(text, STEPS_PER_SEARCH);
        search.test(self.pattern.pieces()?)?.then(|| search.captured(0))?
    }
}
