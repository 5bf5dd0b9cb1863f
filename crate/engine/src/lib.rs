//! What a JSON payload passes through on its way to a verdict. It is a crate of its own so that the
//! page's module can have it compiled for speed, and the rest of Ajar for size.
//!
//! Data flows one way: text → [`json`] tapes → a compiled [`schema`] → the evaluator, given a [`mode`]'s policy → a
//! [`report`]. Nothing here does I/O or words a message.

pub mod closing;
pub mod double;
pub mod eval;
pub mod format;
pub mod json;
pub mod judge;
pub mod mode;
pub mod report;
pub mod runtime;
pub mod schema;
pub mod sort;
mod trusted;

/// Compiling a schema makes many small allocations, which this serves faster than the standard one, in less code.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
