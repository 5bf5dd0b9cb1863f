//! Rewrites a compiled schema, keyword by keyword, as draft 2020-12 with every reference inside it.

use ajar_analysis::graph::Ordered;
use ajar_engine::{
    json::{Kind, Tree, Value, pointer_steps, push_step},
    mode::Keys,
    schema::{Counts, Force, InPlace, NumberTest, Schema, SchemaId, TypeSet},
};
use ajar_input::{reading::Read, workspace::SchemaSource};

use crate::export::code::{
    CodeLossKind,
    export::Export,
    names::{Names, pascal},
};

/// Keywords that say nothing to a validator, and are kept for the reader.
const ANNOTATIONS: [&str; 6] = ["title", "description", "default", "examples", "format", "deprecated"];

pub struct Writer<'e, 's> {
    pub export: &'e mut Export<'s>,
    /// The name of each subschema that is referred to.
    pub definitions: Ordered<SchemaId, String>,
    names: Names,
    /// What is to be closed, with the overrides at their new addresses.
    pub source: SchemaSource,
    /// Where the subschema that is being written will stand.
    pointer: String,
    /// `type` counts here even under `unchecked`, since it picks a branch or answers a question.
    is_typed: bool,
}

impl<'e, 's> Writer<'e, 's> {
    pub fn new(export: &'e mut Export<'s>) -> Self {
        let source = SchemaSource { read: Read::Plain, ..SchemaSource::default() };
        let (definitions, names, pointer) = Default::default();
        Self { export, definitions, names, source, pointer, is_typed: false }
    }

    /// The root, with each subschema that is referred to under `$defs`.
    pub fn document(&mut self) -> Tree {
        let mut root = self.subschema(Schema::ROOT);
        let mut definitions = Vec::new();
        while let Some((&id, name)) = self.definitions.get_index(definitions.len()) {
            self.pointer = format!("/$defs/{name}");
            definitions.push((name.clone(), self.subschema(id)));
        }
        if let Tree::Object(members) = &mut root
            && !definitions.is_empty()
        {
            // A rule of its own keeps the root from being one place with the definition that it refers to.
            if self.export.settings.mode.keys == Keys::ClosedRoot
                && self.export.schema.get(Schema::ROOT).object.is_none()
            {
                members.push(("minProperties".to_owned(), Tree::scalar(0)));
            }
            members.push(("$defs".to_owned(), Tree::Object(definitions)));
        }
        root
    }

    fn inner(&mut self, steps: &[&str], id: SchemaId) -> Tree {
        let (length, was_typed) = (self.pointer.len(), self.is_typed);
        steps.iter().for_each(|step| push_step(&mut self.pointer, step));
        self.is_typed |= matches!(steps[0], "oneOf" | "if" | "not" | "contains");
        let tree = self.subschema(id);
        self.pointer.truncate(length);
        self.is_typed = was_typed;
        tree
    }

    fn each(&mut self, keyword: &str, ids: &[SchemaId]) -> Tree {
        Tree::Array(
            ids.iter().enumerate().map(|(at, &id)| self.inner(&[keyword, &at.to_string()], id)).collect(),
        )
    }

    fn reference(&mut self, target: SchemaId) -> Tree {
        // Under `closed-root`, the root is closed and a recursion into it is not.
        if target == Schema::ROOT && self.export.settings.mode.keys != Keys::ClosedRoot {
            return Tree::string("#");
        }
        if !self.definitions.contains_key(&target) {
            let last =
                pointer_steps(&self.export.schema.place(target, &[]).pointer).last().unwrap_or_default();
            let name = Some(pascal(&last)).filter(|name| !name.is_empty() && name.is_ascii());
            self.definitions.insert(target, self.names.unique(name.as_deref().unwrap_or("Part")));
        }
        Tree::string(&format!("#/$defs/{}", self.definitions[&target]))
    }

