//! A schema, payloads and columns, with the outcome of every cell.
//!
//! Judging keeps a span per row and a byte per cell. Everything else is worked out again for the rows asked for.

use crate::{
    column::{Column, Keys, Mode, Types},
    explain::{Explainer, repeated_keys},
    inventory::{Inventory, Tally},
    json::{Positions, Span, Tape, abridge, next_row},
    judge::{Judge, Plan},
    report::{Cell, Inspection, Issue, Outcome, Problem, Row, SchemaError, Summary, Totals, Verdict},
    scenario::Scenario,
    schema::{Schema, SchemaSource},
};

/// The most bytes of payloads in one session.
pub const MAX_PAYLOAD_BYTES: usize = 256 << 20;

/// The most syntax errors in a summary. Every row still reports its own.
const SUMMARISED_SYNTAX_ERRORS: usize = 100;
const EXCERPT: usize = 160;

pub struct Session {
    schema: Result<Schema, Vec<SchemaError>>,
    payloads: String,
    positions: Positions,
    refusal: Option<Problem>,
    columns: Vec<Column>,
    table: Table,
    survey: Survey,
}

/// What has been judged so far.
#[derive(Default)]
struct Table {
    /// How many bytes of the payloads have been read.
    read: usize,
    rows: Vec<Span>,
    /// Row by row.
    outcomes: Vec<Outcome>,
    disagreements: Vec<u32>,
    unreadable: Vec<u32>,
    totals: Vec<Totals>,
}

/// The inventory so far.
#[derive(Default)]
struct Survey {
    column: usize,
    /// How many rows it has seen.
    rows: usize,
    tally: Tally,
}

/// How much of a row to describe.
#[derive(Clone, Copy)]
pub struct Detail {
    /// The most entries in each of a cell's lists.
    pub limit: usize,
    pub values: bool,
}

impl Detail {
    pub const EVERYTHING: Self = Self { limit: usize::MAX, values: true };
}

impl Default for Session {
    fn default() -> Self {
        Self {
            schema: Err(Vec::new()),
            payloads: String::new(),
            positions: Positions::default(),
            refusal: None,
            columns: Vec::new(),
            table: Table::default(),
            survey: Survey::default(),
        }
    }
}

impl Session {
    /// Judges a whole scenario.
    pub fn run(scenario: Scenario) -> Self {
        let Scenario { schema, draft, resources, overrides, payloads, columns, .. } = scenario;
        let mut session = Self::default();
        session.set_schema(&SchemaSource { schema, draft, resources, overrides });
        session.set_payloads(payloads);
        session.set_columns(columns);
        session.advance(usize::MAX);
        session
    }

    pub fn set_schema(&mut self, source: &SchemaSource) {
        self.schema = Schema::compile(source);
        self.restart();
    }

    pub fn set_payloads(&mut self, text: String) {
        self.refusal = (text.len() > MAX_PAYLOAD_BYTES).then(|| Problem::too_large(MAX_PAYLOAD_BYTES));
        self.payloads = if self.refusal.is_some() { String::new() } else { text };
        self.positions = Positions::default();
        self.restart();
    }

    pub fn set_columns(&mut self, columns: Vec<Column>) {
        self.columns = columns;
        self.restart();
    }

    fn restart(&mut self) {
        self.survey = Survey::default();
        self.table = Table { totals: vec![Totals::default(); self.columns.len()], ..Table::default() };
    }

