//! The edge: the only part of the core that knows JavaScript. Text goes in and plain data comes out.

#![cfg(target_arch = "wasm32")]

mod crossing;
mod link;
mod table;
mod tools;

use wasm_bindgen::prelude::*;

/// Compiling a schema makes many small allocations, which this serves faster than the standard one.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
