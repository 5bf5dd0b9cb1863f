//! The browser's `RegExp`, as the ECMA-262 engine behind patterns.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = RegExp)]
    #[derive(Clone, Debug)]
    pub type Engine;

    #[wasm_bindgen(constructor, catch, js_class = "RegExp")]
    fn new(source: &str, flags: &str) -> Result<Engine, Thrown>;

    #[wasm_bindgen(method, js_class = "RegExp")]
    pub fn test(this: &Engine, text: &str) -> bool;

    type Thrown;

    #[wasm_bindgen(method, getter)]
    fn message(this: &Thrown) -> String;
}

impl Engine {
    /// Browsers put the reason last, after a heading and perhaps the pattern.
    pub fn compile(source: &str, flags: &str) -> Result<Self, String> {
        let reason = |error: Thrown| error.message().rsplit(':').next().unwrap_or_default().trim().to_owned();
        Self::new(source, flags).map_err(reason)
    }
}
