//! The edge's calls for exports and pins.

use wasm_bindgen::prelude::*;

use super::{Core, crossing::{plain, schema_source, typed}};
use crate::{
    Session,
    export::{
        code,
        provider::{self, Provider},
    },
    scenario::Scenario,
    schema::SchemaSource,
};

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = setPins)]
    pub fn set_pins(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Pin[]")] pins: JsValue,
    ) -> Result<(), JsError> {
        self.0.set_pins(typed(pins)?);
        Ok(())
    }

    #[wasm_bindgen(unchecked_return_type = "Pin[]")]
    pub fn repinned(
        &self,
        column: usize,
        #[wasm_bindgen(unchecked_param_type = "PinChange")] change: JsValue,
    ) -> Result<JsValue, JsError> {
        plain(&self.0.repinned(column, typed(change)?))
    }
}

/// For each row of the earlier text, its index in the later one, or -1.
#[wasm_bindgen(js_name = followRows)]
pub fn follow_rows(
    #[wasm_bindgen(unchecked_param_type = "SchemaSource")] source: JsValue,
    before: String,
    after: String,
) -> Result<Vec<i32>, JsError> {
    let source: SchemaSource = schema_source(source)?;
    let [before, after] = [before, after].map(|payloads| {
        let mut session = Session::default();
        session.set_schema(source.clone());
        session.set_payloads(payloads);
        session.advance(usize::MAX);
        session
    });
    Ok(before.rows_in(&after).into_iter().map(|row| row.map_or(-1, |row| row as i32)).collect())
}

/// Null, here and below, if the schema has errors.
#[wasm_bindgen(js_name = checkProvider, unchecked_return_type = "Acceptance | null")]
pub fn check_provider(
    #[wasm_bindgen(unchecked_param_type = "SchemaSource")] source: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Profile")] profile: JsValue,
) -> Result<JsValue, JsError> {
    plain(
        &provider::check(&schema_source(source)?, &typed(profile)?)
            .ok(),
    )
}

#[wasm_bindgen(js_name = convertSchema, unchecked_return_type = "Converted | null")]
pub fn convert_schema(
    #[wasm_bindgen(unchecked_param_type = "SchemaSource")] source: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Profile")] profile: JsValue,
    #[wasm_bindgen(unchecked_param_type = "Form")] form: JsValue,
) -> Result<JsValue, JsError> {
    let (source, profile) =
        (schema_source(source)?, typed(profile)?);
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
    let column = provider::validator_for(&source, column);
    plain(&code::generate(&source, typed(language)?, &column).ok())
}

#[wasm_bindgen(js_name = generateTests, unchecked_return_type = "Code | null")]
pub fn generate_tests(
    scenario: &str,
    #[wasm_bindgen(unchecked_param_type = "Runner")] runner: JsValue,
) -> Result<JsValue, JsError> {
    let runner = typed(runner)?;
    plain(&Scenario::parse(scenario).ok().and_then(|scenario| code::tests(&scenario, runner).ok()))
}
