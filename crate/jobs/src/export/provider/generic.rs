//! The generic profile: the schema as it is written, less a list of keywords.

use ajar_analysis::graph::{Graph, Written};
use ajar_engine::{
    json::{Kind, Member, NodeId, Tree},
    schema::{Holds, InPlace, Keyword, Location, Schema, SchemaId},
};

use super::{
    CauseKind, DifferenceKind,
    model::{Differences, Model},
    print::{describe, member, restatement},
};

/// The most subschemas that writing references out may add, and the deepest.
const MAX_ADDED: usize = 50_000;
const MAX_DEPTH: usize = 90;
/// The most subschemas in what a description quotes.
const MAX_QUOTED: usize = 200;

struct Copier<'s> {
    graph: &'s Graph<'s>,
    schema: &'s Schema,
    drop: &'s [String],
    differences: Differences,
    /// The subschemas being copied, the outermost first.
    ancestors: Vec<Location>,
    subschemas_left: usize,
}

/// The copy, a model that has only its differences, and what kept it from being complete.
pub fn copy(graph: &Graph, drop: &[String]) -> (Tree, Model, Option<CauseKind>) {
    let mut copier = Copier::new(graph, drop, MAX_ADDED + graph.schema.document().tape.node_count());
    let tree = copier.subschema(Schema::ROOT, graph.schema.get(Schema::ROOT).location.node);
    let obstacle = (copier.subschemas_left == 0).then_some(CauseKind::TooLarge);
    (tree, Model { definitions: Vec::new(), differences: copier.differences }, obstacle)
}

/// A keyword's value for a description, which has no definitions to refer to. Short references are written out.
pub fn quote(graph: &Graph, id: SchemaId, keyword: &str) -> Option<Tree> {
    let (subschema, tape) = (graph.schema.get(id), graph.schema.tape(graph.schema.get(id)));
    let (value, drop) = (tape.get(subschema.location.node, keyword)?, ["$ref".to_owned()]);
    let mut copier = Copier::new(graph, &drop, MAX_QUOTED);
    let copy = copier.value(id, keyword, value);
    Some(if copier.subschemas_left == 0 { Tree::copy(tape, value) } else { copy })
}

impl<'s> Copier<'s> {
    fn new(graph: &'s Graph, drop: &'s [String], subschemas_left: usize) -> Self {
        let (differences, ancestors) = Default::default();
        Self { graph, schema: graph.schema, drop, differences, ancestors, subschemas_left }
    }

    fn drops(&self, keyword: &str) -> bool {
        self.drop.iter().any(|dropped| dropped == keyword)
    }

    fn value(&mut self, near: SchemaId, keyword: &str, value: NodeId) -> Tree {
        let tape = self.schema.tape(self.schema.get(near));
        match Keyword::named(keyword).map_or(Holds::Data, |keyword| keyword.holds) {
            Holds::Data => Tree::copy(tape, value),
            Holds::SchemaMap if tape.kind(value) == Kind::Object => Tree::Object(
                tape.members(value).map(|key| member(key.name, self.subschema(near, key.value))).collect(),
            ),
            _ if tape.kind(value) == Kind::Array => {
                Tree::Array(tape.items(value).map(|item| self.subschema(near, item)).collect())
            }
            _ => self.subschema(near, value),
        }
    }

