//! A schema's text, in whatever notation and wrapping.

use ajar_engine::{
    json::{NodeId, Notation, Span, SyntaxError, Tape},
    report::{Problem, SchemaError},
    schema::Document,
};

use super::{
    Tool, gemini,
    lookalike::{lookalike, map_entries},
    source_code,
    tools::{self, Flavour},
};
use crate::{
    notation::{self, fence, starts_like_json, starts_like_yaml},
    reading::{HowRead, Read, Reading, Wrapper, YamlVersion},
};

/// The most bytes of text in one schema document.
pub const MAX_SCHEMA_BYTES: usize = 16 << 20;

/// The most words that are pointed out because YAML's versions read them differently.
const MAX_YAML_WORDS: usize = 100;

pub struct SchemaText {
    pub(crate) whole: Document,
    pub tools: Vec<Tool>,
    pub how: HowRead,
    /// Why it could not be read. There are then no tools.
    pub error: Option<SchemaError>,
    /// Why nothing is to be judged by it, although it compiles: it is evidently not a schema.
    pub lookalike: Option<SchemaError>,
    settings: Settings,
}

/// All that decides how a text reads.
#[derive(Clone, Copy)]
struct Settings {
    read: Read,
    notation: Option<Notation>,
    yaml: YamlVersion,
    /// Tool lists and OpenAPI documents are looked into.
    finds_tools: bool,
    /// So is a map from names to schemas.
    opens_maps: bool,
}

/// The error of the notation in which a text read furthest.
struct Failure {
    error: SyntaxError,
    notation: Notation,
}

impl SchemaText {
    /// Reads a text, and finds the schemas in it. Those of a map count only if `tool` names one of them.
    pub fn read(text: &str, read: Read, reading: &Reading, tool: Option<&str>) -> Self {
        let Reading { schema: notation, yaml, .. } = reading.clone().under(read);
        let settings = Settings { read, notation, yaml, finds_tools: read == Read::Auto, opens_maps: false };
        let first = Self::within_limit(None, text, settings);
        match first.lookalike.as_ref().map(|error| &error.problem) {
            Some(Problem::MapAsSchema { names }) if names.iter().any(|name| Some(&**name) == tool) => {
                Self::new(None, text, Settings { opens_maps: true, ..settings })
            }
            _ => first,
        }
    }

    /// Reads a referenced file, which is taken whole. It need not be in the notation that was chosen for the schema.
    pub fn read_resource(uri: &str, text: &str, read: Read, yaml: YamlVersion) -> Self {
        let notation = (read == Read::Plain).then_some(Notation::Json);
        Self::within_limit(
            Some(uri),
            text,
            Settings { read, notation, yaml, finds_tools: false, opens_maps: false },
        )
    }

    /// Reads an edited copy of this text in the same way, however long the edit has made it.
    pub fn read_again(&self, text: &str) -> Self {
        Self::new(self.whole.name.as_deref(), text, self.settings)
    }

    fn within_limit(name: Option<&str>, text: &str, settings: Settings) -> Self {
        if text.len() <= MAX_SCHEMA_BYTES {
            return Self::new(name, text, settings);
        }
        let empty = Self::new(name, "", settings);
        Self { error: Some(empty.too_large()), tools: Vec::new(), ..empty }
    }

    /// The error for a text past [`MAX_SCHEMA_BYTES`].
    pub fn too_large(&self) -> SchemaError {
        self.whole.text_error(Span::default(), Problem::too_large(MAX_SCHEMA_BYTES))
    }

    fn new(name: Option<&str>, text: &str, settings: Settings) -> Self {
        let Settings { notation: chosen, yaml: version, .. } = settings;
        let mut whole = Document::new(name, text);
        let fenced =
            (settings.read == Read::Auto && !starts_like_json(text)).then(|| fence::first(text)).flatten();
        let span = fenced.unwrap_or(Span::new(0, text.len()));
        let (body, mut yaml_words) = (&text[span.bytes()], Vec::new());
        let outcome = read_as_meant(&mut whole.tape, text, span, chosen, version, &mut yaml_words);
        let notation = *outcome.as_ref().unwrap_or_else(|failure| &failure.notation);
        let would_read_as_yaml = outcome.is_err() && {
            let mut tape = whole.tape.blank_copy();
            chosen.is_none()
                && starts_like_json(body)
                && tape.read_exactly(span).is_err_and(|error| notation::may_be_flow_yaml(&error))
                && notation::read(&mut tape, text, span, Notation::Yaml, version, &mut Vec::new()).is_ok()
                && notation::is_plain_yaml(&tape)
        };
        // A class's fields happen to be YAML, but no schema has a key with a bracket in it.
        let may_be_code = outcome.is_err()
            || (!starts_like_json(body)
                && whole.tape.members(Tape::ROOT).any(|member| member.name.contains('(')));
        let mut error = match (may_be_code.then(|| source_code::recognise(body)).flatten(), outcome) {
            (Some(problem), _) => Some(whole.text_error(Span::default(), problem)),
            (None, Err(Failure { error, .. })) => {
                Some(whole.text_error(error.span, Problem::Syntax(error.cause)))
            }
            (None, Ok(_)) => None,
        };
        whole.tape.notation = notation;
        let (tools, wrapper) = match error {
            Some(_) => (Vec::new(), None),
            None if settings.opens_maps => (map_entries(&whole.tape), Some(Wrapper::Map)),
            None if settings.finds_tools => tools::find(&mut whole.tape),
            None => (vec![Tool::alone()], None),
        };
        if tools.is_empty() {
            error.get_or_insert_with(|| whole.text_error(Span::default(), Problem::NoSchema));
        }
        let stands_alone = settings.finds_tools && error.is_none() && wrapper.is_none();
        let lookalike = stands_alone.then(|| lookalike(&whole.tape)).flatten();
        let lookalike = lookalike.map(|problem| whole.error(Tape::ROOT, problem, None));
        let around =
            [&text[..span.start as usize], &text[span.end as usize..]].into_iter().flat_map(str::lines);
        let is_unread = |line: &&str| {
            !matches!(line.trim_start_matches('\u{feff}').trim().get(..3), Some("```"))
                && !line.trim().is_empty()
        };
        let how = HowRead {
            unread_lines: around.filter(is_unread).count(),
            notation,
            fenced: fenced.is_some(),
            wrapper,
            offer: would_read_as_yaml.then_some(Notation::Yaml),
            yaml_words: yaml_words.into_iter().take(MAX_YAML_WORDS).map(|word| whole.range(word)).collect(),
        };
        Self { whole, tools, how, error, lookalike, settings }
    }

