//! Finds the schemas in a text: one that stands alone, the tools of a list or a request, or an OpenAPI document's
//! components.

mod gemini;
mod lookalike;
mod recognise;
mod source_code;
mod text;
mod tools;

pub use recognise::{describes_a_value, looks_like_a_schema, mentions_a_schema, stated_types};
pub use text::{MAX_SCHEMA_BYTES, SchemaText};
pub use tools::{Flavour, Tool, holds_a_schema};
