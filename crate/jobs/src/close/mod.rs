//! Rewrites a schema so that any standard validator gives the verdicts of the `closed` column.
//!
//! Constraints are only ever added, so nothing that was rejected can pass, provided that no edit changes the answer
//! to a question: an `if`, a `not`, or which branches of a union pass. The steps are:
//!
//! 1. [`subject`] decides what is compiled. Components that build on one another are compiled as one schema, so that the
//!    later steps see every use of each subschema.
//! 2. [`editable`] finds the subschemas that can be edited, [`plan`] gives each object's rule to one of them or failing
//!    that to an ancestor, and [`write`] turns the plan into a patch of [`keywords`] and [`constraints`].
//!    [`attempt`] runs these.
//! 3. [`rounds`] applies the patches, and goes on while that makes room to close more.
//! 4. [`left_open`] says what still leaks in the final text.

mod attempt;
mod constraints;
mod editable;
mod keywords;
mod left_open;
mod plan;
mod rounds;
mod subject;
mod write;

use ajar_engine::report::{SchemaError, SchemaPlace, plain_data};
use ajar_input::workspace::{SchemaSource, Workspace};

use crate::work_budget::WorkBudget;
use rounds::Closer;
use subject::{Selection, Subject};

plain_data! {
    pub struct Closed {
        pub text: String,
        pub changed: bool,
        /// The objects that still leak in `text`, each at its place in the text that was given.
        pub left_open: Vec<LeftOpen>,
    }

    pub struct LeftOpen { pub path: String, pub place: SchemaPlace, pub reason: Obstacle }

    #[derive(Copy)]
    pub enum Obstacle {
        Tangled,
        TooManyCases,
        OverlappingPatterns,
        Unevaluated,
        NoPlace,
        NotEditable,
        /// The edited text did not read back as intended.
        EditRefused,
        /// A component that others extend. Like a definition, it is closed at each of its uses.
        Extended,
    }
}

impl Closed {
    /// Whether every payload that the text describes is now judged as `closed` judges it.
    pub fn is_exact(&self) -> bool {
        self.left_open.iter().all(|open| open.reason == Obstacle::Extended)
    }
}

/// Closes every object of the picked schema that leaks, or only the one that an audit of the same source numbered so.
pub fn close_schema(source: &SchemaSource, only: Option<usize>) -> Result<Closed, Vec<SchemaError>> {
    let workspace = Workspace::open(source);
    let only = only.map(|object| Selection::of_object(&workspace, object)).transpose()?;
    close(&workspace, &[workspace.picked()], only, &mut WorkBudget::new(usize::MAX))
}

/// Closes the objects of the picked schema that `closed-root` closes.
pub fn close_root(source: &SchemaSource) -> Result<Closed, Vec<SchemaError>> {
    let workspace = Workspace::open(source);
    close(
        &workspace,
        &[workspace.picked()],
        Some(Selection::of_root(&workspace)?),
        &mut WorkBudget::new(usize::MAX),
    )
}

/// Closes the tool that a workspace's source names, or else every schema in its text.
pub fn close_each(workspace: &Workspace, budget: &mut WorkBudget) -> Result<Closed, Vec<SchemaError>> {
    close(workspace, &workspace.asked_for(), None, budget)
}

fn close(
    workspace: &Workspace,
    tools: &[usize],
    only: Option<Selection>,
    budget: &mut WorkBudget,
) -> Result<Closed, Vec<SchemaError>> {
    budget.allow_for(&workspace.text);
    let mut closer = Closer::new(workspace, only.as_ref(), budget);
    let unfinished = closer.close_all(Subject::divide(workspace, tools)?)?;
    let edited = closer.into_edited();
    let last = edited.as_ref().unwrap_or(workspace);
    Ok(Closed {
        left_open: left_open::in_final_text(workspace, last, &unfinished, only.as_ref())?,
        text: last.source.schema.clone(),
        changed: edited.is_some(),
    })
}
