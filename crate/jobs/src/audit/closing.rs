//! Chooses what to close, and closes it until nothing more can be.

use ajar_analysis::{
    graph::Graph,
    objects::{Site, Sites},
};
use ajar_engine::{json::Span, report::SchemaError};
use ajar_input::workspace::{SchemaSource, Workspace, node_at};
use hashbrown::HashSet;

use super::{Effort, Leaks, components_among, has_been_closed};
use crate::close::{Closed, LeftOpen, edits};

/// Closing some objects can make room to close others that had to be left open.
const MAX_ROUNDS: usize = 8;
/// A search for every witness takes about as long as going through the schema so many times.
const PASSES_PER_SEARCH: usize = 4;

/// Closes every object that leaks, or only the one that an audit of the same source numbered so.
pub fn close_schema(source: &SchemaSource, only: Option<usize>) -> Result<Closed, Vec<SchemaError>> {
    let text = Workspace::open(source);
    close_tools(source, &text, vec![text.picked()], only, &mut Effort::new(usize::MAX))
}

/// Closes the tool that a source names, or else every schema in its text.
pub fn close_each(source: &SchemaSource, effort: &mut Effort) -> Result<Closed, Vec<SchemaError>> {
    let text = Workspace::open(source);
    close_tools(source, &text, text.asked_for(), None, effort)
}

/// One round of closing one tool.
struct Round {
    tool: usize,
    /// From 1.
    number: usize,
    splices: Vec<(Span, String)>,
    left_open: Vec<LeftOpen>,
    /// Where part of a recursion cannot be closed, each round could close one more level. So only progress counts:
    /// the edits are kept if they leave fewer leaks than this.
    leaks_to_beat: Option<usize>,
    /// The components that it shows to have nothing to close.
    settled: Vec<usize>,
}

/// Works in waves, so that the text is not read again for each tool. A tool waits for the next wave if this one has
/// edited anything that it uses.
fn close_tools(
    source: &SchemaSource,
    original: &Workspace,
    tools: Vec<usize>,
    only: Option<usize>,
    effort: &mut Effort,
) -> Result<Closed, Vec<SchemaError>> {
    effort.allow_for(original);
    let mut waiting: Vec<_> = tools.into_iter().map(|tool| (tool, 1)).collect();
    let (mut edited, mut left_open) = (None::<SchemaSource>, Vec::new());
    let mut reread = None;
    while !waiting.is_empty() {
        let (source, text) = (edited.as_ref().unwrap_or(source), reread.as_ref().unwrap_or(original));
        let (mut rounds, mut settled) = (Vec::new(), HashSet::new());
        let (mut must_wait, mut all_must_wait) = (vec![false; original.text.tools.len() + 1], false);
        effort.spend_on_nodes(text.size());
        for (tool, number) in std::mem::take(&mut waiting) {
            if settled.contains(&tool) || effort.skips(text, tool) {
                continue;
            }
            if all_must_wait || must_wait[tool] {
                waiting.push((tool, number));
                continue;
            }
            let mut round = Round::new(text, tool, number, only, effort)?;
            for splice in &round.splices {
                match (text.edited_by(tool, splice.0), text.components()) {
                    (None, _) => all_must_wait = true,
                    (Some(edited), Some(components)) => components.mark_users(edited, &mut must_wait),
                    (Some(_), None) => {}
                }
            }
            settled.extend(round.settled.drain(..));
            if number == 1 {
                left_open.extend(round.left_open.iter().map(|open| (tool, open.clone())));
            }
            rounds.extend((!round.splices.is_empty()).then_some(round));
        }
        if rounds.iter().any(|round| round.leaks_to_beat.is_some()) {
            rounds = keep_progress(source, rounds)?;
        }
        let goes_on = |round: &&Round| {
            only.is_none() && round.number < MAX_ROUNDS && (round.number > 1 || !round.left_open.is_empty())
        };
        waiting.extend(rounds.iter().filter(goes_on).map(|round| (round.tool, round.number + 1)));
        waiting.sort_by_key(|entry| entry.0);
        if !rounds.is_empty() {
            let next = apply(source, &rounds);
            reread = (!waiting.is_empty()).then(|| Workspace::open(&next));
            edited = Some(next);
        }
    }
    Ok(Closed {
        changed: edited.is_some(),
        text: edited.map_or_else(|| source.schema.clone(), |edited| edited.schema),
        left_open: placed_in(original, left_open),
    })
}

