//! Pinned verdicts: what each cell is expected to be, whether that holds, and where a pinned row went after an edit.

use ajar_engine::report::{Verdict, plain_data};
use ajar_input::payloads::RowLocation;
use hashbrown::HashMap;

use super::{RowJudge, Session};
use crate::scenario::Pin;

plain_data! {
    #[derive(Default)]
    pub struct PinTotals {
        /// Cells that have their pinned verdict, and cells that do not.
        pub held: usize,
        pub broken: usize,
        /// By column, how many cells are pinned.
        pub pinned: Vec<usize>,
        /// The row and column of the first broken cell.
        pub first_broken: Option<(usize, usize)>,
        /// Pins for rows that do not exist. They fail too.
        pub lost: usize,
        /// The columns that have pins and are not in the table.
        pub hidden: Vec<ajar_jobs::column::Column>,
    }

    #[derive(Copy, serde::Deserialize)]
    pub enum PinChange {
        /// Pins one cell, or unpins it.
        Cell { row: u32, verdict: Option<Verdict> },
        /// Expects one verdict of every row, or unpins them all.
        Column { verdict: Option<Verdict> },
        /// Pins each cell to its present verdict.
        Present,
    }
}

/// One column's pins.
#[derive(Default)]
pub struct Expected {
    every_row: Option<Verdict>,
    rows: HashMap<u32, Verdict>,
}

impl Expected {
    pub fn of(&self, row: usize) -> Option<Verdict> {
        self.rows.get(&(row as u32)).copied().or(self.every_row)
    }
}

impl Session {
    pub fn set_pins(&mut self, pins: Vec<Pin>) {
        self.pins = pins;
        self.expected = self.columns.iter().map(|_| Expected::default()).collect();
        for (column, expected) in self.columns.iter().zip(&mut self.expected) {
            for pin in self.pins.iter().filter(|pin| pin.column.judges_like(column)) {
                match pin.row {
                    Some(row) => drop(expected.rows.insert(row, pin.verdict)),
                    None => expected.every_row = Some(pin.verdict),
                }
            }
        }
    }

    fn verdict(&self, row: usize, column: usize) -> Verdict {
        self.judged.outcomes[row * self.columns.len() + column].verdict()
    }

    pub(super) fn pin_totals(&self) -> PinTotals {
        let mut totals =
            PinTotals { hidden: crate::scenario::unshown(&self.pins, &self.columns), ..PinTotals::default() };
        for (column, expected) in self.expected.iter().enumerate() {
            let before = totals.held + totals.broken;
            let has_pins = expected.every_row.is_some() || !expected.rows.is_empty();
            for row in 0..if has_pins { self.row_count() } else { 0 } {
                match expected.of(row) {
                    Some(verdict) if verdict == self.verdict(row, column) => totals.held += 1,
                    Some(_) => {
                        totals.broken += 1;
                        totals.first_broken =
                            Some(totals.first_broken.map_or((row, column), |first| first.min((row, column))));
                    }
                    None => {}
                }
            }
            totals.pinned.push(totals.held + totals.broken - before);
            totals.lost += expected.rows.keys().filter(|&&row| row as usize >= self.row_count()).count();
            totals.lost += usize::from(expected.every_row.is_some() && self.row_count() == 0);
        }
        totals
    }

    /// The pins after a change to one column's.
    pub fn repinned(&self, column: usize, change: PinChange) -> Vec<Pin> {
        let Some(target) = self.columns.get(column) else { return self.pins.clone() };
        let pin = |row, verdict| Pin { column: target.clone(), row, verdict };
        let mut pins = self.pins.clone();
        pins.retain(|pin| {
            !pin.column.judges_like(target)
                || matches!(change, PinChange::Cell { row, .. } if pin.row != Some(row))
        });
        match change {
            PinChange::Cell { row, verdict } => pins.extend(verdict.map(|verdict| pin(Some(row), verdict))),
            PinChange::Column { verdict } => pins.extend(verdict.map(|verdict| pin(None, verdict))),
            PinChange::Present => {
                pins.extend((0..self.row_count()).map(|row| pin(Some(row as u32), self.verdict(row, column))))
            }
        }
        pins
    }

    /// Each row's text, as it was typed.
    fn row_texts(&self) -> Vec<&str> {
        let mut row_judge = RowJudge::new(self);
        let text = |location: &RowLocation| {
            let _judged_or_not = row_judge.load(*location);
            &self.payloads[row_judge.loader.payloads()[location.part as usize].span.bytes()]
        };
        self.judged.rows.iter().map(text).collect()
    }

    /// For each of this session's rows, which row of a later one it became. A row is known by its text, and one that
    /// was edited by its neighbour.
    pub fn rows_in(&self, later: &Self) -> Vec<Option<usize>> {
        let (old, new) = (self.row_texts(), later.row_texts());
        let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let end =
            old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
        let mut free: HashMap<&str, Vec<usize>> = HashMap::new();
        (start..new.len() - end).rev().for_each(|row| free.entry(new[row]).or_default().push(row));
        let same_text = |row: usize| match row {
            _ if row < start => Some(row),
            _ if row >= old.len() - end => Some(row + new.len() - old.len()),
            _ => free.get_mut(old[row])?.pop(),
        };
        let mut moved: Vec<_> = (0..old.len()).map(same_text).collect();
        let mut taken = vec![false; new.len()];
        moved.iter().flatten().for_each(|&row| taken[row] = true);
        let mut next = 0;
        for place in &mut moved {
            if place.is_none() && taken.get(next) == Some(&false) {
                (*place, taken[next]) = (Some(next), true);
            }
            next = place.map_or(next, |row| row + 1);
        }
        moved
    }
}
