//! What the page's wasm modules share: passing values to and from JavaScript, the allocator and the panic hook.
//!
//! Each folder beside this library is one module. They are the only part of the core that knows JavaScript.
#![cfg(target_arch = "wasm32")]

use ajar_input::workspace::SchemaSource;
use js_sys::{Function, Math, Object, Reflect, Uint8Array};
use serde::{Serialize, de::DeserializeOwned};
use serde_wasm_bindgen::Serializer;
use wasm_bindgen::prelude::*;
use web_sys::TextEncoder;

/// Compiling a schema makes many small allocations, which this allocator serves faster than the standard one.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// The modules' signatures name the types that `ajar-wasm-types` declares.
#[wasm_bindgen(typescript_custom_section)]
const IMPORT_TYPES: &str = r#"import type * as Data from "./data.js";"#;

#[wasm_bindgen(start, private)]
fn start() {
    console_error_panic_hook::set_once();
    // Wasm has no randomness of its own. A double in 0..1 has 52 random bits.
    ajar_engine::json::seed_key_hash(Math::random().to_bits());
}

/// A value as plain JavaScript data: a map becomes an object, and `None` becomes null.
///
/// The value must hold no map whose keys are the user's, since setting `__proto__` on an object adds no key.
pub fn to_js(value: &impl Serialize) -> Result<JsValue, JsValue> {
    Ok(value.serialize(&Serializer::json_compatible())?)
}

/// Half of a surrogate pair in any of the value's strings becomes U+FFFD.
pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T, JsValue> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

/// As [`from_js`], but faster for the schema's text, which may be megabytes long.
pub fn source_from_js(source: &Object) -> Result<SchemaSource, JsValue> {
    let key = JsValue::from_str("schema");
    let without_text = Object::assign(&Object::new(), source);
    Reflect::set(&without_text, &key, &JsValue::from_str(""))?;
    Ok(SchemaSource { schema: long_string(&Reflect::get(source, &key)?)?, ..from_js(without_text.into())? })
}

/// Has the browser encode a string, since `wasm-bindgen`'s own conversion copies it one character at a time.
fn long_string(string: &JsValue) -> Result<String, JsValue> {
    let encoder = TextEncoder::new()?;
    // The method in `web-sys` takes a Rust string, which is what is being made here.
    let encode: Function = Reflect::get(&encoder, &JsValue::from_str("encode"))?.dyn_into()?;
    let utf8 = encode.call1(&encoder, string)?.dyn_into::<Uint8Array>()?.to_vec();
    Ok(as_text(&utf8)?.to_owned())
}

/// Checks that bytes are UTF-8, which the standard library does several times more slowly in wasm.
pub fn as_text(utf8: &[u8]) -> Result<&str, JsError> {
    Ok(simdutf8::basic::from_utf8(utf8)?)
}
