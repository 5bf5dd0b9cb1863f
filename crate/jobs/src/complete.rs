//! What could be typed next: keywords in a schema, and declared keys and allowed values in a payload.

use ajar_analysis::graph::{Graph, Selector};
use ajar_engine::{
    draft::Draft,
    format::FORMATS,
    json::{MAX_NESTING, Span, Tape, next_row, quote},
    report::plain_data,
    schema::{Dialect, Holds, Keyword, Schema, TypeSet},
};
use ajar_input::schemas::holds_a_schema;
use jiter::{Jiter, JiterError, Peek};

plain_data! {
    pub struct Completion {
        /// JSON text to insert.
        pub text: String,
        pub is_key: bool,
        /// The keyword, for its description in the catalogue.
        pub keyword: Option<&'static str>,
    }
}

/// Where a text that stops short has got to.
#[derive(Default)]
struct Cursor {
    path: Vec<Segment>,
    /// The keys so far of the innermost object, if it is a key that comes next.
    siblings: Option<Vec<String>>,
}

enum Segment {
    Key(String),
    Index(usize),
}

/// `before` is the schema's text up to the token being typed.
pub fn in_schema(before: &str, default: Draft) -> Vec<Completion> {
    let Some(cursor) = Cursor::at_end(before) else { return Vec::new() };
    let named = |draft: &Draft| {
        before.contains(draft.meta_uri().trim_start_matches("https").trim_start_matches("http"))
    };
    let dialect = Dialect::standard(Draft::ALL.into_iter().find(named).unwrap_or(default));
    // The keyword whose value the cursor is in, or nothing while it is directly in a subschema.
    let mut inside: Option<&Keyword> = None;
    // In a tool or an OpenAPI document, the schema starts further in.
    let starts_a_schema = |segment: &Segment| matches!(segment, Segment::Key(name) if holds_a_schema(name));
    let start = match cursor.path.as_slice() {
        [Segment::Key(outer), Segment::Key(inner), _, ..] if outer == "components" && inner == "schemas" => 3,
        [Segment::Key(first), ..] if dialect.keyword(first).is_some() => 0,
        path => path.iter().position(starts_a_schema).map_or(0, |at| at + 1),
    };
    for segment in &cursor.path[start..] {
        inside = match (inside, segment) {
            (None, Segment::Key(name)) => match dialect.keyword(name) {
                Some(keyword) => Some(keyword).filter(|keyword| keyword.holds != Holds::Schemas),
                None => return Vec::new(),
            },
            (Some(keyword), _) if keyword.holds == Holds::Data => inside,
            _ => None,
        };
    }
    let values: Vec<&str> = match (inside.map(|keyword| keyword.name), &cursor.siblings) {
        (None, Some(siblings)) => {
            let fresh = Keyword::ALL.iter().filter(|keyword| {
                dialect.knows(keyword)
                    && !keyword.is_retired_in(dialect.draft)
                    && !siblings.iter().any(|key| key == keyword.name)
            });
            return fresh
                .map(|keyword| Completion {
                    text: quote(keyword.name),
                    is_key: true,
                    keyword: Some(keyword.name),
                })
                .collect();
        }
        (Some("type"), None) => TypeSet::NAMES.iter().map(|name| name.0).collect(),
        (Some("format"), None) => FORMATS.iter().map(|format| format.0).collect(),
        (Some("$schema"), None) => Draft::ALL.iter().rev().map(|draft| draft.meta_uri()).collect(),
        _ => Vec::new(),
    };
    values.into_iter().map(|value| Completion { text: quote(value), is_key: false, keyword: None }).collect()
}

/// `before` is the payloads' text up to the token being typed.
pub fn in_payloads(before: &str, schema: &Schema) -> Vec<Completion> {
    let (mut tape, mut start, mut end) = (Tape::new(before), 0, 0);
    while let Some((span, _)) = next_row(&mut tape, Span::new(end, before.len())) {
        (start, end) = (span.start as usize, span.end as usize);
    }
    let Some(cursor) = Cursor::at_end(&before[start..]) else { return Vec::new() };
    let graph = Graph::new(schema);
    let mut here = graph.possible(&[Schema::ROOT]);
    for segment in &cursor.path {
        let selector = match segment {
            Segment::Key(name) => Selector::Key(name),
            Segment::Index(index) => Selector::Item(*index),
        };
        let handed: Vec<_> = here.iter().flat_map(|&id| graph.child_schemas(id, selector).sure).collect();
        here = graph.possible(&handed);
        here.sort_unstable();
    }
    let texts: Vec<String> = match &cursor.siblings {
        Some(siblings) => {
            let names = schema.properties(here).map(|property| &*property.name);
            names.filter(|name| !siblings.iter().any(|key| key == name)).map(quote).collect()
        }
        None => here
            .into_iter()
            .flat_map(|id| schema.allowed_values(id))
            .filter(|value| !value.ends_with('…'))
            .collect(),
    };
    let mut seen = hashbrown::HashSet::new();
    let distinct = texts.into_iter().filter(|text| seen.insert(text.clone()));
    distinct.map(|text| Completion { text, is_key: cursor.siblings.is_some(), keyword: None }).collect()
}

impl Cursor {
    /// Nothing if the text is whole, or breaks before its end.
    fn at_end(text: &str) -> Option<Self> {
        let mut cursor = Self::default();
        let error = cursor.enter(&mut Jiter::new(text.as_bytes())).err()?;
        let expects_more = text.trim_end().ends_with(['{', '[', ',', ':']);
        (expects_more && error.index >= text.len()).then_some(cursor)
    }

    /// Reads a value. An error leaves the path at the place where it was met.
    fn enter(&mut self, jiter: &mut Jiter) -> Result<(), JiterError> {
        match jiter.peek()? {
            Peek::Object if self.path.len() < MAX_NESTING => {
                let mut keys = Vec::new();
                loop {
                    let key = match if keys.is_empty() { jiter.known_object() } else { jiter.next_key() } {
                        Ok(Some(key)) => key.to_owned(),
                        Ok(None) => return Ok(()),
                        Err(error) => {
                            self.siblings = Some(keys);
                            return Err(error);
                        }
                    };
                    keys.push(key.clone());
                    self.path.push(Segment::Key(key));
                    self.enter(jiter)?;
                    self.path.pop();
                }
            }
            Peek::Array if self.path.len() < MAX_NESTING => {
                for index in 0.. {
                    self.path.push(Segment::Index(index));
                    let more = if index == 0 { jiter.known_array()? } else { jiter.array_step()? }.is_some();
                    if more {
                        self.enter(jiter)?;
                    }
                    self.path.pop();
                    if !more {
                        break;
                    }
                }
                Ok(())
            }
            peek => jiter.known_skip(peek),
        }
    }
}
