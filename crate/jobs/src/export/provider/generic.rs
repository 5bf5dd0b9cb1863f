//! The generic profile: the schema as it is written, less a list of keywords.

use ajar_engine::{
    json::{Kind, NodeId, Tree, value_of},
    schema::{Holds, InPlace, Keyword, Location, Schema, SchemaId},
};
use hashbrown::HashMap;

use super::{
    CauseKind, DifferenceKind,
    keywords::restatement,
    model::Differences,
    print::{describe, member},
};

/// The most subschemas that writing references out may add, and the deepest.
const MAX_ADDED: usize = 50_000;
const MAX_DEPTH: usize = 90;
/// The most subschemas in what a description quotes.
const MAX_QUOTED: usize = 200;
/// A keyword that another one stands in for.
const STAND_INS: [(&str, &str); 2] = [("oneOf", "anyOf"), ("const", "enum")];

pub struct Copier<'s> {
    schema: &'s Schema,
    drop: &'s [String],
    ids: HashMap<Location, SchemaId>,
    differences: Differences,
    /// The subschemas being copied.
    stack: Vec<Location>,
    left: usize,
    is_quoting: bool,
}

pub fn copy(schema: &Schema, drop: &[String]) -> (Tree, Differences, Option<CauseKind>) {
    let mut copier =
        Copier { left: MAX_ADDED + schema.document().tape.node_count(), ..Copier::new(schema, drop) };
    let tree = copier.subschema(Schema::ROOT, schema.get(Schema::ROOT).location.node);
    (tree, copier.differences, (copier.left == 0).then_some(CauseKind::TooLarge))
}

impl<'s> Copier<'s> {
    pub fn new(schema: &'s Schema, drop: &'s [String]) -> Self {
        let ids = schema.subschemas().iter().map(|subschema| subschema.location).zip(0..).collect();
        let (differences, stack) = Default::default();
        Self { schema, drop, ids, differences, stack, left: 0, is_quoting: false }
    }

    /// A keyword's value for a description, which has no definitions to refer to. Short references are written out.
    pub fn quote(&mut self, id: SchemaId, keyword: &str) -> Option<Tree> {
        let tape = self.schema.tape(self.schema.get(id));
        let value = tape.get(self.schema.get(id).location.node, keyword)?;
        (self.left, self.is_quoting) = (MAX_QUOTED, true);
        let copy = self.value(id, keyword, value);
        Some(if self.left == 0 { Tree::copy(tape, value) } else { copy })
    }

    fn drops(&self, keyword: &str) -> bool {
        self.drop.iter().any(|dropped| dropped == keyword) || (self.is_quoting && keyword == "$ref")
    }

    fn value(&mut self, near: SchemaId, keyword: &str, value: NodeId) -> Tree {
        let tape = self.schema.tape(self.schema.get(near));
        match Keyword::named(keyword).map_or(Holds::Data, |keyword| keyword.holds) {
            Holds::Data => Tree::copy(tape, value),
            Holds::SchemaMap if tape.kind(value) == Kind::Object => Tree::Object(
                tape.keys(value)
                    .map(|key| member(tape.text(key), self.subschema(near, value_of(key))))
                    .collect(),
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
        self.left = if self.stack.len() > MAX_DEPTH { 0 } else { self.left.saturating_sub(1) };
        if tape.kind(node) != Kind::Object || self.left == 0 {
            return if self.left == 0 { Tree::EMPTY } else { Tree::copy(tape, node) };
        }
        let location = Location { node, ..schema.get(near).location };
        let id = self.ids.get(&location).copied();
        self.stack.push(location);
        let (mut members, mut restated, mut target) = (Vec::new(), Vec::new(), None);
        for key in tape.keys(node) {
            let (name, value) = (tape.text(key), value_of(key));
            let keyword = Keyword::named(name);
            if name == "$ref"
                && let Some(found) = id.and_then(|id| self.target_to_write_out(id))
            {
                target = Some(found);
                continue;
            }
            let stand_in = STAND_INS
                .iter()
                .find(|pair| pair.0 == name && !self.drops(pair.1) && tape.get(node, pair.1).is_none());
            let is_stood_in = self.drops(name) && stand_in.is_some();
            if self.drops(name) && !is_stood_in {
                if keyword.is_some_and(|keyword| keyword.asserts() || name == "default") {
                    restated.push(restatement(name, &Tree::copy(tape, value)));
                }
                let kind = match name {
                    "format" => DifferenceKind::Format { format: tape.text(value).to_owned() },
                    _ => DifferenceKind::Dropped { keyword: name.to_owned() },
                };
                let asserts = keyword.is_some_and(Keyword::asserts)
                    && (name != "format" || tape.kind(value) == Kind::String);
                self.differences.extend(id.filter(|_| asserts).map(|id| ((id, kind), ())));
                continue;
            }
            let copy = self.value(near, name, value);
            members.push(match name {
                "const" if is_stood_in => member("enum", Tree::Array(vec![copy])),
                "oneOf" if is_stood_in => {
                    self.differences.extend(id.map(|id| ((id, DifferenceKind::Overlap), ())));
                    member("anyOf", copy)
                }
                _ => member(name, copy),
            });
        }
        match id.zip(target) {
            Some((id, target)) if self.stack.contains(&schema.get(target).location) => {
                self.differences.insert((id, DifferenceKind::Dropped { keyword: "$ref".to_owned() }), ());
                restated.push(restatement("$ref", &Tree::string(schema.keyword_text(id, "$ref"))));
            }
            Some((id, target)) => self.write_out(id, target, &mut members),
            None => {}
        }
        self.stack.pop();
        if !restated.is_empty() && !self.drops("description") {
            let own = members.iter().find_map(|(name, value)| {
                (name == "description").then(|| serde_json::from_str::<String>(&value.inline("")).ok())?
            });
            members.retain(|member| member.0 != "description");
            members.extend(describe(own.as_deref(), &restated).map(|text| member("description", text)));
        }
        Tree::Object(members)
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

    fn write_out(&mut self, id: SchemaId, target: SchemaId, members: &mut Vec<(String, Tree)>) {
        let location = self.schema.get(target).location;
        let asserts = |member: &(String, Tree)| Keyword::named(&member.0).is_some_and(Keyword::asserts);
        if self.schema.dialect(id).draft.ignores_ref_siblings() {
            members.retain(|member| !asserts(member));
        }
        match self.subschema(target, location.node) {
            Tree::Object(inner) if !members.iter().any(asserts) => {
                let names: Vec<_> = members.iter().map(|member| member.0.clone()).collect();
                let is_its_own =
                    |name: &String| names.contains(name) || ["$id", "$schema", "$anchor"].contains(&&**name);
                members.extend(inner.into_iter().filter(|member| !is_its_own(&member.0)));
            }
            inner => match members.iter_mut().find(|member| member.0 == "allOf") {
                Some((_, Tree::Array(branches))) => branches.push(inner),
                _ => members.push(member("allOf", Tree::Array(vec![inner]))),
            },
        }
    }
}
