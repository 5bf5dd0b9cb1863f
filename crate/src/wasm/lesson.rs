//! The edge of lessons.

use wasm_bindgen::prelude::*;

use super::plain;
use crate::scenario::Scenario;

/// Null once the scenario meets its lesson's goal.
#[wasm_bindgen(js_name = checkLesson, unchecked_return_type = "Miss | null")]
pub fn check_lesson(json: &str) -> Result<JsValue, JsError> {
    let scenario: Scenario = serde_json::from_str(json)?;
    let goal = scenario.lesson.as_ref().and_then(|lesson| lesson.goal.as_ref());
    plain(&goal.and_then(|goal| goal.check(&scenario).err()))
}
