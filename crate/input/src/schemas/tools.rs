//! Finds the schemas in a tool definition, a list of them, a whole request or an OpenAPI document.

use ajar_engine::{
    draft::Draft,
    json::{Kind, NodeId, Tape, push_step, value_of},
    schema::{DialectOptions, Keyword, Nullable},
};

use crate::reading::Wrapper;

/// Whose way of writing schemas a text follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Flavour {
    #[default]
    Standard,
    OpenApi,
    Gemini,
}

impl Flavour {
    pub fn options(self) -> DialectOptions {
        let nullable = match self {
            Self::Standard => Nullable::Ignored,
            Self::OpenApi => Nullable::AddsType,
            Self::Gemini => Nullable::AdmitsNull,
        };
        DialectOptions { nullable, ..DialectOptions::STANDARD }
    }
}

#[derive(Clone, Debug)]
pub struct Tool {
    /// Nothing for a schema that stands alone.
    pub name: Option<String>,
    /// The group that a list puts it in.
    pub namespace: Option<String>,
    pub description: Option<String>,
    pub node: NodeId,
    /// For a schema whose references reach into the whole document, the pointer to it.
    pub entry: Option<String>,
    pub flavour: Flavour,
    pub draft: Option<Draft>,
    /// It is not written out in the text: it was left out, or is JSON inside a string.
    pub is_implied: bool,
    /// It describes a response's text, not a call's arguments.
    pub is_output: bool,
}

/// Keys that lead from a request or a list towards the tools, in either spelling.
const PATHS: [(&str, Option<Wrapper>); 24] = [
    ("tools", None),
    // A row of a batch has its request under one of these three.
    ("body", None),
    ("params", None),
    ("request", None),
    ("result", Some(Wrapper::Mcp)),
    ("functions", Some(Wrapper::OpenAi)),
    ("function", Some(Wrapper::OpenAi)),
    ("response_format", Some(Wrapper::OpenAi)),
    ("json_schema", Some(Wrapper::OpenAi)),
    ("text", Some(Wrapper::OpenAi)),
    ("format", None),
    ("output_config", Some(Wrapper::Anthropic)),
    ("output_format", Some(Wrapper::Anthropic)),
    ("functionDeclarations", Some(Wrapper::Gemini)),
    ("function_declarations", Some(Wrapper::Gemini)),
    ("generationConfig", Some(Wrapper::Gemini)),
    ("generation_config", Some(Wrapper::Gemini)),
    ("config", None),
    ("toolConfig", Some(Wrapper::Bedrock)),
    ("toolSpec", Some(Wrapper::Bedrock)),
    ("outputConfig", Some(Wrapper::Bedrock)),
    ("textFormat", None),
    ("structure", None),
    ("jsonSchema", None),
];

/// Keys that hold a schema: whose they are, and whether it is for output.
const SCHEMAS: [(&str, Wrapper, bool); 10] = [
    ("parameters", Wrapper::OpenAi, false),
    ("input_schema", Wrapper::Anthropic, false),
    ("inputSchema", Wrapper::Mcp, false),
    ("parametersJsonSchema", Wrapper::Gemini, false),
    ("parameters_json_schema", Wrapper::Gemini, false),
    ("schema", Wrapper::OpenAi, true),
    ("responseSchema", Wrapper::Gemini, true),
    ("response_schema", Wrapper::Gemini, true),
    ("responseJsonSchema", Wrapper::Gemini, true),
    ("response_json_schema", Wrapper::Gemini, true),
];

pub fn holds_a_schema(key: &str) -> bool {
    SCHEMAS.iter().any(|(known, ..)| *known == key)
}

impl Tool {
    /// Whether it is one of an OpenAPI document's schemas.
    pub fn is_component(&self) -> bool {
        self.entry.is_some()
    }

    /// Whether an override's address is in this tool's schema.
    pub fn owns(&self, address: &str) -> bool {
        let prefix = self.entry.as_ref().map_or_else(
            || format!("{}#", self.name.as_deref().unwrap_or_default()),
            |entry| format!("#{entry}"),
        );
        address.starts_with(&prefix)
    }

