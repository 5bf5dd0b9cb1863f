//! How a text is laid out, and how new values are written to match.

use ajar_engine::json::{NodeId, Notation, Tape, Tree, quote, value_of};

/// An added value is spread over lines if it is longer than this and its surroundings are.
const INLINE_WIDTH: usize = 64;

pub struct Style<'a> {
    pub tape: &'a Tape,
    /// What follows a colon or a comma.
    pub space: &'static str,
    indent: &'a str,
}

impl<'a> Style<'a> {
    /// The style that the first key of `schema` shows.
    pub fn of(tape: &'a Tape, schema: NodeId) -> Self {
        let span = |node| tape.node(node).span();
        let first = tape.sent_keys(schema).next();
        // In YAML, a colon with no space after it may be part of a scalar.
        let is_tight = tape.notation != Notation::Yaml
            && first.is_some_and(|key| span(value_of(key)).start == span(key).end + 1);
        let mut style = Self { tape, space: if is_tight { "" } else { " " }, indent: "  " };
        if let Some(inner) = first.and_then(|key| style.break_before(span(key).start)) {
            let outer =
                style.line_break_at(span(schema).start).unwrap_or("").trim_start_matches(['\r', '\n']);
            style.indent = inner.trim_start_matches(['\r', '\n']).strip_prefix(outer).unwrap_or("  ");
        }
        style
    }

    /// The line break and indentation directly before a position, if it starts a line.
    pub fn break_before(&self, at: u32) -> Option<&'a str> {
        let before = &self.tape.source()[..at as usize];
        let start = before.trim_end_matches([' ', '\t']).strip_suffix(['\n', '\r'])?;
        Some(&before[start.strip_suffix('\r').unwrap_or(start).len()..])
    }

    /// The line break and indentation that start the line a position is on, unless it is the first.
    pub fn line_break_at(&self, at: u32) -> Option<&'a str> {
        let source = self.tape.source();
        let line = &source[memchr::memrchr2(b'\n', b'\r', &source.as_bytes()[..at as usize])? + 1..];
        self.break_before((source.len() - line.trim_start_matches([' ', '\t']).len()) as u32)
    }

    /// A key in quotes.
    pub fn quote(&self, name: &str) -> String {
        self.scalar(&quote(name))
    }

    /// `line_break` starts the line that the value is on, if it may take more than one.
    pub fn write(&self, value: &Tree, line_break: Option<&str>) -> String {
        let (open, close) = match value {
            Tree::Scalar(json) => return self.scalar(json),
            Tree::Array(_) => ('[', ']'),
            Tree::Object(_) => ('{', '}'),
        };
        let inline = format!("{open}{}{close}", self.children(value, None).join(&format!(",{}", self.space)));
        match line_break.filter(|_| self.tape.notation != Notation::Yaml && inline.len() > INLINE_WIDTH) {
            None => inline,
            Some(outer) => {
                let inner = format!("{outer}{}", self.indent);
                let lines = self.children(value, Some(&inner)).join(&format!(",{inner}"));
                format!("{open}{inner}{lines}{outer}{close}")
            }
        }
    }

    /// A member or an item as it is written between brackets.
    pub fn entry(&self, name: Option<&str>, value: &Tree, line_break: Option<&str>) -> String {
        let label = name.map(|name| format!("{}:{}", self.quote(name), self.space));
        label.unwrap_or_default() + &self.write(value, line_break)
    }

    fn children(&self, value: &Tree, line_break: Option<&str>) -> Vec<String> {
        match value {
            Tree::Scalar(_) => Vec::new(),
            Tree::Array(items) => items.iter().map(|item| self.entry(None, item, line_break)).collect(),
            Tree::Object(members) => {
                members.iter().map(|(name, value)| self.entry(Some(name), value, line_break)).collect()
            }
        }
    }

    fn scalar(&self, json: &str) -> String {
        match (self.tape.notation, json) {
            (Notation::Python, "true") => "True".to_owned(),
            (Notation::Python, "false") => "False".to_owned(),
            (Notation::Python, "null") => "None".to_owned(),
            (Notation::Yaml, _) => json.chars().map(in_yaml_quotes).collect(),
            _ => json.to_owned(),
        }
    }
}

/// A JSON string may hold characters that YAML forbids, or that version 1.1 takes for line breaks.
fn in_yaml_quotes(character: char) -> String {
    match character {
        '\u{7f}'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => {
            format!("\\u{:04x}", u32::from(character))
        }
        _ => character.to_string(),
    }
}
