//! Edits JSON text in place. What is not touched stays byte for byte, and what is added follows the layout around it.

use std::collections::BTreeMap;

use ajar_engine::{
    json::{Kind, NodeId, Notation, Range, Span, Tape, Tree, key_of, quote, value_of},
    report::{Splice, TextEdit},
    schema::Document,
};

/// An added value is spread over lines if it is longer than this and its surroundings are.
const INLINE_WIDTH: usize = 64;

#[derive(Clone, Debug, Default)]
pub struct Patch {
    replacements: Vec<(NodeId, Tree)>,
    /// By container.
    changes: BTreeMap<NodeId, Changes>,
}

#[derive(Clone, Debug, Default)]
struct Changes {
    added: Vec<(Option<String>, Tree)>,
    removed_keys: Vec<NodeId>,
}

impl Patch {
    /// Nothing if there is nothing to change, or the text cannot be edited in place.
    pub fn edit_of(&self, document: &Document) -> Option<TextEdit> {
        let splice = |(span, insert)| {
            let Range { from, to, .. } = document.range(span);
            Splice { from, to, insert }
        };
        let splices = || self.splices(&document.tape).into_iter().map(splice).collect();
        (document.tape.is_editable && !self.is_empty())
            .then(|| TextEdit { resource: document.name.clone(), splices: splices() })
    }

    pub fn is_empty(&self) -> bool {
        self.replacements.is_empty() && self.changes.is_empty()
    }

    /// Replaces a value, or renames a key.
    pub fn replace(&mut self, node: NodeId, with: Tree) {
        self.replacements.push((node, with));
    }

    /// Renames the key of `value`, and replaces the value too.
    pub fn replace_member(&mut self, value: NodeId, name: &str, with: Tree) {
        self.replace(key_of(value), Tree::string(name));
        self.replace(value, with);
    }

    pub fn add(&mut self, object: NodeId, name: &str, value: Tree) {
        self.changes.entry(object).or_default().added.push((Some(name.to_owned()), value));
    }

    pub fn remove(&mut self, object: NodeId, key: NodeId) {
        self.changes.entry(object).or_default().removed_keys.push(key);
    }

    /// Adds the children of `more` to the container under `name`, or adds `more` itself if there is none.
    pub fn extend(&mut self, tape: &Tape, object: NodeId, name: &str, more: Tree) {
        let added: Vec<_> = match more.clone() {
            Tree::Object(members) => members.into_iter().map(|(name, value)| (Some(name), value)).collect(),
            Tree::Array(items) => items.into_iter().map(|item| (None, item)).collect(),
            Tree::Scalar(_) => Vec::new(),
        };
        match tape.get(object, name) {
            _ if added.is_empty() => {}
            Some(existing) => self.changes.entry(existing).or_default().added.extend(added),
            None => self.add(object, name, more),
        }
    }

    pub fn apply(&self, tape: &Tape) -> String {
        spliced(tape.source(), &self.splices(tape))
    }

    /// What to put where, in order.
    pub fn splices(&self, tape: &Tape) -> Vec<(Span, String)> {
        let layout = Layout::of(tape);
        let mut splices: Vec<(Span, String)> = Vec::new();
        for (node, with) in &self.replacements {
            let span = tape.node(*node).span();
            splices.push((span, layout.write(with, layout.line_break_at(span.start))));
        }
        // Blocks of YAML may end at the same place, and then what is added to the innermost comes first.
        for (&container, changes) in self.changes.iter().rev() {
            layout.change(container, changes, &mut splices);
        }
        splices.retain(|(span, text)| span.start < span.end || !text.is_empty());
        splices.sort_by_key(|(span, _)| (span.start, span.end));
        splices
    }
}

/// A text with splices applied. They are in order and apart.
pub fn spliced<'a>(source: &str, splices: impl IntoIterator<Item = &'a (Span, String)>) -> String {
    let (mut out, mut copied) = (String::new(), 0);
    for (span, text) in splices {
        out += &source[copied..span.start as usize];
        out += text;
        copied = span.end as usize;
    }
    out + &source[copied..]
}

/// How a document is laid out.
struct Layout<'a> {
    tape: &'a Tape,
    /// What follows a colon.
    space: &'static str,
    indent: &'a str,
}

impl<'a> Layout<'a> {
    fn of(tape: &'a Tape) -> Self {
        let first = tape.sent_keys(Tape::ROOT).next();
        let tight =
            first.is_some_and(|key| tape.node(value_of(key)).span().start == tape.node(key).span().end + 1);
        let mut layout = Self { tape, space: if tight { "" } else { " " }, indent: "  " };
        let outer = layout
            .line_break_at(tape.node(Tape::ROOT).span().start)
            .unwrap_or("")
            .trim_start_matches(['\r', '\n']);
        if let Some(inner) = first.and_then(|key| layout.break_before(tape.node(key).span().start)) {
            layout.indent = inner.trim_start_matches(['\r', '\n']).strip_prefix(outer).unwrap_or("  ");
        }
        layout
    }

