//! Files and standard input, as text.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use ajar_engine::{json::Source, report::Problem};
use ajar_input::{payloads::decode, workspace::SchemaSource};
use ajar_session::{MAX_PAYLOAD_BYTES, scenario::Scenario};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;
use serde_json::json;

use crate::words;

/// How much of a log is read before it is judged.
const PIECE_BYTES: u64 = 1 << 20;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// A file's content, or standard input's for `-`, inflated if it is gzipped.
pub struct Pieces<'a> {
    name: &'a str,
    /// Nothing once it has ended.
    source: Option<Box<dyn Read>>,
    pending: Vec<u8>,
}

impl<'a> Pieces<'a> {
    pub fn open(name: &'a str) -> Result<Self, String> {
        let open = || -> io::Result<Box<dyn Read>> {
            let file: Box<dyn Read> =
                if name == "-" { Box::new(io::stdin()) } else { Box::new(File::open(name)?) };
            let mut file = BufReader::new(file);
            let is_gzipped = file.fill_buf()?.starts_with(&GZIP_MAGIC);
            Ok(if is_gzipped { Box::new(MultiGzDecoder::new(file)) } else { Box::new(file) })
        };
        let file = open().map_err(|error| cannot_read(name, &error))?;
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
        Ok(Self { name, source: Some(Box::new(decoded)), pending: Vec::new() })
    }

    /// The text up to a cut, or all of the rest if `find_cut` finds none.
    pub fn next(&mut self, find_cut: impl Fn(&[u8]) -> Option<usize>) -> Result<String, String> {
        self.read(find_cut).map(decode)
    }

    pub fn has_ended(&self) -> bool {
        self.source.is_none()
    }

    fn read(&mut self, find_cut: impl Fn(&[u8]) -> Option<usize>) -> Result<Vec<u8>, String> {
        let mut cut = None;
        while cut.is_none()
            && let Some(source) = &mut self.source
        {
            // Reading as much again each time keeps the search for a cut linear.
            let wanted = PIECE_BYTES
                .max(self.pending.len() as u64)
                .min((MAX_PAYLOAD_BYTES + 1 - self.pending.len()) as u64);
            self.pending.reserve(wanted as usize + Source::PADDING);
            let count = source
                .take(wanted)
                .read_to_end(&mut self.pending)
                .map_err(|error| cannot_read(self.name, &error))?;
            if (count as u64) < wanted {
                self.source = None;
            } else {
                cut = find_cut(&self.pending);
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
        Ok(std::mem::replace(&mut self.pending, rest))
    }
}

fn cannot_read(name: &str, error: &io::Error) -> String {
    words::say("cli.cannotRead", &json!({ "name": name, "reason": error.to_string() }))
}

/// All of a file, or of standard input for `-`.
pub fn bytes(name: &str) -> Result<Vec<u8>, String> {
    Pieces::open(name)?.read(|_| None)
}

/// The same as text, all of which must be UTF-8.
pub fn text(name: &str) -> Result<String, String> {
    as_text(name, bytes(name)?)
}

pub fn as_text(name: &str, bytes: Vec<u8>) -> Result<String, String> {
    String::from_utf8(bytes).map_err(|error| {
        let line =
            memchr::memchr_iter(b'\n', &error.as_bytes()[..error.utf8_error().valid_up_to()]).count() + 1;
        words::say("cli.notText", &json!({ "name": name, "line": line }))
    })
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