    /// All of the text as one document.
    pub fn whole(&self) -> &Document {
        &self.whole
    }

    /// The component in which a byte of the text lies, given that it lies in one.
    pub fn component_around(&self, offset: u32) -> Option<usize> {
        self.tools.partition_point(|tool| self.tape().node(tool.node).span().start <= offset).checked_sub(1)
    }

    /// The component that a node is, in a document made from this text.
    pub fn component_at(&self, document: &Document, node: NodeId) -> Option<usize> {
        let start = document.tape.node(node).span().start;
        let index = self.component_around(start)?;
        let tool = &self.tools[index];
        // With YAML's aliases, several values may start at one place.
        let is_it = self.tape().node(tool.node).span().start == start
            && *tool.entry.as_ref()? == document.paths().pointer(&document.tape, node);
        is_it.then_some(index)
    }

    /// All of the text, as it is written.
    pub fn tape(&self) -> &Tape {
        &self.whole.tape
    }

    /// The `$id` at the top of the text.
    pub fn id(&self) -> Option<&str> {
        let tape = self.error.is_none().then(|| self.tape())?;
        let id = ["$id", "id"].iter().find_map(|name| tape.string(tape.get(Tape::ROOT, name)?))?;
        Some(id.trim_end_matches('#'))
    }

    /// Whether its schemas are the components of an OpenAPI document.
    pub fn is_openapi(&self) -> bool {
        self.tools.first().is_some_and(Tool::is_component)
    }

    /// The tool of this name, or else the first.
    pub fn pick(&self, name: Option<&str>) -> usize {
        self.tools.iter().position(|tool| name.is_some() && tool.name.as_deref() == name).unwrap_or(0)
    }

    /// The schemas that go in one request with the picked one: a list's tools, but not an OpenAPI document's components.
    pub fn sent_with(&self, picked: usize, alone: bool) -> Vec<usize> {
        let is_tool = |&index: &usize| {
            self.tools.get(index).is_some_and(|tool| !tool.is_component() && !tool.is_output)
        };
        if alone || !is_tool(&picked) {
            vec![picked]
        } else {
            (0..self.tools.len()).filter(is_tool).collect()
        }
    }

    /// The document in which a tool's schema is the root, or in which a component can be pointed at.
    pub fn document(&self, tool: &Tool) -> Document {
        let is_whole = tool.is_component() || tool.node == Tape::ROOT;
        let mut document =
            self.document_with(if is_whole { self.tape().clone() } else { self.tape().extract(tool.node) });
        document.tape.is_editable &= !tool.is_implied;
        document.tool = tool.name.clone().filter(|_| self.tools.len() > 1 && !tool.is_component());
        if tool.flavour == Flavour::Gemini {
            gemini::respell(&mut document.tape, Tape::ROOT);
            document.tape.commit();
        }
        document
    }

    /// A document for a tape whose spans are in this text.
    pub(crate) fn document_with(&self, tape: Tape) -> Document {
        let mut document = Document::new(self.whole.name.as_deref(), "");
        document.positions = self.whole.positions.clone();
        document.tape = tape;
        document
    }
}

/// Reads a text in the notation that was chosen, or else in the first that fits.
fn read_as_meant(
    tape: &mut Tape,
    text: &str,
    span: Span,
    chosen: Option<Notation>,
    version: YamlVersion,
    yaml_words: &mut Vec<Span>,
) -> Result<Notation, Failure> {
    let body = &text[span.bytes()];
    let (first, others): (_, &[Notation]) = match chosen {
        Some(chosen) => (chosen, &[]),
        None if starts_like_json(body) || !starts_like_yaml(body) => {
            (Notation::Json, &[Notation::Jsonc, Notation::Python])
        }
        None => (Notation::Yaml, &[]),
    };
    let mut read = |notation| match notation::read(tape, text, span, notation, version, yaml_words) {
        Ok(()) => Ok(notation),
        Err(error) => Err(Failure { error, notation }),
    };
    others.iter().fold(read(first), |outcome, &notation| {
        // Of the readings that fail, the one that got furthest is the one that was meant.
        outcome.or_else(|best| {
            read(notation)
                .map_err(|next| if next.error.span.start > best.error.span.start { next } else { best })
        })
    })
}
