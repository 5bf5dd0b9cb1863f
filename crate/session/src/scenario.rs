//! A scenario: the whole reproducible state, as a file, a link and a draft hold it.

use std::collections::BTreeMap;

use ajar_engine::{
    draft::Draft,
    report::{Verdict, plain_data},
    schema::Force,
};
use ajar_input::{
    reading::{Read, Reading},
    workspace::SchemaSource,
};
use ajar_jobs::{column::Column, export::provider::Form};
use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;
pub const MAX_COLUMNS: usize = 64;
/// The most bytes that a link may inflate to.
pub const MAX_LINK_BYTES: usize = 16 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Scenario {
    pub version: u32,
    pub schema: String,
    pub payloads: String,
    pub columns: Vec<Column>,
    #[serde(default)]
    pub read: Read,
    #[serde(default)]
    pub draft: Draft,
    #[serde(default)]
    pub resources: BTreeMap<String, String>,
    /// Objects forced open or closed, by [`SchemaPlace::address`](ajar_engine::report::SchemaPlace::address).
    #[serde(default)]
    pub overrides: BTreeMap<String, Force>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reading: Reading,
    /// The tool that plain payloads are for, where the schema's text has several. The first by default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tool: Option<String>,
    /// The Python signature of its handler. Derived from the schema by default.
    #[serde(default, skip_serializing_if = "is_default")]
    pub handler: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub pins: Vec<Pin>,
    /// The author's words. They are text, never markup.
    #[serde(default, skip_serializing_if = "is_default")]
    pub title: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub note: String,
    /// By row, from 0.
    #[serde(default, skip_serializing_if = "is_default")]
    pub labels: BTreeMap<u32, String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub lesson: Option<Box<crate::lesson::Lesson>>,
    #[serde(default)]
    pub view: View,
}

/// An expected verdict. It names its column in full, so it outlasts a change to the table's columns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Pin {
    pub column: Column,
    /// From 0. Without it, every row that has no pin of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub row: Option<u32>,
    pub verdict: Verdict,
}

/// The columns that have pins and are not among these, up to as many as a table can have.
pub fn unshown(pins: &[Pin], columns: &[Column]) -> Vec<Column> {
    let mut found: Vec<Column> = Vec::new();
    for pin in pins {
        if found.len() < MAX_COLUMNS
            && !columns.iter().chain(&found).any(|column| column.judges_like(&pin.column))
        {
            found.push(pin.column.clone());
        }
    }
    found
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// What the page shows of the results.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(default, rename_all = "camelCase")]
pub struct View {
    /// The selected cell.
    pub row: Option<u32>,
    pub column: Option<u32>,
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub only_disagreements: bool,
    /// Only the rows of this group of the inventory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab: Option<Tab>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub export: Option<ExportChoice>,
}

/// What the Export view shows.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(default)]
pub struct ExportChoice {
    /// A name that `ajar export --to` takes.
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub target: String,
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>", optional))]
    pub form: Form,
    /// The generic profile's keywords, as typed.
    pub drop: Option<String>,
    /// The column that code enforces, if not `closed` and `strict`.
    pub column: Option<Column>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Tab {
    Table,
    Audit,
    Inventory,
    Export,
}

plain_data! {
    /// Why a file or link cannot be opened.
    #[serde(tag = "kind")]
    pub enum OpenError {
        NotAScenario { reason: String },
        NewerVersion { version: u32 },
        ColumnCount { limit: usize },
        DamagedLink,
        LinkTooLarge { megabytes: usize },
    }
}

impl Scenario {
    pub fn new(schema: String, payloads: String, columns: Vec<Column>) -> Self {
        Self { version: VERSION, schema, payloads, columns, ..Self::default() }
    }

    /// What compiling depends on.
    pub fn source(&self) -> SchemaSource {
        let Self { schema, draft, resources, overrides, read, reading, tool, .. } = self;
        SchemaSource {
            schema: schema.clone(),
            draft: *draft,
            resources: resources.clone(),
            overrides: overrides.clone(),
            read: *read,
            reading: reading.clone(),
            tool: tool.clone(),
        }
    }

    pub fn parse(json: &str) -> Result<Self, OpenError> {
        #[derive(Deserialize)]
        #[serde(expecting = "a JSON object")]
        struct Header {
            version: std::num::NonZeroU32,
        }
        let unreadable = |error: serde_json::Error| OpenError::NotAScenario { reason: error.to_string() };
        let version = serde_json::from_str::<Header>(json).map_err(unreadable)?.version.get();
        if version > VERSION {
            return Err(OpenError::NewerVersion { version });
        }
        let scenario: Self = serde_json::from_str(json).map_err(unreadable)?;
        match scenario.columns.len() {
            1..=MAX_COLUMNS => Ok(scenario),
            _ => Err(OpenError::ColumnCount { limit: MAX_COLUMNS }),
        }
    }

    /// Reads a link, or its fragment.
    pub fn from_link(link: &str) -> Result<Self, OpenError> {
        use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

        match decompress_to_vec_with_limit(&packed_in(link)?, MAX_LINK_BYTES + 1) {
            Ok(json) if json.len() <= MAX_LINK_BYTES => {
                Self::parse(std::str::from_utf8(&json).map_err(|_| OpenError::DamagedLink)?)
            }
            Err(error) if error.status != TINFLStatus::HasMoreOutput => Err(OpenError::DamagedLink),
            _ => Err(OpenError::LinkTooLarge { megabytes: MAX_LINK_BYTES >> 20 }),
        }
    }
}

/// The raw DEFLATE of a scenario's JSON, which a link has after `#v1=` in unpadded base64url.
fn packed_in(link: &str) -> Result<Vec<u8>, OpenError> {
    let fragment = link.trim().split_once('#').map_or(link.trim(), |(_, fragment)| fragment);
    let (version, body) =
        fragment.strip_prefix('v').and_then(|rest| rest.split_once('=')).ok_or(OpenError::DamagedLink)?;
    match version.parse() {
        Ok(VERSION) => URL_SAFE_NO_PAD.decode(body.trim_end_matches('=')).map_err(|_| OpenError::DamagedLink),
        Ok(version) if version > VERSION => Err(OpenError::NewerVersion { version }),
        _ => Err(OpenError::DamagedLink),
    }
}
