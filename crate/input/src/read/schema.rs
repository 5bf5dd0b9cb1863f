//! A schema's text, in whatever notation and wrapping.

use std::cell::OnceCell;

use ajar_engine::{
    fits,
    json::{Change, Kind, NodeId, Span, SyntaxError, Tape, skip_blank, value_of},
    report::{Problem, SchemaError},
    schema::{Document, Flavour, Holds, Keyword},
};

use super::{HowRead, Notation, Read, Reading, Tool, components::Components, fence, python, tools, yaml};
use crate::source::{MAX_SCHEMA_BYTES, SchemaSource};

pub struct SchemaText {
    whole: Document,
    pub tools: Vec<Tool>,
    components: OnceCell<Components>,
    pub how: HowRead,
    /// Why it could not be read. There are then no tools.
    pub error: Option<SchemaError>,
}

impl SchemaText {
    pub fn of(source: &SchemaSource) -> Self {
        let mut text = Self::read(None, &source.schema, source.read, source.reading);
        if text.error.is_none() && source.read == Read::Auto {
            (text.tools, text.how.wrapper) = tools::find(&mut text.whole.tape);
            text.error =
                text.tools.is_empty().then(|| text.whole.text_error(Span::default(), Problem::NoSchema));
        }
        text
    }

    /// One document, with no unwrapping.
    pub fn read(name: Option<&str>, text: &str, read: Read, reading: Reading) -> Self {
        let reading = reading.under(read);
        let too_large = text.len() > MAX_SCHEMA_BYTES;
        let mut whole = Document::new(name, if too_large { "" } else { text });
        let fenced = (!too_large && read == Read::Auto && !starts_like_json(text))
            .then(|| fence::first(text))
            .flatten();
        let span = fenced.unwrap_or(Span::new(0, whole.tape.source().len()));
        let mut words = Vec::new();
        let mut parse = |tape: &mut Tape, notation| parse(tape, text, span, notation, reading, &mut words);
        let body = &text[span.bytes()];
        let order: &[Notation] = match &reading.schema {
            Some(chosen) => std::slice::from_ref(chosen),
            None if starts_like_json(body) || !starts_like_yaml(body) => {
                &[Notation::Json, Notation::Jsonc, Notation::Python]
            }
            None => &[Notation::Yaml],
        };
        // Of the readings that fail, the one that got furthest is the one that was meant.
        let mut outcome: Result<Notation, (SyntaxError, Notation)> = Ok(order[0]);
        for &notation in order {
            outcome = match (parse(&mut whole.tape, notation), outcome) {
                (Ok(()), _) => Ok(notation),
                (Err(error), Err(best)) if best.0.span.start >= error.span.start => Err(best),
                (Err(error), _) => Err((error, notation)),
            };
            if outcome.is_ok() {
                break;
            }
        }
        let is_yaml = outcome.is_err()
            && reading.schema.is_none()
            && starts_like_json(body)
            && parse(&mut whole.tape.clone(), Notation::Yaml).is_ok();
        // A class's fields happen to be YAML, but no schema has a key with a bracket in it.
        let is_data = outcome.is_ok()
            && (starts_like_json(body)
                || !whole.tape.keys(Tape::ROOT).any(|key| whole.tape.text(key).contains('(')));
        let notation = *outcome.as_ref().unwrap_or_else(|failure| &failure.1);
        let error = match ((!is_data && !too_large).then(|| source_code(body)).flatten(), outcome) {
            _ if too_large => Some(whole.text_error(Span::default(), Problem::too_large(MAX_SCHEMA_BYTES))),
            (Some(problem), _) => Some(whole.text_error(Span::default(), problem)),
            (None, outcome) => {
                outcome.err().map(|(error, _)| whole.text_error(error.span, Problem::Syntax(error.cause)))
            }
        };
        whole.tape.notation = notation;
        let yaml_words = words
            .into_iter()
            .filter(|_| notation == Notation::Yaml)
            .take(100)
            .map(|word| whole.range(word))
            .collect();
        let how = HowRead {
            notation,
            fenced: fenced.is_some(),
            wrapper: None,
            offer: is_yaml.then_some(Notation::Yaml),
            yaml_words,
        };
        let tools = error.is_none().then(Tool::alone).into_iter().collect();
        Self { whole, tools, components: OnceCell::new(), how, error }
    }

    /// The tool of this name, or else the first.
    pub fn pick(&self, name: Option<&str>) -> usize {
        self.tools.iter().position(|tool| name.is_some() && tool.name.as_deref() == name).unwrap_or(0)
    }

    /// The tool of this name, or else all of them.
    pub fn asked_for(&self, name: Option<&str>) -> Vec<usize> {
        if name.is_some() { vec![self.pick(name)] } else { (0..self.tools.len().max(1)).collect() }
    }

