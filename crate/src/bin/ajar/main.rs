//! The `ajar` command: the page's table, in a terminal.

mod audit;
mod input;
mod print;
mod references;
mod words;

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use ajar::{
    Session,
    column::{Column, Keys, Mode, Types},
    read::{Notation, Read, Reading, YamlVersion},
    report::{SchemaError, Summary},
    runtime::Runtime,
    scenario::Scenario,
    schema::{Draft, SchemaSource},
};
use clap::{Args, Parser, Subcommand};
use serde::de::{DeserializeOwned, IntoDeserializer, value};
use serde_json::json;

/// Shows what a JSON Schema lets through.
#[derive(Parser)]
#[command(version, after_help = "Input that cannot be used exits with 2.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print the report as JSON.
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Print the table of a scenario.
    Run {
        /// A scenario file, a link, or - for standard input.
        scenario: String,
    },
    /// Judge payloads in one column. Exits with 1 if any does not pass.
    Check(Check),
    /// Find the leaks and idle keywords in a project's schemas. Exits with 1 for any finding but advice.
    Audit {
        /// Files, and folders to search.
        #[arg(required = true)]
        paths: Vec<PathBuf>,
        /// Print advice too. The JSON report always has it.
        #[arg(long)]
        advice: bool,
        /// The draft where there is no $schema: 4, 6, 7, 2019-09 or 2020-12.
        #[arg(long, default_value = "2020-12", value_parser = by_name::<Draft>)]
        draft: Draft,
    },
    /// Print a schema with its leaks closed. Exits with 1 if some object had to be left open.
    Close(SchemaFile),
}

#[derive(Args)]
struct SchemaFile {
    /// The schema's file, or - for standard input.
    schema: String,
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

#[derive(Args)]
struct Check {
    #[command(flatten)]
    schema: SchemaFile,
    /// A file of payloads or API responses, or - for standard input.
    payloads: String,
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
    /// Read the payloads as json, yaml or python, whatever they look like.
    #[arg(long, value_parser = by_name::<Notation>)]
    payloads_as: Option<Notation>,
    /// Take each item of a file that is one array as a payload.
    #[arg(long)]
    split: bool,
    /// The handler's Python signature, to say what it does with each payload that passes.
    #[arg(long)]
    handler: Option<String>,
    /// Assert `format`.
    #[arg(long)]
    assert_format: bool,
    /// Refuse 1.0 for `integer`.
    #[arg(long)]
    strict_integers: bool,
}

/// What to call the schema and the payloads in messages.
struct Names<'a> {
    schema: &'a str,
    payloads: &'a str,
}

enum Failure {
    /// Input that cannot be used, with each cause.
    Input(Vec<String>),
    Output(io::Error),
}

