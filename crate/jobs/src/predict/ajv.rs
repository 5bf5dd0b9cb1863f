//! Ajv, with `strict: false` and `allErrors: true`.
//!
//! With `coerceTypes` or `removeAdditional` it edits the value in place and never takes an edit back, so the order of
//! its keywords matters.

use ajar_engine::{
    double,
    draft::Draft,
    json::{Kind, NodeId, Tape, quote},
    pattern::Pattern,
    schema::{
        DialectOptions, InPlace, Keyword, Nullable, Schema, SchemaId, TypeSet,
        behaviour::{
            Behaviour, Condition, Converted, Converter, Decision, KeywordGroup, PayloadBehaviour, Reason,
            TypeRule, UndeclaredKeyRule, UnionRule, Unknown,
        },
    },
};
use hashbrown::{HashMap, HashSet};

use super::{
    ExtraKeys, Library, RuntimeOptions, Surprise, javascript,
    library::{listed_types, scalar_behaviour},
};

pub static LIBRARY: Library = Library {
    name: "ajv",
    runs_model: false,
    dialect: Some(DialectOptions {
        nullable: Nullable::AddsType,
        applies_ref_siblings: true,
        retires_dependencies: false,
        default_draft: Some(Draft::Draft7),
    }),
    oldest_draft: Draft::Draft7,
    compiles_pattern: |source| Some(Pattern::unicode(source).is_ok()),
    reserved_names: javascript::INHERITED_NAMES,
    refused_keyword,
    refused_by_default,
    add_behaviour,
};

/// Keywords that it knows although they check nothing.
const ANNOTATIONS: [&str; 8] = [
    "nullable",
    "deprecated",
    "readOnly",
    "writeOnly",
    "contentMediaType",
    "contentEncoding",
    "$vocabulary",
    "$async",
];

/// The target of a `$ref` is not inlined if it has one of these keys, at any depth.
const REFERENCE_KEYS: [&str; 5] =
    ["$ref", "$recursiveRef", "$recursiveAnchor", "$dynamicRef", "$dynamicAnchor"];

fn refused_keyword(schema: &Schema, id: SchemaId) -> Option<&'static str> {
    if schema.has_key(id, "id") {
        return Some("id");
    }
    if schema.has_key(id, "nullable") && !schema.has_key(id, "type") {
        return Some("nullable");
    }
    schema.get(id).choices.iter().any(|choices| choices.values.is_empty()).then_some("enum")
}

/// `new Ajv()` is strict, and knows no formats.
fn refused_by_default(schema: &Schema, id: SchemaId) -> Option<String> {
    let (subschema, dialect) = (schema.get(id), schema.dialect(id));
    let tape = schema.tape(subschema);
    tape.members(subschema.location.node).find_map(|member| {
        let is_known = ANNOTATIONS.contains(&member.name)
            || Keyword::named(member.name)
                .is_some_and(|keyword| !keyword.asserts() || dialect.knows(keyword));
        match member.name {
            name if !is_known => Some(name.to_owned()),
            "format" => Some(format!("format: {}", tape.to_json(member.value))),
            _ => None,
        }
    })
}

fn add_behaviour(schema: Schema, options: RuntimeOptions) -> Schema {
    // It converts a value by writing to its parent, and the root has none.
    let payload = PayloadBehaviour { keeps_root_scalar: options.converts, ..javascript::PARSER };
    let mut inlined = HashMap::new();
    schema.with_behaviour(payload, |schema, id| {
        let plain = scalar_behaviour(schema.get(id), is_multiple, TypeSet::NONE, |_| Vec::new());
        if !options.converts && options.extra_keys == ExtraKeys::Pass {
            return plain;
        }
        let names = schema.get(id).object.as_ref().and_then(|rules| rules.names);
        let converts_names = names.is_some_and(|names| !schema.get(names).kinds.has(Kind::String));
        Behaviour {
            unknown: Vec::from_iter(converts_names.then(|| Unknown::keyword("propertyNames", TypeSet::ALL))),
            unknown_after_edit: unknown_after_edit(schema, id, options, &mut inlined),
            types: match options.converts {
                true => {
                    TypeRule::Convert(listed_types(schema, id).into_iter().filter_map(coercion).collect())
                }
                false => TypeRule::Check,
            },
            order: Some(order(schema, id)),
            unions: Some(UnionRule::InPlace {
                tries_every_branch: tries_every_branch(schema),
                failed_edit_note: Surprise::AjvKeepsFailedBranch.into(),
                drop_note: Surprise::AjvStripsInBranch.into(),
            }),
            undeclared_keys: undeclared_keys(schema, id, options),
            ..plain
        }
    })
}