    /// How many keys and values it has.
    pub fn size(&self) -> usize {
        self.whole.tape.node_count()
    }

    /// The tool whose text is changed by an edit that was made for `tool`. Nothing if the edit is outside them all.
    pub fn edited_by(&self, tool: usize, edit: Span) -> Option<usize> {
        if self.components().is_none() {
            return Some(tool);
        }
        let span = |tool: &Tool| self.whole.tape.node(tool.node).span();
        let last = self.tools.partition_point(|tool| span(tool).start <= edit.start).checked_sub(1)?;
        // What is added to a block of YAML goes after any comment on its last line.
        let after = self.whole.tape.source().get(span(&self.tools[last]).end as usize..edit.start as usize);
        let is_inside = after.is_none_or(|after| {
            after.is_empty() || (self.how.notation == Notation::Yaml && !after.contains(['\n', '{']))
        });
        is_inside.then_some(last)
    }

    /// The component that a node of a [`document`](Self::document) is.
    pub fn component_at(&self, document: &Document, node: NodeId) -> Option<usize> {
        let start = document.tape.node(node).span().start;
        let index = self
            .tools
            .binary_search_by_key(&start, |tool| self.whole.tape.node(tool.node).span().start)
            .ok()?;
        (*self.tools[index].entry.as_ref()? == document.place(node).pointer).then_some(index)
    }

    pub fn components(&self) -> Option<&Components> {
        self.tools.first()?.entry.as_ref()?;
        Some(self.components.get_or_init(|| Components::new(&self.whole.tape, &self.tools)))
    }

    /// The schemas that go in one request with the picked one: a list's tools, but not an OpenAPI document's components.
    pub fn sent_with(&self, picked: usize, alone: bool) -> Vec<usize> {
        let is_tool = |&index: &usize| {
            self.tools.get(index).is_some_and(|tool| tool.entry.is_none() && !tool.is_output)
        };
        if alone || !is_tool(&picked) {
            vec![picked]
        } else {
            (0..self.tools.len()).filter(is_tool).collect()
        }
    }

    /// For a text that is not the user's: its places say this name.
    pub fn named(mut self, name: &str) -> Self {
        self.whole.name = Some(name.to_owned());
        self
    }

    #[allow(clippy::result_large_err, reason = "a document is larger still")]
    pub fn into_document(self) -> Result<Document, SchemaError> {
        self.error.map_or(Ok(self.whole), Err)
    }

    /// The document in which a tool's schema is the root, or can be pointed at.
    pub fn document(&self, tool: &Tool) -> Document {
        let mut document = Document::new(self.whole.name.as_deref(), "");
        let whole = &self.whole.tape;
        document.positions = self.whole.positions.clone();
        document.tape = if tool.entry.is_some() || tool.node == Tape::ROOT {
            self.part_for(tool).unwrap_or_else(|| whole.clone())
        } else {
            whole.extract(tool.node)
        };
        document.tape.is_editable &= !tool.is_implied;
        document.tool = tool.name.clone().filter(|_| self.tools.len() > 1 && tool.entry.is_none());

        if tool.flavour == Flavour::Gemini {
            respell_gemini(&mut document.tape, Tape::ROOT);
            document.tape.commit();
        }
        document
    }

    /// As much of an OpenAPI document as one component needs, unless that is most of it.
    fn part_for(&self, tool: &Tool) -> Option<Tape> {
        let (components, whole) = (self.components()?, &self.whole.tape);
        let index = self.tools.binary_search_by_key(&tool.node, |tool| tool.node).ok()?;
        let kept = components.reach(index).filter(|kept| 2 * kept.len() < self.tools.len())?;
        (whole.kind(tool.node) == Kind::Object).then(|| components.extract(whole, &self.tools, &kept).ok())?
    }
}

fn starts_like_json(text: &str) -> bool {
    let mut rest = &text[skip_blank(text, 0)..];
    while rest.starts_with('#') {
        rest = rest.split_once('\n').map_or("", |line| line.1.trim_start());
    }
    rest.starts_with(['{', '['])
        || rest.starts_with("/*")
        || rest.starts_with("//") && !rest.contains("z.object(")
}

