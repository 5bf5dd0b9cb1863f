//! Guesses what was meant by an undeclared key, a missing key or a value that is nearly allowed.

use std::collections::VecDeque;

use hashbrown::HashSet;

use super::{Diagnosis, EXCERPT};
use crate::{
    eval::{Cause, Fault},
    json::{NodeId, Tape, push_step, quote},
    report::Hint,
    schema::{Conditional, InPlace, SchemaId, Union},
};

/// The most objects of a schema that are searched for a misplaced key's home.
const SEARCHED_OBJECTS: usize = 200;

/// The most keys of one object that a missing key is compared with.
const COMPARED_KEYS: usize = 100;

/// The most names that are looked at for one cell's hints. Each of many mistakes would look at each of many names.
pub(super) const MAX_GUESSES: usize = 100_000;

/// Longer names are not compared: nobody misspells them, and comparing takes quadratic time.
const LONGEST_NAME: usize = 64;

impl Diagnosis<'_> {
    pub(super) fn key_hint(&self, key: NodeId) -> Option<Hint> {
        let (object, name) = (self.paths().parent(key)?, self.tape.text(key));
        if let Some(hint) =
            self.applied.subschemas(object).find_map(|id| self.condition_for(id, object, name))
        {
            return Some(hint);
        }
        let declared =
            self.schema.properties(self.applied.subschemas(object)).map(|property| &*property.name);
        let near = declared
            .take_while(|_| self.may_guess())
            .filter_map(|declared| Some((distance(name, declared)?, declared)));
        let nearest =
            near.filter(|(_, declared)| self.tape.get(object, declared).is_none()).min_by_key(|near| near.0);
        let spelling = nearest.map(|(_, name)| Hint::DidYouMean { name: name.to_owned() });
        match nearest {
            Some((0, _)) => spelling,
            _ => self.home(object, name).or(spelling),
        }
    }

    pub(super) fn fault_hint(&self, fault: &Fault) -> Option<Hint> {
        match &fault.cause {
            Cause::Missing { names, .. } => {
                let key = names.iter().find_map(|name| self.sent_as(fault.node, name))?;
                Some(Hint::SentAs { name: self.tape.text(key).to_owned() })
            }
            Cause::Expected { choices, .. } => {
                let sent = self.tape.string(fault.node)?;
                let allowed = choices.iter().map(|&id| self.schema.get(id)).flat_map(|subschema| {
                    subschema.choices[0]
                        .values
                        .iter()
                        .filter_map(|&value| self.schema.tape(subschema).string(value))
                });
                let near = allowed
                    .take_while(|_| self.may_guess())
                    .filter_map(|allowed| Some((distance(sent, allowed)?, allowed)));
                near.min_by_key(|near| near.0).map(|(_, name)| Hint::DidYouMean { name: quote(name) })
            }
            _ => None,
        }
    }

    /// The undeclared key of an object that looks most like `name`.
    pub(super) fn sent_as(&self, object: NodeId, name: &str) -> Option<NodeId> {
        let near = self
            .tape
            .sent_keys(object)
            .take(COMPARED_KEYS)
            .take_while(|_| self.may_guess())
            .filter_map(|key| Some((distance(self.tape.text(key), name)?, key)));
        near.filter(|&(_, key)| !self.is_declared(key)).min().map(|(_, key)| key)
    }

    /// Whether another name may be looked at.
    fn may_guess(&self) -> bool {
        self.guesses.replace(self.guesses.get().saturating_sub(1)) > 0
    }

    /// When a branch of this subschema that does not apply would declare the key.
    fn condition_for(&self, id: SchemaId, object: NodeId, name: &str) -> Option<Hint> {
        let subschema = self.schema.get(id);
        let would_declare = |branch: SchemaId| {
            let mut rules =
                self.schema.possible(branch).into_iter().filter_map(|id| self.schema.get(id).object.as_ref());
            rules.any(|rules| rules.named(name).is_some())
                && !self.applied.subschemas(object).any(|id| id == branch)
        };
        let mut needs = subschema.object.iter().flat_map(|rules| &rules.dependent_required);
        if let Some(needs) = needs.find(|needs| needs.names.iter().any(|needed| **needed == *name)) {
            return Some(Hint::DeclaredWith { key: needs.trigger.to_string() });
        }
        subschema.in_place.iter().find_map(|rule| match rule {
            InPlace::Union(union) => self.union_condition(union, object, would_declare),
            InPlace::If(rule) => self.if_condition(rule, would_declare),
            InPlace::Dependent { trigger, schema } if would_declare(*schema) => {
                Some(Hint::DeclaredWith { key: trigger.to_string() })
            }
            _ => None,
        })
    }

    fn union_condition(
        &self,
        union: &Union,
        object: NodeId,
        would_declare: impl Fn(SchemaId) -> bool,
    ) -> Option<Hint> {
        let naming: Vec<_> =
            (0..union.branches.len()).filter(|&index| would_declare(union.branches[index])).collect();
        let &first = naming.first()?;
        let by_tag = self.schema.tag(union).and_then(|tag| {
            let fixed: Vec<_> = naming.iter().map(|&index| tag.schemas[index]).collect::<Option<_>>()?;
            let values: Vec<_> = fixed.into_iter().flat_map(|id| self.schema.allowed_values(id)).collect();
            // If the tag is right, the branch fails for another reason.
            let sent = self.tape.get(object, &tag.name).map(|value| self.tape.excerpt(value, EXCERPT));
            sent.filter(|sent| !values.contains(sent))
                .map(|_| Hint::DeclaredWhen { key: tag.name.to_string(), values })
        });
        by_tag.or_else(|| {
            Some(Hint::DeclaredInBranch { branch: self.branch_name(first, union.branches[first]) })
        })
    }

    fn if_condition(&self, rule: &Conditional, would_declare: impl Fn(SchemaId) -> bool) -> Option<Hint> {
        let in_then = rule.then.is_some_and(&would_declare);
        if !in_then && !rule.otherwise.is_some_and(&would_declare) {
            return None;
        }
        let tests_one_key = self.schema.properties(self.schema.possible(rule.test)).count() == 1;
        Some(match self.schema.fixed_keys(rule.test).next().filter(|_| tests_one_key) {
            None => Hint::DeclaredIn { keyword: if in_then { "then" } else { "else" } },
            Some((key, fixed)) => {
                let (key, values) = (key.to_owned(), self.schema.allowed_values(fixed).collect());
                if in_then {
                    Hint::DeclaredWhen { key, values }
                } else {
                    Hint::DeclaredUnless { key, values }
                }
            }
        })
    }

    /// The nearest other object that declares a key and lacks it: below the object that has it, or below an ancestor.
    fn home(&self, object: NodeId, name: &str) -> Option<Hint> {
        let ancestors = std::iter::successors(Some(object), |&node| self.paths().parent(node));
        let mut seen = HashSet::new();
        for start in ancestors {
            let mut pending = VecDeque::from([(
                self.path(start),
                Some(start),
                self.applied.subschemas(start).collect::<Vec<_>>(),
            )]);
            while let Some((path, node, ids)) = pending.pop_front().filter(|_| seen.len() < SEARCHED_OBJECTS)
            {
                let has_room = node.is_none_or(|node| self.tape.get(node, name).is_none());
                for property in self.schema.properties(ids).take_while(|_| self.may_guess()) {
                    if *property.name == *name && has_room {
                        return Some(if node == Some(Tape::ROOT) {
                            Hint::BelongsAtTop
                        } else {
                            Hint::BelongsUnder { path }
                        });
                    }
                    let leads_on = |&id: &SchemaId| {
                        self.schema.get(id).object.is_some() || !self.schema.get(id).in_place.is_empty()
                    };
                    if let Some(schema) = property.schema.filter(|id| leads_on(id) && seen.insert(*id)) {
                        let mut path = path.clone();
                        push_step(&mut path, &property.name);
                        pending.push_back((
                            path,
                            node.and_then(|node| self.tape.get(node, &property.name)),
                            self.schema.possible(schema),
                        ));
                    }
                }
            }
        }
        None
    }
}

/// How many edits lie between two names, if few enough for one to be a slip for the other. Case and separators are free.
pub fn distance(sent: &str, declared: &str) -> Option<usize> {
    if sent.len().max(declared.len()) > LONGEST_NAME || sent == declared {
        return None;
    }
    // An edit changes by at most two which letters a name uses, which rules out most pairs at little cost.
    let letters = |name: &str| {
        let letters = name.bytes().filter(u8::is_ascii_alphabetic);
        letters.fold(0_u32, |letters, letter| letters | 1 << (letter % 32))
    };
    if sent.is_ascii() && declared.is_ascii() && (letters(sent) ^ letters(declared)).count_ones() > 4 {
        return None;
    }
    let fold = |name: &str| {
        name.chars()
            .filter(|letter| !matches!(letter, '_' | '-' | ' '))
            .flat_map(char::to_lowercase)
            .collect::<String>()
    };
    let (sent, declared) = (fold(sent), fold(declared));
    let allowed = match sent.chars().count().max(declared.chars().count()) {
        0..=2 => 0,
        3..=6 => 1,
        _ => 2,
    };
    Some(strsim::osa_distance(&sent, &declared)).filter(|&edits| edits <= allowed)
}
