//! Puts one payload at a time before the columns: loads it, routes it to its schema, and judges it.

use ajar_engine::{
    json::{NodeId, Span, Tape, next_row},
    judge::{Judge, Plan},
    report::{Hint, Outcome, Problem},
    schema::Schema,
};
use ajar_input::{
    payloads::{Content, Loader, Malformed, Payload, RowLocation, Stream, Target},
    routes::Schemas,
};
use ajar_jobs::{column::Column, export::provider::Provider, predict::Runtime};

use super::Session;

pub struct RowJudge<'session> {
    session: &'session Session,
    pub judge: Judge<'session>,
    pub loader: Loader<'session>,
    /// By tool and column, once a payload has been for that tool.
    plans: Vec<Vec<Result<Plan<'session>, Problem>>>,
}

/// A row's payload is at the root of the tape.
pub struct Loaded {
    pub tool: usize,
    /// It is only what a malformed call meant. This is the cell of each column that does not recover it.
    pub unrecovered: Option<(Box<Malformed>, Box<Unjudged>)>,
}

impl Loaded {
    /// Why a column cannot judge it, if it cannot.
    pub fn obstacle(&self, column: &Column) -> Option<&Unjudged> {
        let (malformed, unjudged) = self.unrecovered.as_ref()?;
        (!matches!(column, Column::Mode(mode) if malformed.is_recovered_by(mode))).then_some(&**unjudged)
    }

    /// A pass of what was only meant is not a clean one.
    pub fn outcome(&self, judged: Outcome) -> Outcome {
        if judged == Outcome::Clean && self.unrecovered.is_some() { Outcome::Changed } else { judged }
    }
}

/// A payload that cannot be judged.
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
            loader: Loader::new(&session.layout, &session.payloads, &session.tools),
            plans: (0..session.tools.count()).map(|_| Vec::new()).collect(),
        }
    }

    /// Puts a row's payload at the root of the tape.
    pub fn load(&mut self, location: RowLocation) -> Result<Loaded, Box<Unjudged>> {
        self.load_among(location, &self.session.judged.ledger.streams)
    }

    /// The same while the table is being filled, when its streams are not the session's yet.
    pub fn load_among(&mut self, location: RowLocation, streams: &[Stream]) -> Result<Loaded, Box<Unjudged>> {
        let (tape, routes) = (self.judge.next_tape(), self.session.tools.routes());
        self.loader.load(tape, location.record, streams);
        let payload = &self.loader.payloads()[location.part as usize];
        let routed = match &payload.target {
            Target::Picked => Ok(routes.picked),
            Target::Output => Ok(routes.output.unwrap_or(routes.picked)),
            Target::Call(callee) => routes.route(callee),
        };
        let meant = payload.malformed.as_ref().and_then(|malformed| Some((malformed, malformed.meant?)));
        let (node, tool, unrecovered) = match (content_of(payload), routed, meant) {
            (Ok(node), Ok(tool), _) => (node, tool, None),
            (Err(unjudged), Ok(tool), Some((malformed, node))) => {
                (node, tool, Some((malformed.clone(), unjudged)))
            }
            // What the API said of a call comes before a wrong name, and that before a syntax error.
            (Err(unjudged), ..) if unjudged.outcome != Outcome::Unreadable => return Err(unjudged),
            (_, Err((problem, hint)), _) => {
                let is_ambiguous = matches!(problem, Problem::AmbiguousTool { .. });
                let outcome = if is_ambiguous { Outcome::Unknown } else { Outcome::Rejected };
                return Err(Unjudged { outcome, span: payload.span, problem, hint }.into());
            }
            (Err(unjudged), ..) => return Err(unjudged),
        };
        tape.reroot(node);
        Ok(Loaded { tool, unrecovered })
    }

    pub fn tape(&self) -> &Tape {
        &self.judge.evaluator.tape
    }

    /// Adds each column's outcome for the payload on the tape.
    pub fn judge_for(&mut self, loaded: &Loaded, outcomes: &mut Vec<Outcome>) {
        self.make_plans(loaded.tool);
        let first = outcomes.len();
        self.judge.add_outcomes(&self.plans[loaded.tool], outcomes);
        for (outcome, column) in outcomes[first..].iter_mut().zip(&self.session.columns) {
            *outcome = loaded.obstacle(column).map_or(loaded.outcome(*outcome), |unjudged| unjudged.outcome);
        }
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
        while (within.start as usize) < stop
            && let Some((span, true)) = next_row(self.judge.next_tape(), within)
            && self.session.tools.is_for_picked(self.tape(), Tape::ROOT)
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

/// A payload's value, or why it has none.
fn content_of(payload: &Payload) -> Result<NodeId, Box<Unjudged>> {
    let how = || payload.malformed.as_ref().map(|malformed| malformed.how.clone());
    let (outcome, span, problem, hint) = match &payload.content {
        Content::Value(node) => return Ok(*node),
        Content::Unreadable(error) => {
            (Outcome::Unreadable, error.span, Problem::Syntax(error.cause.clone()), how())
        }
        Content::Nothing(problem, hint) => {
            let outcome = match **problem {
                Problem::Refused { .. } => Outcome::Refused,
                Problem::Truncated { .. } | Problem::UnfinishedStream => Outcome::Truncated,
                Problem::CallAsText => Outcome::Unreadable,
                _ => Outcome::Unknown,
            };
            (outcome, payload.span, Problem::clone(problem), hint.as_deref().cloned().or_else(how))
        }
    };
    Err(Box::new(Unjudged { outcome, span, problem, hint }))
}

impl Session {
    /// For each row that can be judged, the index of its tool and its payload as JSON.
    pub fn payloads_by_row(&self) -> Vec<Option<(usize, String)>> {
        let mut row_judge = RowJudge::new(self);
        let load = |&location| {
            let loaded = row_judge.load(location).ok().filter(|loaded| loaded.unrecovered.is_none())?;
            Some((loaded.tool, row_judge.tape().to_json(Tape::ROOT)))
        };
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
