//! Turns what a walk recorded into a cell's report. This runs only for the rows on show.

mod cell;
mod diff;
mod groups;

use ajar_engine::{
    closing::{AnnotationKind, Openness, UndeclaredKey},
    eval::{Evaluator, Halt},
    issues::{Diagnosis, EXCERPT},
    json::{Change, Edit, Kind, NodeId, Paths, Positions, Tape, abridge, value_of},
    judge::Plan,
    report::{Issue, Outcome, Problem, Verdict},
    schema::{Schema, behaviour::Note},
};
use hashbrown::{HashMap, HashSet};

use crate::predict::Surprise;

pub use cell::{Cell, Conversion, ConversionKind, ListCounts, OpenObject, OpenReason, Place, SurpriseAt};
pub use diff::{DiffLine, DiffMark};
pub use groups::Occurrence;

pub struct Explainer<'a> {
    evaluator: &'a Evaluator<'a>,
    schema: &'a Schema,
    tape: &'a Tape,
    diagnosis: Diagnosis<'a>,
    edits: HashMap<NodeId, &'a Edit>,
}

impl<'a> Explainer<'a> {
    pub fn new(evaluator: &'a Evaluator<'a>, positions: &'a Positions) -> Self {
        let Evaluator { schema, tape, .. } = evaluator;
        // A value may be edited more than once, and the first edit has it as it was sent.
        let edits = tape.edits().iter().rev().map(|edit| (edit.id, edit)).collect();
        Self { evaluator, schema, tape, diagnosis: Diagnosis::new(evaluator, positions), edits }
    }

    /// The cell, with at most `limit` entries in each list, and without its value.
    pub fn cell(&self, plan: &Plan, outcome: Outcome, limit: usize) -> Cell {
        if let Some(halt) = self.evaluator.halt {
            return Cell::bare(outcome, vec![self.halt_issue(halt, outcome)]);
        }
        let mut undeclared = self.diagnosis.applied.undeclared();
        undeclared.sort_by_key(|found| self.tape.node(found.key).span().start);
        let surprises = self.surprises(limit);
        if outcome.verdict() != Verdict::Pass {
            undeclared.retain(|found| plan.objects_to(found));
            let (errors, count) = self.diagnosis.issues(&undeclared, limit);
            return Cell {
                counts: ListCounts { errors: count, ..ListCounts::default() },
                surprises,
                ..Cell::bare(outcome, errors)
            };
        }
        let slipped: Vec<_> = undeclared.iter().map(|found| found.key).collect();
        let (dropped, converted) = (
            self.edited(|change| change == Change::Dropped),
            self.edited(|change| change != Change::Dropped),
        );
        let open =
            if self.evaluator.follows_behaviour() { Vec::new() } else { self.open_objects(&undeclared) };
        let undeclared = |keys: &[NodeId]| {
            keys.iter().take(limit).map(|&key| self.diagnosis.undeclared_issue(key)).collect()
        };
        Cell {
            slipped: undeclared(&slipped),
            dropped: undeclared(&dropped),
            converted: converted.iter().take(limit).map(|&node| self.conversion(node)).collect(),
            left_open: open
                .iter()
                .take(limit)
                .map(|&(object, reason)| self.open_object(object, reason))
                .collect(),
            counts: ListCounts {
                errors: 0,
                slipped: slipped.len(),
                dropped: dropped.len(),
                converted: converted.len(),
                left_open: open.len(),
            },
            surprises,
            ..Cell::bare(outcome, Vec::new())
        }
    }

    /// Each kind of surprise once, where it first happened.
    fn surprises(&self, limit: usize) -> Vec<SurpriseAt> {
        let mut kinds = Vec::new();
        let firsts = self.evaluator.notes.iter().filter(|(_, kind)| {
            !kinds.contains(kind) && {
                kinds.push(*kind);
                true
            }
        });
        let at = |&(node, note): &(NodeId, Note)| {
            Some(SurpriseAt {
                path: self.diagnosis.path(node),
                range: self.diagnosis.range(node),
                kind: Surprise::of(note)?,
            })
        };
        firsts.filter_map(at).take(limit).collect()
    }

    fn halt_issue(&self, halt: Halt, outcome: Outcome) -> Issue {
        let (id, keyword, problem) = match halt {
            Halt::NoModel(id, keyword) => (id, keyword, Problem::NoModel { keyword: keyword.to_owned() }),
            Halt::OddValue(id, node) => {
                let problem = Problem::OddValue { value: self.tape.excerpt(node, EXCERPT) };
                return Issue {
                    schema: Some(self.schema.place(id, &[])),
                    ..self.diagnosis.issue_at(node, problem)
                };
            }
            Halt::SlowPattern(id, node) => {
                let schema = Some(self.schema.place(id, &["pattern"]));
                let is_read = self.schema.get(id).patterns().all(|pattern| pattern.pieces().is_some());
                let problem = if is_read { Problem::SlowPattern } else { Problem::IntricatePattern };
                return Issue { schema, ..self.diagnosis.issue_at(node, problem) };
            }
            Halt::Loop(id, keyword) => (id, keyword, Problem::ReferenceLoop),
            Halt::TooDeep(id) => (id, "$ref", Problem::TooDeep),
            Halt::TooMuchWork(id, keyword) => (id, keyword, Problem::TooMuchWork),
        };
        let problem = if outcome == Outcome::Unknown { problem } else { Problem::Unexplained };
        Issue {
            schema: Some(self.schema.place(id, &[keyword])),
            ..self.diagnosis.issue_at(Tape::ROOT, problem)
        }
    }