    pub fn schema(&self) -> Option<&Schema> {
        self.schema.as_ref().ok()
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Judges about `bytes` more of the payloads, and returns the share that is done: exactly 1 at the end.
    pub fn advance(&mut self, bytes: usize) -> f64 {
        let mut table = std::mem::take(&mut self.table);
        let mut panel = Panel::new(self);
        let (stop, len) = (table.read.saturating_add(bytes), self.payloads.len());
        while table.read < stop {
            let Some((span, sound)) = next_row(panel.next_tape(), table.read) else {
                table.read = len;
                break;
            };
            table.add(span, sound, |column| panel.outcome(column));
        }
        self.table = table;
        if self.table.read == len { 1.0 } else { self.table.read as f64 / len as f64 }
    }

    /// Takes about `bytes` more of the judged rows into the inventory, and returns the share that is done.
    /// The inventory is that of `closed`, with the types and switches of `column`.
    pub fn advance_inventory(&mut self, column: usize, bytes: usize) -> f64 {
        if self.survey.column != column {
            self.survey = Survey { column, ..Survey::default() };
        }
        let (Ok(schema), Some(first)) = (&self.schema, self.table.rows.get(self.survey.rows)) else {
            return 1.0;
        };
        let mode = match self.columns.get(column) {
            Some(Column::Mode(mode)) => Mode { keys: Keys::Closed, ..*mode },
            _ => Mode::new(Keys::Closed, Types::Strict),
        };
        let (plan, mut judge) = (Plan::new(mode, schema), Judge::new(schema, &self.payloads));
        let stop = (first.start as usize).saturating_add(bytes);
        for &span in self.table.rows[self.survey.rows..].iter().take_while(|span| span.start as usize <= stop)
        {
            if judge.next_tape().read_exactly(span).is_ok()
                && let (Outcome::Rejected, policy) = judge.decide(&plan)
            {
                judge.replay(policy);
                self.survey
                    .tally
                    .add(self.survey.rows as u32, &Explainer::new(&judge.evaluator, &self.positions));
            }
            self.survey.rows += 1;
        }
        self.survey.rows as f64 / self.row_count() as f64
    }

    pub fn inventory(&self) -> Option<Inventory> {
        self.schema().map(|schema| self.survey.tally.report(schema))
    }

    /// The indexes of the rows in one of the inventory's groups.
    pub fn group(&self, id: &str) -> &[u32] {
        self.survey.tally.rows(id)
    }

    pub fn row_count(&self) -> usize {
        self.table.rows.len()
    }

    /// Every cell's outcome, row by row.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.table.outcomes
    }

    /// The indexes of the rows whose columns disagree.
    pub fn disagreements(&self) -> &[u32] {
        &self.table.disagreements
    }

    pub fn summary(&self) -> Summary {
        let mut tape = Tape::new(self.payloads.as_str());
        let unreadable = self.table.unreadable.iter().take(SUMMARISED_SYNTAX_ERRORS);
        Summary {
            schema_errors: self.schema.as_ref().err().cloned().unwrap_or_default(),
            draft: self.schema().map(|schema| schema.draft),
            idle_overrides: self.schema().map(|schema| schema.idle_overrides.clone()).unwrap_or_default(),
            refusal: self.refusal.clone(),
            rows: self.row_count(),
            disagreements: self.table.disagreements.len(),
            totals: self.table.totals.clone(),
            syntax_errors: unreadable
                .filter_map(|&row| self.read_row(&mut tape, row as usize).err())
                .collect(),
        }
    }

    /// Describes rows, by index. An index past the end is skipped.
    pub fn rows(
        &self,
        indexes: impl IntoIterator<Item = usize>,
        detail: Detail,
    ) -> impl Iterator<Item = Row> {
        let mut panel = Panel::new(self);
        let present = indexes.into_iter().filter(|&index| index < self.row_count());
        present.map(move |index| self.describe(&mut panel, index, 0..self.columns.len(), detail))
    }

    /// One cell in full. The row's `cells` hold only that one.
    pub fn inspect(&self, row: usize, column: usize, detail: Detail) -> Option<Inspection> {
        if row >= self.row_count() || column >= self.columns.len() {
            return None;
        }
        let mut panel = Panel::new(self);
        let row = self.describe(&mut panel, row, column..column + 1, detail);
        let diff = match (&panel, row.cells[0].verdict) {
            (Panel::Judging(judge, _), Verdict::Pass | Verdict::Reject) => {
                Explainer::new(&judge.evaluator, &self.positions).diff(&row.cells[0])
            }
            _ => Vec::new(),
        };
        Some(Inspection { row, diff })
    }

    #[expect(clippy::result_large_err, reason = "the error is the report")]
    fn read_row(&self, tape: &mut Tape, index: usize) -> Result<(), Issue> {
        tape.read_exactly(self.table.rows[index]).map_err(|error| {
            Issue::bare(self.positions.range(&self.payloads, error.span), Problem::Syntax(error.cause))
        })
    }

