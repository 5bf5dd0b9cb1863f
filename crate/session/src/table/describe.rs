//! The report: worked out again for the rows asked for, since judging keeps only their outcomes.

use ajar_engine::{
    json::{Notation, Range, Span, Tape, abridge},
    report::{Hint, Issue, Outcome, Verdict, plain_data},
};
use ajar_input::{
    payloads::{Form, Skip, wrapping_key},
    routes::Schemas,
};
use ajar_jobs::{
    column::Column,
    explain::{Cell, DiffLine, Explainer, Place, repeated_keys},
    handler::{self, Signature},
    predict::Surprise,
};

use super::{
    Session,
    row_judge::{Loaded, RowJudge, Unjudged},
};

/// The most characters of a payload that its row shows.
const EXCERPT: usize = 160;

plain_data! {
    pub struct Row {
        pub index: usize,
        pub range: Range,
        /// The tool that it calls, if it came in a call.
        pub tool: Option<String>,
        /// The `custom_id` of its row in a batch, or else the id of its call.
        pub id: Option<String>,
        /// The start of the payload as it was typed, on one line.
        pub excerpt: String,
        pub disagrees: bool,
        /// Keys that lost to a later key of the same name.
        pub repeated: Vec<Place>,
        pub cells: Vec<Cell>,
    }

    /// A record that gives no row.
    pub struct SkippedRecord { pub kind: Skip, pub range: Range, pub excerpt: String }

    /// A cell in full, for the one that is selected.
    pub struct Inspection {
        pub row: Row,
        pub diff: Vec<DiffLine>,
        /// The Python signature of the row's tool.
        pub handler: String,
    }
}

/// How much of a row to describe.
#[derive(Clone, Copy)]
pub struct Detail {
    /// The most entries in each of a cell's lists.
    pub limit: usize,
    /// Each passing cell has its value, and what a derived handler does with it.
    pub values: bool,
}

impl Detail {
    pub const EVERYTHING: Self = Self { limit: usize::MAX, values: true };
}

/// What a cell needs to know of how its payload was sent.
struct Sent<'a> {
    span: Span,
    is_a_call: bool,
    /// How it is malformed.
    how: Option<&'a Hint>,
}

