//! Pydantic 2, through `model_validate_json`.

mod formats;
mod lax;

use ajar_engine::{
    draft::Draft,
    fits,
    json::{Decimal, Kind, NodeId, Tape},
    schema::{
        Counts, InPlace, Property, SchemaId, TypeSet,
        behaviour::{
            Behaviour, Condition, Converted, Converter, Decision, DefaultValue, Exactness, PayloadBehaviour,
            Reason, UndeclaredKeyRule, UnionRule, Unknown,
        },
    },
};

use super::{
    Library, RuntimeOptions, Surprise,
    library::{round, scalar_behaviour},
    model::{self, Model, accept_if},
    python,
};

pub static LIBRARY: Library = Library {
    name: "pydantic",
    runs_model: true,
    dialect: None,
    oldest_draft: Draft::Draft4,
    compiles_pattern,
    reserved_names: &[],
    refused_keyword: |_, _| None,
    refused_by_default: |_, _| None,
    add_behaviour: |schema, options| {
        schema.with_behaviour(PARSER, |schema, id| behaviour(&Model::new(schema, id), options))
    },
};

/// In a map it checks each value of a repeated key, and not only the last. The tape hides the earlier ones.
const PARSER: PayloadBehaviour = PayloadBehaviour {
    number: python::parse_number,
    is_unknown_key: Tape::is_hidden,
    keeps_root_scalar: false,
};

/// What it prints for constraints that JSON Schema has no place for, as on a union or on JSON in a string.
const OWN_KEYWORDS: [&str; 8] =
    ["ge", "gt", "le", "lt", "multiple_of", "min_length", "max_length", "contentSchema"];

fn behaviour(model: &Model, options: RuntimeOptions) -> Behaviour {
    let mut unknown = model.unknown_keywords();
    unknown.extend(model.unknown_own_format(formats::OWN));
    unknown.extend(unknown_lookalikes(model, options));
    unknown.extend(model.unknown_literal());
    unknown.extend(unknown_numeric_literal(model));
    unknown.extend(model.unknown_without_discriminator());
    if model.is_one_of() {
        unknown.push(Unknown::keyword("oneOf", model.checked_kinds()).when(Condition::NoDiscriminator));
    }
    let is_int =
        python::has_integer_divisor(model.schema, model.id) && !model.subschema.types.has(Kind::Decimal);
    let exact_for = if is_int { TypeSet::NUMBERS } else { TypeSet::NONE };
    Behaviour {
        unknown,
        types: model.type_rule(|name| converters(model, name, options)),
        unions: Some(UnionRule::Best),
        undeclared_keys: match model.class() {
            Some(rules) if rules.additional.is_none() => {
                model::undeclared_keys(options.extra_keys, Surprise::PydanticIgnores)
            }
            _ => UndeclaredKeyRule::AsWritten,
        },
        defaults: model
            .fields()
            .filter_map(|(property, id)| {
                model.default_of(property, id).or_else(|| default_factory(model, property, id))
            })
            .collect(),
        ..scalar_behaviour(model.subschema, is_multiple, exact_for, |pattern| {
            python::pattern_exceptions(pattern, Vec::new())
        })
    }
}

fn is_multiple(value: f64, divisor: f64) -> bool {
    (value - (value / divisor).round() * divisor).abs() <= 1e-9
}

/// It uses Rust's `regex`, which has no look-around and no back-references.
fn compiles_pattern(source: &str) -> Option<bool> {
    let bare = python::without_escaped_backslashes(source);
    if fits!(&bare, r"(?<!\\)\(\?<?[=!]|\\[1-9]") {
        return Some(false);
    }
    let has_literal_brace = fits!(&bare, r"(?<!\\)\{(?!\d+(?:,\d*)?\})");
    (!python::has_disputed_syntax(&bare) && !has_literal_brace).then_some(true)
}

