//! The closing rule: which keys are undeclared, given the trail of which subschemas applied where.

use std::cell::OnceCell;

use hashbrown::HashSet;

use crate::{
    json::{Cursor, Kind, NodeId, Tape, value_of},
    schema::{Force, InPlace, Matcher, Schema, SchemaId},
};

/// One fact that the evaluator learnt about a value.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub node: NodeId,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// This subschema applies to the object.
    Applies(SchemaId),
    /// The object is not free-form. `doubts` has a bit for each key that the evaluator did not see declared.
    Listed { doubts: u32 },
    /// This subschema does not apply, but the keys it names count as declared, as those of an `if` do.
    Names(SchemaId),
    /// The value is declared whole, as by `const` or `enum`.
    Fixed,
}

/// An undeclared key.
#[derive(Clone, Copy, Debug)]
pub struct Stray {
    pub key: NodeId,
    /// `closed-root` objects to it too: its object is the top one, or was forced closed.
    pub always: bool,
}

/// How closing treats an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Closable,
    ForcedClosed,
    ForcedOpen,
    ExtensionZone,
    FreeForm,
}

/// How many objects are looked at one by one, before the whole trail is sorted.
const FIRST_LOOKS: usize = 3;

pub fn undeclared(schema: &Schema, tape: &Tape, matcher: &Matcher, trail: &[Mark]) -> Vec<Stray> {
    if trail.iter().any(|mark| mark.doubts().is_some_and(|doubts| doubts != 0)) || schema.has_overrides {
        Applied::new(schema, tape, matcher, trail).undeclared()
    } else {
        Vec::new()
    }
}

/// The bit that stands for the key that a cursor has just passed.
#[inline(always)]
pub fn key_bit(keys: &Cursor) -> u32 {
    1 << (keys.remaining() % 32)
}

/// Looks for one undeclared key in row after row, with the same scratch space.
#[derive(Default)]
pub struct Lookout {
    /// By node: the keys that every mark doubts.
    doubts: Vec<u32>,
    marks: Vec<Mark>,
}

impl Lookout {
    /// An undeclared key, and one that `closed-root` objects to if there is any.
    #[inline(never)]
    pub fn gravest(
        &mut self,
        schema: &Schema,
        tape: &Tape,
        matcher: &Matcher,
        trail: &[Mark],
    ) -> Option<Stray> {
        // The top object's mark comes last, and only its keys are graver than the rest.
        if let Some(Mark { node: Tape::ROOT, role: Role::Listed { doubts: 1.. } }) = trail.last()
            && let Some(stray) = self.look_at(Tape::ROOT, schema, tape, matcher, trail)
        {
            return Some(stray);
        }
        if self.doubts.len() < tape.node_count() {
            self.doubts.resize(2 * tape.node_count(), 0);
        }
        for mark in trail {
            self.doubts[mark.node as usize] = u32::MAX;
        }
        for mark in trail {
            self.doubts[mark.node as usize] &= mark.doubts().unwrap_or(u32::MAX);
        }
        let mut looks = if schema.has_overrides { 0 } else { FIRST_LOOKS };
        for mark in trail.iter().rev() {
            if looks == 0 {
                return undeclared(schema, tape, matcher, trail).into_iter().max_by_key(|stray| stray.always);
            }
            if mark.doubts().is_some() && std::mem::take(&mut self.doubts[mark.node as usize]) != 0 {
                looks -= 1;
                if let Some(stray) = self.look_at(mark.node, schema, tape, matcher, trail) {
                    return Some(stray);
                }
            }
        }
        None
    }

    fn look_at(
        &mut self,
        object: NodeId,
        schema: &Schema,
        tape: &Tape,
        matcher: &Matcher,
        trail: &[Mark],
    ) -> Option<Stray> {
        self.marks.clear();
        for mark in trail {
            if mark.node == object {
                self.marks.push(*mark);
            }
        }
        let applied = Applied { schema, tape, matcher, trail, marks: Vec::new(), excused: OnceCell::new() };
        applied.strays(&self.marks).next()
    }
}

/// A trail, grouped by value.
pub struct Applied<'a> {
    schema: &'a Schema,
    tape: &'a Tape,
    matcher: &'a Matcher,
    trail: &'a [Mark],
    /// The same, sorted by node, and within one node from the outermost subschema in.
    marks: Vec<Mark>,
    excused: OnceCell<Option<HashSet<NodeId>>>,
}

impl<'a> Applied<'a> {
    pub fn new(schema: &'a Schema, tape: &'a Tape, matcher: &'a Matcher, trail: &'a [Mark]) -> Self {
        let mut marks = trail.to_vec();
        marks.sort_by_key(|mark| mark.node);
        Self { schema, tape, matcher, trail, marks, excused: OnceCell::new() }
    }

    pub fn marks(&self, node: NodeId) -> &[Mark] {
        let rest = &self.marks[self.marks.partition_point(|mark| mark.node < node)..];
        &rest[..rest.partition_point(|mark| mark.node == node)]
    }

    /// The subschemas that apply to an object, outermost first.
    pub fn subschemas(&self, object: NodeId) -> impl Iterator<Item = SchemaId> + Clone {
        applying(self.marks(object))
    }