/// It compares the quotient with `parseInt` of it, which reads 1e21 as 1.
fn is_multiple(value: f64, divisor: f64) -> bool {
    let quotient = value / divisor;
    quotient.fract() == 0.0 && quotient.abs() < 1e21
}

/// The classes for 2019-09 and later run every branch of an `anyOf`, to learn what was evaluated.
fn tries_every_branch(schema: &Schema) -> bool {
    schema.draft >= Draft::Draft2019
}

/// The keywords in the order that it runs them, without those that it finds no need to run.
fn order(schema: &Schema, id: SchemaId) -> Vec<KeywordGroup> {
    #[derive(PartialEq, Eq, PartialOrd, Ord)]
    enum Rank {
        Ref,
        Choices,
        Not,
        AnyOf,
        OneOf,
        /// The branches run in the order written.
        AllOf(NodeId),
        If,
        Dependent,
        ForKind,
    }
    let checks_nothing = |&branch: &SchemaId| is_always_valid(schema, branch);
    let mut ranked = vec![(Rank::Choices, KeywordGroup::Choices), (Rank::ForKind, KeywordGroup::ForKind)];
    for (index, rule) in schema.get(id).in_place.iter().enumerate() {
        let rank = match rule {
            InPlace::Ref(_) => Rank::Ref,
            InPlace::Not(_) => Rank::Not,
            InPlace::Union(union) if union.exclusive => Rank::OneOf,
            InPlace::Union(union)
                if !tries_every_branch(schema) && union.branches.iter().any(checks_nothing) =>
            {
                continue;
            }
            InPlace::Union(_) => Rank::AnyOf,
            InPlace::AllOf(branch) => Rank::AllOf(schema.get(*branch).location.node),
            InPlace::If(rule) if rule.then.iter().chain(&rule.otherwise).all(checks_nothing) => continue,
            InPlace::If(_) => Rank::If,
            InPlace::Dependent { .. } => Rank::Dependent,
        };
        ranked.push((rank, KeywordGroup::InPlace(index)));
    }
    ranked.sort_by(|(a, _), (b, _)| a.cmp(b));
    ranked.into_iter().map(|(_, group)| group).collect()
}

/// Whether a subschema has no keyword for which Ajv generates code.
fn is_always_valid(schema: &Schema, id: SchemaId) -> bool {
    let (subschema, dialect) = (schema.get(id), schema.dialect(id));
    let is_rule = |name| {
        matches!(name, "$ref" | "$comment" | "nullable")
            || dialect.keyword(name).is_some_and(Keyword::asserts)
    };
    !subschema.never
        && !schema.tape(subschema).members(subschema.location.node).any(|member| is_rule(member.name))
}

