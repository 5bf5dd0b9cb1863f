//! The model that a schema stands for, in a library that runs models. docs/runtimes.md has the table.

use ajar_analysis::graph::Graph;
use ajar_engine::{
    fits,
    format::Format,
    json::{Kind, NodeId, Tape},
    schema::{
        Counts, InPlace, ObjectRules, Property, Schema, SchemaId, Subschema, TypeSet,
        behaviour::{
            Condition, Converted, Converter, Decision, DefaultValue, Exactness, TypeRule, UndeclaredKeyRule,
            Unknown,
        },
    },
};

use super::{ExtraKeys, Surprise, library::listed_types};

/// Hours and minutes, as a pattern.
pub const CLOCK: &str = r"(?:[01]\d|2[0-3]):[0-5]\d";

/// One subschema, read as a part of a model.
pub struct Model<'schema> {
    pub schema: &'schema Schema,
    pub id: SchemaId,
    pub subschema: &'schema Subschema,
    types: Vec<&'static str>,
}

impl<'schema> Model<'schema> {
    pub fn new(schema: &'schema Schema, id: SchemaId) -> Self {
        Self { schema, id, subschema: schema.get(id), types: listed_types(schema, id) }
    }

    /// `converters` gives the library's type for each name of `type`.
    pub fn type_rule(&self, converters: impl Fn(&str) -> Vec<Converter>) -> TypeRule {
        match self.types.as_slice() {
            _ if self.composition().is_some() => TypeRule::Skip,
            _ if self.subschema.never => TypeRule::Check,
            _ if !self.subschema.choices.is_empty() => TypeRule::Literal,
            [] if self.subschema.object.is_some() => TypeRule::Parse(converters("object")),
            [] => TypeRule::Parse(vec![|_, _| accept_if(true).with_exactness(Exactness::Compatible)]),
            [name] => TypeRule::Parse(converters(name)),
            names => TypeRule::ParseAny(
                names.iter().filter(|&&name| name != "null").map(|name| converters(name)).collect(),
            ),
        }
    }