impl Round {
    fn new(
        text: &Workspace,
        tool: usize,
        number: usize,
        only: Option<usize>,
        effort: &mut Effort,
    ) -> Result<Self, Vec<SchemaError>> {
        let schema = text.compile(tool, None)?;
        let graph = Graph::new(&schema);
        let sites = Sites::new(&graph);
        let witnesses = has_been_closed(&schema).then(|| Leaks::find(&sites, None).witnesses);
        let is_wanted = |index: usize| {
            // The same object, in a payload that meets several branches, is a site of its own.
            let combines = |chosen: usize| {
                let includes = |chosen: &Site| {
                    chosen.sources.iter().all(|source| sites.all[index].sources.contains(source))
                };
                index != 0 && sites.ways_in[index].is_empty() && sites.all.get(chosen).is_some_and(includes)
            };
            witnesses.as_ref().is_none_or(|witnesses| witnesses[index].is_some())
                && only.is_none_or(|chosen| chosen == index || combines(chosen))
        };
        let (patch, left_open) = edits(&sites, &(0..sites.all.len()).map(is_wanted).collect::<Vec<_>>());
        let splices = patch.splices(&schema.document().tape);
        let is_in_doubt =
            !splices.is_empty() && only.is_none() && (witnesses.is_some() || !left_open.is_empty());
        let searches = usize::from(witnesses.is_some()) + 2 * usize::from(is_in_doubt);
        effort.spend(1 + PASSES_PER_SEARCH * searches, schema.document());
        let is_settled = splices.is_empty() && left_open.is_empty();
        Ok(Self {
            tool,
            number,
            splices,
            left_open,
            leaks_to_beat: is_in_doubt.then(|| proven_leaks(&sites)),
            settled: if is_settled { components_among(text, &sites) } else { Vec::new() },
        })
    }
}

fn keep_progress(source: &SchemaSource, rounds: Vec<Round>) -> Result<Vec<Round>, Vec<SchemaError>> {
    let source = apply(source, &rounds);
    let (text, mut kept) = (Workspace::open(&source), Vec::new());
    for round in rounds {
        let leaks = || {
            let schema = text.compile(round.tool, None)?;
            Ok::<_, Vec<SchemaError>>(proven_leaks(&Sites::new(&Graph::new(&schema))))
        };
        if round.leaks_to_beat.map_or(Ok(true), |before| leaks().map(|after| after < before))? {
            kept.push(round);
        }
    }
    Ok(kept)
}

fn apply(source: &SchemaSource, rounds: &[Round]) -> SchemaSource {
    let mut splices: Vec<_> = rounds.iter().flat_map(|round| &round.splices).collect();
    splices.sort_by_key(|(span, _)| (span.start, span.end));
    SchemaSource { schema: crate::edit::spliced(&source.schema, splices), ..source.clone() }
}

/// Each object once, by tool, at its place in the text as it was given.
fn placed_in(original: &Workspace, mut found: Vec<(usize, LeftOpen)>) -> Vec<LeftOpen> {
    found.sort_by_key(|entry| entry.0);
    let mut seen = HashSet::new();
    found.retain(|(_, open)| seen.insert(open.place.address()));
    for group in found.chunk_by_mut(|a, b| a.0 == b.0) {
        let document = original.document(&original.text.tools[group[0].0]);
        for (_, open) in group.iter_mut().filter(|(_, open)| open.place.resource.is_none()) {
            if let Some(node) = node_at(&document.tape, &open.place.pointer) {
                open.place = document.place(node);
            }
        }
    }
    found.into_iter().map(|entry| entry.1).collect()
}

/// How many objects provably leak. Those that differ only by a placeholder that closing added are the same.
fn proven_leaks(sites: &Sites) -> usize {
    let witnesses = Leaks::find(sites, None).witnesses;
    let proven = sites.all.iter().zip(witnesses).filter(|(_, witness)| witness.is_some());
    proven
        .map(|(site, _)| {
            site.sources.iter().filter(|source| !sites.graph.ignores_keys(source.id)).collect::<Vec<_>>()
        })
        .collect::<HashSet<_>>()
        .len()
}
