//! JSON text as a flat tape of nodes that remember where they came from.

mod build;
mod cursor;
mod edit;
mod equal;
mod fill;
mod graft;
mod keys;
mod node;
mod number;
mod parse;
mod pointer;
mod position;
mod rows;
mod scan;
mod source;
mod stops;
mod syntax;
mod tape;
mod text;
mod write;

pub use build::Builder;
pub use cursor::Cursor;
pub use edit::Edit;
pub use equal::{equal, fingerprint, first_repeat};
pub use node::{Change, Kind, Node, NodeId, Span};
pub use number::{Decimal, small_integer};
pub use parse::MAX_NESTING;
pub use pointer::{Paths, borrowed_steps, pointer_steps, push_step};
pub use position::{Positions, Range};
pub use rows::{Sieve, broken_row_end, next_row, skip_blank};
pub use source::{Notation, Source};
pub use syntax::{SyntaxCause, SyntaxError};
pub use tape::Tape;
pub use text::{Name, Text};
pub use write::{abridge, quote};
