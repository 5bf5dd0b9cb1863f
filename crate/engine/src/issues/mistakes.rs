//! One error per mistake: faults and undeclared keys, less the repeats and the echoes.

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};

use super::{Diagnosis, EXCERPT};
use crate::{
    closing::UndeclaredKey,
    eval::{Cause, FailedBranch, FailedUnion, Fault},
    json::{NodeId, key_of},
    report::{Hint, Issue, KeyValue, OtherBranch, Problem, UnionNote},
    schema::SchemaId,
};

/// How many of a union's other branches are listed, and how many errors for each.
const OTHER_BRANCHES: usize = 12;
const ERRORS_PER_BRANCH: usize = 3;

/// How many faults of one value are compared with its other faults, and with its keys.
const COMPARED_FAULTS: usize = 100;

#[derive(Clone, Copy)]
pub enum Mistake<'a> {
    Fault(&'a Fault),
    Undeclared(NodeId),
}

impl Mistake<'_> {
    pub fn node(self) -> NodeId {
        match self {
            Self::Fault(fault) => fault.node,
            Self::Undeclared(key) => key,
        }
    }
}

impl Diagnosis<'_> {
    /// The first `limit` errors in the order they were sent, and how many there are.
    pub fn issues(&self, undeclared: &[UndeclaredKey], limit: usize) -> (Vec<Issue>, usize) {
        let mistakes = self.mistakes(&self.evaluator.faults, undeclared);
        let mut noted = HashSet::new();
        let describe = |mistake: &Mistake| match *mistake {
            Mistake::Undeclared(key) => self.undeclared_issue(key),
            Mistake::Fault(fault) => {
                let unions = fault.unions.iter().filter(|union| noted.insert(Rc::as_ptr(union)));
                Issue {
                    unions: unions.map(|union| self.union_note(union)).collect(),
                    ..self.fault_issue(fault)
                }
            }
        };
        (mistakes.iter().take(limit).map(describe).collect(), mistakes.len())
    }

    pub fn mistakes<'f>(&self, faults: &'f [Fault], undeclared: &[UndeclaredKey]) -> Vec<Mistake<'f>> {
        let mut by_node: HashMap<NodeId, Vec<&Fault>> = HashMap::new();
        for fault in faults {
            by_node.entry(fault.node).or_default().push(fault);
        }
        let mut extra_keys: HashSet<NodeId> = undeclared.iter().map(|found| found.key).collect();
        extra_keys.extend(
            faults
                .iter()
                .filter(|fault| matches!(fault.cause, Cause::ExtraKey { .. }))
                .map(|fault| fault.node),
        );
        let mut mistakes = Vec::new();
        for here in by_node.values_mut() {
            if here.iter().any(|fault| is_wrong_type(fault)) {
                here.retain(|fault| !is_echo(fault));
            }
        }
        // In the order of the walk, so that it is always the same mistakes that use up the guesses.
        let mut seen = HashSet::new();
        for here in faults.iter().filter(|fault| seen.insert(fault.node)).map(|fault| &by_node[&fault.node]) {
            let mut missing = HashSet::new();
            for (index, fault) in here.iter().enumerate() {
                let repeats = match &fault.cause {
                    Cause::Missing { names, .. } => !missing.insert(names),
                    _ => here[..index.min(COMPARED_FAULTS)]
                        .iter()
                        .any(|earlier| self.say_the_same(earlier, fault)),
                };
                if !repeats && (index >= COMPARED_FAULTS || !self.is_misnamed(fault, &extra_keys)) {
                    mistakes.push((fault.node, Mistake::Fault(fault)));
                }
            }
        }
        let unreported = undeclared.iter().filter(|found| !by_node.contains_key(&found.key));
        mistakes.extend(unreported.map(|found| (found.key, Mistake::Undeclared(found.key))));
        mistakes.sort_by_key(|&(node, _)| (self.tape.node(node).span().start, node));
        mistakes.into_iter().map(|(_, mistake)| mistake).collect()
    }

    fn say_the_same(&self, a: &Fault, b: &Fault) -> bool {
        match (&a.cause, &b.cause) {
            (Cause::ExtraKey { .. }, Cause::ExtraKey { .. }) => true,
            (x, y) => {
                std::mem::discriminant(x) == std::mem::discriminant(y) && self.problem(a) == self.problem(b)
            }
        }
    }

    /// Whether a key is missing only because it was sent under a name that is itself reported.
    fn is_misnamed(&self, fault: &Fault, extra_keys: &HashSet<NodeId>) -> bool {
        let Cause::Missing { names, .. } = &fault.cause else { return false };
        let [name] = names.as_slice() else { return false };
        self.sent_as(fault.node, name).is_some_and(|key| {
            extra_keys.contains(&key)
                && matches!(self.key_hint(key), Some(Hint::DidYouMean { name: meant }) if *meant == **name)
        })
    }

    pub fn issue(&self, mistake: Mistake) -> Issue {
        match mistake {
            Mistake::Fault(fault) => self.fault_issue(fault),
            Mistake::Undeclared(key) => self.undeclared_issue(key),
        }
    }

    /// The outermost subschema that lists an object's keys, else the outermost.
    pub fn listing(&self, object: NodeId) -> Option<SchemaId> {
        let lists_keys =
            |&id: &SchemaId| self.schema.get(id).object.as_ref().is_some_and(|rules| rules.lists_keys);
        self.applied.subschemas(object).min_by_key(|id| !lists_keys(id))
    }

    fn fault_issue(&self, fault: &Fault) -> Issue {
        let (node, problem) = match self.required_null(fault) {
            Some(key) => (key, Problem::RequiredNull { key: self.tape.text(key).to_owned() }),
            None => (fault.node, self.problem(fault)),
        };
        let schema = Some(self.schema.place(fault.schema, &self.keyword_steps(fault)));
        match (&fault.cause, &problem) {
            (Cause::ExtraKey { .. }, Problem::Undeclared { .. }) => {
                Issue { schema, ..self.undeclared_issue(node) }
            }
            (_, Problem::RequiredNull { .. }) => Issue { schema, ..self.issue_at(node, problem) },
            _ => Issue { schema, hint: self.fault_hint(fault), ..self.issue_at(node, problem) },
        }
    }

    /// The `null` that was read as absent, if that is why a key is missing.
    fn required_null(&self, fault: &Fault) -> Option<NodeId> {
        let Cause::Missing { names, .. } = &fault.cause else { return None };
        let mut keys = self.tape.sent_keys(fault.node).take_while(|_| !self.tape.edits().is_empty());
        keys.find(|&key| {
            self.tape.node(key).change.is_some() && names.iter().any(|name| **name == *self.tape.text(key))
        })
    }

    pub fn undeclared_issue(&self, key: NodeId) -> Issue {
        let object = self.paths().parent(key).unwrap_or(key);
        Issue {
            schema: self.listing(object).map(|id| self.schema.place(id, &["properties"])),
            hint: self.key_hint(key),
            object: self.address(object),
            ..self.issue_at(key, Problem::Undeclared { key: self.tape.text(key).to_owned() })
        }
    }

    fn union_note(&self, union: &FailedUnion) -> UnionNote {
        let other = |FailedBranch { branch, faults }: &FailedBranch| {
            let errors =
                self.mistakes(faults, &[]).into_iter().take(ERRORS_PER_BRANCH).filter_map(|mistake| {
                    match mistake {
                        Mistake::Fault(fault) => {
                            Some(Issue { hint: None, object: None, ..self.fault_issue(fault) })
                        }
                        Mistake::Undeclared(_) => None,
                    }
                });
            OtherBranch { name: self.branch_name(branch.index, branch.schema), errors: errors.collect() }
        };
        let key_value = |value| KeyValue {
            key: self.tape.text(key_of(value)).to_owned(),
            value: self.tape.excerpt(value, EXCERPT),
        };
        UnionNote {
            keyword: union.keyword,
            schema: self.schema.place(union.schema, &[union.keyword]),
            meant: union.meant.map(|branch| self.branch_name(branch.index, branch.schema)),
            tag: union.tag.map(key_value),
            others: union.others.iter().take(OTHER_BRANCHES).map(other).collect(),
            other_count: union.others.len(),
        }
    }

    /// A branch's title, else the name of the definition it refers to, else its number.
    pub(super) fn branch_name(&self, index: usize, branch: SchemaId) -> String {
        self.schema.name(branch).unwrap_or_else(|| format!("#{}", index + 1))
    }
}

fn is_wrong_type(fault: &Fault) -> bool {
    matches!(fault.cause, Cause::Expected { keyword: "type", .. })
}

/// Whether a fault would only follow from the value being of the wrong kind.
fn is_echo(fault: &Fault) -> bool {
    let follows = matches!(
        fault.cause,
        Cause::Expected { .. } | Cause::Not | Cause::Ambiguous { .. } | Cause::NoBranch { .. }
    );
    follows && !is_wrong_type(fault)
}
