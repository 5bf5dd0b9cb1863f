//! Zod 4.

use ajar_engine::{
    double::{self, MAX_SAFE_INTEGER},
    draft::Draft,
    fits,
    json::{Decimal, Kind, NodeId, Tape, quote},
    pattern::Pattern,
    schema::{
        Schema, TypeSet,
        behaviour::{
            Behaviour, Condition, Converted, Converter, Decision, PatternAnswer, PatternException, Reason,
            UndeclaredKeyRule, UnionRule, Unknown,
        },
    },
};

use super::{
    Library, RuntimeOptions, Surprise, javascript,
    library::scalar_behaviour,
    model::{self, CLOCK, Model, has_format, is_plain_url},
};

pub static LIBRARY: Library = Library {
    name: "zod",
    runs_model: true,
    dialect: None,
    oldest_draft: Draft::Draft4,
    // It compiles a pattern with no `u` flag.
    compiles_pattern: |source| {
        (!fits!(&source.replace(r"\\", ""), r"\\[pP]|\\u\{|[^\0-\uffff]")).then_some(true)
    },
    reserved_names: javascript::INHERITED_NAMES,
    refused_keyword: |_, _| None,
    refused_by_default: |_, _| None,
    add_behaviour: |schema, options| {
        schema.with_behaviour(javascript::PARSER, |schema, id| behaviour(&Model::new(schema, id), options))
    },
};

const OWN_FORMATS: &[&str] = &[
    "jwt",
    "base64",
    "base64url",
    "cidrv4",
    "cidrv6",
    "cuid",
    "cuid2",
    "e164",
    "emoji",
    "guid",
    "ksuid",
    "nanoid",
    "ulid",
    "xid",
];

fn behaviour(model: &Model, options: RuntimeOptions) -> Behaviour {
    let mut unknown = model.unknown_keywords();
    unknown.extend(model.unknown_own_format(OWN_FORMATS));
    unknown.extend(unknown_required_default(model));
    unknown.extend(model.unknown_literal());
    unknown.extend(model.unknown_without_discriminator());
    Behaviour {
        unknown,
        types: model.type_rule(|name| converters(model, name, options)),
        unions: Some(UnionRule::First { drop_note: Some(Surprise::ZodFirstBranch.into()) }),
        undeclared_keys: undeclared_keys(model, options),
        defaults: model.fields().filter_map(|(property, id)| model.default_of(property, id)).collect(),
        ..scalar_behaviour(model.subschema, is_multiple, TypeSet::NONE, pattern_exceptions)
    }
}

/// `z.object` publishes `additionalProperties: false` although it drops keys, so that says nothing.
fn undeclared_keys(model: &Model, options: RuntimeOptions) -> UndeclaredKeyRule {
    match model.class() {
        Some(_) if model.forbids_other_keys() => {
            model::undeclared_keys(options.extra_keys, Surprise::ZodStripsClosed)
        }
        Some(rules) if rules.additional.is_none() => {
            model::undeclared_keys(options.extra_keys, Surprise::ZodStrips)
        }
        _ => UndeclaredKeyRule::AsWritten,
    }
}

/// By default Zod prints the schema of what comes out, in which a key with a default is listed as required.
fn unknown_required_default(model: &Model) -> Option<Unknown> {
    let schema = model.schema;
    if !model.has_key("additionalProperties") || !schema.has_key(Schema::ROOT, "$schema") {
        return None;
    }
    let defaulted =
        model.fields().filter(|&(property, id)| property.required && schema.has_key(id, "default"));
    let names: Vec<_> = defaulted.map(|(property, _)| (*property.name).into()).collect();
    (!names.is_empty())
        .then(|| Unknown::keyword("default", TypeSet::OBJECT).when(Condition::LacksAnyKey(names)))
}

/// It allows for a few units of rounding in the quotient.
fn is_multiple(value: f64, divisor: f64) -> bool {
    let quotient = value / divisor;
    (quotient - (quotient + 0.5).floor()).abs() < 4.0 * f64::EPSILON * quotient.abs().max(1.0)
}

