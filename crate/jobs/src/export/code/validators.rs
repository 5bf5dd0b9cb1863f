//! Code for the two libraries that run a schema: Ajv and python-jsonschema.

use ajar_engine::{
    json::{Tape, Tree},
    mode::Keys,
    schema::{Draft, NumberTest, Schema, SchemaId},
};

use super::{
    CodeLossKind,
    file::File,
    job::{Job, kind_names},
    portable::portable,
};
use crate::predict::Runtime;

/// The schema to embed and its draft. A runtime's column stands for the schema as it was written.
fn embedded(job: &mut Job) -> (Tree, Draft) {
    let schema = job.schema;
    let stands_alone =
        schema.subschemas().iter().all(|part| part.location.document == 0) && !schema.is_a_component();
    match job.runtime {
        Some(_) if stands_alone => (Tree::copy(&schema.document().tape, Tape::ROOT), schema.draft),
        _ => (portable(job), Draft::Draft2020),
    }
}

/// Both libraries divide in binary floating point.
fn needs_exact_division(job: &Job) -> bool {
    let mut rules = job.schema.subschemas().iter().flat_map(|subschema| &subschema.number);
    job.runtime.is_none() && rules.any(|rule| rule.test == NumberTest::MultipleOf)
}

/// The settings of the `repairer` helper, each as a name and a value. None if the column repairs nothing.
fn repairs(job: &Job, file: &mut File, root: &Tree, separator: &str) -> Vec<String> {
    let mut settings = Vec::new();
    if matches!(root, Tree::Scalar(_)) {
        return settings;
    }
    let on = file.value(&Tree::scalar(true));
    settings.extend(job.mode.convert.nulls.then(|| format!("nulls{separator}{on}")));
    settings.extend((job.mode.keys == Keys::Strip).then(|| format!("strip{separator}{on}")));
    if job.conversions() != 0 {
        settings.push(format!("kinds{separator}{}", kind_names(job.conversions(), job.guesses())));
        settings
            .push(format!("change{separator}{}", file.need(if job.guesses() { "guess" } else { "convert" })));
    }
    settings
}

/// Writes a function that gives back the value to deliver or throws, and returns an expression that says whether
/// `value` passes.
pub fn ajv(job: &mut Job, file: &mut File) -> String {
    let (root, draft) = embedded(job);
    let [schema, ajv, validate, repair, parse] =
        ["schema", "ajv", "validate", "repair", "parse"].map(|name| file.name(name));
    let export = file.export;
    file.add(&format!("{export}const {schema} = {};", file.value(&root)));
    let class = file.need(match draft {
        Draft::Draft2020 => "Ajv2020",
        Draft::Draft2019 => "Ajv2019",
        _ => "Ajv",
    });
    let options = match job.runtime {
        None => ", ownProperties: true, validateFormats: false",
        Some(Runtime::AjvCoerce) => ", coerceTypes: true",
        Some(Runtime::AjvStrip) => ", removeAdditional: \"all\"",
        Some(_) => "",
    };
    let mut lines =
        vec![format!("const {ajv} = new {class}({{ strict: false, allErrors: true{options} }});")];
    let all = job.schema.subschemas();
    let has_patterns =
        all.iter().any(|part| part.object.as_ref().is_some_and(|rules| !rules.patterns.is_empty()));
    let has_branches = all.iter().flat_map(|part| &part.in_place).any(|rule| !rule.always_applies());
    let is_listed = job.losses.iter().any(|loss| matches!(loss.kind, CodeLossKind::Unevaluated { .. }));
    if job.runtime.is_none() && has_patterns && has_branches && !is_listed {
        match all.iter().position(|part| part.unevaluated_items.or(part.unevaluated_properties).is_some()) {
            Some(id) => job.lose(id as SchemaId, "", CodeLossKind::Unevaluated { keyword: "unevaluatedProperties" }),
            None => lines.push(format!(
                "// Tracking evaluated keys can make Ajv throw where `patternProperties` follows a branch.\n{ajv}.opts.unevaluated = false;"
            )),
        }
    }
    if needs_exact_division(job) {
        lines.push(format!(
            "{ajv}.removeKeyword(\"multipleOf\").addKeyword({{\n  keyword: \"multipleOf\",\n  type: \"number\",\n  \
             validate: (divisor: number, value: number) => {}(value, divisor),\n}});",
            file.need("isMultiple")
        ));
    }
    let settings = repairs(job, file, &root, ": ");
    if !settings.is_empty() {
        let helper = file.need("repairer");
        lines
            .push(format!("const {repair} = {helper}({ajv}, {schema}, {});", file.list("{", &settings, "}")));
    }
    let value = if settings.is_empty() { "value".to_owned() } else { format!("{repair}(value)") };
    // Beside a repair, the bare validator would give other verdicts than the column.
    lines.push(format!(
        "{}const {validate} = {ajv}.compile({schema});",
        if settings.is_empty() { export } else { "" }
    ));
    file.add(&lines.join("\n"));
    if !export.is_empty() {
        let (first, checked) = if settings.is_empty() {
            (String::new(), "value")
        } else {
            (format!("  const repaired = {value};\n"), "repaired")
        };
        file.add(&format!(
            "/** Gives back the value for the handler, or throws. */\nexport function {parse}(value: unknown): unknown {{\n\
             {first}  if (!{validate}({checked})) throw new Error({ajv}.errorsText({validate}.errors));\n  return {checked};\n}}"
        ));
    }
    format!("{validate}({value})")
}

/// Writes a function that gives back the value to deliver or raises, and returns its name.
pub fn python_jsonschema(job: &mut Job, file: &mut File) -> String {
    let (root, draft) = embedded(job);
    let [schema, validator, repair, parse] =
        ["SCHEMA", "validator", "repair", "parse"].map(|name| file.name(name));
    let (module, any) = (file.need("jsonschema"), file.need("Any"));
    file.add(&format!("{schema}: {any} = {}", file.value(&root)));
    let number = ["4", "6", "7", "201909", "202012"][draft as usize];
    let mut class = format!("{module}.Draft{number}Validator");
    let mut changes = vec![class.clone()];
    if needs_exact_division(job) {
        changes.push(format!("validators={{\"multipleOf\": {}}}", file.need("multiple_of")));
    }
    if draft != Draft::Draft4 && (job.mode.strict_integers || job.schema.get(Schema::ROOT).strict_integers) {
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
    let mut settings = repairs(job, file, &root, "=");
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
