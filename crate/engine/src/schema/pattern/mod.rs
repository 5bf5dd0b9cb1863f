//! ECMA-262 regular expressions, matched in bounded time. No ECMA-262 engine offers that, so a pattern that one has
//! accepted is taken apart, and then matched by a DFA or else by a search with a limit.

mod automaton;
mod class;
mod engine;
mod piece;
mod read;
#[cfg(target_arch = "wasm32")]
mod regexp;
mod reserve;
mod runs;
mod search;

use std::{
    cell::{Cell, OnceCell, RefCell},
    hash::{Hash, Hasher},
    rc::Rc,
};

use super::Subschema;
use crate::json::Text;
use automaton::Automaton;
use engine::Engine;
use reserve::STEPS_PER_SEARCH;
use runs::Runs;
use search::Search;

pub use piece::Piece;

/// Searching for this long costs about as much as building an automaton, which most patterns then never need.
const TRIAL_STEPS: u64 = 2000;
const STEPS_TO_START: u64 = 20;
/// No shorter pattern is too much for an engine.
const LONG_SOURCE: usize = 500;

#[derive(Clone, Debug)]
pub struct Pattern(Rc<Compiled>);

#[derive(Debug)]
struct Compiled {
    source: Box<str>,
    unicode: bool,
    /// Whether a schema has it. The patterns of Ajar's own formats must not fail for what those have used up.
    draws_on_reserve: bool,
    pieces: OnceCell<Option<Piece>>,
    runs: OnceCell<Option<Runs>>,
    automaton: RefCell<Automaton>,
    /// How many more steps may be spent on searching before an automaton is built.
    trial: Cell<u64>,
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

impl Subschema {
    /// Those of `pattern` and `patternProperties`.
    pub fn patterns(&self) -> impl Iterator<Item = &Pattern> {
        let for_keys = self.object.iter().flat_map(|rules| &rules.patterns).map(|entry| &entry.0);
        self.string.iter().flat_map(|rules| &rules.pattern).chain(for_keys)
    }
}

impl Pattern {
    /// Compiles with the `u` flag, as the specification recommends.
    pub fn unicode(source: &str) -> Result<Self, String> {
        Engine::compile(source, "u").map(|_| Self::unread(source, true, false))
    }

    fn unread(source: &str, unicode: bool, draws_on_reserve: bool) -> Self {
        let (pieces, runs, automaton) = Default::default();
        let trial = Cell::new(TRIAL_STEPS);
        Self(Rc::new(Compiled {
            source: source.into(),
            unicode,
            draws_on_reserve,
            pieces,
            runs,
            automaton,
            trial,
        }))
    }

    /// Also takes what ECMA-262 allows only without the `u` flag, such as `\_` and `[\w-.]`, which real schemas are
    /// full of. In that grammar `\p{L}`, `\A` and `\Z` would be plain letters, which no author means: they stay errors.
    pub fn new(source: &str) -> Result<Self, String> {
        // Engines give up at different sizes, or take long. What is past Ajar's limits is not put to them.
        if source.len() > LONG_SOURCE && matches!(read::read(source, true), Err(read::Declined::PastLimit)) {
            return Ok(Self::unread(source, true, true));
        }
        let Err(error) = Engine::compile(source, "u") else { return Ok(Self::unread(source, true, true)) };
        let (mut characters, mut needs_flag) = (source.chars(), false);
        while characters.any(|character| character == '\\') {
            needs_flag |= characters.next().is_some_and(|escaped| "pPAZzhQ".contains(escaped));
        }
        let is_taken = !needs_flag && Engine::compile(source, "").is_ok();
        if is_taken { Ok(Self::unread(source, false, true)) } else { Err(error) }
    }

    /// Whether the text holds a match. Nothing if finding out takes too long.
    pub fn test(&self, text: &str) -> Option<bool> {
        self.test_if_simple(text.into()).or_else(|| self.test_in_full(text))
    }

    /// The same, where the pattern and the text are of the commonest kind.
    pub fn test_if_simple(&self, text: Text) -> Option<bool> {
        self.0.runs.get_or_init(|| Runs::of(self.pieces()?)).as_ref()?.test(text)
    }

    pub fn test_in_full(&self, text: &str) -> Option<bool> {
        let pieces = self.pieces()?;
        if self.0.trial.get() > 0 {
            let mut search = Search::new(text, 0);
            search.steps = self.0.trial.get();
            let found = search.test(pieces);
            self.0.trial.set(search.steps.saturating_sub(STEPS_TO_START));
            if found.is_some() {
                return found;
            }
        }
        self.0.automaton.borrow_mut().test(pieces, text).or_else(|| match self.0.draws_on_reserve {
            true => Search::new(text, 0).test(pieces).or_else(|| self.search_on_reserve(pieces, text)),
            false => Search::new(text, STEPS_PER_SEARCH).test(pieces),
        })
    }

    /// Whether the text is known to hold a match.
    pub fn is_match(&self, text: &str) -> bool {
        self.test(text) == Some(true)
    }

    /// What the first group holds in the first match.
    pub fn first_group<'a>(&'a self, text: &'a str) -> Option<&'a str> {
        let mut search = Search::new(text, STEPS_PER_SEARCH);
        search.test(self.pieces()?)?.then(|| search.captured(0))?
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
