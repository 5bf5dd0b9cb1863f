//! The calls that audit, close, export and check lessons.

use ajar_jobs::{
    audit,
    export::{
        code,
        provider::{self, Provider},
    },
};
use ajar_session::{Session, scenario::Scenario};
use wasm_bindgen::prelude::*;

use super::crossing::{plain, schema_source, typed};

#[wasm_bindgen(unchecked_return_type = "Audit")]
pub fn audit(
    #[wasm_bindgen(unchecked_param_type = "SchemaSource")] source: JsValue,
) -> Result<JsValue, JsError> {
    plain(&audit::audit(&schema_source(source)?))
}

/// Null if the schema has errors.
#[wasm_bindgen(js_name = closeSchema, unchecked_return_type = "Closed | null")]
pub fn close_schema(
    #[wasm_bindgen(unchecked_param_type = "SchemaSource")] source: JsValue,
    only: Option<usize>,
) -> Result<JsValue, JsError> {
    plain(&audit::close_schema(&schema_source(source)?, only).ok())
}

#[wasm_bindgen(js_name = tryToBreak, unchecked_return_type = "Attempt[]")]
pub fn try_to_break(
    #[wasm_bindgen(unchecked_param_type = "SchemaSource")] source: JsValue,
) -> Result<JsValue, JsError> {
    plain(&audit::try_to_break(&schema_source(source)?).unwrap_or_default())
}

#[wasm_bindgen(js_name = withPayloads)]
pub fn with_payloads(
    #[wasm_bindgen(unchecked_param_type = "SchemaSource")] source: JsValue,
    text: String,
    more: Vec<String>,
) -> Result<Option<String>, JsError> {
    let mut session = Session::default();
    session.set_schema(schema_source(source)?);
    session.set_payloads(text);
    Ok(session.with_payloads(&more))
}

/// Null, here and below, if the schema has errors.
#[wasm_bindgen(js_name = checkProvider, unchecked_return_type = "Acceptance | null")]
pub fn check_provider(
    #[wasm_bindgen(unchecked_param_type = "SchemaSource")] source: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Profile")] profile: JsValue,
) -> Result<JsValue, JsError> {
    plain(&provider::check(&schema_source(source)?, &typed(profile)?).ok())
}

#[wasm_bindgen(js_name = convertSchema, unchecked_return_type = "Converted | null")]
pub fn convert_schema(
    #[wasm_bindgen(unchecked_param_type = "SchemaSource")] source: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Profile")] profile: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Form")] form: JsValue,
) -> Result<JsValue, JsError> {
    let (source, profile) = (schema_source(source)?, typed(profile)?);
    plain(&provider::convert(&source, &profile, typed(form)?, false).ok())
}

#[wasm_bindgen(js_name = ruleSheet, unchecked_return_type = "RuleSheet")]
pub fn rule_sheet(
    #[wasm_bindgen(unchecked_param_type = "Provider")] provider: JsValue,
) -> Result<JsValue, JsError> {
    plain(&typed::<Provider>(provider)?.rule_sheet())
}

#[wasm_bindgen(js_name = generateCode, unchecked_return_type = "Code | null")]
pub fn generate_code(
    #[wasm_bindgen(unchecked_param_type = "SchemaSource")] source: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Language")] language: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Column")] column: JsValue,
) -> Result<JsValue, JsError> {
    let (source, column) = (schema_source(source)?, typed(column)?);
    plain(&code::generate(&source, typed(language)?, &column).ok())
}

#[wasm_bindgen(js_name = generateTests, unchecked_return_type = "Code | null")]
pub fn generate_tests(
    scenario: &str,
    #[wasm_bindgen(unchecked_param_type = "Runner")] runner: JsValue,
) -> Result<JsValue, JsError> {
    let runner = typed(runner)?;
    plain(
        &Scenario::parse(scenario)
            .ok()
            .and_then(|scenario| ajar_session::test_file::generate(&scenario, runner).ok()),
    )
}

/// Null once the scenario meets its lesson's goal.
#[wasm_bindgen(js_name = checkLesson, unchecked_return_type = "Miss | null")]
pub fn check_lesson(json: &str) -> Result<JsValue, JsError> {
    let scenario: Scenario = serde_json::from_str(json)?;
    let goal = scenario.lesson.as_ref().and_then(|lesson| lesson.goal.as_ref());
    plain(&goal.and_then(|goal| goal.check(&scenario).err()))
}