    /// Its rules for objects, if it lists keys and so is a class or an object schema, and not a map.
    pub fn class(&self) -> Option<&'schema ObjectRules> {
        self.subschema.object.as_deref().filter(|rules| rules.lists_keys)
    }

    /// Each key of `properties`, with its subschema.
    pub fn fields(&self) -> impl Iterator<Item = (&'schema Property, SchemaId)> {
        self.schema.properties([self.id]).filter_map(|property| Some((property, property.schema?)))
    }

    /// The `default` of an optional key, if it has one.
    pub fn default_of(&self, property: &Property, id: SchemaId) -> Option<DefaultValue> {
        let subschema = self.schema.get(id);
        let tape = self.schema.tape(subschema);
        let default = tape.get(subschema.location.node, "default").filter(|_| !property.required)?;
        Some(DefaultValue::Json {
            key: (*property.name).into(),
            json: tape.to_json(default).into(),
            origin: id,
        })
    }

    /// Its `format`, if the specification defines that.
    pub fn standard_format(&self) -> Option<&'schema str> {
        Some(self.schema.keyword_text(self.id, "format")).filter(|format| Format::named(format).is_some())
    }

    pub fn has_pattern(&self) -> bool {
        self.subschema.string.as_ref().is_some_and(|rules| rules.pattern.is_some())
    }

    pub fn has_key(&self, key: &str) -> bool {
        self.schema.has_key(self.id, key)
    }

    /// Whether it consists of a `oneOf`.
    pub fn is_one_of(&self) -> bool {
        matches!(self.composition(), Some(InPlace::Union(union)) if union.exclusive)
    }

    /// The kinds of value that reach its type. A `null` does not if the type is nullable.
    pub fn checked_kinds(&self) -> TypeSet {
        if self.subschema.admits_null { TypeSet::ALL.without(TypeSet::NULL) } else { TypeSet::ALL }
    }

    /// The reference, single `allOf` or union that it consists of, apart from a `type`.
    fn composition(&self) -> Option<&'schema InPlace> {
        let is_bare =
            self.subschema.object.is_none() && self.subschema.choices.is_empty() && !self.has_constraints();
        match self.subschema.in_place.as_slice() {
            [rule @ (InPlace::Ref(_) | InPlace::AllOf(_) | InPlace::Union(_))] if is_bare => Some(rule),
            _ => None,
        }
    }

    fn has_constraints(&self) -> bool {
        !self.subschema.number.is_empty() || self.subschema.string.is_some() || self.subschema.array.is_some()
    }

    /// The keywords that a model has no counterpart for, each with the values to which that could matter.
    pub fn unknown_keywords(&self) -> Vec<Unknown> {
        let (subschema, mut unknown) = (self.subschema, Vec::new());
        if let Some(rule) = self.composition() {
            let narrows = rule.branches().any(|branch| self.type_narrows(branch));
            unknown.extend(narrows.then(|| Unknown::keyword("type", TypeSet::ALL)));
        } else if let Some(last) = subschema.in_place.last() {
            // A model's object refuses any other kind of value first.
            let kinds = if subschema.types == TypeSet::OBJECT { TypeSet::OBJECT } else { TypeSet::ALL };
            unknown.push(Unknown::keyword(last.keyword(), kinds));
        }
        if let Some(rules) = &subschema.object {
            unknown.extend(self.unknown_object_keywords(rules));
        }
        if let Some(rules) = &subschema.array {
            let for_arrays = |keyword| Unknown::keyword(keyword, TypeSet::ARRAY);
            let has_two_items = Condition::Test(|tape, node| tape.items(node).nth(1).is_some());
            unknown.extend((!rules.prefix.is_empty()).then(|| for_arrays("prefixItems")));
            unknown.extend(rules.contains.is_some().then(|| for_arrays("contains")));
            unknown.extend(rules.unique.then(|| for_arrays("uniqueItems").when(has_two_items)));
        }
        if subschema.has_unevaluated() {
            unknown.push(Unknown::keyword("unevaluatedProperties", TypeSet::ALL));
        }
        let needs_type = self.has_constraints() || (subschema.object.is_some() && self.class().is_none());
        if needs_type && self.types.is_empty() && subschema.choices.is_empty() {
            unknown.push(Unknown::keyword("type", TypeSet::ALL));
        }
        unknown
    }

    /// Whether its own `type` rejects a value that a branch may take.
    fn type_narrows(&self, branch: SchemaId) -> bool {
        let (types, kinds) = (self.subschema.types, self.schema.get(branch).kinds);
        let refuses_fractions = |part: &Subschema| {
            !part.types.has(Kind::Decimal)
                || part.choices.iter().any(|choices| !choices.kinds.has(Kind::Decimal))
        };
        let takes_fractions =
            || kinds.has(Kind::Decimal) && !Graph::new(self.schema).node(&[branch]).has(refuses_fractions);
        !kinds.within(types) || (!types.has(Kind::Decimal) && takes_fractions())
    }

    fn unknown_object_keywords(&self, rules: &ObjectRules) -> Vec<Unknown> {
        let for_objects = |keyword| Unknown::keyword(keyword, TypeSet::OBJECT);
        let mut unknown =
            Vec::from_iter((!rules.patterns.is_empty()).then(|| for_objects("patternProperties")));
        if let Some(first) = rules.dependent_required.first() {
            let triggers = rules.dependent_required.iter().map(|rule| rule.trigger.clone()).collect();
            unknown.push(for_objects(first.keyword).when(Condition::HasAnyKey(triggers)));
        }
        let checks_names = |names| !self.schema.get(names).always_passes.has(Kind::String);
        let others = [
            ("minProperties", rules.count != Counts::default()),
            ("propertyNames", rules.names.is_some_and(checks_names)),
            ("required", rules.properties.iter().any(|property| property.schema.is_none())),
            ("additionalProperties", !rules.lists_keys && self.forbids_other_keys()),
        ];
        unknown.extend(
            others.into_iter().filter(|&(_, is_present)| is_present).map(|(name, _)| for_objects(name)),
        );
        unknown
    }

    pub fn forbids_other_keys(&self) -> bool {
        let additional = self.subschema.object.as_ref().and_then(|rules| rules.additional);
        additional.is_some_and(|others| self.schema.get(others).never)
    }

    /// A library prints a format of its own for a type that checks or converts a string. A pattern is the whole check.
    pub fn unknown_own_format(&self, own_formats: &[&str]) -> Option<Unknown> {
        let is_own = own_formats.contains(&self.schema.keyword_text(self.id, "format"));
        (is_own && !self.has_pattern()).then(|| Unknown::keyword("format", TypeSet::STRING))
    }

    /// The kinds of value that its `const` or `enum` lists.
    pub fn literal_kinds(&self) -> TypeSet {
        self.subschema.choices.iter().map(|choices| choices.kinds).collect()
    }

    /// No literal is an array or an object.
    pub fn unknown_literal(&self) -> Option<Unknown> {
        self.literal_kinds().intersects(TypeSet::CONTAINERS).then(|| Unknown::value(self.checked_kinds()))
    }

    /// Whether a discriminator may be left to its default differs between the libraries and their versions.
    pub fn unknown_without_discriminator(&self) -> Option<Unknown> {
        self.is_one_of().then(|| Unknown::value(TypeSet::OBJECT).when(Condition::LacksOptionalDiscriminator))
    }
}

