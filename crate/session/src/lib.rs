//! A [`Session`] judges a table of payloads and columns, for the page and the command alike.

pub mod inventory;
pub mod lesson;
pub mod scenario;
mod table;
pub mod test_file;

pub use table::{
    CopyRequest, Detail, Excerpt, Inspection, MAX_PAYLOAD_BYTES, PinChange, PinTotals, Row, Session,
    SkippedRecord, Summary, Totals,
};
