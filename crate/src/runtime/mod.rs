//! The engine's libraries, with what is to be said of each before any payload is judged.

mod fitness;

pub use ajar_engine::runtime::*;
pub use fitness::{RuntimeNotes, notes};
