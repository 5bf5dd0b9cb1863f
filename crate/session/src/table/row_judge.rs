//! Puts one payload at a time before the columns: loads it, routes it to its schema, and judges it.

use ajar_engine::{
    json::{Span, Tape, next_row},
    judge::{Judge, Plan},
    report::{Hint, Outcome, Problem},
    schema::Schema,
};
use ajar_input::payloads::{Content, Loader};
use ajar_jobs::{column::Column, export::provider::Provider, predict::Runtime};

use super::{RowLocation, Session};

pub struct RowJudge<'session> {
    session: &'session Session,
    pub judge: Judge<'session>,
    pub loader: Loader<'session>,
    /// By tool and column, once a payload has been for that tool.
    plans: Vec<Vec<Result<Plan<'session>, Problem>>>,
}

/// A payload that no column can judge.
pub struct Unjudged {
    pub outcome: Outcome,
    pub span: Span,
    pub problem: Problem,
    pub hint: Option<Hint>,
}

impl<'session> RowJudge<'session> {
    pub fn new(session: &'session Session) -> Self {
        let mut judge = Judge::new(&session.no_schema, session.payloads.clone());
        judge.evaluator.matcher = session.matcher.clone();
        Self {
            session,
            judge,
            loader: Loader::new(&session.layout, &session.payloads),
            plans: (0..session.tools.count()).map(|_| Vec::new()).collect(),
        }
    }

    /// Puts a row's payload at the root of the tape, and says which tool it is for.
    pub fn load(&mut self, location: RowLocation) -> Result<usize, Box<Unjudged>> {
        let (tape, tools) = (self.judge.next_tape(), &self.session.tools);
        self.loader.load(tape, location.record);
        let Some(payload) = self.loader.payloads.get(location.part as usize) else { return Ok(tools.picked) };
        let unjudged = |outcome, span, problem, hint| Box::new(Unjudged { outcome, span, problem, hint });
        let routed = payload.tool.as_deref().map(|name| {
            tools.route(name).map_err(|hint| {
                unjudged(
                    Outcome::Rejected,
                    payload.span,
                    Problem::UnknownTool { name: name.to_owned() },
                    hint,
                )
            })
        });
        match &payload.content {
            Content::Nothing(problem) => {
                let outcome = match problem {
                    Problem::Refused { .. } => Outcome::Refused,
                    Problem::Truncated { .. } => Outcome::Truncated,
                    _ => Outcome::Unknown,
                };
                Err(unjudged(outcome, payload.span, problem.clone(), None))
            }
            _ if matches!(routed, Some(Err(_))) => routed.unwrap_or(Ok(tools.picked)),
            Content::Unreadable(error) => {
                Err(unjudged(Outcome::Unreadable, error.span, Problem::Syntax(error.cause.clone()), None))
            }
            Content::Value(node) => {
                tape.reroot(*node);
                routed.unwrap_or_else(|| {
                    Ok(self.loader.is_response.then(|| tools.output()).flatten().unwrap_or(tools.picked))
                })
            }
        }
    }

    pub fn tape(&self) -> &Tape {
        &self.judge.evaluator.tape
    }

    /// Adds each column's outcome for the payload on the tape.
    pub fn judge_for(&mut self, tool: usize, outcomes: &mut Vec<Outcome>) {
        self.make_plans(tool);
        self.judge.add_outcomes(&self.plans[tool], outcomes);
    }

    /// The same for each row `within` a span that starts before `stop`, for as long as it is valid JSON and is itself
    /// a payload for the picked tool. `add_row` is given each one's span.
    pub fn judge_plain_rows(
        &mut self,
        mut within: Span,
        stop: usize,
        outcomes: &mut Vec<Outcome>,
        mut add_row: impl FnMut(Span),
    ) {
        let tool = self.session.tools.picked;
        self.make_plans(tool);
        self.loader.forget_record();
        while (within.start as usize) < stop
            && let Some((span, true)) = next_row(self.judge.next_tape(), within)
            && !self.session.layout.wraps_payloads(self.tape())
        {
            self.judge.add_outcomes(&self.plans[tool], outcomes);
            add_row(span);
            within.start = span.end;
        }
    }

    fn make_plans(&mut self, tool: usize) {
        if self.plans[tool].is_empty() {
            self.plans[tool] =
                self.session.columns.iter().map(|column| self.session.plan(tool, column)).collect();
        }
    }

    /// How a column judges a tool's payloads, or why it cannot.
    pub fn plan(
        &mut self,
        tool: usize,
        column: usize,
    ) -> (&Result<Plan<'session>, Problem>, &mut Judge<'session>) {
        self.make_plans(tool);
        (&self.plans[tool][column], &mut self.judge)
    }
}

impl Session {
    /// For each row that can be judged, the index of its tool and its payload as JSON.
    pub fn payloads_by_row(&self) -> Vec<Option<(usize, String)>> {
        let mut row_judge = RowJudge::new(self);
        let load = |&location| Some((row_judge.load(location).ok()?, row_judge.tape().to_json(Tape::ROOT)));
        self.judged.rows.iter().map(load).collect()
    }

    fn plan(&self, tool: usize, column: &Column) -> Result<Plan<'_>, Problem> {
        let standard = self.tools.schema(tool).ok_or(Problem::BadSchema)?;
        match column {
            Column::Mode(mode) => Ok(Plan::new(*mode, standard)),
            // A provider holds the model to each `format` that its copy keeps.
            Column::Provider(profile) => {
                let copy = self.tools.copy(tool, profile, &self.make_copy).ok_or(Problem::NoCopy)?;
                Ok(Plan::as_written(copy, profile.provider != Provider::Generic))
            }
            Column::Runtime { runtime: name } => {
                let runtime =
                    Runtime::named(name).ok_or_else(|| Problem::UnknownRuntime { runtime: name.clone() })?;
                let schema = self.as_read_by(runtime, tool)?;
                ajar_jobs::predict::notes(runtime, schema, standard)
                    .obstacle
                    .map_or(Ok(Plan::following_behaviour(schema)), Err)
            }
        }
    }

    pub(super) fn as_read_by(&self, runtime: Runtime, tool: usize) -> Result<&Schema, Problem> {
        self.tools.compiled(tool, Some(runtime)).as_ref().map_err(|errors| {
            let pointer = errors.first().map_or("", |error| &error.place.pointer);
            Problem::LibraryRefuses { keyword: pointer.rsplit('/').next().unwrap_or_default().to_owned() }
        })
    }
}
