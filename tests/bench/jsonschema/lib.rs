//! The `jsonschema` crate, on a `serde_json::Value` per line or on each line's text where it lies.

use jsonschema::json::JsonText;
use wasm_bindgen::prelude::*;

type Test = Box<dyn Fn(&[u8]) -> bool>;

#[wasm_bindgen]
pub struct Peer(Test);

#[wasm_bindgen]
impl Peer {
    #[wasm_bindgen(constructor)]
    pub fn new(schema: &str, in_place: bool) -> Result<Peer, JsError> {
        let schema = serde_json::from_str(schema)?;
        Ok(Self(if in_place {
            let validator =
                jsonschema::options_for::<JsonText>().should_validate_formats(false).build(&schema)?;
            Box::new(move |line| JsonText::parse(line).is_ok_and(|value| validator.is_valid(value.root())))
        } else {
            let validator = jsonschema::options().should_validate_formats(false).build(&schema)?;
            Box::new(move |line| serde_json::from_slice(line).is_ok_and(|value| validator.is_valid(&value)))
        }))
    }

    /// One byte per line that is not blank: 1 where it is valid.
    pub fn passes(&self, lines: &[u8]) -> Vec<u8> {
        let mut start = 0;
        memchr::memchr_iter(b'\n', lines)
            .chain([lines.len()])
            .map(|end| &lines[std::mem::replace(&mut start, end + 1)..end])
            .filter(|line| !line.trim_ascii().is_empty())
            .map(|line| u8::from(self.0(line)))
            .collect()
    }
}
