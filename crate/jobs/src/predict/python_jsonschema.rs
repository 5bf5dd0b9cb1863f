//! python-jsonschema: the draft's validator, with no format checker, on what `json.loads` returns.

use ajar_engine::{
    draft::Draft,
    fits,
    pattern::Pattern,
    schema::{
        DialectOptions, Schema, SchemaId, TypeSet,
        behaviour::{Behaviour, PatternAnswer, PatternException, PayloadBehaviour},
    },
};

use super::{Library, Surprise, library::scalar_behaviour, python};

pub static LIBRARY: Library = Library {
    name: "python-jsonschema",
    runs_model: false,
    dialect: Some(DialectOptions { retires_dependencies: true, ..DialectOptions::STANDARD }),
    oldest_draft: Draft::Draft4,
    compiles_pattern,
    reserved_names: &[],
    refused_keyword: |_, _| None,
    refused_by_default: |_, _| None,
    add_behaviour: |schema, _| {
        schema.with_behaviour(
            PayloadBehaviour { number: python::parse_number, ..Default::default() },
            behaviour,
        )
    },
};

fn behaviour(schema: &Schema, id: SchemaId) -> Behaviour {
    let subschema = schema.get(id);
    // It takes the remainder by an `int`, and divides by a `float`.
    if python::has_integer_divisor(schema, id) {
        scalar_behaviour(
            subschema,
            |value, divisor| value % divisor == 0.0,
            TypeSet::INTEGER,
            pattern_exceptions,
        )
    } else {
        scalar_behaviour(
            subschema,
            |value, divisor| (value / divisor).fract() == 0.0,
            TypeSet::NONE,
            pattern_exceptions,
        )
    }
}

fn compiles_pattern(source: &str) -> Option<bool> {
    let bare = python::without_escaped_backslashes(source);
    if fits!(&bare, r"\\[pP]") {
        return Some(false);
    }
    (!python::has_disputed_syntax(&bare)).then_some(true)
}

/// Python's `$` also matches before a final line break. That is predicted where the one `$` ends the pattern.
fn pattern_exceptions(pattern: &Pattern) -> Vec<PatternException> {
    let (source, mut own) = (pattern.source(), Vec::new());
    if let Some((_, after)) = source.split_once('$') {
        if after.is_empty() && !source.contains("(?") {
            own.push(PatternException {
                applies_to: |text| text.ends_with('\n') && text.is_ascii(),
                answer: PatternAnswer::AlsoWithoutFinalLineBreak(Surprise::PythonDollar.into()),
            });
        }
        own.push(PatternException {
            applies_to: |text| text.ends_with('\n'),
            answer: PatternAnswer::Unknown,
        });
    }
    python::pattern_exceptions(pattern, own)
}