/// With no `u` flag, a character beyond the first plane is two.
fn pattern_exceptions(_: &Pattern) -> Vec<PatternException> {
    let applies_to = |text: &str| text.chars().any(|character| character.len_utf16() > 1);
    vec![PatternException { applies_to, answer: PatternAnswer::Unknown }]
}

fn converters(model: &Model, name: &str, options: RuntimeOptions) -> Vec<Converter> {
    let refinement = match name {
        "integer" => Some(safe_integer as Converter),
        // Zod writes a format's own pattern beside it, and that is then the whole check.
        "string" if !model.has_pattern() => model.standard_format().map(format_check),
        _ => None,
    };
    [coercion(name).filter(|_| options.converts), Some(model::of_type(name)), refinement]
        .into_iter()
        .flatten()
        .collect()
}

/// The table of `z.coerce`, which is JavaScript's `String`, `Number` and `Boolean`.
fn coercion(wanted: &str) -> Option<Converter> {
    fn replace(json: Option<String>, note: Surprise) -> Converted {
        json.map_or(Decision::WrongType.into(), |json| {
            Converted::from(Decision::Replace(json)).with_note(note)
        })
    }
    Some(match wanted {
        "string" => |tape, node| match tape.kind(node) {
            Kind::String => Decision::Accept.into(),
            _ => replace(javascript::string(tape, node).map(|text| quote(&text)), Surprise::ZodCoerceString),
        },
        "number" | "integer" => |tape, node| match tape.kind(node) {
            Kind::Integer | Kind::Decimal => Decision::Accept.into(),
            _ => {
                let number = Some(javascript::number(tape, node)).filter(|number| number.is_finite());
                replace(number.map(double::to_text), Surprise::ZodCoerceNumber)
            }
        },
        "boolean" => |tape, node| match tape.kind(node) {
            Kind::Boolean => Decision::Accept.into(),
            _ => replace(Some(javascript::boolean(tape, node).to_string()), Surprise::ZodCoerceBoolean),
        },
        _ => return None,
    })
}

/// `.int()`.
fn safe_integer(tape: &Tape, node: NodeId) -> Converted {
    let is_whole = Decimal::parse(tape.text(node)).is_integer();
    if is_whole && javascript::number(tape, node).abs() > MAX_SAFE_INTEGER {
        return Converted::from(Decision::Reject).with_note(Surprise::ZodSafeInteger);
    }
    model::accept_if(is_whole)
}

/// `z.email()`, `z.uuid()`, `z.url()`, `z.ipv4()`, and `z.iso.date()`, `datetime()` and `time()`.
fn format_check(format: &str) -> Converter {
    fn check(passes: bool) -> Converted {
        if passes { Decision::Accept.into() } else { model::wrong_format() }
    }
    fn unknown() -> Converted {
        Decision::Unknown(Reason::Value).into()
    }
    match format {
        "date" => |tape, node| check(has_format("date", tape.text(node))),
        "ipv4" => |tape, node| check(has_format("ipv4", tape.text(node))),
        "time" => |tape, node| check(fits!(tape.text(node), "^", CLOCK, r"(?::[0-5]\d(?:\.\d+)?)?$")),
        // By default it takes no offset but `Z`.
        "date-time" => |tape, node| {
            check(tape.text(node).split_once('T').is_some_and(|(date, time)| {
                has_format("date", date) && fits!(time, "^", CLOCK, r":[0-5]\d(?:\.\d+)?Z$")
            }))
        },
        "uuid" => |tape, node| {
            let text = tape.text(node);
            check(has_format("uuid", text) && fits!(text, r"^(?:.{14}[1-8].{4}[89abAB]|[0\-]+$|[f\-]+$)"))
        },
        "email" => |tape, node| match tape.text(node) {
            text if text.contains("-.") || text.len() >= 64 => unknown(),
            text => check(has_format("email", text) && fits!(text, r"^[\w'+.\-]*[\w+\-]@.+\.[a-zA-Z]{2,}$")),
        },
        "uri" => |tape, node| match tape.text(node) {
            text if is_plain_url(text) => check(true),
            text if !text.contains(':') => check(false),
            _ => unknown(),
        },
        _ => |_, _| unknown(),
    }
}
