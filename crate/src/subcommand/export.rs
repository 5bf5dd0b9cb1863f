//! `ajar export`: a provider's copy, code or a test file on standard output, and what it loses on standard error.

use std::io::Write;

use ajar_engine::report::SchemaPlace;
use ajar_jobs::{
    column::Column,
    export::{
        code::{self, Code, Language, Runner},
        provider::{self, Cause, CauseKind, Form, Profile, Provider, Support},
    },
};
use clap::Args;
use serde::Serialize;
use serde_json::json;

use crate::{
    Failure, files,
    options::{ColumnOptions, SchemaFile, by_name},
    words::{self, say},
};

const TARGETS: &str = "openai, anthropic, gemini, gemini-openapi, generic, zod, pydantic, typescript, ajv, \
    python-jsonschema, vitest or pytest";

#[derive(Args)]
pub struct Export {
    #[arg(long, value_name = "TARGET", value_parser = target, help = format!("{TARGETS}. The last two take a scenario file or link in place of the schema"))]
    to: Target,
    #[command(flatten)]
    schema: SchemaFile,
    /// For a provider: schema, tool, responses-tool or output. Several tools give tools, and anything else a schema.
    #[arg(long = "as", value_name = "FORM", value_parser = by_name::<Form>)]
    form: Option<Form>,
    /// For a provider: convert nothing, and say why it would refuse the file as it is. Exits with 1 if it would.
    #[arg(long, conflicts_with = "form")]
    check: bool,
    /// For generic: the keywords to drop, with commas between them.
    #[arg(long, value_name = "KEYWORDS", value_delimiter = ',')]
    drop: Vec<String>,
    /// For code: also undo what this provider's copy encodes, such as null for an absent key.
    #[arg(long = "for", value_name = "PROVIDER", value_parser = by_name::<Provider>, conflicts_with_all = ["keys", "types", "runtime", "assert_format", "strict_integers"])]
    provider: Option<Provider>,
    #[command(flatten)]
    column: ColumnOptions,
}

#[derive(Clone, Copy)]
enum Target {
    Provider(Provider),
    Language(Language),
    Runner(Runner),
}

fn target(name: &str) -> Result<Target, String> {
    let known = by_name(name).map(Target::Provider).or(by_name(name).map(Target::Language));
    known.or(by_name(name).map(Target::Runner)).map_err(|_| format!("expected {TARGETS}"))
}

impl Export {
    pub fn run(&self, out: &mut impl Write, json: bool) -> Result<bool, Failure> {
        let file = &self.schema.schema;
        let misplaced = [
            ("--drop", !self.drop.is_empty() && !matches!(self.to, Target::Provider(Provider::Generic))),
            ("--as", self.form.is_some() && !matches!(self.to, Target::Provider(_))),
            ("--check", self.check && !matches!(self.to, Target::Provider(_))),
            ("--for", self.provider.is_some() && !matches!(self.to, Target::Language(_))),
        ];
        if let Some((flag, _)) = misplaced.into_iter().find(|flag| flag.1) {
            return Err(say("cli.export.misplaced", &json!({ "flag": flag })).into());
        }
        let code = match self.to {
            Target::Provider(provider) => {
                return self.to_provider(out, &Profile { provider, drop: self.drop.clone() }, json);
            }
            Target::Runner(runner) => ajar_session::test_file::generate(&files::scenario(file)?, runner),
            Target::Language(language) => {
                let source = self.schema.source()?;
                self.say_picked(&source);
                let column = self
                    .provider
                    .map_or_else(|| self.column.column(), |provider| Column::Provider(provider.into()));
                code::generate(&source, language, &column)
            }
        };
        let code: Code = code.map_err(|errors| Failure::schema(file, &errors))?;
        for loss in &code.losses {
            self.tell(&loss.place, &words::tagged("codeLoss", &loss.kind));
        }
        print(out, json.then_some(&code), &code.text)?;
        Ok(code.losses.iter().all(|loss| loss.inherent))
    }

    fn to_provider(&self, out: &mut impl Write, profile: &Profile, json: bool) -> Result<bool, Failure> {
        let (file, source) = (&self.schema.schema, self.schema.source()?);
        if self.check {
            let acceptance =
                provider::check(&source, profile).map_err(|errors| Failure::schema(file, &errors))?;
            let mut lines: Vec<_> =
                acceptance.causes.iter().map(|cause| self.at(&cause.place, &cause_message(cause))).collect();
            lines.push(say(&format!("acceptance.{}", words::name(&acceptance.support)), &json!({})) + "\n");
            print(out, json.then_some(&acceptance), &lines.join("\n"))?;
            return Ok(acceptance.support != Support::Refused);
        }
        let is_list = source.tool.is_none() && source.schema_text().sent_with(0, false).len() > 1;
        let form = self.form.unwrap_or(if is_list { Form::Tool } else { Form::Schema });
        if !is_list || !form.is_tool() {
            self.say_picked(&source);
        }
        let converted = provider::convert(&source, profile, form, !is_list)
            .map_err(|errors| Failure::schema(file, &errors))?;
        for difference in &converted.differences {
            let label =
                say(if difference.is_loss { "cli.export.loss" } else { "cli.export.note" }, &json!({}));
            self.tell(
                &difference.place,
                &format!("{label} {}", words::tagged("difference", &difference.kind)),
            );
            match &difference.witness {
                Some(witness) => eprintln!(
                    "      {}",
                    words::inert(&say("cli.export.witness", &json!({ "witness": witness })))
                ),
                None if difference.is_loss => eprintln!("      {}", say("export.noWitness", &json!({}))),
                None => {}
            }
        }
        converted
            .obstacles
            .iter()
            .chain(&converted.unconfirmed)
            .for_each(|cause| self.tell(&cause.place, &cause_message(cause)));
        if converted.differences.iter().any(|difference| difference.kind.is_encoding()) {
            eprintln!("ajar: {}", say("cli.export.readBack", &json!({ "provider": profile.provider })));
        }
        print(out, json.then_some(&converted), &converted.text)?;
        Ok(converted.obstacles.is_empty())
    }

    fn say_picked(&self, source: &ajar_input::workspace::SchemaSource) {
        if let (None, [first, _, ..]) = (&source.tool, files::tool_names(source).as_slice()) {
            eprintln!("ajar: {}", words::inert(&say("cli.export.picked", &json!({ "name": first }))));
        }
    }

    fn at(&self, place: &SchemaPlace, message: &str) -> String {
        words::inert(&words::at(&self.schema.schema, place, &format!("{}: {message}", place.address())))
    }

    fn tell(&self, place: &SchemaPlace, message: &str) {
        eprintln!("ajar: {}", self.at(place, message));
    }
}

fn cause_message(cause: &Cause) -> String {
    let message = match &cause.kind {
        CauseKind::Limit { measure, .. } => {
            say(&format!("limit.{}", words::name(measure)), &json!(cause.kind))
        }
        kind => words::tagged("cause", kind),
    };
    format!("{}: {message}", say(&format!("support.{}", words::name(&cause.support)), &json!({})))
}

fn print(out: &mut impl Write, data: Option<&impl Serialize>, text: &str) -> std::io::Result<()> {
    match data {
        Some(data) => writeln!(out, "{}", words::inert(&json!(data).to_string())),
        None => write!(out, "{}", words::inert_json(text)),
    }
}