/// What an object of a model does with other keys. `note` is for a key that it drops.
pub fn undeclared_keys(extra_keys: ExtraKeys, note: Surprise) -> UndeclaredKeyRule {
    match extra_keys {
        ExtraKeys::Pass => UndeclaredKeyRule::AsWritten,
        ExtraKeys::Drop => UndeclaredKeyRule::Drop { key_note: Some(note.into()), object_note: None },
        ExtraKeys::Reject => UndeclaredKeyRule::Reject,
    }
}

pub fn accept_if(has_type: bool) -> Converted {
    if has_type { Decision::Accept.into() } else { Decision::WrongType.into() }
}

/// The converter that takes the values of a JSON type as they are. Any number counts for `integer`.
pub fn of_type(name: &str) -> Converter {
    fn is(tape: &Tape, node: NodeId, types: TypeSet) -> Converted {
        accept_if(types.has(tape.kind(node)))
    }
    match name {
        "object" => |tape, node| is(tape, node, TypeSet::OBJECT),
        "array" => |tape, node| is(tape, node, TypeSet::ARRAY),
        "string" => |tape, node| is(tape, node, TypeSet::STRING),
        "number" | "integer" => |tape, node| is(tape, node, TypeSet::NUMBERS),
        "boolean" => |tape, node| is(tape, node, TypeSet::BOOLEAN),
        _ => |tape, node| is(tape, node, TypeSet::NULL),
    }
}

pub fn wrong_format() -> Converted {
    Converted::from(Decision::WrongFormat).with_note(Surprise::ChecksFormat)
}

/// Whether a text has a format, by the specification.
pub fn has_format(format: &str, text: &str) -> bool {
    Format::named(format).is_some_and(|format| format.accepts(text))
}

/// Whether every URL type takes a text, with nothing to escape or resolve, and no default port to remove.
pub fn is_plain_url(text: &str) -> bool {
    text.len() < 2000
        && fits!(
            text,
            r"^https?://(?:[a-z][a-z\d]*[.\-])*[a-z]+(?::[1-9]\d{3})?",
            r"(?:(?:/[\w\-]+(?:\.\w+)?)+/?|/|$)(?:\?[\w=&\-]+)?(?:#[\w\-]+)?$"
        )
}
