//! The module that audits, closes and edits a schema, and makes payloads that try to break it.
#![cfg(target_arch = "wasm32")]

use ajar_jobs::{audit, close, edit};
use ajar_wasm::{from_js, source_from_js, to_js};
use js_sys::Object;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(unchecked_return_type = "Data.Audit")]
pub fn audit(
    #[wasm_bindgen(unchecked_param_type = "Data.SchemaSource")] source: &Object,
) -> Result<JsValue, JsValue> {
    to_js(&audit::audit(&source_from_js(source)?))
}

/// Null if the schema has errors.
#[wasm_bindgen(js_name = closeSchema, unchecked_return_type = "Data.Closed | null")]
pub fn close_schema(
    #[wasm_bindgen(unchecked_param_type = "Data.SchemaSource")] source: &Object,
    only: Option<usize>,
) -> Result<JsValue, JsValue> {
    to_js(&close::close_schema(&source_from_js(source)?, only).ok())
}

/// The text that the patch is for, once it is applied, or why it was not.
#[wasm_bindgen(js_name = applyPatch, unchecked_return_type = "{ Ok: string } | { Err: Data.Refusal }")]
pub fn apply_patch(
    #[wasm_bindgen(unchecked_param_type = "Data.SchemaSource")] source: &Object,
    #[wasm_bindgen(unchecked_param_type = "Data.Patch")] patch: JsValue,
) -> Result<JsValue, JsValue> {
    to_js(&edit::apply_to_source(&source_from_js(source)?, &from_js(patch)?))
}

#[wasm_bindgen(js_name = tryToBreak, unchecked_return_type = "Data.Attempt[]")]
pub fn try_to_break(
    #[wasm_bindgen(unchecked_param_type = "Data.SchemaSource")] source: &Object,
) -> Result<JsValue, JsValue> {
    to_js(&audit::try_to_break(&source_from_js(source)?).unwrap_or_default())
}
