//! A column as a schema to embed, for the libraries that run one.

mod finish;
mod write;

use ajar_engine::{
    draft::Draft,
    json::{Tape, Tree},
    schema::NumberTest,
};

use super::{export::Export, file::File, syntax::kind_names};

/// The schema to embed and its draft. A runtime's column stands for the schema as it was written.
pub fn embedded(export: &mut Export) -> (Tree, Draft) {
    let schema = export.schema;
    let stands_alone =
        schema.subschemas().iter().all(|part| part.location.document == 0) && !schema.is_a_component();
    match export.runtime {
        Some(_) if stands_alone => (Tree::copy(&schema.document().tape, Tape::ROOT), schema.draft),
        _ => (finish::portable(export), Draft::Draft2020),
    }
}

/// Both libraries divide in binary floating point.
pub fn needs_exact_division(export: &Export) -> bool {
    let mut rules = export.schema.subschemas().iter().flat_map(|subschema| &subschema.number);
    export.runtime.is_none() && rules.any(|rule| rule.test == NumberTest::MultipleOf)
}

/// The settings of the `repairer` helper, each as a name and a value. None if the column repairs nothing.
pub fn repairs(export: &Export, file: &mut File, root: &Tree, separator: &str) -> Vec<String> {
    let mut settings = Vec::new();
    if matches!(root, Tree::Scalar(_)) {
        return settings;
    }
    let on = file.value(&Tree::scalar(true));
    settings.extend(export.settings.mode.convert.nulls.then(|| format!("nulls{separator}{on}")));
    settings.extend((export.settings.strips()).then(|| format!("strip{separator}{on}")));
    if !export.settings.conversions().is_empty() {
        settings.push(format!(
            "kinds{separator}{}",
            kind_names(export.settings.conversions(), export.settings.guesses())
        ));
        settings.push(format!(
            "change{separator}{}",
            file.need(if export.settings.guesses() { "guess" } else { "convert" })
        ));
    }
    settings
}
