//! A row's mistakes as the inventory needs them: cheap to tell apart, and described only the first time.

use ajar_engine::{
    eval::Cause,
    issues::{EXCERPT, Mistake},
    json::{Kind, NodeId, push_step, value_of},
    report::Issue,
    schema::SchemaId,
};

use super::Explainer;

pub struct Occurrence<'a> {
    /// The same for the same mistake in any row, and after an edit elsewhere in the schema.
    pub id: String,
    pub path: String,
    mistake: Mistake<'a>,
}

impl<'a> Explainer<'a> {
    pub fn occurrences(&self) -> impl Iterator<Item = Occurrence<'a>> {
        let mistakes = self.diagnosis.mistakes(&self.evaluator.faults, &self.diagnosis.applied.undeclared());
        mistakes.into_iter().map(|mistake| {
            let path = self.general_path(mistake.node(), self.undeclared_key(mistake).is_some());
            let id = match mistake {
                Mistake::Fault(fault) if self.undeclared_key(mistake).is_none() => {
                    let names = if let Cause::Missing { names, .. } = &fault.cause {
                        names.join(" ")
                    } else {
                        String::new()
                    };
                    format!("{path} {} {names}", self.diagnosis.keyword_steps(fault).join(" "))
                }
                _ => path.clone(),
            };
            Occurrence { id, path, mistake }
        })
    }

    pub fn describe(&self, occurrence: &Occurrence) -> Issue {
        self.diagnosis.issue(occurrence.mistake)
    }

    /// The kind of the value at fault, and its start if `with_sample`. A missing key has no value.
    pub fn value_of(&self, occurrence: &Occurrence, with_sample: bool) -> Option<(Kind, Option<String>)> {
        if matches!(occurrence.mistake, Mistake::Fault(fault) if matches!(fault.cause, Cause::Missing { .. }))
        {
            return None;
        }
        let node = occurrence.mistake.node();
        let value = self.diagnosis.paths().key(node).map_or(node, value_of);
        Some((self.tape.kind(value), with_sample.then(|| self.tape.excerpt(value, EXCERPT / 2))))
    }

    /// For an undeclared key, its name and the subschema that should declare it: the one that forbids it, if one does.
    pub fn home_of(&self, occurrence: &Occurrence) -> Option<(String, SchemaId)> {
        let key = self.undeclared_key(occurrence.mistake)?;
        let id = match occurrence.mistake {
            Mistake::Fault(fault) => fault.schema,
            Mistake::Undeclared(_) => self.diagnosis.listing(self.diagnosis.paths().parent(key)?)?,
        };
        Some((self.tape.text(key).to_owned(), id))
    }

    fn undeclared_key(&self, mistake: Mistake) -> Option<NodeId> {
        match mistake {
            Mistake::Undeclared(key) => Some(key),
            Mistake::Fault(fault) => (matches!(fault.cause, Cause::ExtraKey { .. })
                && !self.diagnosis.is_declared(fault.node))
            .then_some(fault.node),
        }
    }

    /// A node's pointer, with `*` for each index and for each key of a map.
    fn general_path(&self, node: NodeId, keep_name: bool) -> String {
        let Some(parent) = self.diagnosis.paths().parent(node) else { return String::new() };
        let is_named = |&key: &NodeId| {
            let mut rules = self
                .diagnosis
                .applied
                .subschemas(parent)
                .filter_map(|id| self.schema.get(id).object.as_ref());
            keep_name
                || rules.any(|rules| rules.named(self.tape.text(key)).is_some())
                || self.diagnosis.applied.annotations(parent).iter().any(|annotation| annotation.names_only())
        };
        let mut path = self.general_path(parent, false);
        push_step(
            &mut path,
            self.diagnosis.paths().key(node).filter(is_named).map_or("*", |key| self.tape.text(key)),
        );
        path
    }
}
