//! Ajar shows what a JSON Schema lets through.
//!
//! Data flows one way: text → [`json`] tapes → a compiled [`schema`] → the evaluator, given a
//! [`column`]'s policy → a [`report`]. [`Session`] drives it all, for the page and the command alike.
//! Nothing here does I/O or words a message.

pub mod audit;
pub mod close;
mod closing;
pub mod column;
pub mod complete;
mod eval;
mod explain;
pub mod export;
mod format;
pub mod handler;
pub mod inventory;
pub mod json;
mod judge;
pub mod lesson;
mod objects;
pub mod read;
pub mod report;
pub mod runtime;
mod sample;
pub mod scenario;
pub mod schema;
mod session;
mod sort;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use session::{Detail, MAX_PAYLOAD_BYTES, PinChange, PinTotals, Session};
