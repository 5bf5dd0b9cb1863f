//! A schema, payloads and columns, with the outcome of every cell. Judging keeps a span per row and a byte per cell.

mod calls;
mod copies;
mod describe;
mod large;
mod panel;
mod pins;
mod tools;

use std::cell::OnceCell;

use ajar_engine::{
    json::{Notation, Positions, Source, Span},
    judge::Plan,
    mode::{Keys, Mode, Types},
    report::{Outcome, Problem, Totals},
    schema::{Matcher, Schema},
};
use ajar_input::{
    payloads::{Layout, Record},
    workspace::SchemaSource,
};
use ajar_jobs::{column::Column, explain::Explainer, handler::Signature};

use crate::{
    inventory::{Inventory, Tally},
    scenario::{Pin, Scenario, unshown},
};
use panel::Panel;
use tools::Tools;

use copies::CopyMaker;
pub use copies::CopyRequest;
pub use describe::{Detail, Summary};
pub use large::Excerpt;
pub use pins::{PinChange, PinTotals};

/// The most bytes of payloads in one session.
pub const MAX_PAYLOAD_BYTES: usize = 256 << 20;

pub struct Session {
    tools: Tools,
    make_copy: Box<CopyMaker>,
    /// What an evaluator holds until a row is routed to its schema.
    no_schema: Schema,
    payloads: Source,
    /// Worked out when judging starts, since it depends on the schema too.
    layout: Layout,
    positions: Positions,
    refusal: Option<Problem>,
    columns: Vec<Column>,
    pins: Vec<Pin>,
    /// By column.
    expected: Vec<pins::Expected>,
    handler: Option<String>,
    /// By tool.
    signatures: Vec<OnceCell<Option<Signature>>>,
    /// One for the whole table, so that all of its rows share one budget for backtracking.
    matcher: Matcher,
    table: Table,
    survey: Survey,
}

/// Where a row's payload is.
#[derive(Clone, Copy)]
struct Entry {
    record: Record,
    /// Which of the record's payloads it is.
    part: u32,
}

/// What has been judged so far.
#[derive(Default)]
struct Table {
    /// How many bytes of the payloads have been read.
    read: usize,
    rows: Vec<Entry>,
    /// Row by row.
    outcomes: Vec<Outcome>,
    disagreements: Vec<u32>,
    unreadable: Vec<u32>,
    totals: Vec<Totals>,
    unwrapped: bool,
    yaml_words: Vec<Span>,
}

/// The inventory so far.
#[derive(Default)]
struct Survey {
    column: usize,
    /// How many rows it has seen.
    rows: usize,
    tally: Tally,
}

impl Default for Session {
    fn default() -> Self {
        Self::with_copy_maker(copies::convert_directly)
    }
}

impl Session {
    /// A session that is handed providers' copies as text, so that a program can do without the code that makes them.
    pub fn with_copy_maker(make_copy: impl Fn(CopyRequest) -> Option<String> + Send + 'static) -> Self {
        let (no_schema, payloads, layout, positions, refusal, columns, handler, table, survey) =
            Default::default();
        let (tools, signatures) = (Tools::new(SchemaSource::default()), vec![OnceCell::new()]);
        Self {
            tools,
            make_copy: Box::new(make_copy),
            no_schema,
            payloads,
            layout,
            positions,
            refusal,
            columns,
            pins: Vec::new(),
            expected: Vec::new(),
            handler,
            signatures,
            matcher: Matcher::default(),
            table,
            survey,
        }
    }

    /// Judges a whole scenario. A column that has pins is added if the table lacks it, so that every pin is checked.
    pub fn run(mut scenario: Scenario) -> Self {
        let mut session = Self::default();
        session.set_schema(scenario.source());
        session.set_handler(scenario.handler);
        session.set_payloads(scenario.payloads);
        scenario.columns.extend(unshown(&scenario.pins, &scenario.columns));
        session.pins = scenario.pins;
        session.set_columns(scenario.columns);
        session.advance(usize::MAX);
        session
    }

    pub fn set_schema(&mut self, source: SchemaSource) {
        self.tools = Tools::new(source);
        self.reserve_copies();
        let handler = self.handler.take();
        self.set_handler(handler);
        self.restart();
    }

    pub fn set_payloads(&mut self, text: impl Into<Source>) {
        let text = text.into();
        self.refusal = (text.len() > MAX_PAYLOAD_BYTES).then(|| Problem::too_large(MAX_PAYLOAD_BYTES));
        self.payloads = if self.refusal.is_some() { Source::default() } else { text };
        self.positions = Positions::default();
        self.restart();
    }

    pub fn set_columns(&mut self, columns: Vec<Column>) {
        self.columns = columns;
        let pins = std::mem::take(&mut self.pins);
        self.set_pins(pins);
        self.reserve_copies();
        self.restart();
    }

    /// The Python signature of the handler, or nothing to derive one from the schema.
    pub fn set_handler(&mut self, signature: Option<String>) {
        self.handler = signature;
        self.signatures = (0..self.tools.count()).map(|_| OnceCell::new()).collect();
    }

    fn reserve_copies(&mut self) {
        let profiles = self.columns.iter().filter_map(|column| match column {
            Column::Provider(profile) => Some(profile),
            _ => None,
        });
        self.tools.reserve_copies(profiles.collect());
    }

    fn restart(&mut self) {
        self.matcher = Matcher::default();
        self.survey = Survey::default();
        self.layout = Layout::default();
        self.table = Table { totals: vec![Totals::default(); self.columns.len()], ..Table::default() };
    }

