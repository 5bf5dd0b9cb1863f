//! The edge's calls for a file that is too large to pass, or to show, in one piece.

use ajar_engine::json::Source;
use wasm_bindgen::prelude::*;

use super::{Core, plain};

/// A text on its way in. It is held once, here, and never whole in JavaScript.
#[wasm_bindgen]
pub struct Upload(Vec<u8>);

#[wasm_bindgen]
impl Upload {
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: usize) -> Self {
        Self(Vec::with_capacity(bytes + Source::PADDING))
    }

    pub fn push(&mut self, utf8: &[u8]) {
        self.0.extend_from_slice(utf8);
    }
}

#[wasm_bindgen]
impl Core {
    #[wasm_bindgen(js_name = takePayloads)]
    pub fn take_payloads(&mut self, upload: Upload) -> Result<(), JsError> {
        self.set_payloads(upload.0)
    }

    #[wasm_bindgen(unchecked_return_type = "Excerpt")]
    pub fn excerpt(&self, row: usize) -> Result<JsValue, JsError> {
        plain(&self.0.excerpt(row))
    }
}
