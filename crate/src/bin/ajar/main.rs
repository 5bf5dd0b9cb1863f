//! The `ajar` command: the page's table, in a terminal.

mod input;
mod print;
mod words;

use std::{
    io::{self, BufWriter, Write},
    process::ExitCode,
};

use ajar::{
    Session,
    column::{Column, Keys, Mode, Types},
    scenario::{Read, Scenario},
    schema::Draft,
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
}

#[derive(Args)]
struct Check {
    /// The schema's file, or - for standard input.
    schema: String,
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
    /// The draft where there is no $schema: 4, 6, 7, 2019-09 or 2020-12.
    #[arg(long, default_value = "2020-12", value_parser = by_name::<Draft>)]
    draft: Draft,
    /// Assert `format`.
    #[arg(long)]
    assert_format: bool,
    /// Refuse 1.0 for `integer`.
    #[arg(long)]
    strict_integers: bool,
    /// Give a referenced schema. Repeat it for more.
    #[arg(long, num_args = 2, value_names = ["URI", "FILE"])]
    resource: Vec<String>,
}

/// What to call the schema and the payloads in messages.
struct Names {
    schema: String,
    payloads: String,
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(all_well) => ExitCode::from(u8::from(!all_well)),
        Err(messages) => {
            messages.iter().for_each(|message| eprintln!("ajar: {}", words::inert(message)));
            ExitCode::from(2)
        }
    }
}

fn run(arguments: Arguments) -> Result<bool, Vec<String>> {
    let must_pass = matches!(arguments.command, Command::Check(_));
    let (scenario, names) = match arguments.command {
        Command::Run { scenario } => {
            let names = Names { schema: "schema".to_owned(), payloads: "payloads".to_owned() };
            (input::scenario(&scenario).map_err(|message| vec![message])?, names)
        }
        Command::Check(check) => (
            check.scenario().map_err(|message| vec![message])?,
            Names { schema: check.schema, payloads: check.payloads },
        ),
    };
    let session = Session::run(scenario);
    let summary = session.summary();
    if !summary.schema_errors.is_empty() {
        return Err(summary
            .schema_errors
            .iter()
            .map(|error| words::schema_error(&names.schema, error))
            .collect());
    }
    if let Some(refusal) = &summary.refusal {
        return Err(vec![format!("{}: {}", names.payloads, words::problem(refusal))]);
    }
    if must_pass && summary.rows == 0 {
        return Err(vec![words::say("cli.noPayloads", &json!({ "name": names.payloads }))]);
    }
    for address in &summary.idle_overrides {
        eprintln!("ajar: {}", words::inert(&words::say("cli.idleOverride", &json!({ "address": address }))));
    }
    let mut out = BufWriter::new(io::stdout().lock());
    let printed = if arguments.json {
        print::report(&mut out, &session)
    } else {
        print::table(&mut out, &session, &summary, &names.payloads)
    };
    match printed.and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(vec![error.to_string()]),
        _ => Ok(!must_pass || summary.totals[0].passed == summary.rows),
    }
}

impl Check {
    fn scenario(&self) -> Result<Scenario, String> {
        if self.schema == "-" && self.payloads == "-" {
            return Err(words::say("cli.oneStdin", &json!({})));
        }
        let mode = Mode {
            assert_format: self.assert_format,
            strict_integers: self.strict_integers,
            ..Mode::new(self.keys, self.types)
        };
        let resources = self.resource.chunks(2).map(|pair| Ok((pair[0].clone(), input::text(&pair[1])?)));
        Ok(Scenario {
            read: self.read,
            draft: self.draft,
            resources: resources.collect::<Result<_, String>>()?,
            ..Scenario::new(
                input::text(&self.schema)?,
                input::text(&self.payloads)?,
                vec![Column::Mode(mode)],
            )
        })
    }
}

/// Options take the same names as a scenario file.
fn by_name<T: DeserializeOwned>(name: &str) -> Result<T, value::Error> {
    T::deserialize(name.into_deserializer())
}
