//! The module that the first table waits for: it opens scenarios and links, judges payloads and explains verdicts.
//!
//! It must link no code that audits, closes, samples or exports. `Session::default` and `Session::run` would bring
//! that in, since they make providers' copies.
#![cfg(target_arch = "wasm32")]

mod session;

use ajar_jobs::complete;
use ajar_session::{
    Session,
    scenario::{OpenError, Scenario},
};
use ajar_wasm::{from_js, source_from_js, to_js};
use js_sys::{JSON, Object};
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_name = completeSchema, unchecked_return_type = "Data.Completion[]")]
pub fn complete_schema(
    before: &str,
    #[wasm_bindgen(unchecked_param_type = "Data.Draft")] draft: JsValue,
) -> Result<JsValue, JsValue> {
    to_js(&complete::in_schema(before, from_js(draft)?))
}

#[wasm_bindgen(js_name = openScenario, unchecked_return_type = "{ Ok: Data.Scenario } | { Err: Data.OpenError }")]
pub fn open_scenario(json: &str) -> Result<JsValue, JsValue> {
    opened_to_js(&Scenario::parse(json))
}

#[wasm_bindgen(js_name = openLink, unchecked_return_type = "{ Ok: Data.Scenario } | { Err: Data.OpenError }")]
pub fn open_link(link: &str) -> Result<JsValue, JsValue> {
    opened_to_js(&Scenario::from_link(link))
}

/// A scenario's maps have the user's keys. `JSON.parse` keeps one such as `__proto__`, which [`to_js`] would lose.
fn opened_to_js(opened: &Result<Scenario, OpenError>) -> Result<JsValue, JsValue> {
    JSON::parse(&serde_json::to_string(opened).map_err(JsError::from)?)
}

/// For each row of the earlier text, its index in the later one, or -1.
#[wasm_bindgen(js_name = followRows)]
pub fn follow_rows(
    #[wasm_bindgen(unchecked_param_type = "Data.SchemaSource")] source: &Object,
    before: String,
    after: String,
) -> Result<Vec<i32>, JsValue> {
    let source = source_from_js(source)?;
    let [before, after] = [before, after].map(|payloads| {
        let mut session = Session::with_copy_maker(|_| None);
        session.set_schema(source.clone());
        session.set_payloads(payloads);
        session.advance(usize::MAX);
        session
    });
    Ok(before.rows_in(&after).into_iter().map(|row| row.map_or(-1, |row| row as i32)).collect())
}

/// The payloads' text with more payloads added, in its own notation.
#[wasm_bindgen(js_name = withPayloads)]
pub fn with_payloads(
    #[wasm_bindgen(unchecked_param_type = "Data.SchemaSource")] source: &Object,
    text: String,
    more: Vec<String>,
) -> Result<Option<String>, JsValue> {
    let mut session = Session::with_copy_maker(|_| None);
    session.set_schema(source_from_js(source)?);
    session.set_payloads(text);
    Ok(session.with_payloads(&more))
}
