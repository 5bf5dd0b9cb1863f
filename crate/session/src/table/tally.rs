//! Takes the table's rows into the inventory, a slice at a time.

use ajar_engine::{
    judge::Plan,
    mode::{Keys, Mode, Types},
    report::Outcome,
};
use ajar_jobs::{column::Column, explain::Explainer};

use super::{RowJudge, Session};
use crate::inventory::{Inventory, Tally};

/// The inventory so far.
#[derive(Default)]
pub struct TallyProgress {
    column: usize,
    rows_seen: usize,
    groups: Tally,
}

impl Session {
    /// Takes about `bytes` more of the judged rows into the inventory, and returns the share that is done.
    /// The inventory is that of the picked tool under `closed`, with the types and switches of `column`.
    pub fn advance_inventory(&mut self, column: usize, bytes: usize) -> f64 {
        let mut tally = Some(std::mem::take(&mut self.tally))
            .filter(|tally| tally.column == column)
            .unwrap_or(TallyProgress { column, ..TallyProgress::default() });
        let rest = &self.judged.rows[tally.rows_seen..];
        if let (Some(schema), Some(first)) = (self.schema(), rest.first()) {
            let mode = match self.columns.get(column) {
                Some(Column::Mode(mode)) => Mode { keys: Keys::Closed, ..*mode },
                _ => Mode::new(Keys::Closed, Types::Strict),
            };
            let (plan, mut row_judge) = (Plan::new(mode, schema), RowJudge::new(self));
            let stop = (first.record.span.start as usize).saturating_add(bytes);
            for &row in rest.iter().take_while(|row| row.record.span.start as usize <= stop) {
                if row_judge.load(row).is_ok_and(|loaded| {
                    loaded.tool == self.tools.picked && loaded.obstacle(&Column::Mode(mode)).is_none()
                }) && let (Outcome::Rejected, policy) = row_judge.judge.decide(&plan)
                {
                    row_judge.judge.replay(policy);
                    let explainer = Explainer::new(&row_judge.judge.evaluator, &self.positions);
                    tally.groups.add(tally.rows_seen as u32, &explainer);
                }
                tally.rows_seen += 1;
            }
        }
        self.tally = tally;
        match self.schema().is_none() || self.tally.rows_seen == self.row_count() {
            true => 1.0,
            false => self.tally.rows_seen as f64 / self.row_count() as f64,
        }
    }

    pub fn inventory(&self) -> Option<Inventory> {
        self.schema().map(|schema| self.tally.groups.report(schema))
    }

    /// The indexes of the rows in one of the inventory's groups.
    pub fn group(&self, id: &str) -> &[u32] {
        self.tally.groups.rows(id)
    }
}
