//! One schema's text, held to a provider's rules. It reads the text and not the compiled rules, since the provider is
//! sent every key, whether or not it means anything.

use ajar_analysis::graph::Cycles;
use ajar_engine::{
    double,
    json::{Kind, NodeId, Tape, value_of},
    schema::{Holds, InPlace, Keyword, Location, Nullable, Schema, SchemaId, Types},
};
use hashbrown::HashMap;

use super::{
    Cause, CauseKind, Measure, Provider, Support,
    check::Findings,
    rules::{LONG_ENUM, Recursion, Rules},
};

/// How many objects, and how many subschemas, a subschema lies in.
#[derive(Clone, Copy, Default)]
struct Depth {
    objects: usize,
    schemas: usize,
}

pub struct Walk<'a, 'p> {
    schema: &'a Schema,
    tape: &'a Tape,
    pub rules: &'static Rules,
    findings: &'a mut Findings<'p>,
    ids: HashMap<Location, SchemaId>,
    cycles: Option<Cycles>,
}

impl<'a, 'p> Walk<'a, 'p> {
    pub fn new(schema: &'a Schema, findings: &'a mut Findings<'p>) -> Self {
        let rules = findings.profile.provider.rules();
        let cycles = (rules.recursion != Recursion::Anywhere)
            .then(|| Cycles::new(schema, rules.recursion == Recursion::Nowhere));
        let ids = schema.subschemas().iter().map(|subschema| subschema.location).zip(0..).collect();
        Self { schema, tape: &schema.document().tape, rules, findings, ids, cycles }
    }

    pub fn start(&self) -> NodeId {
        self.schema.get(Schema::ROOT).location.node
    }

    pub fn root(&mut self, is_output: bool) {
        let (tape, root, provider) = (self.tape, self.start(), self.findings.profile.provider);
        if provider != Provider::Generic {
            let support = if is_output { self.rules.output_roots } else { Support::Refused };
            let kind = tape.get(root, "type");
            self.unless(
                kind.and_then(|kind| tape.string(kind)) == Some("object"),
                kind.unwrap_or(root),
                support,
                CauseKind::RootType,
            );
            for &keyword in self.rules.refused_at_root.iter().filter(|keyword| self.rules.keeps(keyword)) {
                if let Some(value) = tape.get(root, keyword) {
                    self.add(value, support, CauseKind::RootKeyword { keyword: keyword.to_owned() });
                }
            }
            let is_respelt = self.schema.dialect(Schema::ROOT).options.nullable == Nullable::AdmitsNull;
            let is_shouted = is_respelt
                && kind.is_some_and(|kind| {
                    tape.source()[tape.node(kind).span().bytes()].contains(char::is_uppercase)
                });
            self.unless(
                !is_shouted || provider == Provider::GeminiOpenapi,
                kind.unwrap_or(root),
                Support::Refused,
                CauseKind::Spelling,
            );
        }
        self.subschema(root, Depth::default(), true);
    }

    /// `stands_alone` unless it only adds to the schema of a value, as a branch of `allOf` does.
    fn subschema(&mut self, node: NodeId, outer: Depth, stands_alone: bool) {
        let (tape, profile) = (self.tape, self.findings.profile);
        let is_object = self.has_type(node, "object") || tape.get(node, "properties").is_some();
        let depth = Depth { objects: outer.objects + usize::from(is_object), schemas: outer.schemas + 1 };
        if profile.provider != Provider::Generic {
            self.reach(Measure::ObjectDepth, depth.objects, node);
            self.reach(Measure::SchemaDepth, depth.schemas, node);
            self.value(node, stands_alone);
            if is_object {
                self.object(node);
            }
        }
        for key in tape.keys(node) {
            let (name, value) = (tape.text(key), value_of(key));
            let support = match profile.provider {
                Provider::Generic if profile.drop.iter().any(|dropped| dropped == name) => Support::Refused,
                Provider::Generic => Support::Enforced,
                _ => self.rules.support(name),
            };
            // An annotation that is ignored is doing all that it ever does.
            let is_idle = support == Support::Ignored && !Keyword::named(name).is_some_and(Keyword::asserts);
            self.unless(is_idle, value, support, CauseKind::Keyword { keyword: name.to_owned() });
            if support.is_kept() && profile.provider != Provider::Generic {
                self.keyword(node, name, value);
            }
            let holds = Keyword::named(name).map_or(Holds::Data, |keyword| keyword.holds);
            let is_definitions = matches!(name, "$defs" | "definitions");
            let is_whole = is_definitions
                || matches!(name, "properties" | "items" | "prefixItems")
                || (matches!(name, "anyOf" | "oneOf") && stands_alone && tape.get(node, "type").is_none());
            for inner in
                holds.subschemas(tape, value).filter(|&inner| is_whole || tape.kind(inner) == Kind::Object)
            {
                self.subschema(inner, if is_definitions { Depth::default() } else { depth }, is_whole);
            }
        }
    }

