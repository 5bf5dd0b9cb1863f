//! Closes subjects round after round, since closing some objects can make room to close others.

use ajar_analysis::{graph::Graph, objects::Sites};
use ajar_engine::report::SchemaError;
use ajar_input::{schemas::MAX_SCHEMA_BYTES, workspace::Workspace};
use hashbrown::HashSet;

use super::{
    LeftOpen, Obstacle,
    attempt::{Attempt, attempt},
    subject::{Scope, Selection, Subject},
};
use crate::{
    edit::{self, Patch},
    leaks::{Leaks, covered_components, needs_witness},
    work_budget::WorkBudget,
};

const MAX_ROUNDS: usize = 8;
/// A search for every witness takes about as long as going through the schema so many times.
const PASSES_PER_SEARCH: usize = 4;

/// A subject, and what is known so far of closing it.
pub struct Task {
    pub subject: Subject,
    /// What its first round could not close.
    pub left_open: Vec<LeftOpen>,
    /// Why the edits of its last round were not made, if they were not.
    pub dropped: Option<Obstacle>,
    rounds: usize,
}

/// The edits of one round of one task.
struct Round {
    task: Task,
    patch: Patch,
    /// Where part of a recursion cannot be closed, each round could close one more level. So only progress counts:
    /// the edits are kept if they leave less than this.
    to_beat: Option<ProvenLeaks>,
}

/// How much provably leaks. Fewer objects count for more than fewer uses of them.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ProvenLeaks {
    objects: usize,
    uses: usize,
}

pub struct Closer<'a> {
    original: &'a Workspace,
    edited: Option<Workspace>,
    only: Option<&'a Selection>,
    budget: &'a mut WorkBudget,
    /// The tasks that have ended and may have left something open.
    unfinished: Vec<Task>,
}

impl<'a> Closer<'a> {
    pub fn new(original: &'a Workspace, only: Option<&'a Selection>, budget: &'a mut WorkBudget) -> Self {
        Self { original, edited: None, only, budget, unfinished: Vec::new() }
    }

    /// Nothing if no edit was made.
    pub fn into_edited(self) -> Option<Workspace> {
        self.edited
    }

    /// Returns the tasks that may have left something open.
    pub fn close_all(&mut self, subjects: Vec<Subject>) -> Result<Vec<Task>, Vec<SchemaError>> {
        let tasks = subjects.into_iter().map(|subject| Task {
            subject,
            left_open: Vec::new(),
            dropped: None,
            rounds: 0,
        });
        let (tools, group): (Vec<_>, Vec<_>) = tasks.partition(|task| task.tool().is_some());
        for mut waiting in [tools, group] {
            while !waiting.is_empty() {
                waiting = self.pass(waiting)?;
            }
        }
        Ok(std::mem::take(&mut self.unfinished))
    }

    /// Gives a round to each task that uses nothing which an earlier one edits, and applies all their edits at once, so
    /// that the text is not read again for each. Returns the tasks for the next pass.
    fn pass(&mut self, tasks: Vec<Task>) -> Result<Vec<Task>, Vec<SchemaError>> {
        let workspace = self.edited.as_ref().unwrap_or(self.original);
        let text = &workspace.text;
        if workspace.source.schema.len() > MAX_SCHEMA_BYTES {
            return Err(vec![text.too_large()]);
        }
        self.budget.spend(1, text.tape());
        let (mut rounds, mut waiting, mut ended) = (Vec::new(), Vec::new(), Vec::new());
        let (mut must_wait, mut covered) = (HashSet::new(), HashSet::new());
        for mut task in tasks {
            match task.tool() {
                Some(tool) if covered.contains(&tool) || self.budget.skips(text, tool) => ended.push(task),
                Some(tool) if must_wait.contains(&tool) => waiting.push(task),
                _ => match task.next_round(workspace, self.only, self.budget, &mut covered)? {
                    (None, _) => ended.push(task),
                    (Some(patch), to_beat) => {
                        if text.is_openapi() {
                            let edited = patch.offsets().filter_map(|offset| text.component_around(offset));
                            workspace.graph().add_leading_to(edited, &mut must_wait);
                        }
                        rounds.push(Round { task, patch, to_beat });
                    }
                },
            }
        }
        let edited = apply_what_helps(workspace, &mut rounds)?;
        self.edited = edited.or(self.edited.take());
        for Round { task, .. } in rounds {
            let may_close_more =
                task.dropped.is_none() && !task.left_open.is_empty() && task.rounds < MAX_ROUNDS;
            if may_close_more && self.only.is_none() { waiting.push(task) } else { ended.push(task) }
        }
        self.unfinished
            .extend(ended.into_iter().filter(|task| task.dropped.is_some() || !task.left_open.is_empty()));
        waiting.sort_by_key(Task::tool);
        Ok(waiting)
    }
}

