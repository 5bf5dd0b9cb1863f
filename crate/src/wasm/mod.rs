//! The edge: the only part of the core that knows JavaScript. Text goes in and plain data comes out.

mod crossing;
mod link;
mod table;
mod tools;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
