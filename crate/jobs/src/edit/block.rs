//! Changes in YAML's block style, which has an entry to a line and no brackets or commas.

use ajar_engine::json::{Kind, NodeId, Notation, Tape};

use super::{
    Entry, Splice, entries,
    style::Style,
    targets::{Addition, ContainerChanges},
};

const LINE_BREAKS: [char; 2] = ['\n', '\r'];

/// Whether it is a YAML collection that ends with its last value.
pub fn is_without_brackets(tape: &Tape, node: NodeId) -> bool {
    let end = |node| tape.node(node).span().end;
    tape.notation == Notation::Yaml && tape.children(node).last().is_some_and(|last| end(last) == end(node))
}

/// Where a member's new value starts, if the old one's own span will not do: a block may be indented too little for
/// anything else, and an empty value has no text.
pub fn after_colon(tape: &Tape, key: NodeId, value: NodeId) -> Option<u32> {
    let may_be_empty = tape.notation == Notation::Yaml && tape.kind(value) == Kind::Null;
    if !may_be_empty && !is_without_brackets(tape, value) {
        return None;
    }
    let (from, to) = (tape.node(key).span().end, tape.node(value).span().end);
    Some(from + tape.source().get(from as usize..to as usize)?.find(':')? as u32 + 1)
}

pub fn change(style: &Style, container: NodeId, changes: &ContainerChanges, splices: &mut Vec<Splice>) {
    let (tape, source) = (style.tape, style.tape.source());
    let mut splice = |start, end, text: String| splices.push(Splice::new(container, start, end, text));
    let entries = entries(tape, container, &changes.removed_keys);
    let Some((first, last)) = entries.first().zip(entries.last()) else { return };
    let separator = format!("{}{}", line_break(source), " ".repeat(column(tape, container, first)));
    let added: Vec<_> = changes.added.iter().map(|added| write_entry(style, added)).collect();

    let mut kept = entries.iter().filter(|entry| !entry.is_removed);
    let Some(first_kept) = kept.next() else {
        let text = if added.is_empty() { "{}".to_owned() } else { added.join(&separator) };
        return splice(entry_start(source, first), last.span.end, text);
    };
    // The first entry may share its line with a dash, so the first that is kept moves up to its place.
    if first.is_removed {
        splice(entry_start(source, first), entry_start(source, first_kept), String::new());
    }
    let mut last_kept = first_kept;
    for entry in entries.iter().filter(|entry| entry.span.start > first_kept.span.start) {
        if entry.is_removed {
            let end = line_end(source, entry.span.end);
            splice(previous_line_end(source, entry.span.start), end, String::new());
            if ends_in_block_scalar(tape, last_kept.value) {
                // Its last line keeps a line break, and nothing that follows may join it.
                let blank_end = end_of_blank_lines(source, end);
                let ending = if blank_end as usize == source.len() { line_break(source) } else { "" };
                splice(end, blank_end, ending.to_owned());
            }
        } else {
            last_kept = entry;
        }
    }
    // A comment on the last line stays with that line.
    let end = line_end(source, last_kept.span.end);
    splice(end, end, added.iter().map(|entry| format!("{separator}{entry}")).collect());
}

fn write_entry(style: &Style, added: &Addition) -> String {
    // A short word may be one that YAML reads as a boolean or as null.
    let is_plain = |name: &str| {
        name.len() > "false".len()
            && name.starts_with(char::is_alphabetic)
            && name.chars().all(char::is_alphanumeric)
    };
    let value = style.write(&added.value, None);
    match added.name.as_deref() {
        None => format!("- {value}"),
        Some(name) if is_plain(name) => format!("{name}: {value}"),
        Some(name) => format!("{}: {value}", style.quote(name)),
    }
}

/// The column of a collection's keys or dashes.
fn column(tape: &Tape, container: NodeId, first: &Entry) -> usize {
    let source = tape.source();
    let before = |at: u32| &source[line_start(source, at) as usize..at as usize];
    if tape.kind(container) == Kind::Object {
        return before(entry_start(source, first)).chars().count();
    }
    let start = after_properties(source, tape.node(container).span().start);
    if start < first.span.start && source[start as usize..].starts_with('-') {
        return before(start).chars().count();
    }
    // A list that is indented no further than its key starts after its first dash, which starts a line.
    let line = &source[line_start(source, start) as usize..];
    line.len() - line.trim_start_matches(' ').len()
}

/// Where a member starts, with the `?` that may mark its key.
fn entry_start(source: &str, member: &Entry) -> u32 {
    let before = source[..member.span.start as usize].trim_end_matches(' ');
    before.strip_suffix('?').map_or(member.span.start, |before| before.len() as u32)
}

/// Where a value starts once its anchor and tag are skipped, with any comments after them.
fn after_properties(source: &str, start: u32) -> u32 {
    let mut rest = &source[start as usize..];
    let mut has_properties = false;
    while rest.starts_with(['&', '!']) || (has_properties && rest.starts_with('#')) {
        let ends: &[char] = if rest.starts_with('#') { &LINE_BREAKS } else { &[' ', '\t', '\n', '\r'] };
        rest = rest[rest.find(ends).unwrap_or(rest.len())..].trim_ascii_start();
        has_properties = true;
    }
    (source.len() - rest.len()) as u32
}

/// Whether the blank lines and comments that come to follow a value could be read as part of it.
fn ends_in_block_scalar(tape: &Tape, mut value: NodeId) -> bool {
    while let Some(last) = tape.children(value).last() {
        value = last;
    }
    tape.source()[after_properties(tape.source(), tape.node(value).span().start) as usize..]
        .starts_with(['|', '>'])
}

/// From the end of a line, goes on to the end of the lines after it that are blank or only a comment.
fn end_of_blank_lines(source: &str, mut end: u32) -> u32 {
    loop {
        let rest = &source[end as usize..];
        let Some(rest) = rest.strip_prefix("\r\n").or(rest.strip_prefix(LINE_BREAKS)) else { return end };
        let content = rest.trim_start_matches([' ', '\t']);
        if !content.is_empty() && !content.starts_with(['#', '\n', '\r']) {
            return end;
        }
        end = line_end(source, (source.len() - content.len()) as u32);
    }
}

/// The kind of line break that the text uses first.
fn line_break(source: &str) -> &'static str {
    let first = &source[line_end(source, 0) as usize..];
    ["\r\n", "\r"].into_iter().find(|known| first.starts_with(known)).unwrap_or("\n")
}

fn line_start(source: &str, at: u32) -> u32 {
    let start = source[..at as usize].rfind(LINE_BREAKS).map_or(0, |line_break| line_break + 1);
    (source.len() - source[start..].trim_start_matches('\u{feff}').len()).min(at as usize) as u32
}

fn line_end(source: &str, at: u32) -> u32 {
    source[at as usize..].find(LINE_BREAKS).map_or(source.len() as u32, |length| at + length as u32)
}

fn previous_line_end(source: &str, at: u32) -> u32 {
    let before = &source[..line_start(source, at) as usize];
    before.strip_suffix("\r\n").or(before.strip_suffix(LINE_BREAKS)).unwrap_or(before).len() as u32
}