/// Prose and assignments have colons too, and as YAML they would be a schema that takes anything.
fn starts_like_yaml(text: &str) -> bool {
    let mut lines = text[skip_blank(text, 0)..].lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#')).unwrap_or_default();
    fits!(first, r#"^(?:---|%YAML|-(?: |$)|(?:[^\s"'(]+|"[^"]*"|'[^']*') *:(?:\s|$))"#)
}

fn parse(
    tape: &mut Tape,
    text: &str,
    span: Span,
    notation: Notation,
    reading: Reading,
    words: &mut Vec<Span>,
) -> Result<(), SyntaxError> {
    let trimmed =
        |text: &str| Span { start: (skip_blank(text, span.start as usize) as u32).min(span.end), ..span };
    match notation {
        Notation::Json => tape.read_exactly(trimmed(tape.source())),
        Notation::Yaml => yaml::read(tape, text, span, reading.yaml, words),
        Notation::Python => python::read_exactly(tape, text, span),
        Notation::Jsonc => {
            // Comments become spaces, so every offset stays as it is. What is left unstripped, the parser reports.
            let mut stripped = text.to_owned();
            let _reported_below = json_strip_comments::strip(&mut stripped[span.bytes()]);
            // A comma with nothing before it is not a trailing one.
            for (at, _) in text.match_indices(',') {
                let before = text[..at].trim_end();
                if before.ends_with(['{', '['])
                    && stripped.as_bytes()[before.len() - 1] != b' '
                    && stripped.as_bytes()[at] == b' '
                {
                    stripped.replace_range(at..=at, ",");
                }
            }
            let span = trimmed(&stripped);
            tape.read_in_place_of(stripped, span)
        }
    }
}

/// Recognises Zod and Pydantic source, and gives the line that prints its schema. The code is only looked at.
fn source_code(text: &str) -> Option<Problem> {
    let last_name = |pattern: &str| {
        let pattern = ajar_engine::schema::FixedPattern::new(pattern);
        text.lines().rev().find_map(|line| pattern.first_group(line).map(str::to_owned))
    };
    if fits!(
        text,
        r"(?:^|[=:(\n])\s*z\s*\.\s*(?:object|strictObject|looseObject|discriminatedUnion|union|array|record)\("
    ) {
        let name =
            last_name(r"^(?:export\s+)?(?:const|let|var)\s+(\w+)[^=\n]*=\s*z\b").unwrap_or("schema".into());
        return Some(Problem::SourceCode {
            library: "Zod",
            line: format!(
                "console.log(JSON.stringify(z.toJSONSchema({name}, {{ io: \"input\" }}), null, 2))"
            ),
        });
    }
    let name = last_name(r"^class\s+(\w+)\((?![^)]*Enum)")
        .or_else(|| last_name(r"^[ \t]+class\s+(\w+)\("))
        .filter(|_| text.contains("BaseModel"))?;
    Some(Problem::SourceCode {
        library: "Pydantic",
        line: format!("import json; print(json.dumps({name}.model_json_schema(), indent=2))"),
    })
}

/// Gemini's `Schema` message in JSON Schema's spelling. Its SDKs write types in capitals, 64-bit counts as strings,
/// names in snake case, and `null` for what is unset.
fn respell_gemini(tape: &mut Tape, node: NodeId) {
    for key in tape.keys(node).collect::<Vec<_>>() {
        let (value, written) = (value_of(key), tape.text(key).replace('_', "").to_ascii_lowercase());
        // Vertex writes references with no `$`, and they point into `defs` by that name.
        if written == "defs" {
            tape.children(value)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|inner| respell_gemini(tape, inner));
        }
        let written = if written == "ref" { "$ref" } else { &written };
        let Some(keyword) = Keyword::ALL.iter().find(|keyword| keyword.name.to_ascii_lowercase() == written)
        else {
            continue;
        };
        tape.rename(key, keyword.name);
        let respelt = match (keyword.name, tape.string(value).map(str::to_ascii_lowercase)) {
            _ if tape.kind(value) == Kind::Null && keyword.name != "const" => {
                tape.hide(key, Change::Dropped, 0);
                continue;
            }
            ("type", Some(name)) => Some(tape.push_leaf(Kind::String, &name)),
            (name, Some(_)) if name.starts_with("min") || name.starts_with("max") => tape.push_parsed(value),
            _ => None,
        };
        if let Some(respelt) = respelt {
            tape.replace(value, respelt, Change::Converted, 0);
        }
        let kind = tape.get(node, "type").and_then(|kind| tape.string(kind)).unwrap_or_default();
        // An `enum` is a list of strings there, whatever the type.
        if keyword.name == "enum" && ["integer", "number"].contains(&&*kind.to_ascii_lowercase()) {
            for item in tape.items(value).collect::<Vec<_>>() {
                let parsed = tape.string(item).is_some().then(|| tape.push_parsed(item)).flatten();
                if let Some(number) = parsed.filter(|&parsed| tape.kind(parsed).is_number()) {
                    tape.replace(item, number, Change::Converted, 0);
                }
            }
        }
        if keyword.holds != Holds::Data {
            keyword
                .holds
                .subschemas(tape, value)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|inner| respell_gemini(tape, inner));
        }
    }
}
