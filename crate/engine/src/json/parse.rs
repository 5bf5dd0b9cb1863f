//! Reads JSON onto a tape. [`TokenReader`] finds the tokens. `jiter` checks the unusual ones, undoes escapes, and
//! finds every error.

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use super::{
    Kind, Node, NodeId, Source, Span, SyntaxError, Tape, Text,
    node::Storage,
    number::is_within_limits,
    rows::skip_blank,
    tokens::{Progress, TokenReader},
};

/// The deepest nesting of arrays and objects that is read.
pub const MAX_NESTING: usize = 200;

impl Tape {
    /// Reads the whole source as one value.
    #[inline]
    pub fn read_document(&mut self) -> Result<(), SyntaxError> {
        self.read_exactly(Span::new(skip_blank(&self.source, 0), self.source.len()))
    }

    /// Reads `span` of the source as one value.
    #[inline]
    pub fn read_exactly(&mut self, span: Span) -> Result<(), SyntaxError> {
        self.read_or_stop(span).map_err(|rest| match rest {
            Some(rest) => SyntaxError::after_value(&self.source, rest),
            None => SyntaxError::diagnose(&self.source, span, &first_error(&self.source, span)),
        })
    }

    /// The same, without the cost of a diagnosis. If the value is valid, the error is where the text after it starts.
    pub(crate) fn read_or_stop(&mut self, span: Span) -> Result<(), Option<usize>> {
        // The usual ratio spares a document most of its growing.
        self.nodes.reserve((span.bytes().len() / 12).min(1 << 16).saturating_sub(self.nodes.len()));
        let end = self.read_value(span).ok_or(None)?;
        match skip_blank(&self.source[..span.end as usize], end) {
            rest if rest < span.end as usize => Err(Some(rest)),
            _ => Ok(()),
        }
    }

    /// Reads `span` of `blanked`, which is the source with some of it turned to spaces.
    #[inline]
    pub fn read_in_place_of(&mut self, blanked: String, span: Span) -> Result<(), SyntaxError> {
        let source = std::mem::replace(&mut self.source, blanked.into());
        let outcome = self.read_exactly(span);
        self.source = source;
        outcome
    }

    /// Replaces the tape's content with the value at the start of `span`, and returns where it ends.
    pub fn read_value(&mut self, span: Span) -> Option<usize> {
        self.clear();
        self.token_reader
            .get_or_insert_with(TokenReader::new)
            .start((span.start as usize).min(self.source.padded().len() - Source::PADDING));
        let (end, has_flagged_nodes) = loop {
            let reader = self.token_reader.as_mut()?;
            match reader.resume(&self.source, &mut self.nodes)? {
                Progress::NeedsRoom => self.make_room(),
                Progress::Done => {
                    self.count = reader.node_count as usize;
                    break (reader.at, reader.has_flagged_nodes);
                }
            }
        };
        if end > span.end as usize || (has_flagged_nodes && self.finish_flagged_nodes().is_none()) {
            self.clear();
            return None;
        }
        Some(end)
    }

    /// Checks each flagged node, and hides the keys that turn out to be repeats. Nothing if one is not JSON.
    fn finish_flagged_nodes(&mut self) -> Option<()> {
        // It goes from the end, so that a key's escapes are undone before its object compares it. `suspects` are the keys
        // that may be repeats. Each belongs to the nearest object that starts before it and ends after it.
        let (mut suspects, mut id) = (Vec::new(), self.count);
        while let Some(marked) = self.nodes[..id].iter().rposition(|node| {
            node.hidden
                || node.storage == Storage::Unchecked
                || (node.kind == Kind::Object && suspects.last().is_some_and(|&key| node.link > key))
        }) {
            id = marked;
            let Node { kind, storage, hidden, link, .. } = self.nodes[id];
            if storage == Storage::Unchecked {
                self.check_with_jiter(id)?;
            }
            if hidden {
                self.nodes[id].hidden = false;
                suspects.push(id as NodeId);
            } else if kind == Kind::Object {
                let own = suspects.partition_point(|&key| key >= link);
                self.hide_repeats(id as NodeId, &suspects[own..]);
                suspects.truncate(own);
            }
        }
        if !self.repeated.is_empty() {
            self.repeated.sort_unstable();
        }
        Some(())
    }

    #[cold]
    fn check_with_jiter(&mut self, id: usize) -> Option<()> {
        let node = &mut self.nodes[id];
        let mut jiter = Jiter::new(&self.source.as_bytes()[node.span().bytes()]);
        if node.kind != Kind::String {
            node.storage = Storage::Source;
            return skip(&mut jiter, 0).ok();
        }
        let content = jiter.known_str().ok()?;
        node.kept_span = node.span();
        (node.storage, node.first, node.len) =
            (Storage::Buffer, self.buffer.len() as u32, content.len() as u32);
        self.buffer.push_str(content);
        if node.hidden {
            node.link = Text::from(content).hash();
        }
        Some(())
    }
}

/// What a string that is known to be valid holds.
pub(super) fn unescaped(quoted: &str) -> Box<str> {
    Jiter::new(quoted.as_bytes()).known_str().expect("its escapes were checked").into()
}

/// Why the value at the start of `span` cannot be read. The index counts from the start of the source.
#[cold]
fn first_error(source: &str, span: Span) -> JiterError {
    // What `jiter` accepts here is a number that runs on past the span.
    let cut_short = JiterError {
        error_type: JiterErrorType::JsonError(JsonErrorType::EofWhileParsingValue),
        index: span.bytes().len(),
    };
    let error = skip(&mut Jiter::new(&source.as_bytes()[span.bytes()]), 0).err().unwrap_or(cut_short);
    JiterError { index: span.start as usize + error.index, ..error }
}

/// Goes through a value as far as it is JSON, and within the limits.
fn skip(jiter: &mut Jiter, depth: usize) -> Result<(), JiterError> {
    let error = |error, index| Err(JiterError { error_type: JiterErrorType::JsonError(error), index });
    let (peek, start) = (jiter.peek()?, jiter.current_index());
    match peek {
        Peek::Array | Peek::Object if depth == MAX_NESTING => {
            return error(JsonErrorType::RecursionLimitExceeded, start);
        }
        Peek::Array => {
            let mut has_more = jiter.known_array()?.is_some();
            while has_more {
                skip(jiter, depth + 1)?;
                has_more = jiter.array_step()?.is_some();
            }
        }
        Peek::Object => {
            let mut has_more = jiter.known_object()?.is_some();
            while has_more {
                skip(jiter, depth + 1)?;
                has_more = jiter.next_key()?.is_some();
            }
        }
        Peek::String => drop(jiter.known_str()?),
        _ => {
            jiter.known_skip(peek)?;
            if !is_within_limits(jiter.slice_to_current(start)) {
                return error(JsonErrorType::NumberOutOfRange, jiter.current_index());
            }
        }
    }
    Ok(())
}
