//! A validator that runs on python-jsonschema.

use ajar_engine::{draft::Draft, schema::Schema};

use super::{
    export::Export,
    file::File,
    portable::{embedded, needs_exact_division, repairs},
    syntax::PYTHON,
    target::{Form, Target},
};

pub static TARGET: Target = Target {
    file_name: "validate.py",
    syntax: &PYTHON,
    library: Some("python-jsonschema"),
    form: Form::Schema(write),
    verdict: Some(|file, parse| {
        format!("lambda text: {parse}({}.loads(text)), jsonschema.ValidationError", file.need("json"))
    }),
};

/// Writes a function that gives back the value to deliver or raises, and returns its name.
fn write(export: &mut Export, file: &mut File) -> String {
    let (root, draft) = embedded(export);
    let [schema, validator, repair, parse] =
        ["SCHEMA", "validator", "repair", "parse"].map(|name| file.name(name));
    let (module, any) = (file.need("jsonschema"), file.need("Any"));
    file.add(&format!("{schema}: {any} = {}", file.value(&root)));
    let number = ["4", "6", "7", "201909", "202012"][draft as usize];
    let mut class = format!("{module}.Draft{number}Validator");
    let mut changes = vec![class.clone()];
    if needs_exact_division(export) {
        changes.push(format!("validators={{\"multipleOf\": {}}}", file.need("multiple_of")));
    }
    if draft != Draft::Draft4
        && (export.settings.mode.strict_integers || export.schema.get(Schema::ROOT).strict_integers)
    {
        changes.push(format!(
            "# Draft 4's types refuse 1.0 for an integer.\ntype_checker={module}.Draft4Validator.TYPE_CHECKER"
        ));
    }
    let mut lines = Vec::new();
    if changes.len() > 1 {
        class = file.name("Validator");
        // The library's stubs leave `extend` untyped.
        lines.push(format!(
            "{class} = {}(Any, jsonschema.validators).extend{}",
            file.need("cast"),
            file.list("(", &changes, ")")
        ));
    }
    lines.push(format!("{validator} = {class}({schema})"));
    let mut settings = repairs(export, file, &root, "=");
    let mut first = String::new();
    if !settings.is_empty() {
        settings.insert(0, validator.clone());
        lines.push(format!("{repair} = {}{}", file.need("repairer"), file.list("(", &settings, ")")));
        first = format!("    value = {repair}(value)\n");
    }
    file.add(&lines.join("\n"));
    file.add(&format!(
        "def {parse}(value: Any) -> Any:\n    \"\"\"Gives back the value for the handler, or raises ValidationError.\"\"\"\n\
         {first}    {validator}.validate(value)\n    return value"
    ));
    parse
}
