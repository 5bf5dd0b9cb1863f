//! JSON text as a flat tape of nodes that remember where they came from.

mod build;
mod equal;
mod fill;
mod graft;
mod keys;
mod number;
mod parse;
mod patch;
mod pointer;
mod position;
mod rows;
mod scan;
mod source;
mod stops;
mod syntax;
mod tape;
mod text;
mod tree;
mod write;

pub use build::Builder;
pub use equal::{equal, fingerprint, first_repeat};
pub use number::{Decimal, small_integer};
pub use parse::MAX_NESTING;
pub use patch::{Patch, spliced};
pub use pointer::{Paths, borrowed_steps, pointer_steps, push_step};
pub use position::{Positions, Range};
pub use rows::{Sieve, broken_row_end, next_row, skip_blank};
pub use source::{Notation, Source};
pub use syntax::{SyntaxCause, SyntaxError};
pub use tape::{Change, Cursor, Edit, Kind, Node, NodeId, Span, Tape};
pub use text::{Name, Text};
pub use tree::Tree;
pub use write::{abridge, quote};
