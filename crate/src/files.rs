//! Files and standard input, as text.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use ajar_engine::report::Problem;
use ajar_input::workspace::SchemaSource;
use ajar_session::{MAX_PAYLOAD_BYTES, Session, scenario::Scenario};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::json;

use crate::words;

/// How much of a log is read before it is judged.
const PIECE_BYTES: u64 = 1 << 20;

/// A file's text, or standard input's for `-`. A run of JSON objects or arrays comes in pieces, and any other text whole.
pub struct Pieces<'a> {
    name: &'a str,
    /// Nothing once it has ended.
    source: Option<Box<dyn Read>>,
    pending: Vec<u8>,
    /// In the pieces so far.
    lines: usize,
}

impl<'a> Pieces<'a> {
    pub fn open(name: &'a str) -> Result<Self, String> {
        let file: Box<dyn Read> = match name {
            "-" => Box::new(io::stdin()),
            _ => Box::new(File::open(name).map_err(|error| cannot_read(name, &error))?),
        };
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
        Ok(Self { name, source: Some(Box::new(decoded)), pending: Vec::new(), lines: 0 })
    }

    fn read(&mut self, may_cut: bool) -> Result<String, String> {
        let mut cut = None;
        while cut.is_none()
            && let Some(source) = &mut self.source
        {
            // Reading as much again each time keeps the search for a cut linear.
            let wanted = PIECE_BYTES
                .max(self.pending.len() as u64)
                .min((MAX_PAYLOAD_BYTES + 1 - self.pending.len()) as u64);
            let count = source
                .take(wanted)
                .read_to_end(&mut self.pending)
                .map_err(|error| cannot_read(self.name, &error))?;
            if (count as u64) < wanted {
                self.source = None;
            } else if may_cut && matches!(self.pending.trim_ascii_start().first(), Some(b'{' | b'[')) {
                cut = Session::last_cut(&self.pending);
            }
            if cut.unwrap_or(self.pending.len()) > MAX_PAYLOAD_BYTES {
                return Err(format!(
                    "{}: {}",
                    self.name,
                    words::problem(&Problem::too_large(MAX_PAYLOAD_BYTES))
                ));
            }
        }
        let rest = self.pending.split_off(cut.unwrap_or(self.pending.len()));
        let piece = String::from_utf8(std::mem::replace(&mut self.pending, rest)).map_err(|error| {
            let line = self.lines + line_breaks(&error.as_bytes()[..error.utf8_error().valid_up_to()]) + 1;
            words::say("cli.notText", &json!({ "name": self.name, "line": line }))
        })?;
        self.lines += line_breaks(piece.as_bytes());
        Ok(piece)
    }
}

impl Iterator for Pieces<'_> {
    type Item = Result<String, String>;

    fn next(&mut self) -> Option<Self::Item> {
        self.source.is_some().then(|| self.read(true))
    }
}

fn line_breaks(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

fn cannot_read(name: &str, error: &io::Error) -> String {
    words::say("cli.cannotRead", &json!({ "name": name, "reason": error.to_string() }))
}

/// The whole text of a file, or of standard input for `-`.
pub fn text(name: &str) -> Result<String, String> {
    Pieces::open(name)?.read(false)
}

/// The scenario in a file, a link or standard input. A file may hold a link too.
pub fn scenario(argument: &str) -> Result<Scenario, String> {
    if is_link(argument) && !Path::new(argument).exists() {
        return Scenario::from_link(argument).map_err(|error| words::tagged("open", &error));
    }
    let text = text(argument)?;
    let opened = if is_link(&text) { Scenario::from_link(&text) } else { Scenario::parse(&text) };
    opened.map_err(|error| format!("{argument}: {}", words::tagged("open", &error)))
}

fn is_link(text: &str) -> bool {
    !text.trim_start().starts_with(['{', '[']) && (text.contains("#v") || text.contains("://"))
}

/// The names of the schemas in a source's text. None for a schema that stands alone.
pub fn tool_names(source: &SchemaSource) -> Vec<String> {
    source.schema_text().tools.into_iter().filter_map(|tool| tool.name).collect()
}
