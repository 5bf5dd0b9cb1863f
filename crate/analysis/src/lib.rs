//! What can be said of a schema without a payload: its types, its objects and their leaks, and payloads that show them.

pub mod graph;
pub mod model;
pub mod objects;
pub mod sample;
