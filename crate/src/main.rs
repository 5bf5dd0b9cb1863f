//! The `ajar` command: the page's table, in a terminal.

mod files;
mod options;
mod print;
mod references;
mod scan;
mod subcommand;
mod words;

use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
    process::ExitCode,
};

use ajar_engine::{draft::Draft, report::SchemaError};
use ajar_session::Session;
use clap::{Parser, Subcommand};
use serde_json::json;

use options::{Check, SchemaFile, WorkLimit, by_name};
use print::Layout;
use subcommand::{
    audit,
    check::{Names, judge},
    export,
};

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
    /// Print the table of a scenario. Exits with 1 if a pinned verdict does not hold.
    Run {
        /// A scenario file, a link, or - for standard input.
        scenario: String,
    },
    /// Judge payloads in one column. Exits with 1 if any does not pass, or would fail in the handler.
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
        #[command(flatten)]
        limit: WorkLimit,
    },
    /// Print a schema with its leaks closed. Exits with 1 if some object had to be left open.
    Close {
        #[command(flatten)]
        schema: SchemaFile,
        #[command(flatten)]
        limit: WorkLimit,
    },
    /// Print a schema for a provider or as code, with its losses on standard error. Exits with 1 if the target cannot
    /// express it.
    Export(export::Export),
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
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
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
            let session = Session::run(files::scenario(&scenario)?);
            let layout = Layout { json, errors_only: false };
            let pins = judge(out, session, None, &names, layout)?.pins;
            let failed = pins.broken + pins.lost + pins.hidden.len();
            if failed + pins.held > 0 {
                let fields = json!({ "held": pins.held, "all": pins.held + failed, "lost": pins.lost });
                eprintln!(
                    "ajar: {}",
                    words::say(if pins.lost > 0 { "cli.pins.lost" } else { "cli.pins" }, &fields)
                );
            }
            Ok(failed == 0)
        }
        Command::Check(check) => {
            let names = Names { schema: &check.schema.schema, payloads: &check.payloads };
            let (session, pieces) = (Session::open(check.scenario()?), files::Pieces::open(names.payloads)?);
            let judged =
                judge(out, session, Some(pieces), &names, Layout { json, errors_only: check.errors_only })?;
            let nothing = if judged.is_log { "cli.noCalls" } else { "cli.noPayloads" };
            match judged.rows {
                0 => Err(words::say(nothing, &json!({ "name": check.payloads })).into()),
                rows => Ok(judged.passed[0] == rows && judged.failed_calls == 0),
            }
        }
        Command::Audit { paths, advice, draft, limit } => {
            audit::audit(out, &paths, draft, limit, json, advice)
        }
        Command::Close { schema, limit } => {
            subcommand::close::close(out, &schema.schema, &schema.workspace()?, limit)
        }
        Command::Export(export) => export.run(out, json),
    }
}
