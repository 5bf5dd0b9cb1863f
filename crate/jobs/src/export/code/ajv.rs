//! A validator that runs on Ajv.

use ajar_engine::{
    draft::Draft,
    schema::{SchemaId, Subschema},
};

use super::{
    CodeLossKind,
    export::Export,
    file::File,
    portable::{embedded, needs_exact_division, repairs},
    syntax::TYPESCRIPT,
    target::{Form, Target},
};
use crate::predict::ExtraKeys;

pub static TARGET: Target = Target {
    file_name: "validate.ts",
    syntax: &TYPESCRIPT,
    library: Some("ajv"),
    form: Form::Schema(write),
    verdict: Some(|_, passes| passes.to_owned()),
};

/// Writes a function that gives back the value to deliver or throws, and returns an expression that says whether
/// `value` passes.
fn write(export: &mut Export, file: &mut File) -> String {
    let (root, draft) = embedded(export);
    let [schema, ajv, validate, repair, parse] =
        ["schema", "ajv", "validate", "repair", "parse"].map(|name| file.name(name));
    let public = file.export();
    file.add(&format!("{public}const {schema} = {};", file.value(&root)));
    let class = file.need(match draft {
        Draft::Draft2020 => "Ajv2020",
        Draft::Draft2019 => "Ajv2019",
        _ => "Ajv",
    });
    let options = match export.runtime {
        None => ", ownProperties: true, validateFormats: false",
        Some(runtime) if runtime.converts => ", coerceTypes: true",
        Some(runtime) if runtime.extra_keys == ExtraKeys::Drop => ", removeAdditional: \"all\"",
        Some(_) => "",
    };
    let mut lines =
        vec![format!("const {ajv} = new {class}({{ strict: false, allErrors: true{options} }});")];
    let all = export.schema.subschemas();
    let has_patterns =
        all.iter().any(|part| part.object.as_ref().is_some_and(|rules| !rules.patterns.is_empty()));
    let has_branches = all.iter().flat_map(|part| &part.in_place).any(|rule| !rule.always_applies());
    let is_listed = export.losses.iter().any(|loss| matches!(loss.kind, CodeLossKind::Unevaluated { .. }));
    if export.runtime.is_none() && has_patterns && has_branches && !is_listed {
        match all.iter().position(Subschema::has_unevaluated) {
            Some(id) => export.lose(id as SchemaId, "", CodeLossKind::Unevaluated { keyword: "unevaluatedProperties" }),
            None => lines.push(format!(
                "// Tracking evaluated keys can make Ajv throw where `patternProperties` follows a branch.\n{ajv}.opts.unevaluated = false;"
            )),
        }
    }
    if needs_exact_division(export) {
        lines.push(format!(
            "{ajv}.removeKeyword(\"multipleOf\").addKeyword({{\n  keyword: \"multipleOf\",\n  type: \"number\",\n  \
             validate: (divisor: number, value: number) => {}(value, divisor),\n}});",
            file.need("isMultiple")
        ));
    }
    let settings = repairs(export, file, &root, ": ");
    if !settings.is_empty() {
        let helper = file.need("repairer");
        lines
            .push(format!("const {repair} = {helper}({ajv}, {schema}, {});", file.list("{", &settings, "}")));
    }
    let value = if settings.is_empty() { "value".to_owned() } else { format!("{repair}(value)") };
    // Beside a repair, the bare validator would give other verdicts than the column.
    lines.push(format!(
        "{}const {validate} = {ajv}.compile({schema});",
        if settings.is_empty() { public } else { "" }
    ));
    file.add(&lines.join("\n"));
    if file.is_module {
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
