//! `ajar audit` and `ajar close`.

use std::{
    collections::HashMap,
    io::{self, Write},
    path::{Path, PathBuf},
};

use ajar_engine::{
    json::abridge,
    schema::{Draft, Schema},
};
use ajar_input::workspace::SchemaSource;
use ajar_jobs::audit::{Effort, Finding, Severity, audit_each, close_each, looks_like_a_schema};
use serde_json::json;

use crate::{
    Failure, files,
    options::WorkLimit,
    references,
    words::{self, inert, say},
};

const SUFFIXES: [&str; 6] = ["json", "jsonc", "yaml", "yml", "schema", "jsonschema"];
const EXCERPT_WIDTH: usize = 100;

struct Found {
    path: PathBuf,
    source: SchemaSource,
}

#[derive(Default)]
struct Scan {
    schemas: Vec<Found>,
    /// JSON and YAML files that hold something else.
    skipped: usize,
    /// Files that may be schemas but could not be read, or not audited whole, each with the reason.
    unreadable: Vec<String>,
}

/// Whether nothing but advice was found.
pub fn audit(
    out: &mut impl Write,
    paths: &[PathBuf],
    draft: Draft,
    limit: WorkLimit,
    as_json: bool,
    with_advice: bool,
) -> Result<bool, Failure> {
    let mut scan = Scan::of(paths, draft)?;
    let library = references::by_id(scan.schemas.iter().map(|found| found.source.schema.as_str()));
    let mut findings = Vec::new();
    for found in &mut scan.schemas {
        references::load(&mut found.source, &found.path, &library);
    }
    for found in &scan.schemas {
        // A referenced file's own flaws are reported when it is audited itself.
        let is_own = |finding: &Finding| {
            finding.place.resource.is_none() || words::name_of(&finding.flaw, "rule") == "invalid-schema"
        };
        let mut effort = limit.effort();
        findings.extend(
            audit_each(&found.source, &mut effort).into_iter().filter(is_own).map(|finding| (found, finding)),
        );
        scan.unreadable.extend(skipped(&found.path.display().to_string(), &effort));
    }
    let count = |severity| findings.iter().filter(|(_, finding)| finding.severity == severity).count();
    let totals = json!({
        "schemas": scan.schemas.len(),
        "skipped": scan.skipped,
        "leaks": count(Severity::Leak),
        "warnings": count(Severity::Warning),
        "advice": count(Severity::Advice),
    });
    let scope = say("cli.scanned", &totals);
    if as_json {
        let scanned: Vec<_> = scan.schemas.iter().map(|found| found.path.display().to_string()).collect();
        let findings: Vec<_> = findings.iter().map(|(found, finding)| as_data(found, finding)).collect();
        let report = json!({ "findings": findings, "scanned": scanned, "skipped": scan.skipped, "unreadable": scan.unreadable, "note": scope });
        writeln!(out, "{}", inert(&report.to_string()))?;
    } else if !scan.schemas.is_empty() {
        let mut lines = HashMap::new();
        for (found, finding) in
            findings.iter().filter(|(_, finding)| with_advice || finding.severity != Severity::Advice)
        {
            let (source, place) = (&found.source, &finding.place);
            let text =
                place.resource.as_ref().and_then(|uri| source.resources.get(uri)).unwrap_or(&source.schema);
            let lines = lines
                .entry((&found.path, &place.resource))
                .or_insert_with(|| text.lines().map(Line::new).collect::<Vec<_>>());
            print_finding(out, found, finding, lines.get(place.range.line as usize - 1))?;
        }
        writeln!(out, "{}", say("cli.found", &totals))?;
        if !with_advice && count(Severity::Advice) > 0 {
            writeln!(out, "{}", say("cli.showAdvice", &totals))?;
        }
        writeln!(out, "{scope}")?;
    }
    if scan.schemas.is_empty() {
        scan.unreadable.extend([say("cli.noSchemas", &totals), scope]);
    }
    match scan.unreadable.is_empty() {
        true => Ok(count(Severity::Leak) + count(Severity::Warning) == 0),
        false => Err(Failure::Input(scan.unreadable)),
    }
}

/// Whether it was closed exactly.
pub fn close(
    out: &mut impl Write,
    file: &str,
    source: &SchemaSource,
    limit: WorkLimit,
) -> Result<bool, Failure> {
    let mut effort = limit.effort();
    let closed = close_each(source, &mut effort).map_err(|errors| Failure::schema(file, &errors))?;
    write!(
        out,
        "{}{}",
        words::inert_json(&closed.text),
        if closed.text.ends_with('\n') { "" } else { "\n" }
    )?;
    for open in &closed.left_open {
        let message = say(&format!("obstacle.{}", words::name(&open.reason)), &json!({}));
        eprintln!(
            "ajar: {}",
            inert(&words::at(file, &open.place, &say("cli.leftOpen", &json!({ "reason": message }))))
        );
    }
    skipped(file, &effort).map_or(Ok(closed.left_open.is_empty()), |message| Err(message.into()))
}