    /// The line break and indentation directly before a position, if it starts a line.
    fn break_before(&self, at: u32) -> Option<&'a str> {
        let before = &self.tape.source()[..at as usize];
        let start = before.trim_end_matches([' ', '\t']).strip_suffix(['\n', '\r'])?;
        Some(&before[start.strip_suffix('\r').unwrap_or(start).len()..])
    }

    /// The line break and indentation that start the line a position is on, unless it is the first.
    fn line_break_at(&self, at: u32) -> Option<&'a str> {
        let source = self.tape.source();
        let line = &source[memchr::memrchr2(b'\n', b'\r', &source.as_bytes()[..at as usize])? + 1..];
        self.break_before((source.len() - line.trim_start_matches([' ', '\t']).len()) as u32)
    }

    fn change(&self, container: NodeId, changes: &Changes, splices: &mut Vec<(Span, String)>) {
        let tape = self.tape;
        let span = |node: NodeId| tape.node(node).span();
        let members = tape
            .sent_keys(container)
            .map(|key| (key, Span { start: span(key).start, end: span(value_of(key)).end }));
        let children: Vec<_> = members.chain(tape.items(container).map(|item| (item, span(item)))).collect();
        if tape.notation == Notation::Yaml && !tape.source()[span(container).bytes()].starts_with(['{', '['])
        {
            return self.change_block(container, &children, changes, splices);
        }
        let line_break = children.last().and_then(|last| self.break_before(last.1.start));
        let separator = format!(",{}", line_break.unwrap_or(self.space));
        let entry = |(name, value): &(Option<String>, Tree)| {
            let label = name.as_ref().map_or(String::new(), |name| format!("{}:{}", quote(name), self.space));
            label + &self.write(value, line_break)
        };
        let added: Vec<_> = changes.added.iter().map(entry).collect();
        let (Some(last), true) = (children.last(), remove(&children, changes, splices)) else {
            let inside = Span { start: span(container).start + 1, end: span(container).end - 1 };
            let occupied = children.first().zip(children.last()).filter(|_| !added.is_empty());
            let replaced =
                occupied.map_or(inside, |(first, last)| Span { start: first.1.start, end: last.1.end });
            return splices.push((replaced, added.join(&separator)));
        };
        splices.push((
            Span { start: last.1.end, end: last.1.end },
            added.iter().flat_map(|entry| [&separator, entry]).cloned().collect(),
        ));
    }

    /// YAML's block style: an entry to a line, with no brackets or commas.
    fn change_block(
        &self,
        container: NodeId,
        children: &[(NodeId, Span)],
        changes: &Changes,
        splices: &mut Vec<(Span, String)>,
    ) {
        let (source, Some(&(_, first)), Some(&(_, last))) =
            (self.tape.source(), children.first(), children.last())
        else {
            return;
        };
        let before = source[..first.start as usize]
            .rsplit(['\n', '\r'])
            .next()
            .unwrap_or_default()
            .trim_start_matches('\u{feff}');
        let column = if self.tape.kind(container) == Kind::Array {
            before.rfind('-').unwrap_or(0)
        } else {
            before.chars().count()
        };
        let first_break = source.find(['\n', '\r']).map_or("", |at| &source[at..]);
        let line_break =
            ["\r\n", "\r"].into_iter().find(|known| first_break.starts_with(known)).unwrap_or("\n");
        let separator = format!("{}{}", line_break, " ".repeat(column));
        let entry = |(name, value): &(Option<String>, Tree)| {
            let is_plain = |name: &&String| {
                name.len() > 5
                    && name.starts_with(char::is_alphabetic)
                    && name.chars().all(char::is_alphanumeric)
            };
            let label = name.as_ref().map_or("-".to_owned(), |name| {
                format!("{}:", Some(name).filter(is_plain).cloned().unwrap_or_else(|| quote(name)))
            });
            format!("{label} {}", self.write(value, None))
        };
        let added: Vec<_> = changes.added.iter().map(entry).collect();
        if !remove(children, changes, splices) {
            return splices.push((
                Span { end: last.end, ..first },
                if added.is_empty() { "{}".to_owned() } else { added.join(&separator) },
            ));
        }
        // After any comment on the last line.
        let end =
            last.end + source[last.end as usize..].split(['\n', '\r']).next().map_or(0, str::len) as u32;
        splices.push((
            Span { start: end, end },
            added.iter().flat_map(|entry| [&separator, entry]).cloned().collect(),
        ));
    }

    /// `line_break` starts the line that the value is on, if it may take more than one.
    fn write(&self, value: &Tree, line_break: Option<&str>) -> String {
        if self.tape.notation == Notation::Python
            && let Tree::Scalar(json) = value
        {
            let spelling = [("true", "True"), ("false", "False"), ("null", "None")]
                .into_iter()
                .find(|word| word.0 == json);
            return spelling.map_or(json.as_str(), |word| word.1).to_owned();
        }
        let (open, close) = value.brackets();
        let parts: Vec<_> =
            value.entries(self.space).map(|(label, child)| label + &self.write(child, None)).collect();
        let inline = format!("{open}{}{close}", parts.join(&format!(",{}", self.space)));
        let line_break = line_break.filter(|_| self.tape.notation != Notation::Yaml);
        let Some(outer) =
            line_break.filter(|_| inline.len() > INLINE_WIDTH && !matches!(value, Tree::Scalar(_)))
        else {
            return inline;
        };
        let inner = format!("{outer}{}", self.indent);
        let lines: Vec<_> = value
            .entries(self.space)
            .map(|(label, child)| format!("{inner}{label}{}", self.write(child, Some(&inner))))
            .collect();
        format!("{open}{}{outer}{close}", lines.join(","))
    }
}

/// Cuts out the removed children, each with the separator beside it, unless none would be left. Says whether any is.
fn remove(children: &[(NodeId, Span)], changes: &Changes, splices: &mut Vec<(Span, String)>) -> bool {
    let is_kept = |child: &(NodeId, Span)| !changes.removed_keys.contains(&child.0);
    let Some(first_kept) = children.iter().position(is_kept) else { return false };
    splices.push((Span { start: children[0].1.start, end: children[first_kept].1.start }, String::new()));
    for pair in children[first_kept..].windows(2).filter(|pair| !is_kept(&pair[1])) {
        splices.push((Span { start: pair[0].1.end, end: pair[1].1.end }, String::new()));
    }
    true
}
