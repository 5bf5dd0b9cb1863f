//! Finds the calls and answers in one record of a log, by their shapes and at any depth.
//!
//! Start at `search.rs`, which goes through a record and asks the other files about each object. No envelope is known
//! by name: whatever is not a known shape is looked into.

mod answer;
mod arguments;
mod attributes;
mod call;
mod ending;
mod fields;
mod found;
mod loose;
mod mentions;
mod nest;
mod pointers;
mod repeats;
mod search;
mod shapeless;
mod stream;
mod unsearched;
mod written;

pub use arguments::wrapping_key;
pub use fields::{is_envelope_key, is_stamped};
pub use found::{Found, Sighting, Whole};
pub use repeats::Repeats;
pub use search::Search;
pub use shapeless::{bare_payload, in_text_line};
pub use stream::{Assembler, Stream};
pub use unsearched::is_a_reply;
