//! The steps that all the long searches of one job share. A limit on each alone would let a thousand rows, or a
//! thousand strings in one row, take a thousand times as long.

use std::cell::RefCell;

use super::{Pattern, Piece, search::Search};

/// What one search may draw, which takes about a tenth of a second, and what all may.
pub const STEPS_PER_SEARCH: u64 = 10_000_000;
const STEPS_PER_JOB: u64 = 200_000_000;

struct Reserve {
    spent: u64,
    /// What the steps went on. A row is judged again to describe it, and must come out the same with none left.
    answers: Vec<(Pattern, Box<str>, Option<bool>)>,
}

impl Reserve {
    const FULL: Self = Self { spent: 0, answers: Vec::new() };
}

thread_local! {
    static RESERVE: RefCell<Reserve> = const { RefCell::new(Reserve::FULL) };
}

impl Pattern {
    /// Starts a job: a table to fill, or a schema to work on.
    pub fn renew_reserve() {
        RESERVE.set(Reserve::FULL);
    }

    /// Searches a text for which its own steps were too few.
    #[cold]
    pub(super) fn search_on_reserve(&self, pieces: &Piece, text: &str) -> Option<bool> {
        RESERVE.with_borrow_mut(|reserve| {
            if let Some(known) = reserve.answers.iter().find(|known| *known.1 == *text && known.0 == *self) {
                return known.2;
            }
            let granted = STEPS_PER_SEARCH.min(STEPS_PER_JOB.checked_sub(reserve.spent)?);
            let mut search = Search::new(text, granted);
            let steps = search.steps;
            let found = search.test(pieces);
            reserve.spent += (steps - search.steps).min(granted).max(1);
            reserve.answers.push((self.clone(), text.into(), found));
            found
        })
    }
}
