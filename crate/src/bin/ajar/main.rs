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
    report::{SchemaError, Summary},
    scenario::{Read, Scenario},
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
    /// Give a referenced schema that is not a file beside this one. Repeat it for more.
    #[arg(long, num_args = 2, value_names = ["URI", "FILE"])]
    resource: Vec<String>,
}

#[derive(Args)]
struct Check {
    #[command(flatten)]
    schema: SchemaFile,
    /// A file of JSON Lines or of values one after another, or - for standard input.
    payloads: String,
    /// as-written, open, closed-root, closed or strip.
    #[arg(long, default_value = "closed", value_parser = by_name::<Keys>)]
    keys: Keys,
    /// strict, controlled, loose or unchecked.
    #[arg(long, default_value = "strict", value_parser = by_name::<Types>)]
    types: Types,
    /// auto or plain.
    #[arg(long, default_value = "auto", value_parser = by_name::<Read>)]
    read: Read,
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
            if scenario.payloads.trim().is_empty() {
                return Err(words::say("cli.noPayloads", &json!({ "name": check.payloads })).into());
            }
            let summary = judge(
                out,
                scenario,
                &Names { schema: &check.schema.schema, payloads: &check.payloads },
                json,
            )?;
            Ok(summary.totals[0].passed == summary.rows)
        }
        Command::Audit { paths, advice, draft } => audit::audit(out, &paths, draft, json, advice),
        Command::Close(schema) => audit::close(out, &schema.schema, &schema.source()?),
    }
}

fn judge(out: &mut impl Write, scenario: Scenario, names: &Names, json: bool) -> Result<Summary, Failure> {
    let session = Session::run(scenario);
    let summary = session.summary();
    if !summary.schema_errors.is_empty() {
        return Err(Failure::schema(names.schema, &summary.schema_errors));
    }
    if let Some(refusal) = &summary.refusal {
        return Err(format!("{}: {}", names.payloads, words::problem(refusal)).into());
    }
    for address in &summary.idle_overrides {
        eprintln!("ajar: {}", words::inert(&words::say("cli.idleOverride", &json!({ "address": address }))));
    }
    if json { print::report(out, &session) } else { print::table(out, &session, &summary, names.payloads) }?;
    Ok(summary)
}

impl SchemaFile {
    fn source(&self) -> Result<SchemaSource, String> {
        let resources = self.resource.chunks(2).map(|pair| Ok((pair[0].clone(), input::text(&pair[1])?)));
        let mut source = SchemaSource {
            schema: input::text(&self.schema)?,
            draft: self.draft,
            resources: resources.collect::<Result<_, String>>()?,
            ..SchemaSource::default()
        };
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
        let SchemaSource { schema, draft, resources, .. } = self.schema.source()?;
        Ok(Scenario {
            read: self.read,
            draft,
            resources,
            ..Scenario::new(schema, input::text(&self.payloads)?, vec![Column::Mode(mode)])
        })
    }
}

/// Options take the same names as a scenario file.
fn by_name<T: DeserializeOwned>(name: &str) -> Result<T, value::Error> {
    T::deserialize(name.into_deserializer())
}
