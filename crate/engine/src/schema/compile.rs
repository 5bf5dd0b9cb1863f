//! Turns each subschema's keywords into rules. A value of the wrong type is skipped here; the meta-schema reports it.

use std::collections::BTreeMap;

use super::{
    ArrayRules, Choices, Conditional, Contains, Counts, DependentRequired, Dialect, Force, InPlace, Keyword,
    Location, Nullable, NumberRule, NumberTest, ObjectRules, SchemaId, StringRules, Subschema, TypeSet,
    Union, link::Linker, registry::Registry,
};
use crate::{
    draft::Draft,
    format::Format,
    json::{Decimal, Kind, NodeId, Tape, small_integer, value_of},
    pattern::Pattern,
    report::Problem,
};

/// Compiles every subschema that can be reached from `root`. Errors go to the registry.
pub fn compile(registry: &mut Registry, root: Location, overrides: &BTreeMap<String, Force>) -> Linker {
    let mut linker =
        Linker::for_nodes(if root.node == Tape::ROOT { registry.tape(root).node_count() } else { 0 });
    linker.id(root);
    let (mut references, mut errors) = (Vec::new(), Vec::new());
    while let Some(&location) = linker.locations.get(linker.subschemas.len()) {
        let resource = registry.owner(location).expect("every subschema is indexed before it is compiled");
        if !registry.resources[resource as usize].used {
            linker.enter(registry, resource);
        }
        let dialect = registry.resources[resource as usize].dialect;
        let mut compiler = Compiler {
            tape: registry.tape(location),
            linker: &mut linker,
            dialect,
            subschema: Subschema {
                location,
                resource,
                strict_integers: dialect.draft == Draft::Draft4,
                ..Subschema::default()
            },
            references: &mut references,
            errors: &mut errors,
        };
        compiler.keywords();
        let mut subschema = compiler.subschema;
        if !errors.is_empty() || !references.is_empty() {
            for (node, problem) in errors.drain(..) {
                registry.report(Location { node, ..location }, problem);
            }
            subschema.in_place.reserve_exact(references.len());
            for &(keyword, value) in &references {
                if let Some(reference) = linker.reference(registry, &subschema, keyword, value) {
                    subschema.in_place.push(InPlace::Ref(reference));
                }
            }
            references.clear();
        }
        linker.subschemas.push(subschema);
    }
    linker.apply_overrides(registry, overrides);
    linker
}

/// Compiles the keywords of one subschema into `subschema`.
struct Compiler<'a> {
    tape: &'a Tape,
    linker: &'a mut Linker,
    dialect: Dialect,
    subschema: Subschema,
    /// The keyword and the value of each reference. They are resolved afterwards, since that may add documents.
    references: &'a mut Vec<(&'static str, NodeId)>,
    errors: &'a mut Vec<(NodeId, Problem)>,
}

