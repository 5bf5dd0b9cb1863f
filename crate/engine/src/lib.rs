//! The path from JSON text to a verdict.
//!
//! Data flows one way: text → [`json`] tapes → a compiled [`schema`] → the evaluator, given a [`mode`]'s policy →
//! [`issues`] in a [`report`]. Nothing here does I/O or words a message.

pub mod closing;
pub mod double;
pub mod draft;
pub mod eval;
pub mod format;
pub mod issues;
pub mod json;
pub mod judge;
pub mod meta;
pub mod mode;
pub mod pattern;
pub mod report;
pub mod schema;
