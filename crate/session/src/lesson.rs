//! A lesson: a question to answer before the table is shown, and a task whose result is checked by behaviour.

use std::collections::BTreeMap;

use ajar_engine::{
    json::{Tape, equal},
    report::{Verdict, plain_data},
};
use ajar_input::reading::Reading;
use ajar_jobs::column::Column;
use serde::Deserialize;

use crate::{
    Detail, Session,
    scenario::{MAX_COLUMNS, Pin, Scenario},
};

plain_data! {
    #[derive(Deserialize)]
    pub struct Lesson {
        /// Its place in Ajar's own course, from 1.
        pub number: Option<u32>,
        /// By language.
        pub words: BTreeMap<String, LessonWords>,
        /// The right one of the choices, from 0.
        #[serde(default)]
        pub answer: u32,
        pub goal: Option<Goal>,
        pub fix: Option<Solution>,
    }

    #[derive(Default, Deserialize)]
    #[serde(default)]
    pub struct LessonWords {
        /// These two stand in for the scenario's own.
        pub title: String,
        pub note: String,
        pub question: String,
        pub choices: Vec<String>,
        pub explanation: String,
        pub task: String,
        pub hint: String,
        pub takeaway: String,
    }

    /// What a right fix does. It has payloads of its own, so editing those of the table changes nothing.
    #[derive(Deserialize)]
    pub struct Goal {
        pub columns: Vec<Column>,
        /// The learner's columns of the same library, or their modes, are judged in the place of each of those.
        #[serde(default)]
        pub own_columns: bool,
        /// Each judged column must also have pins, which must hold.
        #[serde(default)]
        pub pinned: bool,
        pub cases: Vec<GoalCase>,
    }

    #[derive(Deserialize)]
    pub struct GoalCase {
        pub payload: String,
        pub verdict: Verdict,
        /// What the handler must receive, as JSON text.
        pub value: Option<String>,
    }

    /// One right fix: the parts of the scenario that it replaces.
    #[derive(Deserialize)]
    pub struct Solution {
        pub schema: Option<String>,
        #[serde(default)]
        pub columns: Vec<Column>,
        #[serde(default)]
        pub pins: Vec<Pin>,
    }

    /// The first thing that stands between a scenario and its goal.
    #[serde(tag = "kind")]
    pub enum Miss {
        BadSchema,
        NoColumn { column: Column },
        /// A case is not exactly one payload: the author's mistake, or the text is read in a way that it was not written for.
        NotOnePayload { payload: String },
        Verdict { column: Column, payload: String, expected: Verdict },
        Value { column: Column, payload: String, expected: String, got: String },
        NotPinned { column: Column },
    }
}

impl Goal {
    /// Judges the cases by the scenario's schema. Its own payloads count only for its pins.
    pub fn check(&self, scenario: &Scenario) -> Result<(), Miss> {
        let mut source = scenario.source();
        source.reading =
            Reading { schema: source.reading.schema, yaml: source.reading.yaml, ..Reading::default() };
        let mut session = Session::default();
        session.set_schema(source);
        if scenario.schema.trim().is_empty() || session.schema().is_none() {
            return Err(Miss::BadSchema);
        }
        let columns = self.judged_columns(&scenario.columns)?;
        session.set_columns(columns.clone());
        self.cases.iter().try_for_each(|case| case.check(&mut session))?;
        match columns.into_iter().find(|column| self.pinned && !is_pinned(column, scenario)) {
            Some(column) => Err(Miss::NotPinned { column }),
            None => Ok(()),
        }
    }

    fn judged_columns(&self, own: &[Column]) -> Result<Vec<Column>, Miss> {
        let asked = &self.columns[..self.columns.len().min(MAX_COLUMNS)];
        if !self.own_columns {
            return Ok(asked.to_vec());
        }
        if let Some(column) = asked.iter().find(|column| !own.iter().any(|other| are_akin(column, other))) {
            return Err(Miss::NoColumn { column: column.clone() });
        }
        Ok(own.iter().filter(|other| asked.iter().any(|column| are_akin(column, other))).cloned().collect())
    }
}

impl GoalCase {
    fn check(&self, session: &mut Session) -> Result<(), Miss> {
        session.set_payloads(self.payload.clone());
        session.advance(usize::MAX);
        if session.row_count() != 1 {
            return Err(Miss::NotOnePayload { payload: self.payload.clone() });
        }
        let cells = session.rows(0..1, Detail { limit: 0, values: true }).flat_map(|row| row.cells);
        for (cell, column) in cells.zip(session.columns()) {
            let (column, payload) = (column.clone(), self.payload.clone());
            if cell.verdict != self.verdict {
                return Err(Miss::Verdict { column, payload, expected: self.verdict });
            }
            if let (Some(expected), Some(got)) = (self.value.clone(), cell.value)
                && !are_equal(&expected, &got)
            {
                return Err(Miss::Value { column, payload, expected, got });
            }
        }
        Ok(())
    }
}

fn is_pinned(column: &Column, scenario: &Scenario) -> bool {
    let mut alone = Scenario { columns: vec![column.clone()], ..scenario.clone() };
    alone.pins.retain(|pin| pin.column.judges_like(column));
    let pins = Session::run(alone).summary().pins;
    pins.held > 0 && pins.broken == 0
}

fn are_equal(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (Tape::new(a), Tape::new(b));
    a.read_document().and(b.read_document()).is_ok() && equal(&a, Tape::ROOT, &b, Tape::ROOT)
}

/// Whether the toggles can turn one column into the other without leaving its library.
fn are_akin(a: &Column, b: &Column) -> bool {
    match (a, b) {
        (Column::Mode(_), Column::Mode(_)) => true,
        (Column::Runtime { runtime: a }, Column::Runtime { runtime: b }) => {
            a.split('-').next() == b.split('-').next()
        }
        _ => a == b,
    }
}
