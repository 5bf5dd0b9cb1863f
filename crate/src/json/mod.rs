//! The engine's tapes, with values that Ajar makes and changes that it proposes to a text.

mod patch;
mod tree;

pub use ajar_engine::json::*;
pub use patch::{Patch, spliced};
pub use tree::Tree;
