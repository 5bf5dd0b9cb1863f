//! One schema's text, held to a provider's rules. It reads the text and not the type graph, since the provider is sent
//! every key, whether or not it means anything.

use ajar_analysis::graph::{Cycles, Graph};
use ajar_engine::{
    json::{Kind, Member, NodeId, Tape},
    schema::{Holds, Keyword, Nullable, Schema},
};
use hashbrown::HashSet;

use super::{Cause, CauseKind, Findings, Measure, Provider, Support};
use crate::export::provider::rules::{Recursion, Rules};

/// How many objects, and how many subschemas, a subschema lies in.
#[derive(Clone, Copy, Default)]
struct Depth {
    objects: usize,
    schemas: usize,
}

pub struct Walk<'a, 'p> {
    pub graph: &'a Graph<'a>,
    pub tape: &'a Tape,
    pub rules: &'static Rules,
    /// The cycles that the provider refuses.
    pub cycles: Option<Cycles>,
    root: NodeId,
    findings: &'a mut Findings<'p>,
}

impl<'a, 'p> Walk<'a, 'p> {
    pub fn new(graph: &'a Graph, findings: &'a mut Findings<'p>) -> Self {
        let (schema, rules) = (graph.schema, findings.profile.provider.rules());
        let cycles = (rules.recursion != Recursion::Anywhere)
            .then(|| Cycles::new(schema, rules.recursion == Recursion::Nowhere));
        let (tape, root) = (&schema.document().tape, schema.get(Schema::ROOT).location.node);
        Self { graph, tape, rules, cycles, root, findings }
    }

    pub fn root(&mut self, is_output: bool) {
        let (tape, root, rules) = (self.tape, self.root, self.rules);
        if self.has_rules() {
            let support = if is_output { rules.output_roots } else { Support::Refused };
            let written_type = tape.get(root, "type");
            if written_type.and_then(|name| tape.string(name)) != Some("object") {
                self.add(written_type.unwrap_or(root), support, CauseKind::RootType);
            }
            for &keyword in rules.refused_at_root.iter().filter(|keyword| rules.keeps(keyword)) {
                if let Some(value) = tape.get(root, keyword) {
                    self.add(value, support, CauseKind::RootKeyword { keyword: keyword.to_owned() });
                }
            }
            // Only Gemini's dialect has this `nullable`, and its types were put into lower case as they were read.
            let is_respelt = self.graph.schema.dialect(Schema::ROOT).options.nullable == Nullable::AdmitsNull;
            let capitalised =
                written_type.filter(|&name| is_respelt && self.source(name).contains(char::is_uppercase));
            if let Some(name) = capitalised.filter(|_| !rules.capitalises_types) {
                self.add(name, Support::Refused, CauseKind::Spelling);
            }
        }
        self.subschema(root, Depth::default(), true);
    }

    /// The generic profile has only its list of keywords.
    fn has_rules(&self) -> bool {
        self.findings.profile.provider != Provider::Generic
    }

    /// `stands_alone` unless it only adds to the schema of a value, as a branch of `allOf` does.
    fn subschema(&mut self, node: NodeId, outer: Depth, stands_alone: bool) {
        let tape = self.tape;
        let is_object = self.has_type(node, "object") || tape.get(node, "properties").is_some();
        let depth = Depth { objects: outer.objects + usize::from(is_object), schemas: outer.schemas + 1 };
        if self.has_rules() {
            self.reach(Measure::ObjectDepth, depth.objects, node);
            self.reach(Measure::SchemaDepth, depth.schemas, node);
            self.types(node, stands_alone);
            if is_object {
                self.object(node);
            }
        }
        for Member { name, value, .. } in tape.members(node) {
            let (support, keyword) = (self.findings.profile.support(name), Keyword::named(name));
            // An annotation that is ignored is doing all that it ever does.
            if support != Support::Ignored || keyword.is_some_and(Keyword::asserts) {
                self.add(value, support, CauseKind::Keyword { keyword: name.to_owned() });
            }
            if support.is_kept() && self.has_rules() {
                self.keyword(node, name, value);
            }
            let is_definitions = matches!(name, "$defs" | "definitions");
            let holds_whole_schemas = is_definitions
                || matches!(name, "properties" | "items" | "prefixItems")
                || (matches!(name, "anyOf" | "oneOf") && stands_alone && tape.get(node, "type").is_none());
            let held = keyword.map_or(Holds::Data, |keyword| keyword.holds).subschemas(tape, value);
            for inner in held.filter(|&inner| holds_whole_schemas || tape.kind(inner) == Kind::Object) {
                self.subschema(
                    inner,
                    if is_definitions { Depth::default() } else { depth },
                    holds_whole_schemas,
                );
            }
        }
    }

