//! YAML, by `saphyr-parser`.

use ajar_engine::json::{Builder, Kind, NodeId, Span, SyntaxCause, SyntaxError, Tape, value_of};
use hashbrown::HashMap;
use saphyr_parser::{Event, Parser, ScalarStyle};

use super::yaml_scalar::{old_boolean, resolve};
use crate::reading::YamlVersion;

/// Aliases may add this many nodes, and a few more for each byte of text.
const ALIASED_NODES: usize = 100_000;
/// The same for the bytes of keys and strings.
const ALIASED_BYTES: usize = 8 << 20;

/// Reads `span` as one document. Each word that the two versions read differently is added to `words`.
pub fn read(
    tape: &mut Tape,
    source: &str,
    span: Span,
    version: YamlVersion,
    words: &mut Vec<Span>,
) -> Result<(), SyntaxError> {
    let start = span.start as usize + if source[span.bytes()].starts_with('\u{feff}') { 3 } else { 0 };
    let text = &source[start..span.end as usize];
    // The parser counts characters.
    let offsets: Vec<u32> =
        if text.is_ascii() { Vec::new() } else { text.char_indices().map(|(at, _)| at as u32).collect() };
    let offset = |index: usize| {
        start
            + if offsets.is_empty() {
                index.min(text.len())
            } else {
                offsets.get(index).map_or(text.len(), |&at| at as usize)
            }
    };
    let mut reader = Reader {
        builder: Builder::new(tape),
        version,
        words,
        anchors: HashMap::new(),
        open: Vec::new(),
        merge: None,
        has_begun: false,
        key_end: None,
    };
    for event in Parser::new_from_str(text) {
        let (event, marks) = event.map_err(|error| {
            let at = offset(error.marker().index());
            // The parser notices on that line or the next.
            let from =
                source[start..at].rmatch_indices('\n').nth(1).map_or(start, |(line, _)| start + line + 1);
            let to = at + source[at..span.end as usize].lines().next().map_or(0, str::len);
            look_alike_layout(source, Span::new(from, to), true).unwrap_or_else(|| SyntaxError {
                span: Span::new(at, at),
                cause: SyntaxCause::Yaml { reason: error.info().to_owned() },
            })
        })?;
        let (from, to) = (offset(marks.start.index()), offset(marks.end.index()));
        let span =
            written_span(&event, &source[..span.end as usize], Span::new(from, to.max(from)), reader.key_end);
        reader.take(event, span, source)?;
        if reader.builder.tape.node_count() > ALIASED_NODES + 4 * text.len()
            || reader.builder.text_size() > ALIASED_BYTES + 4 * text.len()
        {
            return Err(SyntaxError { span: Span::new(from, from), cause: SyntaxCause::AliasGrowth });
        }
    }
    if reader.builder.tape.node_count() == 0 {
        Err(SyntaxError { span: Span::new(start, start), cause: SyntaxCause::Empty })
    } else {
        Ok(())
    }
}

/// The text that an event stands for. The parser's marks may take in what follows it, and an edit needs the exact end.
fn written_span(event: &Event, source: &str, marked: Span, key_end: Option<u32>) -> Span {
    let text = &source[marked.bytes()];
    let ending_at = |length: usize| Span { end: marked.start + length as u32, ..marked };
    match (event, key_end) {
        // A block scalar may keep its last lines although they are blank. It then ends with the last of them.
        (Event::Scalar(value, ScalarStyle::Literal | ScalarStyle::Folded, ..), _)
            if value == "\n"
                || value.ends_with("\n\n")
                || value.trim_end_matches('\n').ends_with([' ', '\t']) =>
        {
            let is_last = marked.end as usize == source.len();
            let lines = if is_last { text } else { text.trim_end_matches(' ') };
            ending_at(lines.strip_suffix("\r\n").or(lines.strip_suffix(['\n', '\r'])).unwrap_or(lines).len())
        }
        // A key's value that is left out is its colon, or nothing if there is none.
        (Event::Scalar(value, ScalarStyle::Plain, 0, None), Some(key_end)) if value.is_empty() => {
            let rest = source[key_end as usize..].trim_ascii_start();
            let colon = source.len() - rest.len();
            if rest.starts_with(':') {
                Span::new(colon, colon + 1)
            } else {
                Span { start: key_end, end: key_end }
            }
        }
        // After a trailing comma, the parser marks the comma and not the bracket.
        (Event::SequenceEnd | Event::MappingEnd, _) if text.starts_with(',') => {
            let mut rest = source[marked.start as usize + 1..].trim_ascii_start();
            while rest.starts_with('#') {
                rest = rest[rest.find(['\n', '\r']).unwrap_or(rest.len())..].trim_ascii_start();
            }
            let bracket = source.len() - rest.len();
            Span::new(bracket, source.len().min(bracket + 1))
        }
        _ => ending_at(text.trim_ascii_end().len()),
    }
}

/// A no-break space where a space was meant, as copying from a web page leaves. In text that is known to be broken,
/// also a full-width colon on a line with no other.
fn look_alike_layout(source: &str, span: Span, is_broken: bool) -> Option<SyntaxError> {
    let mut at = span.start as usize;
    for line in source[span.bytes()].split_inclusive('\n') {
        let space = line
            .find('\u{a0}')
            .filter(|&space| line[..space].trim().is_empty() || line[..space].ends_with(':'));
        if let Some(space) = space {
            let cause = SyntaxCause::Invisible { code: "U+00A0".to_owned() };
            return Some(SyntaxError::at_mark(source, at + space, cause));
        }
        if is_broken
            && !line.contains(':')
            && let Some(colon) = line.find('：')
        {
            return Some(SyntaxError::at_mark(source, at + colon, SyntaxCause::MissingColon));
        }
        at += line.len();
    }
    None
}

