//! What a library makes of a schema as a whole: whether it refuses it, and whether Ajar can speak for it.

use ajar_engine::{
    double,
    draft::Draft,
    json::{NodeId, Tape},
    report::{Problem, plain_data},
    schema::{InPlace, Keyword, Schema, SchemaId},
};

use super::{Library, Runtime};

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

/// `schema` is [compiled](Runtime::compile) as the runtime reads it, and `standard` as Ajar does.
pub fn notes(runtime: Runtime, schema: &Schema, standard: &Schema) -> RuntimeNotes {
    let library = runtime.options().library;
    let given = || schema.ids().filter(|&id| schema.is_given(id));
    RuntimeNotes {
        obstacle: match schema.draft < library.oldest_draft {
            true => Some(refuses("$schema")),
            false => given().find_map(|id| obstacle(library, schema, id)),
        },
        strict_ajv_refuses: given().find_map(|id| (library.refused_by_default)(schema, id)),
        ignores: given().find_map(|id| ignored_keyword(schema, id, standard)).map(str::to_owned),
    }
}

fn ignored_keyword(schema: &Schema, id: SchemaId, standard: &Schema) -> Option<&'static str> {
    let (subschema, dialect) = (schema.get(id), schema.dialect(id));
    let members = schema.tape(subschema).members(subschema.location.node);
    members
        .filter_map(|member| Keyword::named(member.name))
        .find(|keyword| {
            keyword.asserts() && !dialect.knows(keyword) && standard.dialect(Schema::ROOT).knows(keyword)
        })
        .map(|keyword| keyword.name)
}

fn obstacle(library: &Library, schema: &Schema, id: SchemaId) -> Option<Problem> {
    let subschema = schema.get(id);
    for pattern in subschema.patterns() {
        match (library.compiles_pattern)(pattern.source()) {
            Some(true) => {}
            Some(false) => return Some(refuses("pattern")),
            None => return Some(unknown("pattern")),
        }
    }
    if schema.properties([id]).any(|key| library.reserved_names.contains(&&*key.name)) {
        return Some(unknown("properties"));
    }
    let mut listed = subschema.choices.iter().flat_map(|choices| &choices.values);
    if listed.any(|&value| has_inexact_number(schema.tape(subschema), value)) {
        return Some(unknown(subschema.choices[0].keyword));
    }
    if let Some(keyword) = (library.refused_keyword)(schema, id) {
        return Some(refuses(keyword));
    }
    if !library.runs_model && subschema.has_unevaluated() && !is_evaluated_as_specified(schema, id) {
        let has_items = subschema.unevaluated_items.is_some();
        return Some(unknown(if has_items { "unevaluatedItems" } else { "unevaluatedProperties" }));
    }
    subschema.in_place.iter().find_map(|rule| match rule {
        InPlace::Ref(reference) if reference.keyword != "$ref" || !schema.is_given(reference.target) => {
            Some(unknown(reference.keyword))
        }
        _ => None,
    })
}

/// Validators work out what was evaluated in ways of their own, which part from the specification under composition.
fn is_evaluated_as_specified(schema: &Schema, id: SchemaId) -> bool {
    let composes = |id| {
        schema.get(id).in_place.iter().any(|rule| !rule.always_applies())
            || schema.get(id).array.as_ref().is_some_and(|rules| rules.contains.is_some())
    };
    !schema.edits_values()
        && schema.draft != Draft::Draft2019
        && !schema.possible(id).into_iter().any(composes)
}

/// Whether a value holds a number that a double cannot.
fn has_inexact_number(tape: &Tape, node: NodeId) -> bool {
    match tape.kind(node).is_number() {
        true => double::rounded(tape.text(node)) != Some(None),
        false => tape.children(node).any(|child| has_inexact_number(tape, child)),
    }
}

fn refuses(keyword: &str) -> Problem {
    Problem::LibraryRefuses { keyword: keyword.to_owned() }
}

fn unknown(keyword: &str) -> Problem {
    Problem::NoModel { keyword: keyword.to_owned() }
}
