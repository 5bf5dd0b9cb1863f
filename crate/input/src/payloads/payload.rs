//! What a record gives: payloads, or a reason why it gives none.

use ajar_engine::{
    json::{NodeId, Span, SyntaxError, Tape},
    mode::{Mode, Types},
    report::{Hint, Problem, plain_data},
};

use crate::routes::Callee;

#[derive(Clone, Debug)]
pub struct Payload {
    pub span: Span,
    pub target: Target,
    pub content: Content,
    /// The `custom_id` of its row in a batch, or else the id of its call.
    pub id: Option<String>,
    /// The start of the text that the model sent, where that is not a value.
    pub sent: Option<String>,
    pub malformed: Option<Box<Malformed>>,
}

/// Which schema a payload is for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Picked,
    /// The schema for an answer's text.
    Output,
    Call(Callee),
}

#[derive(Clone, Debug)]
pub enum Content {
    Value(NodeId),
    Unreadable(SyntaxError),
    /// There is nothing to judge, and this is why.
    Nothing(Box<Problem>, Option<Box<Hint>>),
}

/// A known way of getting a call wrong.
#[derive(Clone, Debug)]
pub struct Malformed {
    pub how: Hint,
    /// What was meant, for the modes that take it in the place of the content.
    pub meant: Option<NodeId>,
}

plain_data! {
    /// Why a record gives no row. Of several reasons, the last in this list is given.
    #[derive(Copy, PartialOrd, Ord, serde::Deserialize)]
    pub enum Skip { Other, Protocol, UserTurn, ToolResult, Prose, Repeat }
}

impl Payload {
    pub fn new(span: Span, target: Target, content: Content) -> Self {
        Self { span, target, content, id: None, sent: None, malformed: None }
    }

    pub fn of_value(tape: &Tape, node: NodeId, target: Target) -> Self {
        Self::new(tape.node(node).span(), target, Content::Value(node))
    }

    pub fn unjudged(span: Span, problem: Problem) -> Self {
        Self::new(span, Target::Picked, problem.into())
    }

    pub fn callee(&self) -> Option<&Callee> {
        match &self.target {
            Target::Call(callee) => Some(callee),
            _ => None,
        }
    }

    pub fn value(&self) -> Option<NodeId> {
        match self.content {
            Content::Value(node) => Some(node),
            _ => None,
        }
    }
}

impl From<Problem> for Content {
    fn from(problem: Problem) -> Self {
        Self::Nothing(Box::new(problem), None)
    }
}

impl Malformed {
    pub fn new(how: Hint, meant: Option<NodeId>) -> Box<Self> {
        Box::new(Self { how, meant })
    }

    /// Whether a mode judges what was meant.
    pub fn is_recovered_by(&self, mode: &Mode) -> bool {
        match mode.types {
            Types::Loose => true,
            Types::Controlled => mode.convert.json && self.how == Hint::EmptyArguments,
            Types::Strict | Types::Unchecked => false,
        }
    }
}