    /// The edited nodes, in the order they were sent.
    fn edited(&self, wanted: fn(Change) -> bool) -> Vec<NodeId> {
        let edits = self.tape.edits().iter().filter(|edit| edit.after.change.is_some_and(wanted));
        let mut nodes: Vec<_> = edits.map(|edit| (edit.after.span().start, edit.id)).collect();
        nodes.sort_by_key(|&(start, node)| (start, node));
        nodes.dedup();
        nodes.into_iter().map(|(_, node)| node).collect()
    }

    fn conversion(&self, node: NodeId) -> Conversion {
        let change = self.tape.node(node).change;
        let absent = change == Some(Change::NullAsAbsent);
        let value = if change == Some(Change::Defaulted) { value_of(node) } else { node };
        Conversion {
            path: self.diagnosis.path(node),
            range: self.diagnosis.range(node),
            schema: self.schema.place(self.edits[&node].author, &["type"]),
            from: if absent {
                self.tape.excerpt(value_of(node), EXCERPT)
            } else {
                self.before_conversion(node)
            },
            to: (!absent).then(|| self.tape.excerpt(value, EXCERPT)),
            kind: match change {
                Some(Change::NullAsAbsent) => ConversionKind::Absent,
                Some(Change::Defaulted) => ConversionKind::Defaulted,
                Some(Change::Guessed) => ConversionKind::Guessed,
                _ => ConversionKind::Converted,
            },
        }
    }

    /// What a converted value was.
    fn before_conversion(&self, node: NodeId) -> String {
        let before = &self.edits[&node].before;
        match before.kind {
            Kind::Object => "{…}".to_owned(),
            Kind::Array => "[…]".to_owned(),
            _ => abridge(&self.tape.scalar_json(before), EXCERPT),
        }
    }

    /// The objects that closing leaves open. Those that no subschema reaches count only at the top of their part.
    fn open_objects(&self, undeclared: &[UndeclaredKey]) -> Vec<(NodeId, OpenReason)> {
        let undeclared_values: HashSet<_> = undeclared.iter().map(|found| value_of(found.key)).collect();
        let (mut found, mut pending) = (Vec::new(), vec![(Tape::ROOT, false)]);
        while let Some((node, mut inside_open)) = pending.pop() {
            let annotations = self.diagnosis.applied.annotations(node);
            if undeclared_values.contains(&node)
                || annotations.iter().any(|annotation| annotation.kind == AnnotationKind::Fixed)
            {
                continue;
            }
            if self.tape.kind(node) == Kind::Object && !(inside_open && annotations.is_empty()) {
                let reason = match self.diagnosis.applied.openness(annotations) {
                    Openness::Closable | Openness::ForcedClosed => None,
                    Openness::ForcedOpen => Some(OpenReason::Forced),
                    Openness::ExtensionZone => Some(OpenReason::ExtensionZone),
                    Openness::FreeForm => Some(OpenReason::FreeForm),
                };
                inside_open = reason.is_some();
                found.extend(reason.map(|reason| (node, reason)));
            }
            let containers = self.tape.children(node).filter(|&child| self.tape.kind(child).is_container());
            pending.extend(containers.map(|child| (child, inside_open)));
        }
        found.sort_by_key(|&(node, _)| self.tape.node(node).span().start);
        found
    }

    fn open_object(&self, object: NodeId, reason: OpenReason) -> OpenObject {
        let schema = self.diagnosis.applied.subschemas(object).next().map(|id| self.schema.place(id, &[]));
        OpenObject {
            path: self.diagnosis.path(object),
            range: self.diagnosis.range(object),
            reason,
            object: self.diagnosis.address(object),
            schema,
        }
    }
}

/// The keys of the row on the tape that lost to a later key of the same name.
pub fn repeated_keys(tape: &Tape, positions: &Positions, limit: usize) -> Vec<Place> {
    if tape.repeated_keys().is_empty() {
        return Vec::new();
    }
    let paths = Paths::new(tape);
    let place = |&key: &NodeId| Place {
        path: paths.pointer(tape, key),
        range: positions.range(tape.source(), paths.headline(tape, key)),
    };
    tape.repeated_keys().iter().filter(|&&key| paths.parent(key).is_some()).take(limit).map(place).collect()
}
