//! What matching changes as it goes: automata that grow, and the budget for backtracking.

use std::{cell::RefCell, rc::Rc, sync::Arc};

use hashbrown::HashMap;

use super::{Compiled, Pattern, Piece, automaton::Automaton, search::Search};
use crate::json::Text;

/// The steps that one search may draw from the budget, which take about a tenth of a second.
pub const STEPS_PER_SEARCH: u64 = 10_000_000;
/// The whole budget. A limit on each search alone would let a thousand rows take a thousand times as long.
const STEPS_PER_JOB: u64 = 200_000_000;

/// Searching for this long costs about as much as building an automaton, which most patterns then never need.
const TRIAL_STEPS: u64 = 2000;
const STEPS_TO_START: u64 = 20;

/// Matches patterns for one job, such as a table to fill or a schema to audit. Clones share one budget.
#[derive(Clone, Debug, Default)]
pub struct Matcher(Rc<RefCell<State>>);

#[derive(Debug, Default)]
struct State {
    /// By the address of a pattern, which the entry keeps alive.
    scratch: HashMap<*const Compiled, (Pattern, Scratch)>,
    steps_spent: u64,
    /// The answers that the budget paid for. A row is judged again to describe it, and must come out the same even
    /// if the budget has run out since.
    answers: HashMap<(Pattern, Box<str>), Option<bool>>,
}

/// What is kept between the matches of one pattern.
#[derive(Debug, Default)]
pub struct Scratch {
    automaton: Automaton,
    trial_steps_spent: u64,
}

impl Matcher {
    /// Whether the text holds a match. Nothing if finding out takes too long.
    pub fn test(&self, pattern: &Pattern, text: &str) -> Option<bool> {
        pattern.test_if_simple(Text::from(text)).or_else(|| self.test_in_full(pattern, text))
    }

    /// The same, without trying [`Pattern::test_if_simple`] first.
    pub fn test_in_full(&self, pattern: &Pattern, text: &str) -> Option<bool> {
        let (pieces, mut state) = (pattern.pieces()?, self.0.borrow_mut());
        let new_entry = || (pattern.clone(), Scratch::default());
        let (_, scratch) = state.scratch.entry(Arc::as_ptr(&pattern.0)).or_insert_with(new_entry);
        scratch
            .test(pieces, text)
            .or_else(|| Search::new(text, 0).test(pieces))
            .or_else(|| state.search_on_budget(pattern, pieces, text))
    }

    /// Whether the text is known to hold a match.
    pub fn is_match(&self, pattern: &Pattern, text: &str) -> bool {
        self.test(pattern, text) == Some(true)
    }
}

impl State {
    /// Searches a text for which its own steps were too few.
    fn search_on_budget(&mut self, pattern: &Pattern, pieces: &Piece, text: &str) -> Option<bool> {
        let question = (pattern.clone(), text.into());
        if let Some(&answer) = self.answers.get(&question) {
            return answer;
        }
        let granted = STEPS_PER_SEARCH.min(STEPS_PER_JOB.checked_sub(self.steps_spent)?);
        let mut search = Search::new(text, granted);
        let steps_at_start = search.steps;
        let answer = search.test(pieces);
        self.steps_spent += (steps_at_start - search.steps).min(granted).max(1);
        self.answers.insert(question, answer);
        answer
    }
}

impl Scratch {
    /// Answers in linear time: by a short search while the pattern is new, and then by its automaton. Nothing if the
    /// pattern needs more backtracking than that.
    pub fn test(&mut self, pieces: &Piece, text: &str) -> Option<bool> {
        if self.trial_steps_spent < TRIAL_STEPS {
            let mut search = Search::new(text, 0);
            search.steps = TRIAL_STEPS - self.trial_steps_spent;
            let answer = search.test(pieces);
            self.trial_steps_spent = TRIAL_STEPS - search.steps + STEPS_TO_START;
            if answer.is_some() {
                return answer;
            }
        }
        self.automaton.test(pieces, text)
    }
}