    pub fn standing(&self, marks: &[Mark]) -> Standing {
        let subschemas = || applying(marks).map(|id| self.schema.get(id));
        let allows_others =
            || subschemas().flat_map(|subschema| subschema.other_keys()).any(|id| !self.schema.get(id).never);
        match subschemas().find_map(|subschema| subschema.force) {
            Some(Force::Open) => Standing::ForcedOpen,
            Some(Force::Closed) => Standing::ForcedClosed,
            None if allows_others() => Standing::ExtensionZone,
            None if marks.iter().any(|mark| matches!(mark.role, Role::Listed { .. })) => Standing::Closable,
            None => Standing::FreeForm,
        }
    }

    pub fn undeclared(&self) -> Vec<Stray> {
        self.marks.chunk_by(|a, b| a.node == b.node).flat_map(|marks| self.strays(marks)).collect()
    }

    /// The undeclared keys of the one value that these marks are about.
    fn strays(&self, marks: &[Mark]) -> impl Iterator<Item = Stray> {
        let (object, standing) = (marks[0].node, self.standing(marks));
        let doubts = match standing {
            Standing::ForcedClosed => u32::MAX,
            Standing::Closable => {
                marks.iter().filter_map(Mark::doubts).fold(u32::MAX, |all, doubts| all & doubts)
            }
            _ => 0,
        };
        let always = standing == Standing::ForcedClosed || object == Tape::ROOT;
        let mut keys = self.tape.cursor(object, Kind::Object);
        std::iter::from_fn(move || {
            while doubts != 0
                && let Some(key) = keys.key(self.tape)
            {
                if doubts & key_bit(&keys) != 0 && !self.is_declared_by(marks, object, key) {
                    return Some(Stray { key, always });
                }
            }
            None
        })
    }

    /// Whether a key is declared, whatever kind of object it is in.
    pub fn is_declared(&self, object: NodeId, key: NodeId) -> bool {
        self.is_declared_by(self.marks(object), object, key)
    }

    fn is_declared_by(&self, marks: &[Mark], object: NodeId, key: NodeId) -> bool {
        applying(marks).any(|id| self.declares(id, object, key))
            || self
                .excused
                .get_or_init(|| self.excused_keys())
                .as_ref()
                .is_some_and(|keys| keys.contains(&key))
    }

    /// Whether a subschema's own keywords name or match a key.
    fn declares(&self, id: SchemaId, object: NodeId, key: NodeId) -> bool {
        let (subschema, name) = (self.schema.get(id), self.tape.text(key));
        let in_rules = subschema.object.as_ref().is_some_and(|rules| {
            rules.find(self.tape, key).is_some()
                || rules.patterns.iter().any(|(pattern, _)| self.matcher.is_match(pattern, name))
                || rules.needs.iter().any(|needs| {
                    *needs.trigger == *name
                        || (needs.names.iter().any(|needed| **needed == *name)
                            && self.tape.get(object, &needs.trigger).is_some())
                })
        });
        in_rules
            || subschema
                .in_place
                .iter()
                .any(|rule| matches!(rule, InPlace::Dependent { trigger, .. } if **trigger == *name))
    }

    /// Keys that count as declared although no applying subschema declares them.
    fn excused_keys(&self) -> Option<HashSet<NodeId>> {
        self.trail.iter().find(|mark| matches!(mark.role, Role::Names(_) | Role::Fixed))?;
        let (mut excused, mut naming, mut fixed) = (HashSet::new(), Vec::new(), Vec::new());
        for mark in self.trail {
            match mark.role {
                Role::Names(id) => naming.push((id, mark.node)),
                Role::Fixed => fixed.push(mark.node),
                _ => {}
            }
        }
        while let Some(node) = fixed.pop() {
            excused.extend(self.tape.keys(node));
            fixed.extend(self.tape.children(node));
        }
        let mut seen = HashSet::new();
        while let Some((id, node)) = naming.pop() {
            if !self.tape.kind(node).is_container() || !seen.insert((id, node)) {
                continue;
            }
            let subschema = self.schema.get(id);
            excused.extend(self.tape.keys(node).filter(|&key| self.declares(id, node, key)));
            naming.extend(subschema.in_place.iter().flat_map(InPlace::branches).map(|branch| (branch, node)));
            if let Some(rules) = &subschema.object {
                for key in self.tape.keys(node).filter(|&key| self.tape.kind(value_of(key)).is_container()) {
                    naming.extend(
                        rules
                            .declared_schemas(self.tape.text(key), self.matcher)
                            .map(|child| (child, value_of(key))),
                    );
                }
            }
            if let Some(rules) = &subschema.array {
                naming.extend(
                    self.tape
                        .items(node)
                        .enumerate()
                        .filter_map(|(index, item)| Some((rules.item(index)?, item))),
                );
            }
        }
        Some(excused)
    }
}

fn applying(marks: &[Mark]) -> impl Iterator<Item = SchemaId> + Clone {
    marks.iter().filter_map(|mark| match mark.role {
        Role::Applies(id) => Some(id),
        _ => None,
    })
}

impl Mark {
    #[inline(always)]
    fn doubts(&self) -> Option<u32> {
        if let Role::Listed { doubts } = self.role { Some(doubts) } else { None }
    }

    pub fn names_only(&self) -> bool {
        matches!(self.role, Role::Names(_))
    }
}