    fn types(&mut self, node: NodeId, stands_alone: bool) {
        let (tape, rules) = (self.tape, self.rules);
        let has = |keyword| tape.get(node, keyword).is_some();
        let is_typed = ["type", "$ref", "anyOf", "oneOf", "allOf", "enum", "const"].into_iter().any(has);
        if !is_typed && stands_alone && node != self.root {
            self.add(node, rules.untyped, CauseKind::Untyped);
        }
        if self.has_type(node, "array") && !has("items") && !has("prefixItems") {
            self.add(node, rules.arrays_without_items, CauseKind::ArrayWithoutItems);
        }
        let type_list = tape.get(node, "type").filter(|&kind| tape.kind(kind) == Kind::Array);
        if let Some(list) = type_list {
            self.add(list, rules.type_lists, CauseKind::TypeList);
            if has("enum") {
                self.add(list, rules.enum_beside_type_list, CauseKind::EnumBesideTypeList);
            }
        }
        // A lone branch is only a way to describe a reference.
        let is_union = tape.get(node, "anyOf").is_some_and(|branches| tape.items(branches).nth(1).is_some());
        self.count(Measure::Unions, usize::from(type_list.is_some() || is_union), node);
    }

    fn object(&mut self, node: NodeId) {
        let (tape, rules) = (self.tape, self.rules);
        let keys = tape.get(node, "properties").into_iter().flat_map(|properties| tape.members(properties));
        let (others, required) = (tape.get(node, "additionalProperties"), tape.get(node, "required"));
        if rules.closes_objects && others.is_none_or(|value| tape.boolean(value) != Some(false)) {
            let kind = if others.is_some() { CauseKind::MapObject } else { CauseKind::OpenObject };
            self.add(others.unwrap_or(node), Support::Refused, kind);
        }
        if keys.clone().next().is_none() && others.is_none() {
            self.add(node, rules.empty_objects, CauseKind::EmptyObject);
        }

        let listed = || required.into_iter().flat_map(|list| tape.items(list));
        let mut undeclared: HashSet<_> = listed().filter_map(|name| tape.string(name)).collect();
        let mut optional = Vec::new();
        for Member { name, value, .. } in keys {
            if !undeclared.remove(name) {
                optional.push(name.to_owned());
                self.count(Measure::OptionalKeys, 1, value);
            }
            self.count(Measure::Properties, 1, value);
            self.count(Measure::Characters, name.chars().count(), value);
            if let Some(names) = rules.key_names.as_ref().filter(|names| !names.fits(name)) {
                self.add(value, names.otherwise, CauseKind::of_name(name, names, false));
            }
        }
        for name in listed().filter(|&name| tape.string(name).is_some_and(|name| undeclared.contains(name))) {
            let key = tape.text(name).to_owned();
            self.add(name, rules.undeclared_required, CauseKind::UndeclaredRequired { key });
        }
        if rules.requires_every_key && !optional.is_empty() {
            self.add(required.unwrap_or(node), Support::Refused, CauseKind::OptionalKeys { keys: optional });
        }
    }

    pub fn has_type(&self, node: NodeId, name: &str) -> bool {
        let tape = self.tape;
        let mut names = tape.get(node, "type").into_iter().flat_map(|kind| tape.items(kind).chain([kind]));
        names.any(|kind| tape.string(kind) == Some(name))
    }

    /// A value as the user wrote it.
    pub fn source(&self, node: NodeId) -> &'a str {
        &self.tape.source()[self.tape.node(node).span().bytes()]
    }

    /// Adds to a total that the provider may limit.
    pub fn count(&mut self, measure: Measure, more: usize, node: NodeId) {
        self.findings.measure(measure, |total| total + more, || self.graph.schema.document().place(node));
    }

    /// Raises a maximum that the provider may limit.
    pub fn reach(&mut self, measure: Measure, amount: usize, node: NodeId) {
        self.findings.measure(measure, |most| most.max(amount), || self.graph.schema.document().place(node));
    }

    /// Notes a cause, unless the provider's support for it makes it none.
    pub fn add(&mut self, node: NodeId, support: Support, kind: CauseKind) {
        if !support.is_kept() {
            self.findings.causes.push(Cause {
                place: self.graph.schema.document().place(node),
                kind,
                support,
            });
        }
    }
}
