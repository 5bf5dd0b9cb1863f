//! The options that say what to read and how to judge it.

use std::path::Path;

use ajar_engine::{
    draft::Draft,
    json::Notation,
    mode::{Keys, Mode, Types},
};
use ajar_input::{
    reading::{Read, Reading, YamlVersion},
    workspace::{SchemaSource, Workspace},
};
use ajar_jobs::{column::Column, predict::Runtime, work_budget::WorkBudget};
use ajar_session::scenario::Scenario;
use clap::Args;
use serde::de::{DeserializeOwned, IntoDeserializer, value};
use serde_json::json;

use crate::{files, references, words};

#[derive(Args)]
pub struct SchemaFile {
    /// The schema's file, or - for standard input.
    pub schema: String,
    /// The draft where there is no $schema: 4, 6, 7, 2019-09 or 2020-12.
    #[arg(long, default_value = "2020-12", value_parser = by_name::<Draft>)]
    draft: Draft,
    /// auto, or plain for JSON with no unwrapping.
    #[arg(long, default_value = "auto", value_parser = by_name::<Read>)]
    read: Read,
    /// Read the schema as json, jsonc, yaml or python, whatever it looks like.
    #[arg(long, value_parser = by_name::<Notation>)]
    schema_as: Option<Notation>,
    /// 1.1 or 1.2.
    #[arg(long, default_value = "1.2", value_parser = by_name::<YamlVersion>)]
    yaml: YamlVersion,
    /// The tool or component to take, where the file has several.
    #[arg(long)]
    tool: Option<String>,
    /// Give a referenced schema that is not a file beside this one. Repeat it for more.
    #[arg(long, num_args = 2, value_names = ["URI", "FILE"])]
    resource: Vec<String>,
}

#[derive(Args, Clone, Copy)]
pub struct WorkLimit {
    /// How many million keys and values to go through, for an OpenAPI document whose components refer to each other.
    #[arg(long, value_name = "MILLIONS", default_value_t = 25)]
    max_work: usize,
}

impl WorkLimit {
    pub fn budget(self) -> WorkBudget {
        WorkBudget::new(self.max_work.saturating_mul(1_000_000))
    }
}

#[derive(Args)]
pub struct ColumnOptions {
    /// as-written, open, closed-root, closed or strip.
    #[arg(long, default_value = "closed", value_parser = by_name::<Keys>)]
    keys: Keys,
    /// strict, controlled, loose or unchecked.
    #[arg(long, default_value = "strict", value_parser = by_name::<Types>)]
    types: Types,
    /// Predict a library in place of those two: ajv, ajv-coerce, ajv-strip, zod, zod-strict, zod-coerce, pydantic,
    /// pydantic-forbid, pydantic-strict or python-jsonschema.
    #[arg(long, value_parser = by_name::<Runtime>, conflicts_with_all = ["keys", "types", "assert_format", "strict_integers"])]
    runtime: Option<Runtime>,
    /// Assert `format`.
    #[arg(long)]
    assert_format: bool,
    /// Refuse 1.0 for `integer`.
    #[arg(long)]
    strict_integers: bool,
}

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    pub schema: SchemaFile,
    /// A file of payloads or a log, gzipped or not, or - for standard input.
    pub payloads: String,
    #[command(flatten)]
    column: ColumnOptions,
    /// Read the payloads as json, yaml or python, whatever they look like.
    #[arg(long, value_parser = by_name::<Notation>)]
    payloads_as: Option<Notation>,
    /// Take each item of a file that is one array as a payload.
    #[arg(long)]
    split: bool,
    /// Read the file as a log that holds calls, whatever it looks like.
    #[arg(long)]
    log: bool,
    /// Read the file as a run of payloads, whatever it looks like.
    #[arg(long, conflicts_with_all = ["log", "arguments_at"])]
    no_log: bool,
    /// Where each record of a log has its call's arguments. A step of * stands for every item of a list.
    #[arg(long, value_name = "POINTER", value_parser = pointer)]
    arguments_at: Option<String>,
    /// Where it has the tool's name. Without this, the arguments are for the picked tool.
    #[arg(long, value_name = "POINTER", value_parser = pointer, requires = "arguments_at")]
    name_at: Option<String>,
    /// The handler's Python signature. A call that it would raise on, or that overrides a parameter, fails the check.
    #[arg(long)]
    handler: Option<String>,
    /// Print only the payloads that do not pass, and the totals.
    #[arg(long)]
    pub errors_only: bool,
}

impl ColumnOptions {
    pub fn column(&self) -> Column {
        let mode = Mode {
            assert_format: self.assert_format,
            strict_integers: self.strict_integers,
            ..Mode::new(self.keys, self.types)
        };
        self.runtime.map_or(Column::Mode(mode), |runtime| Column::Runtime { runtime: words::name(&runtime) })
    }
}

impl SchemaFile {
    pub fn source(&self) -> Result<SchemaSource, String> {
        Ok(self.workspace()?.source)
    }

    pub fn workspace(&self) -> Result<Workspace, String> {
        let resources = self.resource.chunks(2).map(|pair| Ok((pair[0].clone(), files::text(&pair[1])?)));
        let source = SchemaSource {
            schema: files::text(&self.schema)?,
            draft: self.draft,
            resources: resources.collect::<Result<_, String>>()?,
            read: self.read,
            reading: Reading { schema: self.schema_as, yaml: self.yaml, ..Reading::default() },
            tool: self.tool.clone(),
            ..SchemaSource::default()
        };
        if let Some(name) = self.tool.as_ref().filter(|&name| !files::tool_names(&source).contains(name)) {
            return Err(words::say("cli.noSuchTool", &json!({ "name": name, "file": self.schema })));
        }
        let workspace = references::load(&source, Path::new(&self.schema), &Default::default());
        match &workspace.text.lookalike {
            Some(error) => Err(words::not_a_schema(&self.schema, error)),
            None => Ok(workspace),
        }
    }
}

impl Check {
    /// With no payloads yet.
    pub fn scenario(&self) -> Result<Scenario, String> {
        if self.schema.schema == "-" && self.payloads == "-" {
            return Err(words::say("cli.oneStdin", &json!({})));
        }
        let SchemaSource { schema, draft, resources, read, reading, tool, .. } = self.schema.source()?;
        let reading = Reading {
            payloads: self.payloads_as,
            split: Some(self.split),
            keep_responses: self.no_log,
            log: self.log,
            name_at: self.name_at.clone(),
            arguments_at: self.arguments_at.clone(),
            ..reading
        };
        Ok(Scenario {
            read,
            reading,
            tool,
            handler: self.handler.clone(),
            draft,
            resources,
            ..Scenario::new(schema, String::new(), vec![self.column.column()])
        })
    }
}

fn pointer(text: &str) -> Result<String, String> {
    match text.is_empty() || text.starts_with('/') {
        true => Ok(text.to_owned()),
        false => Err(words::say("reading.badPointer", &json!({}))),
    }
}

/// Options take the same names as a scenario file.
pub fn by_name<T: DeserializeOwned>(name: &str) -> Result<T, value::Error> {
    T::deserialize(name.into_deserializer())
}
