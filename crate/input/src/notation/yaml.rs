//! YAML, by `saphyr-parser`. What a plain scalar means differs between 1.1 and 1.2, so that part is here.

use ajar_engine::{
    fits,
    json::{Builder, Kind, NodeId, Span, SyntaxCause, SyntaxError, Tape, value_of},
};
use hashbrown::HashMap;
use saphyr_parser::{Event, Parser, ScalarStyle};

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
        documents: 0,
    };
    for event in Parser::new_from_str(text) {
        let (event, marks) = event.map_err(|error| {
            let at = offset(error.marker().index());
            // The parser notices on that line or the next.
            let from =
                source[start..at].rmatch_indices('\n').nth(1).map_or(start, |(line, _)| start + line + 1);
            let to = at + source[at..span.end as usize].lines().next().map_or(0, str::len);
            false_layout(source, Span::new(from, to), true).unwrap_or_else(|| SyntaxError {
                span: Span::new(at, at),
                cause: SyntaxCause::Yaml { reason: error.info().to_owned() },
            })
        })?;
        let (from, to) = (offset(marks.start.index()), offset(marks.end.index()));
        reader.take(event, Span::new(from, from + source[from..to.max(from)].trim_end().len()), source)?;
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

/// A no-break space where a space was meant, as copying from a web page leaves. In text that is known to be broken,
/// also a full-width colon on a line with no other.
fn false_layout(source: &str, span: Span, is_broken: bool) -> Option<SyntaxError> {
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
    documents: usize,
}

impl Reader<'_, '_> {
    fn take(&mut self, event: Event, span: Span, source: &str) -> Result<(), SyntaxError> {
        let unsupported =
            |reason: &str| Err(SyntaxError { span, cause: SyntaxCause::Yaml { reason: reason.to_owned() } });
        match (event, self.merge) {
            (Event::DocumentStart(_), _) if std::mem::replace(&mut self.documents, 1) == 1 => {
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
                    && let Some(error) = false_layout(source, span, false)
                {
                    return Err(error);
                }
                let is_plain = style == ScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
                self.words.extend((is_plain && old_boolean(&text).is_some()).then_some(span));
                let resolved = if is_plain { resolve(&text, self.version) } else { Ok(None) };
                if self.builder.awaits_key() {
                    let boolean = resolved.ok().flatten().filter(|resolved| resolved.0 == Kind::Boolean);
                    self.builder.key(boolean.as_ref().map_or(&text, |boolean| &boolean.1), span, false);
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

/// As PyYAML reads them, which leaves out the specification's `y` and `n`.
fn old_boolean(text: &str) -> Option<bool> {
    match text {
        "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

/// A plain scalar's kind and JSON, or nothing if it is a string.
fn resolve(text: &str, version: YamlVersion) -> Result<Option<(Kind, String)>, SyntaxCause> {
    let is_old = version == YamlVersion::V1_1;
    let (sign, unsigned) =
        (if text.starts_with('-') { "-" } else { "" }, text.trim_start_matches(['+', '-']).replace('_', ""));
    let in_radix = |digits: &str, radix| {
        let value = u128::from_str_radix(digits, radix).map_err(|_| SyntaxCause::HugeNumber)?;
        Ok(Some((Kind::Integer, format!("{sign}{value}"))))
    };
    let is_decimal = match is_old {
        true => fits!(
            text,
            r"^(?:[+\-]?(?:0|[1-9][\d_]*|\d[\d_]*\.[\d_]*(?:[eE][+\-]\d+)?)|\.\d[\d_]*(?:[eE][+\-]\d+)?)$"
        ),
        false => fits!(text, r"^[+\-]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][+\-]?\d+)?$"),
    };
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Ok(Some((Kind::Null, "null".to_owned()))),
        "true" | "True" | "TRUE" | "false" | "False" | "FALSE" => {
            Ok(Some((Kind::Boolean, text.to_ascii_lowercase())))
        }
        _ if is_old && old_boolean(text).is_some() => {
            Ok(old_boolean(text).map(|value| (Kind::Boolean, value.to_string())))
        }
        _ if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) => Ok(None),
        _ if is_decimal => decimal(sign, &unsigned).map(Some),
        _ if fits!(text, r"^(?:[+\-]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$") => {
            Err(SyntaxCause::NotFinite { found: text.to_owned() })
        }
        _ if !is_old && fits!(text, r"^0o[0-7]+$") => in_radix(&unsigned[2..], 8),
        _ if fits!(text, r"^0x\p{AHex}+$") || (is_old && fits!(text, r"^[+\-]?0x\p{AHex}[\p{AHex}_]*$")) => {
            in_radix(&unsigned[2..], 16)
        }
        _ if is_old && fits!(text, r"^[+\-]?0b[01][01_]*$") => in_radix(&unsigned[2..], 2),
        _ if is_old && fits!(text, r"^[+\-]?0[0-7_]+$") => in_radix(&unsigned, 8),
        _ if is_old && fits!(text, r"^[+\-]?[1-9]\d{0,9}(?::[0-5]?\d){1,4}$") => {
            let value =
                unsigned.split(':').fold(0, |value, part| value * 60 + part.parse::<u64>().unwrap_or(0));
            Ok(Some((Kind::Integer, format!("{sign}{value}"))))
        }
        _ => Ok(None),
    }
}

/// Respells `007`, `1.` and `.5` as JSON has them.
fn decimal(sign: &str, unsigned: &str) -> Result<(Kind, String), SyntaxCause> {
    let (mantissa, exponent) = unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, fraction) = mantissa.split_at(mantissa.find('.').unwrap_or(mantissa.len()));
    let json = format!(
        "{sign}{:0>1}{fraction}{}{exponent}",
        whole.trim_start_matches('0'),
        if fraction == "." { "0" } else { "" }
    );
    let mut number = Tape::new(json.as_str());
    number.read_document().map_err(|error| error.cause)?;
    Ok((number.kind(Tape::ROOT), json))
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
