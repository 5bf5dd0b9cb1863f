//! ECMA-262 regular expressions, matched in bounded time. No ECMA-262 engine offers that, so a pattern that one has
//! accepted is taken apart, and then matched by a DFA or else by a search with a limit.

mod automaton;
mod engine;
mod piece;
mod read;
#[cfg(target_arch = "wasm32")]
mod regexp;
mod search;

use std::{
    cell::{Cell, OnceCell, RefCell},
    hash::{Hash, Hasher},
    rc::Rc,
};

use automaton::Automaton;
use engine::Engine;
pub use piece::Piece;
use search::Search;

/// Searching for this long costs about as much as building an automaton, which most patterns then never need.
const TRIAL_STEPS: u64 = 2000;
const STEPS_TO_START: u64 = 20;

#[derive(Clone, Debug)]
pub struct Pattern(Rc<Compiled>);

#[derive(Debug)]
struct Compiled {
    source: Box<str>,
    unicode: bool,
    engine: Engine,
    pieces: OnceCell<Option<Piece>>,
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

impl Pattern {
    /// Compiles with the `u` flag, as the specification recommends.
    pub fn unicode(source: &str) -> Result<Self, String> {
        Self::compile(source, true)
    }

    fn compile(source: &str, unicode: bool) -> Result<Self, String> {
        let engine = Engine::compile(source, if unicode { "u" } else { "" })?;
        let (pieces, automaton) = Default::default();
        Ok(Self(Rc::new(Compiled {
            source: source.into(),
            unicode,
            engine,
            pieces,
            automaton,
            trial: Cell::new(TRIAL_STEPS),
        })))
    }

    /// Also takes what ECMA-262 allows only without the `u` flag, such as `\_` and `[\w-.]`, which real schemas are
    /// full of. In that grammar `\p{L}`, `\A` and `\Z` would be plain letters, which no author means: they stay errors.
    pub fn new(source: &str) -> Result<Self, String> {
        Self::unicode(source).or_else(|error| {
            let mut characters = source.chars();
            while characters.any(|character| character == '\\') {
                if characters.next().is_some_and(|escaped| "pPAZzhQ".contains(escaped)) {
                    return Err(error);
                }
            }
            Self::compile(source, false).map_err(|_| error)
        })
    }

    /// Whether the text holds a match. Nothing if finding out takes too long.
    pub fn test(&self, text: &str) -> Option<bool> {
        let Some(pieces) = self.pieces() else { return Some(self.0.engine.test(text)) };
        if self.0.trial.get() > 0 {
            let mut search = Search::new(text);
            search.steps = self.0.trial.get();
            let found = search.test(pieces);
            self.0.trial.set(search.steps.saturating_sub(STEPS_TO_START));
            if found.is_some() {
                return found;
            }
        }
        self.0.automaton.borrow_mut().test(pieces, text).or_else(|| Search::new(text).test(pieces))
    }

    /// Whether the text is known to hold a match.
    pub fn is_match(&self, text: &str) -> bool {
        self.test(text) == Some(true)
    }

    /// What the first group holds in the first match.
    pub fn first_group<'a>(&'a self, text: &'a str) -> Option<&'a str> {
        let mut search = Search::new(text);
        search.test(self.pieces()?)?.then(|| search.captured(0))?
    }

    pub fn pieces(&self) -> Option<&Piece> {
        self.0.pieces.get_or_init(|| read::read(&self.0.source, self.0.unicode)).as_ref()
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
