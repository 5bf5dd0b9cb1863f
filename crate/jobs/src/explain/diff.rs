//! Lays out a payload line by line, as sent and as received. The tape knows each edit, so nothing is compared.

use ajar_engine::{
    json::{Change, Kind, NodeId, Tape, abridge, quote, value_of},
    report::{Verdict, plain_data},
};
use hashbrown::{HashMap, HashSet};

use super::{Cell, Explainer};

/// A payload of more nodes than this has its unremarkable parts folded.
const UNFOLDED_NODES: usize = 120;
/// How many unremarkable children a folded container still shows.
const CONTEXT: usize = 8;
const MAX_LINES: usize = 1000;
const WIDTH: usize = 200;

plain_data! {
    /// One line of a payload, as sent and as received.
    pub struct DiffLine { pub depth: usize, pub sent: Option<String>, pub received: Option<String>, pub mark: Option<DiffMark> }

    #[derive(Copy)]
    pub enum DiffMark { Error, Slipped, Dropped, Converted, Repeated }
}

struct Layout<'a, 'row> {
    explainer: &'a Explainer<'row>,
    /// By value, not by key.
    marks: HashMap<NodeId, DiffMark>,
    /// The marked values and their ancestors, when the rest is folded.
    unfolded: Option<HashSet<NodeId>>,
    lines: Vec<DiffLine>,
}

/// The sides that a value appears on.
#[derive(Clone, Copy)]
struct Sides {
    sent: bool,
    received: bool,
}

impl Explainer<'_> {
    pub fn diff(&self, cell: &Cell) -> Vec<DiffLine> {
        let passes = cell.verdict == Verdict::Pass;
        let edits =
            self.tape.edits().iter().filter(|edit| passes && edit.after.change.is_some()).map(|edit| {
                match edit.after.change {
                    Some(Change::Dropped) => (edit.id, DiffMark::Dropped),
                    _ => (edit.id, DiffMark::Converted),
                }
            });
        let marked = (self.tape.repeated_keys().iter().map(|&key| (key, DiffMark::Repeated)))
            .chain(edits)
            .chain(cell.slipped.iter().map(|issue| (issue.node, DiffMark::Slipped)))
            .chain(cell.errors.iter().map(|issue| (issue.node, DiffMark::Error)));
        let marks: HashMap<_, _> = marked
            .map(|(node, mark)| (self.diagnosis.paths().key(node).map_or(node, value_of), mark))
            .collect();
        let ancestry =
            |&node: &NodeId| std::iter::successors(Some(node), |&node| self.diagnosis.paths().parent(node));
        let unfolded = (self.tape.node_count() > UNFOLDED_NODES)
            .then(|| marks.keys().flat_map(ancestry).chain([Tape::ROOT]).collect());
        let mut layout = Layout { explainer: self, marks, unfolded, lines: Vec::new() };
        layout.value(Tape::ROOT, "", 0, Sides { sent: true, received: passes }, None);
        layout.lines
    }
}

impl Layout<'_, '_> {
    fn value(&mut self, node: NodeId, label: &str, depth: usize, sides: Sides, inherited: Option<DiffMark>) {
        let tape = self.explainer.tape;
        let mark = self.marks.get(&node).copied().or(inherited);
        let brackets = match tape.kind(node) {
            Kind::Array => ("[", "]"),
            _ => ("{", "}"),
        };
        let has_children = tape.items(node).chain(tape.sent_keys(node)).next().is_some();
        let opens = has_children && !self.is_folded(node);
        let text = if opens { brackets.0.to_owned() } else { tape.excerpt(node, WIDTH) };
        self.line(depth, &format!("{label}{text}"), sides, mark);
        let mut inner = sides;
        if matches!(tape.node(node).change, Some(Change::Converted | Change::Guessed | Change::Rounded))
            && let Some(line) = self.lines.last_mut().filter(|_| sides.sent)
        {
            line.sent = Some(format!("{label}{}", self.explainer.before_conversion(node)));
            inner.sent = !sides.received;
        }
        if opens {
            // An error belongs to one line, but whatever happens to a value happens to all of it.
            let inherited = mark.filter(|&mark| mark != DiffMark::Error);
            self.children(node, depth + 1, inner, inherited);
            self.line(depth, brackets.1, inner, inherited);
        }
    }

    fn children(&mut self, node: NodeId, depth: usize, sides: Sides, inherited: Option<DiffMark>) {
        let tape = self.explainer.tape;
        let children = tape
            .items(node)
            .map(|item| (None, item))
            .chain(tape.sent_keys(node).map(|key| (Some(key), value_of(key))));
        let (mut plain, mut skipping) = (0, false);
        for (key, child) in children {
            plain += usize::from(self.is_folded(child));
            let skips = self.lines.len() >= MAX_LINES || (self.is_folded(child) && plain > CONTEXT);
            if !skips
                && (sides.received
                    || !key.is_some_and(|key| tape.node(key).change == Some(Change::Defaulted)))
            {
                let label =
                    key.map_or(String::new(), |key| format!("{}: ", abridge(&quote(tape.text(key)), WIDTH)));
                let received = sides.received && !key.is_some_and(|key| tape.is_hidden(key));
                let is_default = key.is_some_and(|key| tape.node(key).change == Some(Change::Defaulted));
                // A dropped key inside a string that was parsed has no line of its own on either side.
                self.value(
                    child,
                    &label,
                    depth,
                    Sides { received, sent: (sides.sent || !received) && !is_default },
                    inherited,
                );
            } else if skips && !skipping {
                self.line(depth, "…", sides, inherited);
            }
            skipping = skips;
        }
    }

    fn is_folded(&self, node: NodeId) -> bool {
        self.unfolded.as_ref().is_some_and(|unfolded| !unfolded.contains(&node))
    }

    fn line(&mut self, depth: usize, text: &str, sides: Sides, mark: Option<DiffMark>) {
        let side = |shown: bool| shown.then(|| text.to_owned());
        self.lines.push(DiffLine { depth, sent: side(sides.sent), received: side(sides.received), mark });
    }
}