    fn value(&mut self, node: NodeId, stands_alone: bool) {
        let (tape, rules) = (self.tape, self.rules);
        let has = |keyword| tape.get(node, keyword).is_some();
        let is_typed = ["type", "$ref", "anyOf", "oneOf", "allOf", "enum", "const"].into_iter().any(has);
        self.unless(
            is_typed || !stands_alone || node == self.start(),
            node,
            rules.untyped,
            CauseKind::Untyped,
        );
        let lacks_items = self.has_type(node, "array") && !has("items") && !has("prefixItems");
        self.unless(!lacks_items, node, rules.arrays_without_items, CauseKind::ArrayWithoutItems);
        let type_list = tape.get(node, "type").filter(|&kind| tape.kind(kind) == Kind::Array);
        if let Some(list) = type_list {
            self.add(list, rules.type_lists, CauseKind::TypeList);
            self.unless(!has("enum"), list, rules.enum_beside_type_list, CauseKind::EnumBesideTypeList);
        }
        // A lone branch is only a way to describe a reference.
        let is_union = tape.get(node, "anyOf").is_some_and(|branches| tape.items(branches).nth(1).is_some());
        self.count(Measure::Unions, usize::from(type_list.is_some() || is_union), node);
    }

    fn object(&mut self, node: NodeId) {
        let (tape, rules) = (self.tape, self.rules);
        let properties = tape.get(node, "properties");
        let keys = || properties.into_iter().flat_map(|properties| tape.keys(properties));
        let others = tape.get(node, "additionalProperties");
        if rules.closes_objects && others.is_none_or(|value| tape.boolean(value) != Some(false)) {
            let kind = if others.is_some() { CauseKind::MapObject } else { CauseKind::OpenObject };
            self.add(others.unwrap_or(node), Support::Refused, kind);
        }
        self.unless(
            keys().next().is_some() || others.is_some(),
            node,
            rules.empty_objects,
            CauseKind::EmptyObject,
        );

        let listed = tape.get(node, "required").into_iter().flat_map(|list| tape.items(list));
        let mut required: HashMap<_, _> =
            listed.clone().filter_map(|name| Some((tape.string(name)?, name))).collect();
        let mut optional = Vec::new();
        for key in keys() {
            let name = tape.text(key);
            let is_optional = required.remove(name).is_none();
            optional.extend(is_optional.then(|| name.to_owned()));
            self.count(Measure::OptionalKeys, usize::from(is_optional), value_of(key));
            self.count(Measure::Properties, 1, value_of(key));
            self.count(Measure::Characters, name.chars().count(), value_of(key));
            if let Some(names) = rules.key_names.as_ref().filter(|names| !names.fits(name)) {
                self.add(value_of(key), names.otherwise, CauseKind::of_name(name, names, false));
            }
        }
        for name in listed.filter(|&name| tape.string(name).is_some_and(|name| required.contains_key(name))) {
            self.add(
                name,
                rules.undeclared_required,
                CauseKind::UndeclaredRequired { key: tape.text(name).to_owned() },
            );
        }
        if rules.requires_every_key && !optional.is_empty() {
            self.add(
                tape.get(node, "required").unwrap_or(node),
                Support::Refused,
                CauseKind::OptionalKeys { keys: optional },
            );
        }
    }

    /// The conditions on a keyword that the provider takes.
    fn keyword(&mut self, node: NodeId, name: &str, value: NodeId) {
        let (tape, rules) = (self.tape, self.rules);
        let siblings = || tape.keys(node).filter(move |&key| value_of(key) != value);
        match (name, tape.string(value)) {
            ("enum", _) => self.literals(tape.items(value).collect(), value, true),
            ("const", _) => self.literals(vec![value], value, false),
            ("format", Some(format)) if self.has_type(node, "string") => {
                self.add(value, rules.format(format), CauseKind::Format { format: format.to_owned() });
            }
            ("pattern", Some(pattern)) => {
                if let Some((feature, support)) = rules.pattern_obstacle(pattern) {
                    self.add(value, support, CauseKind::Pattern { feature: feature.to_owned() });
                }
            }
            ("minItems", _) => {
                let (count, limit) = (
                    tape.kind(value).is_number().then(|| double::parse(tape.text(value))).flatten(),
                    rules.largest_min_items,
                );
                let fits = limit == usize::MAX || !matches!(count, Some(count) if count > limit as f64);
                self.unless(fits, value, Support::Refused, CauseKind::MinItems { limit });
            }
            ("items", _) if tape.kind(value) == Kind::Array => {
                let support = if rules.keeps("prefixItems") {
                    Support::Unconfirmed
                } else {
                    rules.support("prefixItems")
                };
                self.add(value, support, CauseKind::Tuple);
            }
            ("$defs" | "definitions", _) => {
                tape.keys(value).for_each(|key| {
                    self.count(Measure::Characters, tape.text(key).chars().count(), value_of(key))
                });
            }
            ("anyOf", _) => {
                for key in
                    siblings().filter(|&key| Keyword::named(tape.text(key)).is_some_and(Keyword::asserts))
                {
                    self.add(
                        value_of(key),
                        rules.union_siblings,
                        CauseKind::UnionSibling { keyword: tape.text(key).to_owned() },
                    );
                }
            }
            ("allOf", _) if tape.items(value).nth(1).is_some() => {
                let id = self.ids.get(&Location { document: 0, node });
                let agrees = id.is_none_or(|&id| self.schema.get(id).kinds != Types::NONE);
                self.unless(agrees, value, Support::Refused, CauseKind::ConflictingAllOf);
                for branch in tape.items(value) {
                    let is_plain = ["$ref", "anyOf", "allOf"]
                        .into_iter()
                        .all(|keyword| tape.get(branch, keyword).is_none());
                    self.unless(is_plain, branch, Support::Refused, CauseKind::NestedAllOf);
                }
            }
            ("$ref", Some(address)) => {
                for key in siblings()
                    .filter(|&key| !tape.text(key).starts_with('$') && tape.text(key) != "definitions")
                {
                    let support = rules.reference_siblings[usize::from(tape.text(key) != "description")];
                    self.add(
                        value_of(key),
                        support,
                        CauseKind::ReferenceSibling { keyword: tape.text(key).to_owned() },
                    );
                }
                self.reference(node, value, address);
            }
            _ => {}
        }
    }