    fn describe(
        &self,
        panel: &mut Panel,
        index: usize,
        columns: std::ops::Range<usize>,
        detail: Detail,
    ) -> Row {
        let span = self.table.rows[index];
        let range = self.positions.range(&self.payloads, span);
        let reading = self.read_row(panel.next_tape(), index);
        let repeated = if reading.is_ok() {
            repeated_keys(panel.next_tape(), &self.positions, detail.limit)
        } else {
            Vec::new()
        };
        let cell = |column: usize| {
            let unknown = |problem| Cell::bare(Outcome::Unknown, vec![Issue::bare(range, problem)]);
            match (&reading, &self.columns[column], &mut *panel) {
                (Err(issue), ..) => Cell::bare(Outcome::Unreadable, vec![issue.clone()]),
                (_, Column::Runtime { runtime }, _) => {
                    unknown(Problem::UnknownRuntime { runtime: runtime.clone() })
                }
                (_, _, Panel::Judging(judge, plans)) => match &plans[column] {
                    Some(plan) => self.cell(judge, plan, detail),
                    None => unknown(Problem::BadSchema),
                },
                (_, _, Panel::Reading(_)) => unknown(Problem::BadSchema),
            }
        };
        Row {
            index,
            range,
            excerpt: one_line(&self.payloads[span.bytes()]),
            disagrees: self.table.disagreements.binary_search(&(index as u32)).is_ok(),
            repeated,
            cells: columns.map(cell).collect(),
        }
    }

    fn cell(&self, judge: &mut Judge, plan: &Plan, detail: Detail) -> Cell {
        let (outcome, policy) = judge.decide(plan);
        judge.replay(policy);
        let cell = Explainer::new(&judge.evaluator, &self.positions).cell(plan, outcome, detail.limit);
        let delivers = detail.values && cell.verdict == Verdict::Pass;
        Cell { value: delivers.then(|| judge.evaluator.tape.to_json(Tape::ROOT)), ..cell }
    }
}

impl Table {
    #[inline]
    fn add(&mut self, span: Span, sound: bool, mut judge: impl FnMut(usize) -> Outcome) {
        let (row, first) = (self.rows.len() as u32, self.outcomes.len());
        for (column, totals) in self.totals.iter_mut().enumerate() {
            let outcome = if sound { judge(column) } else { Outcome::Unreadable };
            totals.count(outcome);
            self.outcomes.push(outcome);
        }
        let mut known = self.outcomes[first..].iter().filter(|&&outcome| outcome != Outcome::Unknown);
        if known.next().is_some_and(|first| known.any(|other| other != first)) {
            self.disagreements.push(row);
        }
        if !sound {
            self.unreadable.push(row);
        }
        self.rows.push(span);
        self.read = span.end as usize;
    }
}

/// What rows are put before. Without a schema they are still read, for their syntax errors.
enum Panel<'session> {
    Judging(Box<Judge<'session, 'session>>, Vec<Option<Plan>>),
    Reading(Tape<'session>),
}

impl<'session> Panel<'session> {
    fn new(session: &'session Session) -> Self {
        let Ok(schema) = &session.schema else { return Self::Reading(Tape::new(session.payloads.as_str())) };
        let plan = |column: &Column| match column {
            Column::Mode(mode) => Some(Plan::new(*mode, schema)),
            Column::Runtime { .. } => None,
        };
        Self::Judging(
            Box::new(Judge::new(schema, &session.payloads)),
            session.columns.iter().map(plan).collect(),
        )
    }

    #[inline]
    fn next_tape(&mut self) -> &mut Tape<'session> {
        match self {
            Self::Judging(judge, _) => judge.next_tape(),
            Self::Reading(tape) => tape,
        }
    }

    #[inline]
    fn outcome(&mut self, column: usize) -> Outcome {
        match self {
            Self::Judging(judge, plans) => {
                plans[column].as_ref().map_or(Outcome::Unknown, |plan| judge.decide(plan).0)
            }
            Self::Reading(_) => Outcome::Unknown,
        }
    }
}

/// The start of a payload with its line breaks and indentation closed up.
fn one_line(text: &str) -> String {
    let start = abridge(text, 8 * EXCERPT);
    abridge(&start.lines().map(str::trim).collect::<Vec<_>>().join(" "), EXCERPT)
}