    /// The picked tool's schema, if it compiles.
    pub fn schema(&self) -> Option<&Schema> {
        self.tools.schema(self.tools.picked)
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// Judges about `bytes` more of the payloads, and returns the share that is done: exactly 1 at the end.
    pub fn advance(&mut self, bytes: usize) -> f64 {
        if self.table.read == 0 {
            self.lay_out();
        }
        let mut table = std::mem::take(&mut self.table);
        let mut panel = Panel::new(self);
        panel.judge.next_tape().skips_inner_spans = true;
        let (stop, len) = (table.read.saturating_add(bytes), self.payloads.len());
        // The row that ends a run is read twice, so a run is tried only after a row that could have been in one.
        let (first, mut spans, mut was_simple) = (table.rows.len(), Vec::with_capacity(1024), true);
        while table.read < stop {
            if was_simple
                && let Some(stretch) = panel.loader.stretch_from(table.read)
                && stretch.notation == Notation::Json
            {
                panel.judge_run(stretch.span, stop, &mut spans, &mut table.outcomes);
                table
                    .rows
                    .extend(spans.iter().map(|&span| Entry { record: Record { span, ..stretch }, part: 0 }));
                table.read = spans.last().map_or(table.read, |last| last.end as usize);
                spans.clear();
                if table.read >= stop {
                    break;
                }
            }
            let Some(record) = panel.loader.next(panel.judge.next_tape(), table.read) else {
                table.read = len;
                break;
            };
            table.add(record, &mut panel);
            (table.read, was_simple) = (record.span.end as usize, panel.loader.payloads.is_empty());
        }
        table.sum_up(first);
        table.yaml_words.append(&mut panel.loader.yaml_words);
        table.yaml_words.dedup();
        self.table = table;
        if self.table.read == len { 1.0 } else { self.table.read as f64 / len as f64 }
    }

    /// The payloads' text with some more in it, given as JSON. Nothing if the text was refused.
    pub fn with_payloads(&mut self, more: &[String]) -> Option<String> {
        self.lay_out();
        self.refusal.is_none().then(|| self.layout.append(&self.payloads, more))
    }

    fn lay_out(&mut self) {
        let SchemaSource { read, reading, .. } = self.tools.workspace.source;
        let mut layout = Layout::new(&self.payloads, read, reading, self.tools.take_arrays());
        layout.has_tools = self.tools.are_callable();
        layout.expects_text = self.tools.output().is_some();
        if let Some(schema) = self.schema() {
            layout.own_keys =
                schema.properties(schema.possible(Schema::ROOT)).map(|key| key.name.to_string()).collect();
        }
        self.layout = layout;
    }

    /// Takes about `bytes` more of the judged rows into the inventory, and returns the share that is done.
    /// The inventory is that of the picked tool under `closed`, with the types and switches of `column`.
    pub fn advance_inventory(&mut self, column: usize, bytes: usize) -> f64 {
        let mut survey = Some(std::mem::take(&mut self.survey))
            .filter(|survey| survey.column == column)
            .unwrap_or(Survey { column, ..Survey::default() });
        if let (Some(schema), Some(first)) = (self.schema(), self.table.rows.get(survey.rows)) {
            let mode = match self.columns.get(column) {
                Some(Column::Mode(mode)) => Mode { keys: Keys::Closed, ..*mode },
                _ => Mode::new(Keys::Closed, Types::Strict),
            };
            let (plan, mut panel) = (Plan::new(mode, schema), Panel::new(self));
            let stop = (first.record.span.start as usize).saturating_add(bytes);
            for &entry in self.table.rows[survey.rows..]
                .iter()
                .take_while(|entry| entry.record.span.start as usize <= stop)
            {
                if panel.load(entry).is_ok_and(|tool| tool == self.tools.picked)
                    && let (Outcome::Rejected, policy) = panel.judge.decide(&plan)
                {
                    panel.judge.replay(policy);
                    survey
                        .tally
                        .add(survey.rows as u32, &Explainer::new(&panel.judge.evaluator, &self.positions));
                }
                survey.rows += 1;
            }
        }
        self.survey = survey;
        if self.schema().is_none() || self.survey.rows == self.row_count() {
            1.0
        } else {
            self.survey.rows as f64 / self.row_count() as f64
        }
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
}

impl Table {
    /// Adds the rows of the record that has just been loaded.
    fn add(&mut self, record: Record, panel: &mut Panel) {
        self.unwrapped |= panel.loader.is_response;
        for part in 0..panel.loader.payloads.len().max(1) as u32 {
            match panel.load(Entry { record, part }).map_err(|unjudged| unjudged.outcome) {
                Ok(tool) => panel.judge_for(tool, &mut self.outcomes),
                Err(outcome) => {
                    self.outcomes.resize(self.outcomes.len() + self.totals.len(), outcome);
                    self.unreadable
                        .extend((outcome == Outcome::Unreadable).then_some(self.rows.len() as u32));
                }
            }
            self.rows.push(Entry { record, part });
        }
    }

    /// Counts the outcomes of the rows from `first` on.
    fn sum_up(&mut self, first: usize) {
        let width = self.totals.len();
        let outcomes = &self.outcomes[first * width..];
        for (column, totals) in self.totals.iter_mut().enumerate() {
            totals.count(outcomes, column, width);
        }
        if width > 1 {
            Outcome::find_disagreements(outcomes, width, first as u32, &mut self.disagreements);
        }
    }
}