impl Failure {
    fn schema(name: &str, errors: &[SchemaError]) -> Self {
        Self::Input(errors.iter().map(|error| words::schema_error(name, error)).collect())
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Input(vec![message])
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

fn main() -> ExitCode {
    let mut out = BufWriter::new(io::stdout().lock());
    let result = run(&mut out, Arguments::parse());
    let flushed = out.flush();
    match result.and_then(|all_well| Ok(flushed.map(|()| all_well)?)) {
        Ok(all_well) => return ExitCode::from(u8::from(!all_well)),
        Err(Failure::Input(messages)) => {
            messages.iter().for_each(|message| eprintln!("ajar: {}", words::inert(message)))
        }
        // The reader has seen all it wants, as with `| head`.
        Err(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => {}
        Err(Failure::Output(error)) => eprintln!("ajar: {error}"),
    }
    ExitCode::from(2)
}

fn run(out: &mut impl Write, Arguments { command, json }: Arguments) -> Result<bool, Failure> {
    match command {
        Command::Run { scenario } => {
            let names = Names { schema: "schema", payloads: "payloads" };
            judge(out, input::scenario(&scenario)?, &names, json).map(|_| true)
        }
        Command::Check(check) => {
            let scenario = check.scenario()?;
            let summary = judge(
                out,
                scenario,
                &Names { schema: &check.schema.schema, payloads: &check.payloads },
                json,
            )?;
            match summary.rows {
                0 => Err(words::say("cli.noPayloads", &json!({ "name": check.payloads })).into()),
                rows => Ok(summary.totals[0].passed == rows),
            }
        }
        Command::Audit { paths, advice, draft } => audit::audit(out, &paths, draft, json, advice),
        Command::Close(schema) => audit::close(out, &schema.schema, &schema.source()?),
    }
}

fn judge(out: &mut impl Write, scenario: Scenario, names: &Names, json: bool) -> Result<Summary, Failure> {
    let shows_handler = scenario.handler.is_some();
    let session = Session::run(scenario);
    let summary = session.summary();
    if !summary.schema_errors.is_empty() {
        let errors = summary.schema_errors.iter().map(|error| words::schema_error(names.schema, error));
        return Err(Failure::Input(
            errors.chain(words::offer(&summary.schema_read, names.schema, "--schema-as")).collect(),
        ));
    }
    if let Some(refusal) = &summary.refusal {
        return Err(format!("{}: {}", names.payloads, words::problem(refusal)).into());
    }
    if !summary.handler_is_valid {
        return Err(words::say("handler.invalid", &json!({})).into());
    }
    for note in words::reading_notes(&summary, names.schema, names.payloads) {
        eprintln!("ajar: {}", words::inert(&note));
    }
    for address in &summary.idle_overrides {
        eprintln!("ajar: {}", words::inert(&words::say("cli.idleOverride", &json!({ "address": address }))));
    }
    if json {
        print::report(out, &session)
    } else {
        print::table(out, &session, &summary, names.payloads, shows_handler)
    }?;
    Ok(summary)
}

impl SchemaFile {
    fn source(&self) -> Result<SchemaSource, String> {
        let resources = self.resource.chunks(2).map(|pair| Ok((pair[0].clone(), input::text(&pair[1])?)));
        let mut source = SchemaSource {
            schema: input::text(&self.schema)?,
            draft: self.draft,
            resources: resources.collect::<Result<_, String>>()?,
            read: self.read,
            reading: Reading { schema: self.schema_as, yaml: self.yaml, ..Reading::default() },
            tool: self.tool.clone(),
            ..SchemaSource::default()
        };
        let names = input::tool_names(&source);
        if let Some(name) = self.tool.as_ref().filter(|&name| !names.contains(name)) {
            return Err(words::say("cli.noSuchTool", &json!({ "name": name, "file": self.schema })));
        }
        references::load(&mut source, Path::new(&self.schema), &Default::default());
        Ok(source)
    }
}

impl Check {
    fn scenario(&self) -> Result<Scenario, String> {
        if self.schema.schema == "-" && self.payloads == "-" {
            return Err(words::say("cli.oneStdin", &json!({})));
        }
        let mode = Mode {
            assert_format: self.assert_format,
            strict_integers: self.strict_integers,
            ..Mode::new(self.keys, self.types)
        };
        let column = self
            .runtime
            .map_or(Column::Mode(mode), |runtime| Column::Runtime { runtime: words::name(&runtime) });
        let SchemaSource { schema, draft, resources, read, reading, tool, .. } = self.schema.source()?;
        let reading = Reading { payloads: self.payloads_as, split: Some(self.split), ..reading };
        Ok(Scenario {
            read,
            reading,
            tool,
            handler: self.handler.clone(),
            draft,
            resources,
            ..Scenario::new(schema, input::text(&self.payloads)?, vec![column])
        })
    }
}

/// Options take the same names as a scenario file.
fn by_name<T: DeserializeOwned>(name: &str) -> Result<T, value::Error> {
    T::deserialize(name.into_deserializer())
}
