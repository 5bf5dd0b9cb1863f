//! What a library makes of a schema as a whole: whether it refuses it, and whether Ajar can speak for it.

use ajar_engine::{
    json::{NodeId, Tape, value_of},
    report::{Problem, plain_data},
    runtime::{Library, Runtime, javascript, patterns},
    schema::{Draft, InPlace, Keyword, Schema, SchemaId, Subschema},
};

/// Names that every JavaScript object seems to have.
const INHERITED: [&str; 8] = [
    "__proto__",
    "constructor",
    "toString",
    "toLocaleString",
    "valueOf",
    "hasOwnProperty",
    "isPrototypeOf",
    "propertyIsEnumerable",
];

/// Keywords that Ajv knows although they check nothing.
const AJV_ANNOTATIONS: [&str; 8] = [
    "nullable",
    "deprecated",
    "readOnly",
    "writeOnly",
    "contentMediaType",
    "contentEncoding",
    "$vocabulary",
    "$async",
];

plain_data! {
    #[derive(Default)]
    pub struct RuntimeNotes {
        /// Why no cell of the column can be predicted.
        pub obstacle: Option<Problem>,
        /// An unknown keyword or format, for which `new Ajv()` with no options throws.
        pub strict_ajv_refuses: Option<String>,
        /// A keyword that it ignores, although the schema's draft has it.
        pub ignores: Option<String>,
    }
}

/// `schema` is compiled as the runtime reads it, and `standard` as Ajar does.
pub fn notes(runtime: Runtime, schema: &Schema, standard: &Schema) -> RuntimeNotes {
    let library = runtime.library();
    let mut notes = RuntimeNotes::default();
    if library == Library::Ajv && schema.draft < Draft::Draft7 {
        notes.obstacle = Some(Problem::LibraryRefuses { keyword: "$schema".to_owned() });
    }
    for (subschema, id) in schema.subschemas().iter().zip(0..).filter(|(_, id)| schema.is_given(*id)) {
        notes.obstacle = notes.obstacle.take().or_else(|| obstacle(runtime, schema, id, subschema));
        let (tape, dialect) = (schema.tape(subschema), schema.dialect(id));
        for key in tape.keys(subschema.location.node) {
            let (name, known) = (tape.text(key), Keyword::named(tape.text(key)));
            let is_unknown = known.is_none_or(|keyword| keyword.asserts() && !dialect.knows(keyword))
                && !AJV_ANNOTATIONS.contains(&name);
            if library == Library::Ajv && (is_unknown || name == "format") {
                notes.strict_ajv_refuses.get_or_insert_with(|| {
                    if is_unknown {
                        name.to_owned()
                    } else {
                        format!("format: {}", tape.to_json(value_of(key)))
                    }
                });
            }
            if known.is_some_and(|keyword| {
                keyword.asserts() && !dialect.knows(keyword) && standard.dialect(Schema::ROOT).knows(keyword)
            }) {
                notes.ignores.get_or_insert_with(|| name.to_owned());
            }
        }
    }
    notes
}

fn obstacle(runtime: Runtime, schema: &Schema, id: SchemaId, subschema: &Subschema) -> Option<Problem> {
    let (library, tape, node) = (runtime.library(), schema.tape(subschema), subschema.location.node);
    let refuses = |keyword: &str| Some(Problem::LibraryRefuses { keyword: keyword.to_owned() });
    let unsure = |keyword: &str| Some(Problem::NoModel { keyword: keyword.to_owned() });
    let has = |name| tape.get(node, name).is_some();
    let string_patterns = subschema.string.iter().filter_map(|rules| rules.pattern.as_ref());
    for pattern in
        string_patterns.chain(subschema.object.iter().flat_map(|rules| &rules.patterns).map(|own| &own.0))
    {
        match patterns::compiles(library, pattern.source()) {
            Some(true) => {}
            Some(false) => return refuses("pattern"),
            None => return unsure("pattern"),
        }
    }
    if library.is_javascript() && schema.properties([id]).any(|key| INHERITED.contains(&&*key.name)) {
        return unsure("properties");
    }
    if subschema
        .choices
        .iter()
        .flat_map(|choices| &choices.values)
        .any(|&value| has_inexact_number(tape, value))
    {
        return unsure(subschema.choices[0].keyword);
    }
    if library == Library::Ajv && (has("id") || (has("nullable") && !has("type"))) {
        return refuses(if has("id") { "id" } else { "nullable" });
    }
    if library == Library::Ajv && subschema.choices.iter().any(|choices| choices.values.is_empty()) {
        return refuses("enum");
    }
    // Both validators work out what was evaluated in ways of their own, which part from the specification under composition.
    let composes = |id| {
        schema.get(id).in_place.iter().any(|rule| !rule.always_applies())
            || schema.get(id).array.as_ref().is_some_and(|rules| rules.contains.is_some())
    };
    let is_intricate = || {
        runtime.edits() || schema.draft == Draft::Draft2019 || schema.possible(id).into_iter().any(composes)
    };
    if runtime.flavour().is_some()
        && subschema.unevaluated_items.or(subschema.unevaluated_properties).is_some()
        && is_intricate()
    {
        return unsure(if has("unevaluatedItems") { "unevaluatedItems" } else { "unevaluatedProperties" });
    }
    subschema.in_place.iter().find_map(|rule| match rule {
        InPlace::Ref(reference) if reference.keyword != "$ref" => unsure(reference.keyword),
        InPlace::Ref(reference) if !schema.is_given(reference.target) => unsure("$ref"),
        _ => None,
    })
}

/// Whether a value holds a number that a double cannot.
fn has_inexact_number(tape: &Tape, node: NodeId) -> bool {
    match tape.kind(node).is_number() {
        true => javascript::rounded(tape.text(node)).is_none_or(|rounded| rounded.is_some()),
        false => tape.children(node).any(|child| has_inexact_number(tape, child)),
    }
}