/// `inlined` remembers, for the targets of references, whether they are.
fn unknown_after_edit(
    schema: &Schema,
    id: SchemaId,
    options: RuntimeOptions,
    inlined: &mut HashMap<SchemaId, bool>,
) -> Vec<Unknown> {
    let (subschema, mut unknown, mut triggers) = (schema.get(id), Vec::new(), HashSet::new());
    for rule in &subschema.in_place {
        match rule {
            // A target that is compiled apart converts its own copy of a scalar, and its caller goes on with the old one.
            InPlace::Ref(reference) => {
                let target = schema.get(reference.target);
                let is_inlined = || !has_reference_key(schema.tape(target), target.location.node);
                if !*inlined.entry(reference.target).or_insert_with(is_inlined) {
                    unknown.push(Unknown::keyword("$ref", TypeSet::SCALARS));
                }
            }
            InPlace::Dependent { trigger, .. } => drop(triggers.insert(trigger.clone())),
            _ => {}
        }
    }
    // It runs `dependencies` in the middle of an object's own keywords, and so of their edits.
    let dependencies = Unknown::keyword("dependencies", TypeSet::OBJECT);
    let requires_keys = subschema.object.as_ref().is_some_and(|rules| !rules.dependent_required.is_empty());
    if requires_keys && options.extra_keys == ExtraKeys::Drop {
        unknown.push(dependencies);
    } else if !triggers.is_empty() {
        unknown.push(dependencies.when(Condition::HasAnyKey(triggers)));
    }
    unknown
}

fn has_reference_key(tape: &Tape, node: NodeId) -> bool {
    tape.members(node).any(|member| REFERENCE_KEYS.contains(&member.name))
        || tape.children(node).any(|child| has_reference_key(tape, child))
}

/// Beside `properties` or `additionalProperties`, `removeAdditional` takes every key that this one subschema does not list.
fn undeclared_keys(schema: &Schema, id: SchemaId, options: RuntimeOptions) -> UndeclaredKeyRule {
    let additional = schema.get(id).object.as_ref().and_then(|rules| rules.additional);
    if options.extra_keys != ExtraKeys::Drop || (additional.is_none() && !schema.has_key(id, "properties")) {
        return UndeclaredKeyRule::AsWritten;
    }
    let is_map = additional.is_some_and(|others| !schema.get(others).never);
    UndeclaredKeyRule::Drop { key_note: None, object_note: is_map.then(|| Surprise::AjvStripsMap.into()) }
}

/// The table of `coerceTypes`, by the type that is wanted. Each entry gives the JSON that a scalar becomes, if any.
fn coercion(wanted: &str) -> Option<Converter> {
    Some(match wanted {
        "string" => |tape, node| {
            coerce(tape, node, |kind| match kind {
                Kind::Null => Some(quote("")),
                _ => javascript::string(tape, node).map(|text| quote(&text)),
            })
        },
        "number" => |tape, node| to_number(tape, node, |_| true),
        "integer" => |tape, node| to_number(tape, node, |number| number.fract() == 0.0),
        "boolean" => |tape, node| {
            coerce(tape, node, |kind| match (kind, tape.text(node), javascript::number(tape, node)) {
                (Kind::String, text, _) => matches!(text, "true" | "false").then(|| text.to_owned()),
                (_, _, number) => (number == 0.0 || number == 1.0).then(|| (number == 1.0).to_string()),
            })
        },
        "null" => {
            |tape, node| coerce(tape, node, |_| (!javascript::boolean(tape, node)).then(|| "null".to_owned()))
        }
        _ => return None,
    })
}

fn to_number(tape: &Tape, node: NodeId, fits: fn(f64) -> bool) -> Converted {
    let kind = tape.kind(node);
    if kind.is_container() || kind.is_number() || tape.text(node).is_empty() {
        return Decision::WrongType.into();
    }
    match javascript::number(tape, node) {
        number if number.is_infinite() => Decision::Unknown(Reason::Value).into(),
        number => coerce(tape, node, |_| (!number.is_nan() && fits(number)).then(|| double::to_text(number))),
    }
}

fn coerce(tape: &Tape, node: NodeId, to_json: impl Fn(Kind) -> Option<String>) -> Converted {
    let kind = tape.kind(node);
    let note = if kind == Kind::Null { Surprise::AjvCoercesNull } else { Surprise::AjvCoerces };
    match if kind.is_container() { None } else { to_json(kind) } {
        Some(json) => Converted::from(Decision::Replace(json)).with_note(note),
        None => Decision::WrongType.into(),
    }
}
