//! The closing rule: which keys are undeclared, given the annotations that say which subschemas applied where.

mod annotation;
mod finder;

use std::cell::OnceCell;

use hashbrown::HashSet;

use crate::{
    json::{Kind, NodeId, Tape},
    pattern::Matcher,
    schema::{Force, InPlace, Schema, SchemaId},
};

pub use annotation::{Annotation, AnnotationKind, KeySet};
pub(crate) use finder::UndeclaredKeyFinder;

#[derive(Clone, Copy, Debug)]
pub struct UndeclaredKey {
    pub key: NodeId,
    /// `closed-root` rejects it too: its object is the top one, or was forced closed.
    pub closed_root_rejects: bool,
}

/// How closing treats an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Openness {
    Closable,
    ForcedClosed,
    ForcedOpen,
    ExtensionZone,
    FreeForm,
}

/// Every undeclared key of the values that these annotations are about.
pub fn undeclared(
    schema: &Schema,
    tape: &Tape,
    matcher: &Matcher,
    annotations: &[Annotation],
) -> Vec<UndeclaredKey> {
    let mut unconfirmed = annotations.iter().filter_map(Annotation::unconfirmed);
    if schema.has_overrides || unconfirmed.any(|keys| !keys.is_empty()) {
        Applied::new(schema, tape, matcher, annotations).undeclared()
    } else {
        Vec::new()
    }
}

/// A walk's annotations, grouped by value.
pub struct Applied<'a> {
    schema: &'a Schema,
    tape: &'a Tape,
    matcher: &'a Matcher,
    in_walk_order: &'a [Annotation],
    /// The same, sorted by node, and within one node from the outermost subschema in.
    by_node: Vec<Annotation>,
    excused: OnceCell<Option<HashSet<NodeId>>>,
}

impl<'a> Applied<'a> {
    pub fn new(
        schema: &'a Schema,
        tape: &'a Tape,
        matcher: &'a Matcher,
        annotations: &'a [Annotation],
    ) -> Self {
        let mut by_node = annotations.to_vec();
        by_node.sort_by_key(|annotation| annotation.node);
        Self { by_node, ..Self::ungrouped(schema, tape, matcher, annotations) }
    }

    /// This is for a caller that picks out one object's annotations itself.
    fn ungrouped(
        schema: &'a Schema,
        tape: &'a Tape,
        matcher: &'a Matcher,
        annotations: &'a [Annotation],
    ) -> Self {
        Self {
            schema,
            tape,
            matcher,
            in_walk_order: annotations,
            by_node: Vec::new(),
            excused: OnceCell::new(),
        }
    }

    pub fn annotations(&self, node: NodeId) -> &[Annotation] {
        let rest = &self.by_node[self.by_node.partition_point(|annotation| annotation.node < node)..];
        &rest[..rest.partition_point(|annotation| annotation.node == node)]
    }

    /// The subschemas that apply to an object, outermost first.
    pub fn subschemas(&self, object: NodeId) -> impl Iterator<Item = SchemaId> + Clone {
        applying(self.annotations(object))
    }

    /// `annotations` are those of one object.
    pub fn openness(&self, annotations: &[Annotation]) -> Openness {
        let subschemas = || applying(annotations).map(|id| self.schema.get(id));
        let allows_others =
            || subschemas().flat_map(|subschema| subschema.other_keys()).any(|id| !self.schema.get(id).never);
        let lists_keys = || annotations.iter().any(|annotation| annotation.unconfirmed().is_some());
        match subschemas().find_map(|subschema| subschema.force) {
            Some(Force::Open) => Openness::ForcedOpen,
            Some(Force::Closed) => Openness::ForcedClosed,
            None if allows_others() => Openness::ExtensionZone,
            None if lists_keys() => Openness::Closable,
            None => Openness::FreeForm,
        }
    }

    pub fn undeclared(&self) -> Vec<UndeclaredKey> {
        let objects = self.by_node.chunk_by(|a, b| a.node == b.node);
        objects.flat_map(|annotations| self.undeclared_in(annotations)).collect()
    }