    fn subschema(&mut self, id: SchemaId) -> Tree {
        let (schema, subschema) = (self.export.schema, self.export.schema.get(id));

        if subschema.never || subschema.choices.iter().any(|choices| choices.values.is_empty()) {
            return Tree::scalar(false);
        }
        if schema.tape(subschema).kind(subschema.location.node) == Kind::Boolean {
            return Tree::scalar(true);
        }
        let mut out = Keywords::default();
        if subschema.admits_null {
            push_step(&mut self.pointer, "anyOf");
            push_step(&mut self.pointer, "0");
        }
        if let Some(force) = self.export.settings.force(subschema) {
            self.source.overrides.insert(format!("#{}", self.pointer), force);
        }
        let without_null = subschema.types.without(TypeSet::NULL);
        let types =
            if subschema.admits_null && !without_null.is_empty() { without_null } else { subschema.types };
        if subschema.types != TypeSet::ALL && (self.is_typed || !self.export.settings.ignores_types()) {
            let names: Vec<_> = types.names().into_iter().map(Tree::string).collect();
            out.put("type", if names.len() == 1 { names[0].clone() } else { Tree::Array(names) });
        }
        for keyword in ANNOTATIONS.into_iter().chain(subschema.choices.iter().map(|choices| choices.keyword))
        {
            // A draft that did not know an annotation let it hold anything.
            let is_valid = |value: &Value| match keyword {
                "examples" => value.kind() == Kind::Array,
                "deprecated" => value.kind() == Kind::Boolean,
                "title" | "description" | "format" => value.kind() == Kind::String,
                _ => true,
            };
            out.maybe(keyword, self.export.graph.annotation(id, keyword).filter(is_valid).map(Tree::from));
        }
        for rule in &subschema.number {
            let keyword = match rule.test {
                NumberTest::Above => "exclusiveMinimum",
                NumberTest::Below => "exclusiveMaximum",
                _ => rule.keyword,
            };
            out.put(keyword, Tree::scalar(schema.keyword_text(id, rule.keyword)));
        }
        let mut more = self.strings(id, &mut out);
        self.arrays(id, &mut out);
        self.objects(id, &mut out);
        self.in_place(id, &mut out, &mut more);
        if !subschema.admits_null {
            return Tree::Object(out.members);
        }
        Tree::pair(
            "anyOf",
            Tree::Array(vec![Tree::Object(out.members), Tree::pair("type", Tree::string("null"))]),
        )
    }

    /// Gives back a format's pattern if the subschema has one of its own.
    fn strings(&mut self, id: SchemaId, out: &mut Keywords) -> Vec<Tree> {
        let schema = self.export.schema;
        let Some(rules) = &schema.get(id).string else { return Vec::new() };
        out.counts(["minLength", "maxLength"], rules.length);
        let own = rules.pattern.as_ref().map(|pattern| pattern.source().to_owned());
        let own = own.filter(|source| self.export.pattern_for_column(id, source).is_some());
        let format =
            self.export.settings.checks_format(schema.get(id)).then(|| schema.keyword_text(id, "format"));
        let of_format = format.and_then(|format| self.export.format_pattern(id, format));
        let mut patterns = own.into_iter().chain(of_format).map(|source| Tree::string(&source));
        out.maybe("pattern", patterns.next());
        patterns.map(|pattern| Tree::pair("pattern", pattern)).collect()
    }

    fn arrays(&mut self, id: SchemaId, out: &mut Keywords) {
        let subschema = self.export.schema.get(id);
        if let Some(rules) = &subschema.array {
            out.maybe(
                "prefixItems",
                (!rules.prefix.is_empty()).then(|| self.each("prefixItems", &rules.prefix)),
            );
            self.single(out, "items", rules.rest);
            out.counts(["minItems", "maxItems"], rules.count);
            out.maybe("uniqueItems", rules.unique.then(|| Tree::scalar(true)));
            if let Some(contains) = &rules.contains {
                self.single(out, "contains", Some(contains.schema));
                out.maybe("minContains", (contains.count.min != 1).then(|| Tree::scalar(contains.count.min)));
                out.maybe(
                    "maxContains",
                    (contains.count.max != usize::MAX).then(|| Tree::scalar(contains.count.max)),
                );
            }
        }
        self.unevaluated(id, out, "unevaluatedItems", subschema.unevaluated_items);
    }

