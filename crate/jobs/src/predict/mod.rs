//! What the real libraries make of a schema.

mod fitness;

pub use fitness::{RuntimeNotes, notes};