impl Task {
    /// Nothing for a group.
    pub fn tool(&self) -> Option<usize> {
        if let Subject::Tool(tool) = self.subject { Some(tool) } else { None }
    }

    /// The next edits, and what they have to beat. If there is nothing to close, the components for which that shows the
    /// same are added to `covered`.
    fn next_round(
        &mut self,
        workspace: &Workspace,
        only: Option<&Selection>,
        budget: &mut WorkBudget,
        covered: &mut HashSet<usize>,
    ) -> Result<(Option<Patch>, Option<ProvenLeaks>), Vec<SchemaError>> {
        let schema = self.subject.compile(workspace)?;
        let graph = Graph::new(&schema);
        let sites = Sites::new(&graph);
        let (scope, needs_witness) = (self.subject.scope(&sites), needs_witness(&sites));
        let was_closed = needs_witness.contains(&true);
        let leaks = Leaks::find(&sites, |site| scope.contains[site] && needs_witness[site]);
        let is_wanted = |site: usize| {
            scope.contains[site]
                && (!needs_witness[site] || leaks.open[site])
                && only.is_none_or(|chosen| chosen.includes(&schema, &sites.all[site]))
        };
        let Attempt { patch, left_open } =
            attempt(&sites, &scope, &Vec::from_iter((0..sites.all.len()).map(is_wanted)));

        let must_show_progress = patch.is_some() && only.is_none() && (was_closed || !left_open.is_empty());
        let searches = usize::from(was_closed) + 2 * usize::from(must_show_progress);
        budget.spend(1 + PASSES_PER_SEARCH * searches, &schema.document().tape);
        if patch.is_none() && left_open.is_empty() && self.tool().is_some() {
            covered.extend(covered_components(&workspace.text, &sites));
        }
        self.rounds += 1;
        if self.rounds == 1 {
            self.left_open = left_open;
        }
        Ok((patch, must_show_progress.then(|| ProvenLeaks::of(&sites, &scope))))
    }
}

/// The workspace with the edits that make progress. The tasks of the others are told why theirs were dropped.
fn apply_what_helps(
    workspace: &Workspace,
    rounds: &mut [Round],
) -> Result<Option<Workspace>, Vec<SchemaError>> {
    let Some(edited) = apply(workspace, rounds) else { return Ok(None) };
    for Round { task, to_beat, .. } in rounds.iter_mut() {
        let Some(before) = to_beat else { continue };
        let schema = task.subject.compile(&edited)?;
        let graph = Graph::new(&schema);
        let sites = Sites::new(&graph);
        if ProvenLeaks::of(&sites, &task.subject.scope(&sites)) >= *before {
            task.dropped = Some(Obstacle::NoPlace);
        }
    }
    let are_all_kept = rounds.iter().all(|round| round.task.dropped.is_none());
    Ok(if are_all_kept { Some(edited) } else { apply(workspace, rounds) })
}

/// Applies the edits that have not been dropped. Nothing if there are none, or if they are refused.
fn apply(workspace: &Workspace, rounds: &mut [Round]) -> Option<Workspace> {
    let kept = rounds.iter().filter(|round| round.task.dropped.is_none());
    let patches =
        Some(Vec::from_iter(kept.map(|round| &round.patch))).filter(|patches| !patches.is_empty())?;
    match edit::apply(&workspace.text, &patches) {
        Ok(text) => Some(workspace.after_edit(text)),
        Err(_) => {
            rounds.iter_mut().for_each(|round| _ = round.task.dropped.get_or_insert(Obstacle::EditRefused));
            None
        }
    }
}

impl ProvenLeaks {
    fn of(sites: &Sites, scope: &Scope) -> Self {
        let witnesses = Leaks::find(sites, |site| scope.contains[site]).witnesses;
        let proven = || (0..sites.all.len()).filter(|&site| witnesses[site].is_some());
        // Objects that differ only by a `{}` with which closing declared a key are the same.
        let subschemas = |site: usize| {
            Vec::from_iter(
                sites.all[site].sources.iter().filter(|source| !sites.graph.ignores_keys(source.id)),
            )
        };
        let as_children =
            proven().flat_map(|site| &sites.ways_in[site]).filter(|edge| scope.contains[edge.from]);
        let as_tops = scope.tops.iter().filter(|top| witnesses[top.site].is_some());
        Self {
            objects: proven().map(subschemas).collect::<HashSet<_>>().len(),
            uses: as_children.count() + as_tops.count(),
        }
    }
}
