//! Values cross between JavaScript and Rust as JSON text: one crossing each, and a key such as `__proto__` stays a key.

use ajar_input::workspace::SchemaSource;
use serde::{Serialize, de::DeserializeOwned};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = JSON)]
    fn parse(text: &str) -> JsValue;

    #[wasm_bindgen(js_namespace = JSON)]
    fn stringify(value: &JsValue) -> Text;

    #[wasm_bindgen(js_namespace = Object)]
    fn assign(target: JsValue, first: &JsValue, second: JsValue) -> JsValue;

    #[wasm_bindgen(js_namespace = Reflect)]
    fn get(object: &JsValue, key: &str) -> Text;

    type TextEncoder;

    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;

    #[wasm_bindgen(method, js_name = encodeInto)]
    fn encode_into(this: &TextEncoder, text: &Text, room: &mut [u8]) -> Progress;

    type Progress;

    #[wasm_bindgen(method, getter)]
    fn read(this: &Progress) -> usize;

    #[wasm_bindgen(method, getter)]
    fn written(this: &Progress) -> usize;

    #[wasm_bindgen(js_name = String)]
    type Text;

    #[wasm_bindgen(method, getter)]
    fn length(this: &Text) -> usize;
}

pub fn plain(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(parse(&serde_json::to_string(value)?))
}

pub fn typed<T: DeserializeOwned>(value: JsValue) -> Result<T, JsError> {
    Ok(serde_json::from_str(&json_of(&value)?)?)
}

/// The schema's text crosses on its own, which saves escaping it and undoing that.
pub fn schema_source(value: JsValue) -> Result<SchemaSource, JsError> {
    let rest = typed(assign(parse("{}"), &value, parse(r#"{"schema":""}"#)))?;
    Ok(SchemaSource { schema: text_of(get(&value, "schema"))?, ..rest })
}

fn checked_text(utf8: Vec<u8>) -> Result<String, JsError> {
    simdutf8::basic::from_utf8(&utf8)?;
    #[expect(unsafe_code, reason = "the standard library's own check is several times slower in wasm")]
    // SAFETY: the line above has checked these bytes.
    Ok(unsafe { String::from_utf8_unchecked(utf8) })
}

/// `wasm-bindgen`'s own conversion copies a character at a time.
fn text_of(string: Text) -> Result<String, JsError> {
    thread_local! {
        static ENCODER: TextEncoder = TextEncoder::new();
    }
    // Most texts are nearly all ASCII. For the others, a UTF-16 unit takes at most three bytes.
    let length = string.length();
    for room in [length + length / 8, 3 * length] {
        let mut utf8 = vec![0; room];
        let progress = ENCODER.with(|encoder| encoder.encode_into(&string, &mut utf8));
        if progress.read() == length {
            utf8.truncate(progress.written());
            return checked_text(utf8);
        }
    }
    unreachable!("the second room is enough")
}

/// Half of a surrogate pair, the only thing that `JSON.stringify` spells `\ud…`, becomes U+FFFD as in any other text.
fn json_of(value: &JsValue) -> Result<String, JsError> {
    let mut json = text_of(stringify(value))?;
    let mut at = 0;
    while let Some(found) = memchr::memchr(b'\\', &json.as_bytes()[at..]) {
        at += found + 2;
        if json[at - 1..].starts_with("ud") {
            json.replace_range(at..at + 4, "fffd");
        }
    }
    Ok(json)
}
