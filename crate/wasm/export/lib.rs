//! The module that exports a schema for a provider or as code. It also checks lessons, which can have a provider's
//! column. A function that takes a schema returns null if the schema has errors.
#![cfg(target_arch = "wasm32")]

use ajar_input::workspace::Workspace;
use ajar_jobs::export::{
    code,
    provider::{self, Provider},
};
use ajar_session::{scenario::Scenario, test_file};
use ajar_wasm::{from_js, source_from_js, to_js};
use js_sys::Object;
use wasm_bindgen::prelude::*;

/// Makes the copies that the table's provider columns judge with. It reads the schema's text once for all its tools.
#[wasm_bindgen]
pub struct ProviderCopier {
    workspace: Workspace,
}

#[wasm_bindgen]
impl ProviderCopier {
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "Data.SchemaSource")] source: &Object,
    ) -> Result<Self, JsValue> {
        Ok(Self { workspace: Workspace::open(&source_from_js(source)?) })
    }

    /// The copy of one tool's schema as JSON text, or undefined if the provider can have none.
    pub fn copy(
        &self,
        tool: usize,
        #[wasm_bindgen(unchecked_param_type = "Data.Profile")] profile: JsValue,
    ) -> Result<Option<String>, JsValue> {
        let profile = from_js(profile)?;
        let schema = self.workspace.compile(tool, None).ok();
        Ok(schema.and_then(|schema| {
            provider::copy_text(&schema, &profile, self.workspace.text.tools[tool].is_output)
        }))
    }
}

#[wasm_bindgen(js_name = checkProvider, unchecked_return_type = "Data.Acceptance | null")]
pub fn check_provider(
    #[wasm_bindgen(unchecked_param_type = "Data.SchemaSource")] source: &Object,
    #[wasm_bindgen(unchecked_param_type = "Data.Profile")] profile: JsValue,
) -> Result<JsValue, JsValue> {
    to_js(&provider::check(&source_from_js(source)?, &from_js(profile)?).ok())
}

#[wasm_bindgen(js_name = convertSchema, unchecked_return_type = "Data.Converted | null")]
pub fn convert_schema(
    #[wasm_bindgen(unchecked_param_type = "Data.SchemaSource")] source: &Object,
    #[wasm_bindgen(unchecked_param_type = "Data.Profile")] profile: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Data.Form")] form: JsValue,
) -> Result<JsValue, JsValue> {
    let (source, profile) = (source_from_js(source)?, from_js(profile)?);
    to_js(&provider::convert(&source, &profile, from_js(form)?, false).ok())
}

#[wasm_bindgen(js_name = ruleSheet, unchecked_return_type = "Data.RuleSheet")]
pub fn rule_sheet(
    #[wasm_bindgen(unchecked_param_type = "Data.Provider")] provider: JsValue,
) -> Result<JsValue, JsValue> {
    to_js(&from_js::<Provider>(provider)?.rule_sheet())
}

#[wasm_bindgen(js_name = generateCode, unchecked_return_type = "Data.Code | null")]
pub fn generate_code(
    #[wasm_bindgen(unchecked_param_type = "Data.SchemaSource")] source: &Object,
    #[wasm_bindgen(unchecked_param_type = "Data.Language")] language: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Data.Column")] column: JsValue,
) -> Result<JsValue, JsValue> {
    let (source, column) = (source_from_js(source)?, from_js(column)?);
    to_js(&code::generate(&source, from_js(language)?, &column).ok())
}

#[wasm_bindgen(js_name = generateTests, unchecked_return_type = "Data.Code | null")]
pub fn generate_tests(
    scenario: &str,
    #[wasm_bindgen(unchecked_param_type = "Data.Runner")] runner: JsValue,
) -> Result<JsValue, JsValue> {
    let runner = from_js(runner)?;
    to_js(&Scenario::parse(scenario).ok().and_then(|scenario| test_file::generate(&scenario, runner).ok()))
}

/// Null once the scenario meets its lesson's goal.
#[wasm_bindgen(js_name = checkLesson, unchecked_return_type = "Data.Miss | null")]
pub fn check_lesson(json: &str) -> Result<JsValue, JsValue> {
    let scenario: Scenario = serde_json::from_str(json).map_err(JsError::from)?;
    let goal = scenario.lesson.as_ref().and_then(|lesson| lesson.goal.as_ref());
    to_js(&goal.and_then(|goal| goal.check(&scenario).err()))
}
