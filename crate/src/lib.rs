//! Ajar shows what a JSON Schema lets through.
//!
//! [`ajar_engine`] judges a payload. Here, [`Session`] drives it over a table of payloads and [`column`]s, for the
//! page and the command alike, and the other modules read texts, explain verdicts, and audit, close and export a schema. Nothing here does I/O or words
//! a message.

pub mod audit;
pub mod close;
pub mod column;
pub mod complete;
mod explain;
pub mod export;
pub mod handler;
pub mod inventory;
pub mod json;
pub mod lesson;
mod objects;
pub mod read;
pub mod runtime;
mod sample;
pub mod scenario;
pub mod schema;
mod session;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use ajar_engine::report;
use ajar_engine::{closing, double, eval, format, judge, sort};
pub use session::{Detail, MAX_PAYLOAD_BYTES, PinChange, PinTotals, Session, Summary};