impl Compiler<'_> {
    fn keywords(&mut self) {
        let (tape, node) = (self.tape, self.subschema.location.node);
        if tape.kind(node) == Kind::Boolean && tape.boolean(node) == Some(false) {
            (self.subschema.never, self.subschema.types) = (true, TypeSet::NONE);
        }
        if self.dialect.ignores_ref_siblings()
            && let Some(value) = tape.get(node, "$ref")
        {
            return self.keyword("$ref", value);
        }
        for member in tape.members(node) {
            if let Some(keyword) = Keyword::named(member.name)
                && (keyword.asserts() || keyword.name.starts_with('$'))
                && self.dialect.knows(keyword)
            {
                self.keyword(keyword.name, member.value);
            }
        }
        let nullable = self.dialect.options.nullable;
        if nullable != Nullable::Ignored
            && tape.get(node, "nullable").is_some_and(|flag| tape.boolean(flag) == Some(true))
        {
            self.subschema.types |= TypeSet::NULL;
            self.subschema.admits_null = nullable == Nullable::AdmitsNull;
        }
    }

    fn keyword(&mut self, name: &'static str, value: NodeId) {
        let tape = self.tape;
        let count = if tape.kind(value).is_number() { self.count(value) } else { None };
        let (min, max) = (count.unwrap_or(0), count.unwrap_or(usize::MAX));
        match name {
            "type" => self.types(value),
            "const" => self.choices(name, vec![value]),
            "enum" => {
                let values = self.each(value, |_, item| item);
                self.choices(name, values);
            }
            "$ref" | "$dynamicRef" | "$recursiveRef" if tape.kind(value) == Kind::String => {
                self.references.push((name, value));
            }
            "$ref" => {
                self.errors.push((value, Problem::BrokenReference { reference: tape.excerpt(value, 60) }))
            }

            "minimum" if self.is_exclusive("exclusiveMinimum") => self.number(name, NumberTest::Above, value),
            "maximum" if self.is_exclusive("exclusiveMaximum") => self.number(name, NumberTest::Below, value),
            "minimum" => self.number(name, NumberTest::AtLeast, value),
            "maximum" => self.number(name, NumberTest::AtMost, value),
            "exclusiveMinimum" => self.number(name, NumberTest::Above, value),
            "exclusiveMaximum" => self.number(name, NumberTest::Below, value),
            "multipleOf" => self.number(name, NumberTest::MultipleOf, value),

            "minLength" => self.string().length.min = min,
            "maxLength" => self.string().length.max = max,
            "pattern" => self.string().pattern = self.pattern(value),
            "format" => {
                if let Some(format) = tape.string(value).and_then(Format::named) {
                    self.string().format = Some(format);
                    self.string().asserts_format = self.dialect.asserts_format();
                }
            }

            "minItems" => self.array().count.min = min,
            "maxItems" => self.array().count.max = max,
            "uniqueItems" => self.array().unique = tape.boolean(value) == Some(true),
            "prefixItems" => self.array().prefix = self.schemas(value),
            "items" if tape.kind(value) == Kind::Array => {
                self.array().prefix = self.schemas(value);
                self.array().rest = self.sibling_schema("additionalItems");
            }
            "items" => self.array().rest = Some(self.schema(value)),
            "contains" => self.contains(value),
            "unevaluatedItems" => self.subschema.unevaluated_items = Some(self.schema(value)),

            "minProperties" => self.object().count.min = min,
            "maxProperties" => self.object().count.max = max,
            "properties" | "patternProperties" => self.properties(name == "patternProperties", value),
            "required" => self.required(value),
            "additionalProperties" => self.object().additional = Some(self.schema(value)),
            "unevaluatedProperties" => self.subschema.unevaluated_properties = Some(self.schema(value)),
            "propertyNames" => self.object().names = Some(self.schema(value)),
            "dependencies" | "dependentRequired" | "dependentSchemas" => self.dependencies(name, value),

            _ => self.in_place(name, value),
        }
    }

    fn in_place(&mut self, name: &str, value: NodeId) {
        self.linker.has_any_of |= name == "anyOf";
        let rule = match name {
            "allOf" => {
                let branches = self.schemas(value);
                return self.subschema.in_place.extend(branches.into_iter().map(InPlace::AllOf));
            }
            "anyOf" | "oneOf" => InPlace::Union(Union::new(name == "oneOf", self.schemas(value))),
            "not" => InPlace::Not(self.schema(value)),
            "if" => InPlace::If(Conditional {
                test: self.schema(value),
                then: self.sibling_schema("then"),
                otherwise: self.sibling_schema("else"),
            }),
            _ => return,
        };
        self.subschema.in_place.push(rule);
    }

    fn types(&mut self, value: NodeId) {
        let names = self.tape.items(value).chain([value]).filter_map(|name| self.tape.string(name));
        self.subschema.types = names.map(TypeSet::named).collect();
    }

    fn choices(&mut self, keyword: &'static str, values: Vec<NodeId>) {
        self.subschema.choices.reserve_exact(1);
        self.subschema.choices.push(Choices::new(keyword, self.tape, values));
    }

    /// Draft 4 makes a bound exclusive with a boolean beside it.
    fn is_exclusive(&self, flag: &str) -> bool {
        self.sibling(flag).is_some_and(|value| self.tape.boolean(value) == Some(true))
    }

    fn number(&mut self, keyword: &'static str, test: NumberTest, value: NodeId) {
        let limit = self.decimal(value).filter(|limit| test != NumberTest::MultipleOf || limit.is_positive());
        let rule = limit.map(|limit| NumberRule {
            keyword,
            test,
            limit: limit.into_owned(),
            whole_limit: small_integer(self.tape.text(value)),
            double_limit: self.tape.text(value).parse().unwrap_or(f64::NAN),
        });
        self.subschema.number.extend(rule);
    }

    fn contains(&mut self, value: NodeId) {
        let bound = |name| self.sibling(name).and_then(|value| self.count(value));
        let count = Counts {
            min: bound("minContains").unwrap_or(1),
            max: bound("maxContains").unwrap_or(usize::MAX),
        };
        let evaluates = self.dialect.draft >= Draft::Draft2020;
        self.array().contains = Some(Contains { schema: self.schema(value), count, evaluates });
    }

    fn properties(&mut self, by_pattern: bool, value: NodeId) {
        let tape = self.tape;
        self.object().lists_keys = true;
        if !by_pattern {
            self.object().reserve(tape.cursor(value, Kind::Object).remaining());
        }
        for key in tape.keys(value) {
            let schema = self.schema(value_of(key));
            if !by_pattern {
                self.object().entry(tape.content(key), tape.hash(key)).schema = Some(schema);
            } else if let Some(pattern) = self.pattern(key) {
                self.object().patterns.push((pattern, schema));
            }
        }
    }

    fn required(&mut self, value: NodeId) {
        let tape = self.tape;
        for name in tape.items(value).filter(|&name| tape.kind(name) == Kind::String) {
            let name = tape.content(name);
            let was_required = std::mem::replace(&mut self.object().entry(name, name.hash()).required, true);
            self.object().required += usize::from(!was_required);
        }
    }

    fn dependencies(&mut self, keyword: &'static str, value: NodeId) {
        let tape = self.tape;
        for key in tape.keys(value) {
            let trigger = tape.text(key).into();
            if tape.kind(value_of(key)) == Kind::Array {
                let names =
                    tape.items(value_of(key)).filter_map(|name| tape.string(name)).map(Into::into).collect();
                self.object().dependent_required.push(DependentRequired { keyword, trigger, names });
            } else if keyword != "dependentRequired" {
                let schema = self.schema(value_of(key));
                self.subschema.in_place.push(InPlace::Dependent { trigger, schema });
            }
        }
    }

    fn pattern(&mut self, value: NodeId) -> Option<Pattern> {
        self.linker
            .pattern(self.tape.string(value)?)
            .map_err(|problem| self.errors.push((value, problem)))
            .ok()
    }

    fn schema(&mut self, node: NodeId) -> SchemaId {
        self.linker.id(Location { node, ..self.subschema.location })
    }

    fn schemas(&mut self, list: NodeId) -> Vec<SchemaId> {
        self.each(list, Self::schema)
    }

    fn each(&mut self, list: NodeId, take: fn(&mut Self, NodeId) -> u32) -> Vec<u32> {
        let mut items = self.tape.cursor(list, Kind::Array);
        let mut taken = Vec::with_capacity(items.remaining());
        while let Some(item) = items.item(self.tape) {
            taken.push(take(self, item));
        }
        taken
    }

    fn sibling(&self, name: &str) -> Option<NodeId> {
        self.dialect.keyword(name).and_then(|_| self.tape.get(self.subschema.location.node, name))
    }

    fn sibling_schema(&mut self, name: &str) -> Option<SchemaId> {
        self.sibling(name).map(|value| self.schema(value))
    }

    fn decimal(&self, value: NodeId) -> Option<Decimal<'_>> {
        self.tape.kind(value).is_number().then(|| Decimal::parse(self.tape.text(value)))
    }

    fn count(&self, value: NodeId) -> Option<usize> {
        self.decimal(value)?.to_count()
    }

    fn string(&mut self) -> &mut StringRules {
        self.subschema.string.get_or_insert_default()
    }

    fn array(&mut self) -> &mut ArrayRules {
        self.subschema.array.get_or_insert_default()
    }

    fn object(&mut self) -> &mut ObjectRules {
        self.subschema.object.get_or_insert_default()
    }
}
