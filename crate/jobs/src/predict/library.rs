//! What there is to say of a library, and what all of them share.

use ajar_engine::{
    double,
    draft::Draft,
    json::{NodeId, Tape},
    pattern::Pattern,
    schema::{
        DialectOptions, Schema, SchemaId, Subschema, TypeSet,
        behaviour::{Behaviour, Converted, Decision, DoubleArithmetic, PatternException, Reason},
    },
};

use super::Surprise;

pub struct Library {
    /// The name of its default column, and of its export target.
    pub name: &'static str,
    /// It runs a model that the schema stands for, and not the schema itself. Such a model checks `format`.
    pub runs_model: bool,
    /// How it reads a schema, if not as the schema's own text asks.
    pub(super) dialect: Option<DialectOptions>,
    /// It throws on a schema of an earlier draft.
    pub(super) oldest_draft: Draft,
    /// Whether it compiles a pattern to mean what ECMA-262 does on plain text. Nothing if that is not known.
    pub(super) compiles_pattern: fn(source: &str) -> Option<bool>,
    /// What it does with a property of one of these names is not known.
    pub(super) reserved_names: &'static [&'static str],
    /// A keyword of a subschema for which it throws.
    pub(super) refused_keyword: fn(&Schema, SchemaId) -> Option<&'static str>,
    /// The same, for when it is given no options at all.
    pub(super) refused_by_default: fn(&Schema, SchemaId) -> Option<String>,
    pub(super) add_behaviour: fn(Schema, RuntimeOptions) -> Schema,
}

#[derive(Clone, Copy)]
pub struct RuntimeOptions {
    pub library: &'static Library,
    pub extra_keys: ExtraKeys,
    /// It converts a value of another type to the one that is wanted.
    pub converts: bool,
}

/// What becomes of an undeclared key where the schema does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExtraKeys {
    Pass,
    Drop,
    Reject,
}

/// The specification's behaviour, but for a library's own arithmetic and regular expressions.
pub(super) fn scalar_behaviour(
    subschema: &Subschema,
    is_multiple: fn(f64, f64) -> bool,
    exact_for: TypeSet,
    exceptions: fn(&Pattern) -> Vec<PatternException>,
) -> Behaviour {
    let pattern = subschema.string.as_ref().and_then(|rules| rules.pattern.as_ref());
    let key_patterns = subschema.object.iter().flat_map(|rules| &rules.patterns);
    Behaviour {
        doubles: Some(DoubleArithmetic { exact_for, is_multiple, note: Surprise::FloatMultiple.into() }),
        pattern: pattern.map(exceptions).unwrap_or_default(),
        key_patterns: key_patterns.map(|(pattern, _)| exceptions(pattern)).collect(),
        ..Behaviour::default()
    }
}

/// Reads a number as a double.
pub(super) fn round(tape: &Tape, node: NodeId) -> Converted {
    match double::rounded(tape.text(node)) {
        None => Decision::Unknown(Reason::Value).into(),
        Some(None) => Decision::Accept.into(),
        Some(Some(text)) => Converted::from(Decision::Round(text)).with_note(Surprise::Double),
    }
}

/// The names in a subschema's `type`, in the order written, with the `null` that `nullable` adds.
pub(super) fn listed_types(schema: &Schema, id: SchemaId) -> Vec<&'static str> {
    let (subschema, tape) = (schema.get(id), schema.tape(schema.get(id)));
    let Some(value) = tape.get(subschema.location.node, "type") else { return Vec::new() };
    let written = tape.items(value).chain([value]).filter_map(|name| tape.string(name));
    let mut names = Vec::new();
    for name in written.chain(subschema.types.contains(TypeSet::NULL).then_some("null")) {
        let known = TypeSet::NAMES.into_iter().map(|(known, _)| known).find(|&known| known == name);
        names.extend(known.filter(|known| !names.contains(known)));
    }
    names
}