impl Session {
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
        let mut row_judge = RowJudge::new(self);
        let present = indexes.into_iter().filter(|&index| index < self.row_count());
        present.map(move |index| self.describe(&mut row_judge, index, 0..self.columns.len(), detail))
    }

    /// The records of one kind that give no row, in the order of the text.
    pub fn skipped(&self, only: Skip) -> impl Iterator<Item = SkippedRecord> {
        let wanted = self.judged.ledger.skipped.iter().filter(move |(_, kind)| *kind == only);
        wanted.map(|&(span, kind)| SkippedRecord {
            kind,
            range: self.range(span),
            excerpt: one_line(&self.payloads[span.bytes()]),
        })
    }

    /// One cell in full. The row's `cells` hold only that one.
    pub fn inspect(&self, row: usize, column: usize, detail: Detail) -> Option<Inspection> {
        if row >= self.row_count() || column >= self.columns.len() {
            return None;
        }
        let mut row_judge = RowJudge::new(self);
        let tool = row_judge.load(self.judged.rows[row]).map_or(self.tools.picked, |loaded| loaded.tool);
        let row = self.describe(&mut row_judge, row, column..column + 1, detail);
        let cell = &row.cells[0];
        let was_judged = cell.verdict == Verdict::Pass
            || (cell.verdict == Verdict::Reject && cell.errors.iter().all(|error| error.schema.is_some()));
        let diff = if was_judged {
            Explainer::new(&row_judge.judge.evaluator, &self.positions).diff(cell)
        } else {
            Vec::new()
        };
        Some(Inspection { row, diff, handler: self.signature_text(tool).unwrap_or_default() })
    }

    fn describe(
        &self,
        row_judge: &mut RowJudge,
        index: usize,
        columns: std::ops::Range<usize>,
        detail: Detail,
    ) -> Row {
        let location = self.judged.rows[index];
        let loaded = row_judge.load(location);
        let payload = &row_judge.loader.payloads()[location.part as usize];
        let is_as_typed =
            payload.span == location.record.span && location.record.form != Form::Value(Notation::Yaml);
        let routes = self.tools.routes();
        let listed_name = |callee| self.tools.name(routes.route(callee).ok().filter(|_| routes.has_tools())?);
        let (span, is_a_call) = (payload.span, payload.callee().is_some());
        let how = payload.malformed.as_ref().map(|malformed| malformed.how.clone());
        let row = Row {
            index,
            range: self.range(payload.span),
            tool: payload.callee().map(|callee| listed_name(callee).unwrap_or(&callee.name).to_owned()),
            id: payload.id.clone(),
            excerpt: match (&payload.sent, payload.value()) {
                (Some(sent), _) => one_line(sent),
                (None, Some(node)) if !is_as_typed => row_judge.tape().excerpt(node, EXCERPT),
                _ => one_line(&self.payloads[payload.span.bytes()]),
            },
            disagrees: self.judged.disagreements.binary_search(&(index as u32)).is_ok(),
            repeated: if loaded.is_ok() {
                repeated_keys(row_judge.tape(), &self.positions, detail.limit)
            } else {
                Vec::new()
            },
            cells: Vec::new(),
        };
        let mut cell = |column: usize| match &loaded {
            Ok(loaded) => match loaded.obstacle(&self.columns[column]) {
                None => {
                    self.cell(row_judge, loaded, column, Sent { span, is_a_call, how: how.as_ref() }, detail)
                }
                Some(unjudged) => self.unjudged_cell(unjudged),
            },
            Err(unjudged) => self.unjudged_cell(unjudged),
        };
        let pinned = |column: usize| Cell { pin: self.expected[column].of(index), ..cell(column) };
        Row { cells: columns.map(pinned).collect(), ..row }
    }

    fn unjudged_cell(&self, Unjudged { outcome, span, problem, hint }: &Unjudged) -> Cell {
        Cell::bare(
            *outcome,
            vec![Issue { hint: hint.clone(), ..Issue::bare(self.range(*span), problem.clone()) }],
        )
    }

    fn cell(
        &self,
        row_judge: &mut RowJudge,
        loaded: &Loaded,
        column: usize,
        Sent { span, is_a_call, how }: Sent,
        detail: Detail,
    ) -> Cell {
        let tool = loaded.tool;
        let (plan, judge) = match row_judge.plan(tool, column) {
            (Ok(plan), judge) => (plan, judge),
            (Err(problem), _) => {
                return Cell::bare(Outcome::Unknown, vec![Issue::bare(self.range(span), problem.clone())]);
            }
        };
        let (outcome, policy) = judge.decide(plan);
        judge.evaluator.tape.undo(0);
        let may_be_wrapped = outcome != Outcome::Clean && is_a_call;
        let wrapper =
            may_be_wrapped.then(|| wrapping_key(&judge.evaluator.tape, &self.tools, tool)).flatten();
        let wrapped = wrapper.map(|key| Hint::WrappedIn { key: key.to_owned() });
        judge.replay(policy);
        let mut cell = Explainer::new(&judge.evaluator, &self.positions).cell(
            plan,
            loaded.outcome(outcome),
            detail.limit,
        );
        match how.cloned() {
            Some(how) if loaded.unrecovered.is_some() => cell.recovered = Some(how),
            how => cell.name_the_mistake(how.or(wrapped)),
        }
        if matches!(self.columns[column], Column::Provider(_)) {
            // A copy's objects are not the user's to force open or closed.
            cell.errors.iter_mut().chain(&mut cell.slipped).for_each(|issue| issue.object = None);
            cell.left_open.iter_mut().for_each(|open| open.object = None);
        }
        if cell.verdict == Verdict::Pass && (detail.values || self.has_handler()) {
            let tape = &judge.evaluator.tape;
            cell.value = detail.values.then(|| tape.to_json(Tape::ROOT));
            let signature =
                self.signatures[tool].get_or_init(|| Signature::parse(&self.signature_text(tool)?));
            cell.call = signature
                .as_ref()
                .zip(self.tools.schema(tool))
                .map(|(signature, schema)| signature.call(tape, schema, &self.matcher));
            // The factory supplies an argument that the predicted value lacks.
            let has_factory = cell.surprises.iter().any(|at| at.kind == Surprise::PydanticFactory);
            cell.call.take_if(|call| has_factory && matches!(call, handler::Call::MissingArgument { .. }));
        }
        cell
    }
}

/// The start of a payload with its line breaks and indentation closed up.
fn one_line(text: &str) -> String {
    let start = abridge(text, 8 * EXCERPT);
    abridge(&start.lines().map(str::trim).collect::<Vec<_>>().join(" "), EXCERPT)
}
