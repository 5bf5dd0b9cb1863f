//! A parsed schema text, and places in it.

use std::sync::{Arc, OnceLock};

use crate::{
    json::{NodeId, Paths, Positions, Range, Span, Tape},
    report::{Hint, Problem, SchemaError, SchemaPlace},
};

/// One text: the schema, a referenced schema or a built-in meta-schema.
#[derive(Debug)]
pub struct Document {
    /// The URI it was given under; nothing for the schema itself.
    pub name: Option<String>,
    /// The tool that it is the schema of, where the text has several.
    pub tool: Option<String>,
    pub tape: Tape,
    paths: OnceLock<Paths>,
    /// Shared by the documents of one text.
    pub positions: Arc<Positions>,
}

impl Document {
    pub fn new(name: Option<&str>, text: &str) -> Self {
        let tape = Tape::new(text);
        Self {
            name: name.map(str::to_owned),
            tool: None,
            tape,
            paths: OnceLock::new(),
            positions: Arc::default(),
        }
    }

    pub fn range(&self, span: Span) -> Range {
        self.positions.range(self.tape.source(), span)
    }

    pub fn paths(&self) -> &Paths {
        self.paths.get_or_init(|| Paths::new(&self.tape))
    }

    pub fn place(&self, node: NodeId) -> SchemaPlace {
        let paths = self.paths();
        let (pointer, span) = (paths.pointer(&self.tape, node), paths.headline(&self.tape, node));
        SchemaPlace { resource: self.name.clone(), tool: self.tool.clone(), pointer, range: self.range(span) }
    }

    pub fn error(&self, node: NodeId, problem: Problem, hint: Option<Hint>) -> SchemaError {
        SchemaError { place: self.place(node), problem, hint }
    }

    /// An error in the text itself, before there are nodes to point at.
    pub fn text_error(&self, span: Span, problem: Problem) -> SchemaError {
        let place = SchemaPlace {
            resource: self.name.clone(),
            tool: None,
            pointer: String::new(),
            range: self.range(span),
        };
        SchemaError { place, problem, hint: None }
    }
}
