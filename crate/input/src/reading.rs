//! The choices of how a text is read, and the account of how it was.

use ajar_engine::{json::Notation, report::plain_data};
use serde::{Deserialize, Serialize};

/// The user's overrides of how the texts are read.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(default, rename_all = "camelCase")]
pub struct Reading {
    pub schema: Option<Notation>,
    pub payloads: Option<Notation>,
    /// Whether a text that is one array holds a payload per item.
    pub split: Option<bool>,
    /// The text is a run of payloads, however like a log it looks.
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub keep_responses: bool,
    /// The text is a log, however like a run of payloads it looks.
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub log: bool,
    /// A JSON Pointer to the tool's name in each record of a log.
    pub name_at: Option<String>,
    /// The same, to the arguments.
    pub arguments_at: Option<String>,
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub yaml: YamlVersion,
}

/// How much is worked out from the texts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Read {
    #[default]
    Auto,
    /// The schema is JSON Schema and the payloads are a run of JSON values, with no unwrapping or splitting.
    Plain,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum YamlVersion {
    #[serde(rename = "1.1")]
    V1_1,
    #[default]
    #[serde(rename = "1.2")]
    V1_2,
}

plain_data! {
    /// How a text was read.
    pub struct HowRead {
        pub notation: Notation,
        pub fenced: bool,
        /// The lines around a schema's fence, which were not read.
        pub unread_lines: usize,
        /// What the schemas or payloads were found inside.
        pub wrapper: Option<Wrapper>,
        /// Another notation, in which all of an unreadable text would read.
        pub offer: Option<Notation>,
        /// Words such as `no`, which YAML 1.1 reads as booleans and 1.2 as strings.
        pub yaml_words: Vec<ajar_engine::json::Range>,
    }

    #[derive(Copy)]
    pub enum Wrapper { OpenAi, Anthropic, Gemini, Bedrock, Mcp, OpenApi, Map, Array, Log }
}

impl Reading {
    /// Whether the payloads' text is a log, if the user has said.
    pub fn is_log(&self) -> Option<bool> {
        match self.keep_responses {
            true => Some(false),
            false => (self.log || self.arguments_at.is_some()).then_some(true),
        }
    }

    /// What is left to do under `read`.
    pub fn under(self, read: Read) -> Self {
        match read {
            Read::Auto => self,
            Read::Plain => Self {
                schema: Some(Notation::Json),
                payloads: Some(Notation::Json),
                split: Some(false),
                keep_responses: true,
                ..self
            },
        }
    }
}
