//! What people bring: texts in several notations, and the schemas, tools and calls in them.

pub mod read;
pub mod source;
