//! The attribute that each key becomes in a model.

use ajar_analysis::model::Field;

use crate::{
    export::code::names::{Names, is_identifier, snake, words},
    handler::KEYWORDS,
};

/// What a model's class has already, and what its metaclass has. Pydantic would take the latter for a field's default.
const INHERITED: &str = "construct copy dict from_orm json parse_file parse_obj parse_raw schema schema_json \
    update_forward_refs validate self mro register";

/// The types, modules and helpers that a class's body may name. A field would hide them from the lines after it.
const USED_IN_CLASSES: &str = "str int float bool list dict tuple datetime re cast among rule whole no_fraction as_tuple \
    by_position converting guessing absent_if_null classmethod";

/// Pydantic keeps these prefixes for private attributes and for its own.
const PROTECTED_PREFIXES: [&str; 2] = ["_", "model_"];

/// Each key as an attribute: itself where it can be, and otherwise something like it, to be given an alias.
pub fn attributes(fields: &[Field]) -> Vec<String> {
    let is_taken = |name: &str| {
        [KEYWORDS, INHERITED, USED_IN_CLASSES].into_iter().flat_map(words).any(|word| word == name)
    };
    // A capital could hide a class from the annotations that follow.
    let is_usable = |name: &str| {
        is_identifier(name)
            && !name.starts_with(|first: char| first.is_ascii_uppercase())
            && !PROTECTED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            && !is_taken(name)
    };
    let mut names = Names::taken(fields.iter().map(|field| field.name));
    let attribute = |field: &Field| match snake(field.name) {
        _ if is_usable(field.name) => field.name.to_owned(),
        like if is_usable(&like) => names.unique(&like),
        like if is_taken(&like) => names.unique(&(like + "_")),
        like => names.unique(format!("field_{like}").trim_end_matches('_')),
    };
    fields.iter().map(attribute).collect()
}