    fn reference(&mut self, node: NodeId, value: NodeId, address: &str) {
        let id = self.ids.get(&Location { document: 0, node }).copied();
        let target =
            id.into_iter().flat_map(|id| &self.schema.get(id).in_place).find_map(|rule| match rule {
                InPlace::Ref(reference) => Some(reference.target),
                _ => None,
            });
        let is_sent = target.is_some_and(|target| self.schema.get(target).location.document == 0);
        let is_local = !self.schema.is_a_component()
            && (address.starts_with('#') || (is_sent && self.rules.keeps("$id")));
        self.unless(is_local, value, Support::Refused, CauseKind::ExternalReference);
        let recurs = self
            .cycles
            .as_ref()
            .zip(id.zip(target))
            .is_some_and(|(cycles, (id, target))| cycles.joins(id, target));
        self.unless(!recurs, value, Support::Refused, CauseKind::Recursion);
    }

    fn literals(&mut self, values: Vec<NodeId>, place: NodeId, is_enum: bool) {
        let tape = self.tape;
        if let Some(&value) =
            values.iter().find(|&&value| !self.rules.literals.allow(&tape.excerpt(value, 8)))
        {
            // Gemini's SDK writes integers in quotes, and they are read as integers.
            let is_quoted = tape.kind(value).is_number()
                && tape.source()[tape.node(value).span().bytes()].starts_with(['"', '\'']);
            self.add(
                value,
                if is_quoted { Support::Unconfirmed } else { Support::Refused },
                CauseKind::Literal { value: tape.excerpt(value, 40) },
            );
        }
        let length = |&value: &NodeId| {
            tape.string(value).map_or_else(|| tape.to_json(value).len(), |text| text.chars().count())
        };
        let characters = values.iter().map(length).sum();
        self.count(Measure::Characters, characters, place);
        self.count(Measure::EnumValues, if is_enum { values.len() } else { 0 }, place);
        self.reach(Measure::LongEnum, if values.len() > LONG_ENUM { characters } else { 0 }, place);
    }

    fn has_type(&self, node: NodeId, name: &str) -> bool {
        let tape = self.tape;
        tape.get(node, "type")
            .is_some_and(|kind| tape.items(kind).chain([kind]).any(|kind| tape.string(kind) == Some(name)))
    }

    pub fn count(&mut self, measure: Measure, more: usize, node: NodeId) {
        let index = self.rules.limits.iter().position(|limit| limit.0 == measure);
        self.reach(measure, index.map_or(0, |index| self.findings.amounts[index].0 + more), node);
    }

    fn reach(&mut self, measure: Measure, amount: usize, node: NodeId) {
        let Some(index) = self.rules.limits.iter().position(|limit| limit.0 == measure) else { return };
        let (most, place) = &mut self.findings.amounts[index];
        *most = amount.max(*most);
        if amount > self.rules.limits[index].1 {
            place.get_or_insert_with(|| self.schema.document().place(node));
        }
    }

    pub fn unless(&mut self, is_fine: bool, node: NodeId, support: Support, kind: CauseKind) {
        if !is_fine {
            self.add(node, support, kind);
        }
    }

    fn add(&mut self, node: NodeId, support: Support, kind: CauseKind) {
        if !support.is_kept() {
            self.findings.causes.push(Cause { place: self.schema.document().place(node), kind, support });
        }
    }
}
