//! How a model's union chooses. Zod takes the first branch that passes. Pydantic takes the one that sets most fields,
//! then the most exact, then the leftmost.

use crate::{
    closing::Mark,
    eval::{Cause, Context, Evaluator, Halt, Shape, Step, union::Attempt},
    json::{Change, Edit, Kind, NodeId},
    runtime::{Library, Runtime, Surprise},
    schema::{SchemaId, Union},
};

/// How well a value fitted, by Pydantic's measures.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fit {
    /// 0 is exact.
    slack: u8,
    /// How many fields of models were set, if any model was met.
    fields: Option<usize>,
}

impl Fit {
    pub const STRICT: u8 = 1;
    pub const LAX: u8 = 2;

    pub fn floor(&mut self, slack: u8) {
        self.slack = self.slack.max(slack);
    }

    pub fn add_fields(&mut self, count: usize) {
        *self.fields.get_or_insert(0) += count;
    }

    fn beats(self, best: Self) -> bool {
        match (self.fields, best.fields) {
            (Some(own), Some(other)) if own != other => own > other,
            _ => self.slack < best.slack,
        }
    }
}

/// A branch that passed, taken back off the records.
struct Pass {
    index: usize,
    fit: Fit,
    shape: Shape,
    edits: Vec<Edit>,
    trail: Vec<Mark>,
    surprises: Vec<(NodeId, Surprise)>,
}

impl Evaluator<'_> {
    pub(super) fn union_as_model(
        &mut self,
        runtime: Runtime,
        id: SchemaId,
        union: &Union,
        node: NodeId,
    ) -> Step<Shape> {
        let mut options: Vec<_> = union.branches.iter().map(|&branch| (branch, None)).enumerate().collect();
        let is_tagged = union.exclusive && self.is_discriminated(union);
        if is_tagged && self.tape.kind(node) == Kind::Object {
            // Whether a tag may be left to its default differs between the libraries and their versions.
            let is_required = |branch| {
                self.schema.tag(union).is_some_and(|tag| {
                    self.schema
                        .properties(self.schema.certain(branch))
                        .any(|key| key.required && *key.name == *tag.name)
                })
            };
            if self.tag_value(union, node).is_none()
                && !union.branches.iter().all(|&branch| is_required(branch))
            {
                return self.give_up(Halt::OddValue(id, node));
            }
        } else if union.exclusive && !is_tagged && runtime.library() == Library::Pydantic {
            return self.give_up(Halt::NoModel(id, "oneOf"));
        }
        // `null` is taken before any branch is tried.
        if self.tape.kind(node) == Kind::Null && !union.exclusive {
            options.sort_by_key(|(_, (branch, _))| self.schema.get(*branch).types.0 != Kind::Null as u8);
        }
        let (passes, mut failed) = self.try_options(runtime, &options, node, union.exclusive)?;
        match passes.as_slice() {
            [] => {
                failed.sort_by_key(|attempt| attempt.index);
                Ok(self.blame(id, union, node, Context::default(), failed))
            }
            [first, second, ..] if union.exclusive => self
                .fail::<true>(id, node, |_| Cause::Ambiguous { first: first.index, second: second.index })
                .map(|()| Shape::default()),
            _ => {
                let has_rivals = runtime.library() == Library::Zod
                    && !union.exclusive
                    && passes[0].index + 1 < options.len();
                if has_rivals && passes[0].edits.iter().any(|edit| edit.after.change == Some(Change::Dropped))
                {
                    self.surprise(node, Surprise::ZodFirstBranch);
                }
                Ok(self.take_best(passes))
            }
        }
    }

    /// A list of types is a union of them, in order.
    pub(super) fn types_as_model(
        &mut self,
        runtime: Runtime,
        id: SchemaId,
        names: &[&'static str],
        node: NodeId,
    ) -> Step<Shape> {
        if self.tape.kind(node) == Kind::Null && names.contains(&"null") {
            return Ok(Shape::default());
        }
        let options: Vec<_> =
            names.iter().filter(|name| **name != "null").map(|&name| (id, Some(name))).enumerate().collect();
        let (passes, failed) = self.try_options(runtime, &options, node, false)?;
        if passes.is_empty() {
            let is_other_type = |attempt: &Attempt| {
                attempt
                    .faults
                    .iter()
                    .any(|fault| fault.node == node && matches!(fault.cause, Cause::Expected { .. }))
            };
            self.faults.extend(
                failed.into_iter().min_by_key(is_other_type).into_iter().flat_map(|attempt| attempt.faults),
            );
        }
        Ok(self.take_best(passes))
    }

    fn is_discriminated(&self, union: &Union) -> bool {
        let Some(fixed) =
            self.schema.tag(union).and_then(|tag| tag.schemas.iter().copied().collect::<Option<Vec<_>>>())
        else {
            return false;
        };
        let mut seen = hashbrown::HashSet::new();
        fixed
            .into_iter()
            .flat_map(|id| self.schema.allowed_values(id))
            .all(|value| value.starts_with('"') && seen.insert(value))
    }

    /// Each option is its index, its subschema and perhaps one of its types.
    fn try_options(
        &mut self,
        runtime: Runtime,
        options: &[(usize, (SchemaId, Option<&'static str>))],
        node: NodeId,
        tries_all: bool,
    ) -> Step<(Vec<Pass>, Vec<Attempt>)> {
        let (outer, mut passes, mut failed) = (self.fit, Vec::new(), Vec::new());
        for &(index, (branch, only)) in options {
            let (start, surprises) = (self.checkpoint(), self.surprises.len());
            self.fit = Fit::default();
            self.depth += 2;
            let shape = match only {
                None => self.apply::<true>(branch, node, Context::default()),
                Some(_) => self.apply_as_model(runtime, branch, node, only),
            };
            self.depth -= 2;
            let (shape, edits) = (shape?, self.tape.edits()[start.edits..].to_vec());
            self.tape.undo(start.edits);
            let (faults, trail) = (self.faults.split_off(start.faults), self.trail.split_off(start.trail));
            let surprises = self.surprises.split_off(surprises);
            if !faults.is_empty() {
                failed.push(Attempt::failed(index, faults, trail));
                continue;
            }
            let is_perfect = self.fit.slack == 0 && self.fit.fields.is_none();
            if is_perfect && !tries_all {
                passes.clear();
            }
            passes.push(Pass { index, fit: self.fit, shape, edits, trail, surprises });
            if !tries_all && (is_perfect || runtime.library() == Library::Zod) {
                break;
            }
        }
        self.fit = outer;
        Ok((passes, failed))
    }

    fn take_best(&mut self, passes: Vec<Pass>) -> Shape {
        let Some(best) =
            passes.into_iter().reduce(|best, next| if next.fit.beats(best.fit) { next } else { best })
        else {
            return Shape::default();
        };
        self.tape.redo(&best.edits);
        self.trail.extend(best.trail);
        self.surprises.extend(best.surprises);
        self.fit.floor(best.fit.slack);
        best.fit.fields.into_iter().for_each(|count| self.fit.add_fields(count));
        best.shape
    }
}
