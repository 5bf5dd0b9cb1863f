//! What people bring: texts in several notations, and the schemas, tools and calls in them.
//!
//! Everything is read onto the same tape as JSON, with spans in the text as it was typed. Nothing is repaired: a
//! payload that starts like JSON and is not JSON stays unreadable.

mod notation;
pub mod payloads;
pub mod reading;
pub mod routes;
pub mod schemas;
pub mod workspace;