    /// The undeclared keys of the one value that these annotations are about.
    fn undeclared_in(&self, annotations: &[Annotation]) -> impl Iterator<Item = UndeclaredKey> {
        let (object, openness) = (annotations[0].node, self.openness(annotations));
        let unconfirmed = match openness {
            Openness::ForcedClosed => KeySet::ALL,
            Openness::Closable => {
                annotations.iter().filter_map(Annotation::unconfirmed).fold(KeySet::ALL, KeySet::intersection)
            }
            _ => KeySet::EMPTY,
        };
        let closed_root_rejects = openness == Openness::ForcedClosed || object == Tape::ROOT;
        let mut keys = self.tape.cursor(object, Kind::Object);
        std::iter::from_fn(move || {
            while !unconfirmed.is_empty()
                && let Some(key) = keys.key(self.tape)
            {
                let is_confirmed = unconfirmed.intersection(KeySet::just_passed(&keys)).is_empty();
                if !is_confirmed && !self.is_declared_by(annotations, object, key) {
                    return Some(UndeclaredKey { key, closed_root_rejects });
                }
            }
            None
        })
    }

    /// Whether a key is declared, whatever kind of object it is in.
    pub fn is_declared(&self, object: NodeId, key: NodeId) -> bool {
        self.is_declared_by(self.annotations(object), object, key)
    }

    fn is_declared_by(&self, annotations: &[Annotation], object: NodeId, key: NodeId) -> bool {
        let excused = || self.excused.get_or_init(|| self.excused_keys());
        applying(annotations).any(|id| self.declares(id, object, key))
            || excused().as_ref().is_some_and(|keys| keys.contains(&key))
    }

    /// Whether a subschema's own keywords name or match a key.
    fn declares(&self, id: SchemaId, object: NodeId, key: NodeId) -> bool {
        let (subschema, name) = (self.schema.get(id), self.tape.text(key));
        let in_rules = subschema.object.as_ref().is_some_and(|rules| {
            rules.find(self.tape, key).is_some()
                || rules.patterns.iter().any(|(pattern, _)| self.matcher.is_match(pattern, name))
                || rules.dependent_required.iter().any(|rule| {
                    *rule.trigger == *name
                        || (rule.names.iter().any(|needed| **needed == *name)
                            && self.tape.get(object, &rule.trigger).is_some())
                })
        });
        let is_trigger =
            |rule: &InPlace| matches!(rule, InPlace::Dependent { trigger, .. } if **trigger == *name);
        in_rules || subschema.in_place.iter().any(is_trigger)
    }

    /// Keys that count as declared although no subschema that applies declares them. Most walks have none.
    fn excused_keys(&self) -> Option<HashSet<NodeId>> {
        let (mut naming, mut fixed) = (Vec::new(), Vec::new());
        for annotation in self.in_walk_order {
            match annotation.kind {
                AnnotationKind::Names(id) => naming.push((id, annotation.node)),
                AnnotationKind::Fixed => fixed.push(annotation.node),
                _ => {}
            }
        }
        if naming.is_empty() && fixed.is_empty() {
            return None;
        }
        let (mut excused, mut seen) = (HashSet::new(), HashSet::new());
        while let Some(node) = fixed.pop() {
            excused.extend(self.tape.keys(node));
            fixed.extend(self.tape.children(node));
        }
        while let Some((id, node)) = naming.pop() {
            if !self.tape.kind(node).is_container() || !seen.insert((id, node)) {
                continue;
            }
            let subschema = self.schema.get(id);
            excused.extend(self.tape.keys(node).filter(|&key| self.declares(id, node, key)));
            naming.extend(subschema.in_place.iter().flat_map(InPlace::branches).map(|branch| (branch, node)));
            if let Some(rules) = &subschema.object {
                for member in
                    self.tape.members(node).filter(|member| self.tape.kind(member.value).is_container())
                {
                    naming.extend(
                        rules.declared_schemas(member.name, self.matcher).map(|id| (id, member.value)),
                    );
                }
            }
            if let Some(rules) = &subschema.array {
                let items = self.tape.items(node).enumerate();
                naming.extend(items.filter_map(|(index, item)| Some((rules.item(index)?, item))));
            }
        }
        Some(excused)
    }
}

fn applying(annotations: &[Annotation]) -> impl Iterator<Item = SchemaId> + Clone {
    annotations.iter().filter_map(|annotation| match annotation.kind {
        AnnotationKind::Applies(id) => Some(id),
        _ => None,
    })
}
