//! Builds a nested value from values that each come with their path.

use ajar_engine::json::{MAX_NESTING, NodeId, Tape};
use hashbrown::HashMap;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Segment {
    Key(String),
    Index(usize),
}

/// There is at least one entry. Members and items keep the order in which they first come.
pub fn nest(tape: &mut Tape, entries: &[(&[Segment], NodeId)]) -> NodeId {
    let (mut children, mut positions) = (Vec::<(&Segment, Vec<_>)>::new(), HashMap::new());
    for &(path, value) in entries {
        let Some((first, rest)) = path.split_first().filter(|_| path.len() <= MAX_NESTING) else {
            return value;
        };
        let position = *positions.entry(first).or_insert(children.len());
        if position == children.len() {
            children.push((first, Vec::new()));
        }
        children[position].1.push((rest, value));
    }
    let span = entries
        .iter()
        .map(|entry| tape.node(entry.1).span())
        .reduce(|all, next| all.to(next))
        .unwrap_or_default();
    let values: Vec<_> = children.iter().map(|(_, inner)| nest(tape, inner)).collect();
    if children.iter().all(|(segment, _)| matches!(segment, Segment::Index(_))) {
        return tape.push_array(&values, span);
    }
    let name = |segment: &Segment| match segment {
        Segment::Key(name) => name.clone(),
        Segment::Index(index) => index.to_string(),
    };
    let members: Vec<_> = children.iter().map(|(segment, _)| name(segment)).zip(values).collect();
    tape.push_object(&members, span)
}
