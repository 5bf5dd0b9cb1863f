//! The calls that open a link. The browser inflates it between them, which saves the module an inflater.

use ajar_session::scenario::{MAX_LINK_BYTES, OpenError, Scenario, packed_in};
use wasm_bindgen::prelude::*;

use super::crossing::plain;

#[wasm_bindgen]
pub struct Link(Result<Vec<u8>, OpenError>);

#[wasm_bindgen]
impl Link {
    #[wasm_bindgen(constructor)]
    pub fn new(link: &str) -> Self {
        Self(packed_in(link))
    }

    /// Empty if the link is already known not to open.
    pub fn packed(&self) -> Vec<u8> {
        self.0.clone().unwrap_or_default()
    }

    /// Past this many bytes, there is no need to inflate more.
    pub fn limit() -> usize {
        MAX_LINK_BYTES
    }

    #[wasm_bindgen(unchecked_return_type = "{ Ok: Scenario } | { Err: OpenError }")]
    pub fn open(self, inflated: Option<Vec<u8>>) -> Result<JsValue, JsError> {
        let json = self.0.and(inflated.ok_or(OpenError::DamagedLink));
        plain(&json.and_then(|json| Scenario::from_inflated(&json)))
    }
}
