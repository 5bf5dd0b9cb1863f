//! Finds the payloads in a text: values one after another, and the tool calls in API responses.

mod append;
mod calls;
mod layout;
mod loader;
mod recognise;
mod stop_reason;

pub use calls::{Content, Payload};
pub use layout::{Layout, Record};
pub use loader::Loader;