struct Reader<'a, 'tape> {
    builder: Builder<'tape>,
    version: YamlVersion,
    words: &'a mut Vec<Span>,
    anchors: HashMap<usize, NodeId>,
    /// The anchor of each container that is still open.
    open: Vec<usize>,
    /// After the key `<<`: whether its value is a list.
    merge: Option<bool>,
    has_begun: bool,
    /// Where the key ends whose value comes next.
    key_end: Option<u32>,
}

impl Reader<'_, '_> {
    fn take(&mut self, event: Event, span: Span, source: &str) -> Result<(), SyntaxError> {
        let unsupported =
            |reason: &str| Err(SyntaxError { span, cause: SyntaxCause::Yaml { reason: reason.to_owned() } });
        self.key_end = (matches!(event, Event::Scalar(..)) && self.builder.awaits_key()).then_some(span.end);
        match (event, self.merge) {
            (Event::DocumentStart(_), _) if std::mem::replace(&mut self.has_begun, true) => {
                return unsupported("a second document");
            }
            (Event::SequenceStart(..), Some(false)) => self.merge = Some(true),
            (Event::SequenceEnd, Some(true)) => self.merge = None,
            (Event::Alias(anchor), _) => {
                let Some(&target) = self.anchors.get(&anchor) else {
                    return unsupported("an alias of a value that holds it");
                };
                self.builder.tape.is_editable = false;
                match self.merge {
                    None if self.builder.awaits_key() => return unsupported("an alias as a key"),
                    None => self.builder.copy(target, span)?,
                    Some(is_list) => {
                        self.merge_from(target, span)?;
                        self.merge = is_list.then_some(true);
                    }
                }
            }
            (_, Some(_)) => return unsupported("`<<` takes an alias, or a list of them"),
            (Event::Scalar(text, ScalarStyle::Plain, ..), _) if text == "<<" && self.builder.awaits_key() => {
                self.merge = Some(false)
            }
            (Event::Scalar(text, style, anchor, tag), _) => {
                if style == ScalarStyle::Plain
                    && let Some(error) = look_alike_layout(source, span, false)
                {
                    return Err(error);
                }
                let is_plain = style == ScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
                self.words.extend((is_plain && old_boolean(&text).is_some()).then_some(span));
                let resolved = if is_plain { resolve(&text, self.version) } else { Ok(None) };
                if self.builder.awaits_key() {
                    let boolean = resolved.ok().flatten().filter(|(kind, _)| *kind == Kind::Boolean);
                    self.builder.key(boolean.as_ref().map_or(&text, |(_, json)| json), span, false);
                } else {
                    let (kind, json) = resolved
                        .map_err(|cause| SyntaxError { span, cause })?
                        .unwrap_or((Kind::String, text.into_owned()));
                    self.anchors.insert(anchor, self.builder.scalar(kind, &json, span));
                }
            }
            (Event::SequenceStart(..) | Event::MappingStart(..), _) if self.builder.awaits_key() => {
                return unsupported("a key that is not a scalar");
            }
            (Event::SequenceStart(anchor, _), _) => self.open(Kind::Array, anchor, span)?,
            (Event::MappingStart(anchor, _), _) => self.open(Kind::Object, anchor, span)?,
            (Event::SequenceEnd | Event::MappingEnd, _) => {
                let is_bracket = source[span.bytes()].starts_with([']', '}']);
                self.anchors
                    .extend(self.open.pop().zip(self.builder.close(is_bracket.then_some(span.start + 1))));
            }
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, kind: Kind, anchor: usize, span: Span) -> Result<(), SyntaxError> {
        self.open.push(anchor);
        self.builder.open(kind, span).map(drop)
    }

    /// Adds the members of another mapping, where this one has no such key.
    fn merge_from(&mut self, mapping: NodeId, span: Span) -> Result<(), SyntaxError> {
        for key in self.builder.tape.keys(mapping).collect::<Vec<_>>() {
            let name = self.builder.tape.text(key).to_owned();
            if !self.builder.has_key(&name) {
                self.builder.key(&name, span, true);
                self.builder.copy(value_of(key), span)?;
            }
        }
        Ok(())
    }
}

/// The documents of a stream, cut at their markers so that a broken one spoils no other. Empty ones are left out.
pub fn documents(source: &str, span: Span) -> Vec<Span> {
    let (mut found, mut start, mut at, mut has_content) =
        (Vec::new(), span.start as usize, span.start as usize, false);
    for line in source[span.bytes()].split_inclusive(['\n', '\r']).chain(["---"]) {
        let bare = line.trim_start_matches('\u{feff}');
        let after = bare
            .strip_prefix("---")
            .or(bare.strip_prefix("..."))
            .filter(|after| after.is_empty() || after.starts_with(char::is_whitespace));
        if let Some(after) = after {
            found.extend(has_content.then(|| Span::new(start, start + source[start..at].trim_end().len())));
            (start, has_content) = (at + line.len() - after.len(), false);
        }
        let content = after.unwrap_or(bare).trim();
        if !has_content && !content.is_empty() && !content.starts_with(['#', '%']) {
            (start, has_content) = (if after.is_some() { start } else { at + line.len() - bare.len() }, true);
        }
        at += line.len();
    }
    found
}