    pub fn alone() -> Self {
        Self {
            name: None,
            namespace: None,
            description: None,
            node: Tape::ROOT,
            entry: None,
            flavour: Flavour::default(),
            draft: None,
            is_implied: false,
            is_output: false,
        }
    }
}

/// The schemas in a document and what they were inside. A plain schema is one nameless tool, and an empty wrapper none.
pub fn find(tape: &mut Tape) -> (Vec<Tool>, Option<Wrapper>) {
    let mut search = Search { written: tape.node_count() as NodeId, tape, tools: Vec::new(), wrapper: None };
    search.components();
    if search.tools.is_empty() && !is_a_schema(search.tape, Tape::ROOT) {
        search.visit(Tape::ROOT, None);
    }
    if !search.tools.is_empty() || is_a_wrapper(search.tape) {
        return (search.tools, search.wrapper);
    }
    match has_type_in_capitals(tape, Tape::ROOT) {
        true => (vec![Tool { flavour: Flavour::Gemini, ..Tool::alone() }], Some(Wrapper::Gemini)),
        false => (vec![Tool::alone()], None),
    }
}

/// Whether it has a keyword that no wrapper has.
fn is_a_schema(tape: &Tape, node: NodeId) -> bool {
    tape.keys(node).any(|key| match tape.text(key) {
        "type" => {
            !matches!(tape.string(value_of(key)), Some("function" | "custom" | "namespace" | "json_schema"))
        }
        "format" => tape.kind(value_of(key)) == Kind::String,
        "$ref" | "$defs" | "definitions" => true,
        name => Keyword::named(name).is_some_and(Keyword::asserts),
    })
}

/// As a schema, a request or an OpenAPI document would take anything. A field that is only misplaced holds an object.
fn is_a_wrapper(tape: &Tape) -> bool {
    let has = |key, kind| tape.get(Tape::ROOT, key).is_some_and(|value| tape.kind(value) == kind);
    let is_request =
        ["messages", "contents", "tools", "functions"].into_iter().any(|key| has(key, Kind::Array))
            || ["model", "modelId", "custom_id", "jsonrpc", "openapi", "swagger"]
                .into_iter()
                .any(|key| has(key, Kind::String));
    is_request && !is_a_schema(tape, Tape::ROOT) && !has("$schema", Kind::String)
}

/// Gemini's `parameters` spell types in capitals.
fn has_type_in_capitals(tape: &Tape, node: NodeId) -> bool {
    matches!(
        tape.get(node, "type").and_then(|value| tape.string(value)),
        Some("OBJECT" | "ARRAY" | "STRING" | "INTEGER" | "NUMBER" | "BOOLEAN")
    )
}

struct Search<'tape> {
    tape: &'tape mut Tape,
    tools: Vec<Tool>,
    wrapper: Option<Wrapper>,
    /// How many nodes were read from the text.
    written: NodeId,
}