    fn objects(&mut self, id: SchemaId, out: &mut Keywords) {
        let (schema, subschema) = (self.export.schema, self.export.schema.get(id));
        let is_lifted = self.export.settings.mode.keys == Keys::Open
            || self.export.settings.force(subschema) == Some(Force::Open);
        let kept = |id: &SchemaId| !(is_lifted && schema.get(*id).never);
        if let Some(rules) = &subschema.object {
            let named = rules.properties.iter().filter_map(|key| Some((&*key.name, key.schema?)));
            let named: Vec<_> =
                named.map(|(name, id)| (name.to_owned(), self.inner(&["properties", name], id))).collect();
            let lists = !named.is_empty() || (rules.lists_keys && rules.patterns.is_empty());
            out.maybe("properties", lists.then_some(Tree::Object(named)));
            let mut matched = Vec::new();
            for (pattern, inner) in &rules.patterns {
                let source = pattern.source();
                let is_known = self.export.pattern_for_column(id, source).is_some();
                let tree =
                    if is_known { self.inner(&["patternProperties", source], *inner) } else { Tree::EMPTY };
                matched.push((source.to_owned(), tree));
            }
            out.maybe("patternProperties", (!matched.is_empty()).then_some(Tree::Object(matched)));
            let required =
                rules.properties.iter().filter(|key| key.required).map(|key| Tree::string(&key.name));
            out.maybe("required", (rules.required > 0).then(|| Tree::Array(required.collect())));
            self.single(out, "additionalProperties", rules.additional.filter(kept));
            self.single(out, "propertyNames", rules.names);
            out.counts(["minProperties", "maxProperties"], rules.count);
            for needs in &rules.dependent_required {
                let names = Tree::Array(needs.names.iter().map(|name| Tree::string(name)).collect());
                out.entry("dependentRequired", &needs.trigger, names);
            }
        }
        self.unevaluated(id, out, "unevaluatedProperties", subschema.unevaluated_properties.filter(kept));
    }

    fn unevaluated(
        &mut self,
        id: SchemaId,
        out: &mut Keywords,
        keyword: &'static str,
        inner: Option<SchemaId>,
    ) {
        let schema = self.export.schema;
        let varies = |id| {
            schema.get(id).in_place.iter().any(|rule| !rule.always_applies())
                || schema.get(id).array.as_ref().is_some_and(|rules| rules.contains.is_some())
        };
        if inner.is_some()
            && self.export.runtime.is_none()
            && self.export.graph.possible(&[id]).into_iter().any(varies)
        {
            self.export.lose(id, keyword, CodeLossKind::Unevaluated { keyword });
        }
        self.single(out, keyword, inner);
    }

    fn in_place(&mut self, id: SchemaId, out: &mut Keywords, all: &mut Vec<Tree>) {
        for rule in self.export.schema.get(id).in_place.iter() {
            match rule {
                // A validator would follow the loop until its stack overflowed.
                InPlace::Ref(reference) if self.export.graph.loops(reference.target) => {}
                InPlace::Ref(reference) if reference.keyword == "$ref" => {
                    out.put("$ref", self.reference(reference.target))
                }
                InPlace::Ref(reference) => all.push(Tree::pair("$ref", self.reference(reference.target))),
                InPlace::AllOf(branch) => all.push(self.inner(&["allOf", &all.len().to_string()], *branch)),
                InPlace::Union(union) => {
                    out.put(union.keyword(), self.each(union.keyword(), &union.branches))
                }
                InPlace::Dependent { trigger, schema } => out.entry(
                    "dependentSchemas",
                    trigger,
                    self.inner(&["dependentSchemas", trigger], *schema),
                ),
                InPlace::If(rule) => {
                    for (keyword, inner) in
                        [("if", Some(rule.test)), ("then", rule.then), ("else", rule.otherwise)]
                    {
                        self.single(out, keyword, inner);
                    }
                }
                InPlace::Not(inner) => self.single(out, "not", Some(*inner)),
            }
        }
        out.maybe("allOf", (!all.is_empty()).then(|| Tree::Array(std::mem::take(all))));
    }

    fn single(&mut self, out: &mut Keywords, keyword: &str, id: Option<SchemaId>) {
        out.maybe(keyword, id.map(|id| self.inner(&[keyword], id)));
    }
}

#[derive(Default)]
struct Keywords {
    members: Vec<(String, Tree)>,
}

impl Keywords {
    fn put(&mut self, keyword: &str, value: Tree) {
        self.members.push((keyword.to_owned(), value));
    }

    fn maybe(&mut self, keyword: &str, value: Option<Tree>) {
        self.members.extend(value.map(|value| (keyword.to_owned(), value)));
    }

    fn counts(&mut self, [min, max]: [&str; 2], counts: Counts) {
        self.maybe(min, (counts.min > 0).then(|| Tree::scalar(counts.min)));
        self.maybe(max, (counts.max < usize::MAX).then(|| Tree::scalar(counts.max)));
    }

    /// Adds to a keyword that holds a map.
    fn entry(&mut self, keyword: &str, name: &str, value: Tree) {
        match self.members.iter_mut().find(|(own, _)| own == keyword) {
            Some((_, Tree::Object(members))) => members.push((name.to_owned(), value)),
            _ => self.put(keyword, Tree::pair(name, value)),
        }
    }
}
