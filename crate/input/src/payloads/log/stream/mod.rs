//! Streamed responses. `chunks` and `gemini` turn each API's chunks into the same few events, and the [`Assembler`]
//! applies those to streams. A stream that has ended is loaded like any other record.

mod assembler;
mod chunks;
mod gemini;
mod load;

use ajar_engine::json::{NodeId, Span, Tape};

use super::{ending::Ending, nest::Segment};
use crate::routes::Callee;

pub use assembler::Assembler;
pub use chunks::in_framing;
pub use gemini::PossibleChunk;

/// The ways of streaming. Chunks of two families never belong to one stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    Chat,
    Responses,
    /// Anthropic's, Bedrock's and Gemini's Interactions: numbered blocks, one stream after another.
    Blocks,
    Gemini,
    AiSdk,
}

pub struct Event {
    family: Family,
    /// The stream's id. Without one, it is the family's latest.
    stream: Option<String>,
    change: Update,
}

enum Update {
    /// A new stream starts, and an open one with its id was cut.
    Begin,
    /// The stream starts, unless it is open already.
    Open,
    Part(PartUpdate),
    /// The stream ends, as it should if there is no reason.
    End(Option<Ending>),
    /// It ends with the whole response, which has its text again.
    Superseded,
    /// The connection says that it is done, which ends the family's stream if only one is open.
    Done,
}

#[derive(Default)]
struct PartUpdate {
    /// Which of the stream's parts it is.
    index: String,
    /// The id by which later chunks may name the part, in whichever stream it is.
    id: Option<String>,
    /// What the part is, if the chunk says.
    kind: Option<PartKind>,
    fragment: Option<Fragment>,
    /// The fragment is all of the part's text so far.
    is_whole: bool,
    /// The part is complete.
    closes: bool,
    /// It applies only to a stream that is open.
    only_continues: bool,
}

#[derive(Clone, PartialEq)]
enum PartKind {
    Call {
        callee: Callee,
        id: Option<String>,
    },
    Text,
    Refusal,
    /// Thinking, commentary, a tool that the API runs itself, or a call that has since come whole.
    Ignored,
}

#[derive(Clone)]
struct Fragment {
    text: String,
    /// Where its string is typed.
    span: Span,
    /// For a value that is streamed by its path, that path, and whether the text is a string's content and not JSON.
    value_at: Option<(Vec<Segment>, bool)>,
}

/// One response, put together from its chunks.
pub struct Stream {
    pub first_chunk: Span,
    last_chunk: Span,
    parts: Vec<Part>,
    /// The part that was added to last.
    latest: usize,
    ending: Option<Ending>,
    /// It ended with the whole response, which is a record of its own.
    is_superseded: bool,
}

struct Part {
    /// Nothing if the chunk that says so is not in the text.
    kind: Option<PartKind>,
    /// The chunk that it starts in.
    span: Span,
    fragments: Vec<Fragment>,
    is_closed: bool,
}

impl Fragment {
    /// Nothing unless the node is a string with something in it.
    fn of(tape: &Tape, node: Option<NodeId>) -> Option<Self> {
        let text = tape.string(node?).filter(|text| !text.is_empty())?;
        Some(Self { text: text.to_owned(), span: tape.node(node?).span(), value_at: None })
    }
}

impl PartKind {
    fn call(name: Option<&str>, namespace: Option<&str>, id: Option<String>) -> Option<Self> {
        let name = name.filter(|name| !name.is_empty())?.to_owned();
        Some(Self::Call { callee: Callee { name, namespace: namespace.map(str::to_owned) }, id })
    }
}
