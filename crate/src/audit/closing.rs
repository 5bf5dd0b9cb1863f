//! Chooses what to close, and closes it until nothing more can be.

use hashbrown::HashSet;

use super::{Leaks, has_been_closed};
use crate::{
    close::{Closed, close},
    objects::{Facts, Site, Sites},
    report::SchemaError,
    schema::{Schema, SchemaSource},
};

/// Closing some objects can make room to close others that had to be left open.
const MAX_ROUNDS: usize = 8;

/// Closes every object that leaks, or only the one that an audit of the same source numbered so.
pub fn close_schema(source: &SchemaSource, only: Option<usize>) -> Result<Closed, Vec<SchemaError>> {
    let mut closed = round(source, only)?;
    for _ in 1..MAX_ROUNDS {
        if only.is_some() || !closed.changed || closed.left_open.is_empty() {
            break;
        }
        let next = round(&SchemaSource { schema: closed.text.clone(), ..source.clone() }, None)?;
        if !next.changed {
            break;
        }
        closed.text = next.text;
    }
    Ok(closed)
}

fn round(source: &SchemaSource, only: Option<usize>) -> Result<Closed, Vec<SchemaError>> {
    let schema = Schema::compile(source)?;
    let facts = Facts::new(&schema);
    let sites = Sites::new(&facts);
    let witnesses = has_been_closed(&schema).then(|| Leaks::find(&sites).witnesses);
    let is_wanted = |index: usize| {
        // The same object, in a payload that meets several branches, is a site of its own.
        let combines = |chosen: usize| {
            let includes =
                |chosen: &Site| chosen.sources.iter().all(|source| sites.all[index].sources.contains(source));
            index != 0 && sites.ways_in[index].is_empty() && sites.all.get(chosen).is_some_and(includes)
        };
        witnesses.as_ref().is_none_or(|witnesses| witnesses[index].is_some())
            && only.is_none_or(|chosen| chosen == index || combines(chosen))
    };
    let closed = close(&sites, &(0..sites.all.len()).map(is_wanted).collect::<Vec<_>>());
    if !closed.changed || only.is_some() || (witnesses.is_none() && closed.left_open.is_empty()) {
        return Ok(closed);
    }
    // Where part of a recursion cannot be closed, each round could close one more level. Only progress counts.
    let edited = Schema::compile(&SchemaSource { schema: closed.text.clone(), ..source.clone() })?;
    let is_better = proven_leaks(&Sites::new(&Facts::new(&edited))) < proven_leaks(&sites);
    Ok(if is_better { closed } else { Closed { text: source.schema.clone(), changed: false, ..closed } })
}

/// How many objects provably leak. Those that differ only by a placeholder that closing added are the same.
fn proven_leaks(sites: &Sites) -> usize {
    let witnesses = Leaks::find(sites).witnesses;
    let proven = sites.all.iter().zip(witnesses).filter(|(_, witness)| witness.is_some());
    proven
        .map(|(site, _)| {
            site.sources.iter().filter(|source| !sites.facts.is_silent(source.id)).collect::<Vec<_>>()
        })
        .collect::<HashSet<_>>()
        .len()
}
