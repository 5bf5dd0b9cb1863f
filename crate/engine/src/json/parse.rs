//! Reads JSON onto a tape. [`fill`] takes the plain tokens. `jiter` takes escapes and very long numbers, and every error
//! is its finding.

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};

use super::{
    Kind, Node, NodeId, Span, SyntaxError, Tape, Text,
    fill::{KeysSeen, Pause, Progress, fill},
    number::exponent_fits,
    padded::Tail,
    rows::skip_blank,
    tape::Home,
};

/// The deepest nesting of arrays and objects that is read.
pub const MAX_NESTING: usize = 200;

/// What is kept from one value of a source to the next.
#[derive(Clone, Debug)]
pub(super) struct Scratch {
    /// Where the source is taken to end.
    end: usize,
    tail: Tail,
    seen: KeysSeen,
}

impl Tape<'_> {
    /// Reads the whole source as one value.
    pub fn read_document(&mut self) -> Result<(), SyntaxError> {
        self.read_exactly(Span::new(skip_blank(&self.source, 0), self.source.len()))
    }

    /// Reads `span` of the source as one value.
    pub fn read_exactly(&mut self, span: Span) -> Result<(), SyntaxError> {
        let Some(end) = self.read_value(span) else {
            return Err(SyntaxError::diagnose(&self.source, span, &first_error(&self.source, span)));
        };
        match skip_blank(&self.source[..span.end as usize], end) {
            rest if rest < span.end as usize => Err(SyntaxError::after_value(&self.source, rest)),
            _ => Ok(()),
        }
    }

    /// Reads `span` of `blanked`, which is the source with some of it turned to spaces.
    pub fn read_in_place_of(&mut self, blanked: String, span: Span) -> Result<(), SyntaxError> {
        let source = std::mem::replace(&mut self.source, blanked.into());
        self.scratch = None;
        let outcome = self.read_exactly(span);
        (self.source, self.scratch) = (source, None);
        outcome
    }

    /// Replaces the tape's content with the value at the start of `span`, and returns where it ends.
    #[inline(always)]
    pub fn read_value(&mut self, span: Span) -> Option<usize> {
        let (earlier, end) = (self.count, span.end as usize);
        self.clear();
        if self.scratch.as_ref().is_none_or(|scratch| scratch.end != end) {
            self.end_at(end);
        }
        self.scratch.as_mut()?.seen.pass(earlier);
        let mut progress = Progress::at(span.start as usize);
        loop {
            let Scratch { tail, seen, .. } = &mut **self.scratch.as_mut()?;
            match fill(&self.source.as_bytes()[..end], tail, &mut self.nodes, seen, &mut progress)? {
                Pause::Done => break,
                Pause::Full => self.make_room(),
            }
        }
        self.count = progress.next as usize;
        if progress.is_marked && self.see_to_marks().is_none() {
            self.clear();
            return None;
        }
        Some(progress.at)
    }

    #[inline(never)]
    fn end_at(&mut self, end: usize) {
        let tail = Tail::of(&self.source.as_bytes()[..end]);
        match &mut self.scratch {
            Some(scratch) => (scratch.end, scratch.tail) = (end, tail),
            None => self.scratch = Some(Box::new(Scratch { end, tail, seen: KeysSeen::new() })),
        }
    }

    #[inline(never)]
    fn see_to_marks(&mut self) -> Option<()> {
        let mut suspects = 0_usize;
        // From the end, so that keys are read before they are compared. Only objects before a suspect can hold it.
        for id in (0..self.count).rev() {
            let Node { kind, home, hidden, .. } = self.nodes[id];
            if home == Home::Unchecked {
                self.check(id)?;
            }
            suspects += usize::from(hidden);
            if suspects > 0 && kind == Kind::Object {
                suspects -= self.clear_suspects(id as NodeId);
            }
        }
        self.repeated.sort_unstable();
        Some(())
    }

    #[cold]
    fn check(&mut self, id: usize) -> Option<()> {
        let node = &mut self.nodes[id];
        let mut jiter = Jiter::new(&self.source.as_bytes()[node.span.bytes()]);
        if node.kind != Kind::String {
            node.home = Home::Source;
            return skip(&mut jiter, 0).ok();
        }
        let content = jiter.next_str().ok()?;
        (node.home, node.first, node.len) = (Home::Buffer, self.buffer.len() as u32, content.len() as u32);
        self.buffer.push_str(content);
        if node.hidden {
            node.link = Text::from(content).hash();
        }
        Some(())
    }
}

/// What a string that is known to be sound holds.
pub(super) fn unescaped(quoted: &str) -> Box<str> {
    Jiter::new(quoted.as_bytes()).next_str().expect("its escapes were checked").into()
}

/// Why the value at the start of `span` cannot be read. The index counts from the start of the source.
#[cold]
fn first_error(source: &str, span: Span) -> JiterError {
    let error = skip(&mut Jiter::new(&source.as_bytes()[span.bytes()]), 0).expect_err("all JSON is read");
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
            if !exponent_fits(jiter.slice_to_current(start)) {
                return error(JsonErrorType::NumberOutOfRange, jiter.current_index());
            }
        }
    }
    Ok(())
}