    /// `near` is any subschema in the same text.
    fn subschema(&mut self, near: SchemaId, node: NodeId) -> Tree {
        let (schema, tape) = (self.schema, self.schema.tape(self.schema.get(near)));
        let is_too_deep = self.ancestors.len() > MAX_DEPTH;
        self.subschemas_left = if is_too_deep { 0 } else { self.subschemas_left.saturating_sub(1) };
        if tape.kind(node) != Kind::Object || self.subschemas_left == 0 {
            return if self.subschemas_left == 0 { Tree::EMPTY } else { Tree::copy(tape, node) };
        }
        let location = Location { node, ..schema.get(near).location };
        let id = self.graph.id_at(location);
        let target = id.and_then(|id| self.target_to_write_out(id));
        self.ancestors.push(location);
        let (mut members, mut restated) = (Vec::new(), Vec::new());
        for Member { name, value, .. } in tape.members(node) {
            let can_become = |other| !self.drops(other) && tape.get(node, other).is_none();
            let asserts = Keyword::named(name).is_some_and(Keyword::asserts);
            match name {
                "$ref" if target.is_some() => {}
                _ if !self.drops(name) => members.push(member(name, self.value(near, name, value))),
                "const" if can_become("enum") => {
                    members.push(member("enum", Tree::Array(vec![Tree::copy(tape, value)])))
                }
                "oneOf" if can_become("anyOf") => {
                    members.push(member("anyOf", self.value(near, name, value)));
                    self.note(id, DifferenceKind::Overlap);
                }
                _ if asserts || name == "default" => {
                    restated.push(restatement(name, &Tree::copy(tape, value)));
                    match (name, tape.string(value)) {
                        ("format", Some(format)) => {
                            self.note(id, DifferenceKind::Format { format: format.to_owned() })
                        }
                        ("format" | "default", _) => {}
                        _ => self.note(id, DifferenceKind::Dropped { keyword: name.to_owned() }),
                    }
                }
                _ => {}
            }
        }
        match id.zip(target) {
            Some((id, target)) if self.ancestors.contains(&schema.get(target).location) => {
                self.note(Some(id), DifferenceKind::Dropped { keyword: "$ref".to_owned() });
                restated.push(restatement("$ref", &Tree::string(schema.keyword_text(id, "$ref"))));
            }
            Some((id, target)) => self.write_out(id, target, &mut members),
            None => {}
        }
        self.ancestors.pop();
        if !restated.is_empty() && !self.drops("description") {
            let position = members.iter().position(|(name, _)| name == "description");
            let own = position.map(|position| members.remove(position)).and_then(|(_, value)| value.text());
            members.extend(describe(own.as_deref(), &restated).map(|text| member("description", text)));
        }
        Tree::Object(members)
    }

    /// A subschema that nothing uses has no id, and what it loses makes no difference.
    fn note(&mut self, id: Option<SchemaId>, value: DifferenceKind) {
        self.differences.extend(id.map(|by| Written { by, value }));
    }

    /// A reference cannot stay if its keyword goes, or if the copy will not have what it points at.
    fn target_to_write_out(&self, id: SchemaId) -> Option<SchemaId> {
        let target = self.schema.get(id).in_place.iter().find_map(|rule| match rule {
            InPlace::Ref(reference) if reference.keyword == "$ref" => Some(reference.target),
            _ => None,
        })?;
        let written = self.schema.keyword_text(id, "$ref");
        let is_elsewhere = self.schema.is_a_component()
            || [id, target].iter().any(|&id| self.schema.get(id).location.document != 0);
        let is_by_id = (written != "#" && !written.starts_with("#/")) || self.schema.get(id).resource != 0;
        let loses_id = is_by_id && ["$id", "id", "$anchor"].iter().any(|keyword| self.drops(keyword));
        let loses_place = self.schema.place(target, &[]).pointer.split('/').any(|step| self.drops(step));
        (self.drops("$ref") || is_elsewhere || loses_id || loses_place).then_some(target)
    }

    /// Merges a reference's target into the members beside it, or adds it as an `allOf` if any of them asserts.
    fn write_out(&mut self, id: SchemaId, target: SchemaId, members: &mut Vec<(String, Tree)>) {
        let location = self.schema.get(target).location;
        let asserts = |(name, _): &(String, Tree)| Keyword::named(name).is_some_and(Keyword::asserts);
        if self.schema.dialect(id).draft.ignores_ref_siblings() {
            members.retain(|member| !asserts(member));
        }
        match self.subschema(target, location.node) {
            Tree::Object(inner) if !members.iter().any(asserts) => {
                let names: Vec<_> = members.iter().map(|(name, _)| name.clone()).collect();
                let is_its_own =
                    |name: &String| names.contains(name) || ["$id", "$schema", "$anchor"].contains(&&**name);
                members.extend(inner.into_iter().filter(|(name, _)| !is_its_own(name)));
            }
            inner => match members.iter_mut().find(|(name, _)| name == "allOf") {
                Some((_, Tree::Array(branches))) => branches.push(inner),
                _ => members.push(member("allOf", Tree::Array(vec![inner]))),
            },
        }
    }
}
