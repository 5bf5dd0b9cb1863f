//! Byte offsets as editors and people count them.

use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use super::Span;

/// A place in a text. `from` and `to` count UTF-16 units from 0; `line` and `column` count lines and characters from 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Range {
    pub from: usize,
    pub to: usize,
    pub line: u32,
    pub column: u32,
}

const STRIDE: usize = 256;

/// Counts kept every [`STRIDE`] bytes, as far into the text as has been asked for.
#[derive(Debug, Default)]
pub struct Positions {
    checkpoints: Mutex<Vec<Count>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Count {
    units: usize,
    line: u32,
    column: u32,
}

impl Positions {
    /// For a text that goes on from where another ended.
    pub fn after(end: Range) -> Self {
        let start = Count { units: end.to, line: end.line - 1, column: end.column - 1 };
        Self { checkpoints: vec![start].into() }
    }

    /// `text` is the same at every call.
    pub fn range(&self, text: &str, span: Span) -> Range {
        let (start, end) = (self.count(text, span.start as usize), self.count(text, span.end as usize));
        Range { from: start.units, to: end.units, line: start.line + 1, column: start.column + 1 }
    }

    fn count(&self, text: &str, at: usize) -> Count {
        let mut checkpoints = self.checkpoints.lock().unwrap_or_else(PoisonError::into_inner);
        while checkpoints.len() <= at / STRIDE {
            let end = checkpoints.len() * STRIDE;
            let next =
                checkpoints.last().map_or(Count::default(), |last| last.advance(text, end - STRIDE, end));
            checkpoints.push(next);
        }
        checkpoints[at / STRIDE].advance(text, at - at % STRIDE, at)
    }
}

impl Count {
    fn advance(mut self, text: &str, from: usize, to: usize) -> Self {
        let bytes = text.as_bytes();
        let mut line_start = from;
        for at in memchr::memchr2_iter(b'\n', b'\r', &bytes[from..to]).map(|at| from + at) {
            if bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n') {
                (self.line, self.column, line_start) = (self.line + 1, 0, at + 1);
            }
        }
        if bytes[from..to].is_ascii() {
            self.units += to - from;
            self.column += (to - line_start) as u32;
            return self;
        }
        for (at, &byte) in (from..to).zip(&bytes[from..to]) {
            let starts_character = u32::from(byte & 0xc0 != 0x80);
            self.units += starts_character as usize + usize::from(byte >= 0xf0);
            self.column += if at >= line_start { starts_character } else { 0 };
        }
        self
    }
}
