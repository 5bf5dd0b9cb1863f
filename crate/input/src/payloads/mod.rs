//! Finds the payloads in a text, which is either a run of them or a log that holds calls and answers.
//!
//! A [`Layout`] says which it is and where its records are. A [`Loader`] reads one record at a time, and finds what is
//! in it. A [`Ledger`] takes that in order, assembles streams, and accounts for every record.

mod append;
mod decode;
mod detect;
mod layout;
mod ledger;
mod lines;
mod loader;
mod log;
mod offer;
mod payload;

pub use decode::decode;
pub use layout::{Form, Layout, Record};
pub use ledger::{Account, Ledger, RowLocation};
pub use lines::last_cut;
pub use loader::Loader;
pub use log::{Stream, wrapping_key};
pub use offer::offer;
pub use payload::{Content, Malformed, Payload, Skip, Target};
