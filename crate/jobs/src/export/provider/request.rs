//! A copy inside what a request to the provider has around it.

use ajar_engine::{json::Tree, schema::Schema};
use ajar_input::schemas::Tool;
use serde::{Deserialize, Serialize};

use super::{Provider, print::member};

/// The name of a tool whose schema has neither a name nor a title.
const NAMELESS: &str = "my_tool";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    #[default]
    Schema,
    /// An entry of `tools`. For OpenAI, that of Chat Completions.
    Tool,
    /// The same for OpenAI's Responses API.
    ResponsesTool,
    /// The part of a request that asks for JSON output.
    Output,
}

impl Form {
    pub fn is_tool(self) -> bool {
        matches!(self, Self::Tool | Self::ResponsesTool)
    }
}

pub fn wrap(copy: Tree, schema: &Schema, tool: &Tool, provider: Provider, form: Form) -> Tree {
    let written = |keyword| Some(schema.keyword_text(Schema::ROOT, keyword)).filter(|text| !text.is_empty());
    let names = &provider.rules().tool_names;
    // Calls come back under the name, so one that the user gave stays as it is.
    let name = tool.name.clone().unwrap_or_else(|| {
        let title = written("title").unwrap_or_default().replace(|character| !names.allows(character), "_");
        if names.fits(&title) && title.contains(|character| character != '_') {
            title
        } else {
            NAMELESS.to_owned()
        }
    });
    let mut members = vec![member("name", Tree::string(&name))];
    members.extend(
        tool.description
            .as_deref()
            .or(written("description"))
            .map(|text| member("description", Tree::string(text))),
    );
    let tagged = |tag: &str, members: Vec<_>| {
        Tree::Object([member("type", Tree::string(tag))].into_iter().chain(members).collect())
    };
    let nested = |tag: &str, members| tagged(tag, vec![member(tag, Tree::Object(members))]);
    let is_empty = copy.get("properties") == Some(&Tree::EMPTY);
    let key = match (provider, form) {
        (_, Form::Schema) => return copy,
        (Provider::Anthropic | Provider::Gemini | Provider::GeminiOpenapi, Form::Output) => {
            return nameless_output(copy, provider);
        }
        (_, Form::Output) => "schema",
        (Provider::Anthropic, _) => "input_schema",
        (Provider::Gemini, _) => "parametersJsonSchema",
        // An object with no properties has been refused there, and a function may leave `parameters` out.
        (Provider::GeminiOpenapi, _) if is_empty => return Tree::Object(members),
        _ => "parameters",
    };
    members.push(member(key, copy));
    members.extend(provider.rules().closes_objects.then(|| member("strict", Tree::scalar(true))));
    match (provider, form) {
        (_, Form::Output) => Tree::pair("response_format", nested("json_schema", members)),
        (Provider::Openai | Provider::Generic, Form::Tool) => nested("function", members),
        (Provider::Openai | Provider::Generic, _) => tagged("function", members),
        _ => Tree::Object(members),
    }
}

/// The part of a request that asks for JSON output, for a provider that gives it no name. For another, the copy itself.
pub fn nameless_output(copy: Tree, provider: Provider) -> Tree {
    let beside =
        |name, text, key| Tree::Object(vec![member(name, Tree::string(text)), member(key, copy.clone())]);
    let config = |key| Tree::pair("generationConfig", beside("responseMimeType", "application/json", key));
    match provider {
        Provider::Anthropic => {
            Tree::pair("output_config", Tree::pair("format", beside("type", "json_schema", "schema")))
        }
        Provider::Gemini => config("responseJsonSchema"),
        Provider::GeminiOpenapi => config("responseSchema"),
        Provider::Openai | Provider::Generic => copy.clone(),
    }
}

/// One definition as it is, and several as the value of a request's `tools`.
pub fn list(mut definitions: Vec<Tree>, provider: Provider) -> Tree {
    match provider {
        _ if definitions.len() == 1 => definitions.remove(0),
        Provider::Gemini | Provider::GeminiOpenapi => {
            Tree::Array(vec![Tree::pair("functionDeclarations", Tree::Array(definitions))])
        }
        _ => Tree::Array(definitions),
    }
}
