//! A schema, payloads and columns, with the outcome of every cell. Judging keeps a span per row and a byte per cell.

mod copies;
mod describe;
mod excerpt;
mod judging;
mod pieces;
mod pins;
mod row_judge;
mod summary;
mod tally;
mod tools;

use std::cell::OnceCell;

use ajar_engine::{
    json::{Notation, Positions, Range, Source, Span},
    pattern::Matcher,
    report::{Outcome, Problem},
    schema::Schema,
};
use ajar_input::{
    payloads::Layout,
    reading::{Read, Reading},
    workspace::SchemaSource,
};
use ajar_jobs::{column::Column, handler::Signature};

use crate::scenario::{Pin, Scenario, unshown};
use copies::CopyMaker;
use judging::Judged;
use row_judge::RowJudge;
use tally::TallyProgress;
use tools::Tools;

pub use copies::CopyRequest;
pub use describe::{Detail, Inspection, Row, SkippedRecord};
pub use excerpt::Excerpt;
pub use judging::Totals;
pub use pins::{PinChange, PinTotals};
pub use summary::Summary;

/// The most bytes of payloads in one session.
pub const MAX_PAYLOAD_BYTES: usize = 256 << 20;

pub struct Session {
    tools: Tools,
    make_copy: Box<CopyMaker>,
    /// What an evaluator holds until a row is routed to its schema.
    no_schema: Schema,
    payloads: Source,
    /// How the payloads' text is cut into records. It is worked out when judging starts, since it depends on the schema too.
    layout: Layout,
    is_laid_out: bool,
    /// The payloads are one piece of a text, and not its last.
    has_more_pieces: bool,
    /// Another notation in which the payloads would read, once a row is unreadable.
    offer: OnceCell<Option<Notation>>,
    positions: Positions,
    /// Why the payloads were not read at all.
    refusal: Option<Problem>,
    columns: Vec<Column>,
    pins: Vec<Pin>,
    /// By column.
    expected: Vec<pins::Expected>,
    /// The Python signatures that the user typed.
    handler: Option<String>,
    /// By tool.
    signatures: Vec<OnceCell<Option<Signature>>>,
    /// One for the whole table, so that all of its rows share one budget for backtracking.
    matcher: Matcher,
    judged: Judged,
    tally: TallyProgress,
}

impl Default for Session {
    fn default() -> Self {
        Self::with_copy_maker(copies::convert_directly)
    }
}

impl Session {
    /// A session that is handed providers' copies as text, so that a program can do without the code that makes them.
    pub fn with_copy_maker(make_copy: impl Fn(CopyRequest) -> Option<String> + Send + 'static) -> Self {
        Self {
            tools: Tools::new(SchemaSource::default()),
            make_copy: Box::new(make_copy),
            no_schema: Schema::default(),
            payloads: Source::default(),
            layout: Layout::default(),
            is_laid_out: false,
            has_more_pieces: false,
            offer: OnceCell::new(),
            positions: Positions::default(),
            refusal: None,
            columns: Vec::new(),
            pins: Vec::new(),
            expected: Vec::new(),
            handler: None,
            signatures: vec![OnceCell::new()],
            matcher: Matcher::default(),
            judged: Judged::default(),
            tally: TallyProgress::default(),
        }
    }

    /// Judges a whole scenario. A column that has pins is added if the table lacks it, so that every pin is checked.
    pub fn run(scenario: Scenario) -> Self {
        let mut session = Self::open(scenario);
        session.advance(usize::MAX);
        session
    }

    /// The same, with nothing judged yet.
    pub fn open(mut scenario: Scenario) -> Self {
        let mut session = Self::default();
        session.set_schema(scenario.source());
        session.set_handler(scenario.handler);
        session.set_payloads(scenario.payloads);
        scenario.columns.extend(unshown(&scenario.pins, &scenario.columns));
        session.pins = scenario.pins;
        session.set_columns(scenario.columns);
        session
    }

    pub fn set_schema(&mut self, source: SchemaSource) {
        self.tools = Tools::new(source);
        self.keep_copies_for_columns();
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
        self.keep_copies_for_columns();
        self.restart();
    }

    /// The Python signature of the handler, or nothing to derive one from the schema.
    pub fn set_handler(&mut self, signature: Option<String>) {
        self.handler = signature;
        self.signatures = (0..self.tools.count()).map(|_| OnceCell::new()).collect();
    }

    pub fn has_handler(&self) -> bool {
        self.handler.is_some()
    }

    fn keep_copies_for_columns(&mut self) {
        let profiles = self.columns.iter().filter_map(|column| match column {
            Column::Provider(profile) => Some(profile),
            _ => None,
        });
        self.tools.keep_copies(profiles.collect());
    }

    fn restart(&mut self) {
        self.matcher = Matcher::default();
        self.tally = TallyProgress::default();
        (self.layout, self.is_laid_out, self.offer) = Default::default();
        self.judged = Judged::new(self.columns.len());
    }

    /// The picked tool's schema, if it compiles.
    pub fn schema(&self) -> Option<&Schema> {
        self.tools.schema(self.tools.picked)
    }

    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The payloads' text with some more in it, given as JSON. Nothing if the text was refused.
    pub fn with_payloads(&mut self, more: &[String]) -> Option<String> {
        self.lay_out();
        self.refusal.is_none().then(|| self.layout.append(&self.payloads, more))
    }

    fn lay_out(&mut self) {
        if !self.is_laid_out {
            let finds_fences = self.tools.workspace.source.read == Read::Auto;
            self.layout = Layout::new(&self.payloads, self.reading(), finds_fences, &self.tools);
            self.is_laid_out = true;
        }
    }

    fn reading(&self) -> Reading {
        let source = &self.tools.workspace.source;
        source.reading.clone().under(source.read)
    }

    pub fn row_count(&self) -> usize {
        self.judged.rows.len()
    }

    /// Every cell's outcome, row by row.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.judged.outcomes
    }

    /// The indexes of the rows whose columns disagree.
    pub fn disagreements(&self) -> &[u32] {
        &self.judged.disagreements
    }

    fn range(&self, span: Span) -> Range {
        self.positions.range(&self.payloads, span)
    }
}
