//! The report: worked out again for the rows asked for, since judging keeps only their outcomes.

use ajar_engine::{
    json::{Span, Tape, abridge},
    report::{Cell, Inspection, Issue, Outcome, Problem, Row, SchemaError, Totals, Verdict, plain_data},
    runtime::{self, Runtime},
    schema::Draft,
};
use ajar_input::reading::HowRead;
use ajar_jobs::{
    column::Column,
    explain::{Explainer, repeated_keys},
    handler::{self, Signature},
    predict::RuntimeNotes,
};

use super::{Entry, Panel, PinTotals, Session};

/// The most syntax errors, and the most YAML words, in a summary. Every row still reports its own errors.
const SUMMARISED: usize = 100;
const EXCERPT: usize = 160;

plain_data! {
    pub struct Summary {
        pub schema_errors: Vec<SchemaError>,
        /// The draft in force, once the schema compiles.
        pub draft: Option<Draft>,
        pub idle_overrides: Vec<String>,
        /// Why the payloads were not read at all.
        pub refusal: Option<Problem>,
        pub rows: usize,
        pub disagreements: usize,
        pub totals: Vec<Totals>,
        /// The first syntax errors among the payloads.
        pub syntax_errors: Vec<Issue>,
        pub schema_read: HowRead,
        pub payloads_read: HowRead,
        /// The names of the schemas in the schema's text, and the one that is picked.
        pub tools: Vec<String>,
        pub tool: Option<String>,
        /// By column.
        pub runtimes: Vec<Option<RuntimeNotes>>,
        pub pins: PinTotals,
        pub handler_is_valid: bool,
    }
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

impl Session {
    pub fn summary(&self) -> Summary {
        let (mut panel, tools) = (Panel::new(self), &self.tools);
        let unreadable =
            || self.table.unreadable.iter().take(SUMMARISED).map(|&row| self.table.rows[row as usize]);
        let errors = unreadable().filter_map(|entry| panel.load(entry).err());
        let syntax_errors = errors.map(|error| Issue::bare(self.range(error.span), error.problem)).collect();
        let mut payloads_read = self.layout.how(self.table.unwrapped);
        payloads_read.offer = unreadable().next().and_then(|entry| panel.loader.offer(entry.record));
        payloads_read.yaml_words =
            self.table.yaml_words.iter().take(SUMMARISED).map(|&word| self.range(word)).collect();
        let schema = self.schema();
        Summary {
            schema_errors: tools.compiled(tools.picked, None).as_ref().err().cloned().unwrap_or_default(),
            draft: schema.map(|schema| schema.draft),
            idle_overrides: schema.map(|schema| schema.idle_overrides.clone()).unwrap_or_default(),
            refusal: self.refusal.clone(),
            rows: self.row_count(),
            disagreements: self.table.disagreements.len(),
            totals: self.table.totals.clone(),
            syntax_errors,
            schema_read: tools.workspace.text.how.clone(),
            payloads_read,
            tools: tools.workspace.text.tools.iter().filter_map(|tool| tool.name.clone()).collect(),
            tool: tools.name(tools.picked).map(str::to_owned),
            runtimes: self.columns.iter().map(|column| self.runtime_notes(column)).collect(),
            pins: self.pin_totals(),
            handler_is_valid: self.handler.as_deref().is_none_or(|text| {
                handler::definitions(text).into_iter().all(|text| Signature::parse(text).is_some())
            }),
        }
    }

    fn runtime_notes(&self, column: &Column) -> Option<RuntimeNotes> {
        let Column::Runtime { runtime } = column else { return None };
        let (runtime, standard) = (Runtime::named(runtime)?, self.schema()?);
        Some(match self.as_read_by(runtime, self.tools.picked) {
            Ok(schema) => ajar_jobs::predict::notes(runtime, schema, standard),
            Err(problem) => RuntimeNotes { obstacle: Some(problem), ..RuntimeNotes::default() },
        })
    }

    /// The user's `def` that is named after a tool. Else, for the picked tool, one named after none. Else a derived one.
    fn signature_text(&self, tool: usize) -> Option<String> {
        let is_for = |text: &str, tool| self.tools.name(tool).is_some_and(|name| handler::is_for(text, name));
        let is_free = |text: &str| {
            tool == self.tools.picked && !(0..self.tools.count()).any(|other| is_for(text, other))
        };
        let all = self.handler.as_deref().map(handler::definitions).unwrap_or_default();
        let typed =
            all.iter().find(|text| is_for(text, tool)).or_else(|| all.iter().find(|text| is_free(text)));
        typed
            .map(|&text| text.to_owned())
            .or_else(|| Some(handler::derive(self.tools.schema(tool)?, self.tools.name(tool))))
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
        let tool = panel.load(self.table.rows[row]).unwrap_or(self.tools.picked);
        let row = self.describe(&mut panel, row, column..column + 1, detail);
        let cell = &row.cells[0];
        let was_judged = cell.verdict == Verdict::Pass
            || (cell.verdict == Verdict::Reject && cell.errors.iter().all(|error| error.schema.is_some()));
        let diff = if was_judged {
            Explainer::new(&panel.judge.evaluator, &self.positions).diff(cell)
        } else {
            Vec::new()
        };
        Some(Inspection { row, diff, handler: self.signature_text(tool).unwrap_or_default() })
    }

    fn describe(
        &self,
        panel: &mut Panel,
        index: usize,
        columns: std::ops::Range<usize>,
        detail: Detail,
    ) -> Row {
        let entry: Entry = self.table.rows[index];
        let loaded = panel.load(entry);
        let payload = panel.loader.payloads.get(entry.part as usize).cloned();
        let span = payload.as_ref().map_or(entry.record.span, |payload| payload.span);
        let is_as_typed = payload.is_none() && entry.record.notation != ajar_engine::json::Notation::Yaml;
        let row = Row {
            index,
            range: self.range(span),
            tool: payload.and_then(|payload| payload.tool),
            excerpt: if is_as_typed || loaded.is_err() {
                one_line(&self.payloads[span.bytes()])
            } else {
                panel.tape().excerpt(Tape::ROOT, EXCERPT)
            },
            disagrees: self.table.disagreements.binary_search(&(index as u32)).is_ok(),
            repeated: if loaded.is_ok() {
                repeated_keys(panel.tape(), &self.positions, detail.limit)
            } else {
                Vec::new()
            },
            cells: Vec::new(),
        };
        let mut cell = |column| match &loaded {
            Ok(tool) => self.cell(panel, *tool, column, span, detail),
            Err(error) => {
                let issue = Issue {
                    hint: error.hint.clone(),
                    ..Issue::bare(self.range(error.span), error.problem.clone())
                };
                Cell::bare(error.outcome, vec![issue])
            }
        };
        let pinned = |column: usize| Cell { pin: self.expected[column].of(index), ..cell(column) };
        Row { cells: columns.map(pinned).collect(), ..row }
    }

    fn cell(&self, panel: &mut Panel, tool: usize, column: usize, span: Span, detail: Detail) -> Cell {
        let (plan, judge) = match panel.plan(tool, column) {
            (Ok(plan), judge) => (plan, judge),
            (Err(problem), _) => {
                return Cell::bare(Outcome::Unknown, vec![Issue::bare(self.range(span), problem.clone())]);
            }
        };
        let (outcome, policy) = judge.decide(plan);
        judge.replay(policy);
        let mut cell = Explainer::new(&judge.evaluator, &self.positions).cell(plan, outcome, detail.limit);
        if matches!(self.columns[column], Column::Provider(_)) {
            // A copy's objects are not the user's to force open or closed.
            cell.errors.iter_mut().chain(&mut cell.slipped).for_each(|issue| issue.object = None);
            cell.left_open.iter_mut().for_each(|open| open.object = None);
        }
        if cell.verdict == Verdict::Pass {
            let tape = &judge.evaluator.tape;
            cell.value = detail.values.then(|| tape.to_json(Tape::ROOT));
            let signature =
                self.signatures[tool].get_or_init(|| Signature::parse(&self.signature_text(tool)?));
            cell.call = signature.as_ref().zip(self.tools.schema(tool)).map(|(signature, schema)| {
                let rules = schema
                    .possible(ajar_engine::schema::Schema::ROOT)
                    .into_iter()
                    .filter_map(|id| schema.get(id).object.as_ref());
                let rules: Vec<_> = rules.collect();
                signature.call(tape, |key| {
                    rules.iter().any(|rules| {
                        rules.named(key).is_some()
                            || rules.declared_schemas(key, &self.matcher).next().is_some()
                    })
                })
            });
            // The factory supplies an argument that the predicted value lacks.
            let has_factory = cell.surprises.iter().any(|at| at.kind == runtime::Surprise::PydanticFactory);
            cell.call.take_if(|call| has_factory && matches!(call, handler::Call::MissingArgument { .. }));
        }
        cell
    }

    fn range(&self, span: Span) -> ajar_engine::json::Range {
        self.positions.range(&self.payloads, span)
    }
}

/// The start of a payload with its line breaks and indentation closed up.
fn one_line(text: &str) -> String {
    let start = abridge(text, 8 * EXCERPT);
    abridge(&start.lines().map(str::trim).collect::<Vec<_>>().join(" "), EXCERPT)
}