impl Search<'_> {
    fn components(&mut self) {
        let tape = &*self.tape;
        let Some(version) = tape
            .get(Tape::ROOT, "openapi")
            .or(tape.get(Tape::ROOT, "swagger"))
            .filter(|&value| !tape.kind(value).is_container())
        else {
            return;
        };
        // Until 3.1, OpenAPI's schemas are draft 4 with changes.
        let is_old = tape.text(version).starts_with("3.0") || tape.text(version).starts_with('2');
        let (flavour, draft) =
            if is_old { (Flavour::OpenApi, Draft::Draft4) } else { (Flavour::Standard, Draft::Draft2020) };
        let modern =
            tape.get(Tape::ROOT, "components").and_then(|components| tape.get(components, "schemas"));
        for key in
            modern.or(tape.get(Tape::ROOT, "definitions")).into_iter().flat_map(|schemas| tape.keys(schemas))
        {
            let mut entry = if modern.is_some() { "/components/schemas" } else { "/definitions" }.to_owned();
            push_step(&mut entry, tape.text(key));
            let name = Some(tape.text(key).to_owned());
            self.tools.push(Tool {
                name,
                namespace: None,
                description: None,
                node: value_of(key),
                entry: Some(entry),
                flavour,
                draft: Some(draft),
                is_implied: false,
                is_output: false,
            });
            self.wrapper = Some(Wrapper::OpenApi);
        }
    }

    fn visit(&mut self, node: NodeId, outer: Option<Wrapper>) {
        for item in self.tape.items(node).collect::<Vec<_>>() {
            self.visit(item, outer);
        }
        let name = self.tape.get(node, "name").and_then(|name| self.tape.string(name)).map(str::to_owned);
        let present = |tape: &Tape, key| tape.get(node, key).filter(|&value| tape.kind(value) != Kind::Null);
        let held = SCHEMAS
            .iter()
            .find_map(|&(key, wrapper, is_output)| Some((present(self.tape, key)?, key, wrapper, is_output)));
        let is_function =
            self.tape.get(node, "type").and_then(|kind| self.tape.string(kind)) == Some("function");
        match held {
            Some((value, key, wrapper, is_output))
                if name.is_some()
                    || (!is_output && self.tape.get(value, "properties").is_some())
                    || (is_output
                        && (outer.is_some() || key != "schema" || self.tape.get(node, "type").is_some())) =>
            {
                let json = self.tape.get(value, "json").filter(|_| self.tape.keys(value).count() == 1);
                let (value, wrapper) = json.map_or((value, wrapper), |json| (json, Wrapper::Bedrock));
                let is_gemini = has_type_in_capitals(self.tape, value)
                    || (outer == Some(Wrapper::Gemini) && !key.to_ascii_lowercase().contains("json"));
                let wrapper = if is_gemini { Wrapper::Gemini } else { outer.unwrap_or(wrapper) };
                self.add(
                    (node, name),
                    value,
                    if is_gemini { Flavour::Gemini } else { Flavour::Standard },
                    is_output,
                    wrapper,
                );
            }
            // A function that takes no arguments may have no schema.
            None if name.is_some()
                && (is_function || matches!(outer, Some(Wrapper::OpenAi | Wrapper::Gemini)))
                && self.tape.get(node, "tools").is_none() =>
            {
                let empty = self
                    .tape
                    .push_json(r#"{"type":"object","properties":{}}"#, self.tape.node(node).span())
                    .unwrap_or(node);
                self.add((node, name), empty, Flavour::Standard, false, outer.unwrap_or(Wrapper::OpenAi));
            }
            _ => {
                let is_namespace =
                    self.tape.get(node, "type").and_then(|kind| self.tape.string(kind)) == Some("namespace");
                let first = self.tools.len();
                for (key, wrapper) in PATHS {
                    if let Some(inner) = present(self.tape, key) {
                        self.visit(inner, outer.filter(|_| key != "config").or(wrapper));
                    }
                }
                for tool in self.tools[first..].iter_mut().filter(|_| is_namespace) {
                    tool.namespace.clone_from(&name);
                }
            }
        }
    }

    fn add(
        &mut self,
        (definition, name): (NodeId, Option<String>),
        value: NodeId,
        flavour: Flavour,
        is_output: bool,
        wrapper: Wrapper,
    ) {
        // Bedrock's output schema is JSON in a string.
        let node = self
            .tape
            .string(value)
            .is_some()
            .then(|| self.tape.push_parsed(value))
            .flatten()
            .unwrap_or(value);
        self.wrapper.get_or_insert(wrapper);
        self.tools.push(Tool {
            name: name.or(is_output.then(|| "output".to_owned())),
            namespace: None,
            description: self
                .tape
                .get(definition, "description")
                .and_then(|text| self.tape.string(text))
                .map(str::to_owned),
            node,
            entry: None,
            flavour,
            draft: None,
            is_implied: node >= self.written,
            is_output,
        });
    }
}