/// Schemas that it prints for two models, with the values on which the two differ.
fn unknown_lookalikes(model: &Model, options: RuntimeOptions) -> Vec<Unknown> {
    let (type_of, mut unknown) = (|id| model.schema.keyword_text(id, "type"), Vec::new());
    // `Decimal` prints as `float | str` does.
    if let [InPlace::Union(union)] = model.subschema.in_place.as_slice()
        && let [first, second, ..] = union.branches[..]
        && (type_of(first), type_of(second)) == ("number", "string")
        && model.has_key("title")
    {
        unknown.push(Unknown::keyword("anyOf", TypeSet::STRING | TypeSet::BOOLEAN));
    }
    // An `IntEnum` converts a string, and a `Literal` does not.
    if options.converts
        && matches!(type_of(model.id), "integer" | "number")
        && model.has_key("enum")
        && model.has_key("title")
    {
        let may_be_number = |tape: &Tape, node| lax::to_float(tape, node).decision != Decision::WrongType;
        unknown.push(Unknown::keyword("enum", TypeSet::STRING).when(Condition::Test(may_be_number)));
    }
    let own = OWN_KEYWORDS.into_iter().find(|name| model.has_key(name));
    unknown.extend(own.map(|name| Unknown::keyword(name, TypeSet::ALL.without(TypeSet::NULL))));
    unknown
}

/// Python finds `True`, `1` and `1.0` equal, and a `Literal` tells them apart only in part.
fn unknown_numeric_literal(model: &Model) -> Option<Unknown> {
    let listed = model.literal_kinds() & (TypeSet::BOOLEAN | TypeSet::NUMBERS);
    let numeric = [TypeSet::BOOLEAN, TypeSet::INTEGER, TypeSet::DECIMAL].into_iter();
    let confusable: TypeSet = numeric.filter(|&kind| !listed.without(kind).is_empty()).collect();
    (!confusable.is_empty()).then(|| Unknown::value(confusable))
}

/// It prints a field with a `default_factory` as optional and titled, with no `default`.
fn default_factory(model: &Model, property: &Property, id: SchemaId) -> Option<DefaultValue> {
    let is_titled = model.schema.has_key(id, "title") || model.schema.has_key(id, "$ref");
    (!property.required && is_titled && model.has_key("title")).then(|| DefaultValue::Hidden {
        key: (*property.name).into(),
        note: Surprise::PydanticFactory.into(),
    })
}

fn converters(model: &Model, name: &str, options: RuntimeOptions) -> Vec<Converter> {
    let strict: Converter = match (name, model.standard_format()) {
        ("string", Some(format)) => formatted(model, format, options),
        // A string from JSON is never an exact match, and nor is a model or a `dict` that has keys.
        ("string", None) => |tape, node| compatible(accept_if(tape.kind(node) == Kind::String)),
        ("object", _) if model.class().is_some() => {
            |tape, node| compatible(accept_if(tape.kind(node) == Kind::Object))
        }
        ("object", _) => |tape, node| match tape.keys(node).next() {
            Some(_) => compatible(Decision::Accept.into()),
            None => accept_if(tape.kind(node) == Kind::Object),
        },
        ("integer", _) => strict_integer,
        ("number", _) => |tape, node| match tape.kind(node) {
            Kind::Integer => compatible(round(tape, node)),
            kind => accept_if(kind == Kind::Decimal),
        },
        _ => model::of_type(name),
    };
    lax::conversion(name).filter(|_| options.converts).into_iter().chain([strict]).collect()
}

fn compatible(converted: Converted) -> Converted {
    converted.with_exactness(Exactness::Compatible)
}

fn strict_integer(tape: &Tape, node: NodeId) -> Converted {
    match tape.kind(node) {
        Kind::Decimal if Decimal::parse(tape.text(node)).is_integer() => {
            Converted::from(Decision::WrongType).with_note(Surprise::PydanticStrictInteger)
        }
        kind => accept_if(kind == Kind::Integer),
    }
}

/// The type that a `format` stands for takes neither a pattern nor a length.
fn formatted(model: &Model, format: &str, options: RuntimeOptions) -> Converter {
    // It prints every URL type with a `minLength` of 1, and `HttpUrl` with a `maxLength` of 2083 too.
    let length = model.subschema.string.as_ref().map(|rules| rules.length).unwrap_or_default();
    let is_url = format == "uri" && matches!(length, Counts { min: 1, max: 2083 | usize::MAX });
    let is_plain = !model.has_pattern() && (length == Counts::default() || is_url);
    let converter = if options.converts {
        formats::converter::<true>(format)
    } else {
        formats::converter::<false>(format)
    };
    converter.filter(|_| is_plain).unwrap_or(|_, _| Decision::Unknown(Reason::Keyword("format")).into())
}