/// What to say if the work limit left some components out.
fn skipped(file: &str, effort: &Effort) -> Option<String> {
    let fields = json!({ "file": file, "count": effort.skipped.len(), "name": effort.skipped.first()? });
    Some(say("cli.skipped", &fields))
}

impl Scan {
    fn of(paths: &[PathBuf], draft: Draft) -> Result<Self, Failure> {
        let mut scan = Self::default();
        for path in paths {
            if path == Path::new("-") {
                scan.add(path, draft, true);
                continue;
            }
            let mut walk = ignore::WalkBuilder::new(path);
            // A project's ignore files count even where it is not a git checkout, and schemas do live in hidden folders.
            walk.require_git(false).hidden(false).sort_by_file_path(Path::cmp);
            walk.filter_entry(|entry| {
                entry.depth() == 0 || ![".git", "node_modules"].iter().any(|name| entry.file_name() == *name)
            });
            for entry in walk.build() {
                let entry = entry.map_err(|error| Failure::Input(vec![error.to_string()]))?;
                let is_data = entry
                    .path()
                    .extension()
                    .is_some_and(|suffix| SUFFIXES.iter().any(|known| suffix.eq_ignore_ascii_case(known)));
                if (entry.depth() == 0 || is_data) && !entry.path().is_dir() {
                    scan.add(entry.path(), draft, entry.depth() == 0);
                }
            }
        }
        Ok(scan)
    }

    fn add(&mut self, path: &Path, draft: Draft, is_named: bool) {
        let name = path.display().to_string();
        let is_meant =
            path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("schema"));
        let source = match files::text(&name) {
            Ok(schema) => SchemaSource { schema, draft, ..SchemaSource::default() },
            Err(message) if is_named || is_meant => return self.unreadable.push(message),
            Err(_) => return self.skipped += 1,
        };
        match looks_like_a_schema(&source.schema) {
            Some(is_schema) if is_schema || ((is_named || is_meant) && checks_something(&source)) => {
                self.schemas.push(Found { path: path.to_owned(), source })
            }
            None if is_named || is_meant || source.schema.contains("json-schema.org") => {
                let errors = source.compile().err().unwrap_or_default();
                self.unreadable.extend(errors.iter().map(|error| words::schema_error(&name, error)));
            }
            _ => self.skipped += 1,
        }
    }
}

/// The benefit of the doubt, for a file that was named or is named like a schema.
fn checks_something(source: &SchemaSource) -> bool {
    source.compile().is_ok_and(|schema| {
        schema.get(Schema::ROOT).has_own_rules() || !schema.get(Schema::ROOT).in_place.is_empty()
    })
}

fn as_data(found: &Found, finding: &Finding) -> serde_json::Value {
    json!({
        "file": found.path.display().to_string(),
        "rule": words::name_of(&finding.flaw, "rule"),
        "severity": finding.severity,
        "tool": finding.place.tool,
        "pointer": finding.place.pointer,
        "line": finding.place.range.line,
        "column": finding.place.range.column,
        "message": words::flaw(&finding.flaw),
        "witness": finding.witness,
    })
}

/// A minified schema is one line, which has many findings.
struct Line<'text> {
    text: &'text str,
    /// Where every [`EXCERPT_WIDTH`]th character starts.
    marks: Vec<usize>,
}

impl<'text> Line<'text> {
    fn new(text: &'text str) -> Self {
        Self { text, marks: text.char_indices().step_by(EXCERPT_WIDTH).map(|(at, _)| at).collect() }
    }

    /// From a little before a column, if the line is long.
    fn around(&self, column: usize) -> String {
        let skipped = if self.text.len() > EXCERPT_WIDTH { column.saturating_sub(20) } else { 0 };
        let rest = self.marks.get(skipped / EXCERPT_WIDTH).map_or("", |&at| &self.text[at..]);
        rest.chars().skip(skipped % EXCERPT_WIDTH).take(2 * EXCERPT_WIDTH).collect()
    }
}

fn print_finding(
    out: &mut impl Write,
    found: &Found,
    finding: &Finding,
    line: Option<&Line>,
) -> io::Result<()> {
    let (place, rule) = (&finding.place, words::name_of(&finding.flaw, "rule"));
    let headline = format!("{} [{rule}]: {}", words::name(&finding.severity), words::flaw(&finding.flaw));
    writeln!(out, "{}", inert(&words::at(&found.path.display().to_string(), place, &headline)))?;

    let excerpt = line.map(|line| line.around(place.range.column as usize)).unwrap_or_default();
    writeln!(
        out,
        "{:>6} | {}",
        place.range.line,
        inert(&abridge(excerpt.replace('\t', " ").trim(), EXCERPT_WIDTH))
    )?;
    let proof = match &finding.witness {
        Some(witness) => say("cli.witness", &json!({ "witness": witness })),
        None if finding.severity == Severity::Leak => say("audit.noWitness", &json!({})),
        None => say(&format!("flaw.{rule}.why"), &json!(finding.flaw)),
    };
    writeln!(out, "{:>6} = {}\n", "", inert(&proof))
}
