//! `ajar audit`.

use std::{
    collections::HashMap,
    io::{self, Write},
    path::PathBuf,
};

use ajar_engine::{draft::Draft, json::abridge};
use ajar_input::workspace::SchemaSource;
use ajar_jobs::{
    audit::{Finding, Severity, audit_each},
    work_budget::WorkBudget,
};
use serde_json::json;

use crate::{
    Failure,
    options::WorkLimit,
    references,
    scan::Scan,
    words::{self, inert, say},
};

const EXCERPT_WIDTH: usize = 100;

struct Audited {
    file: String,
    /// With the files that it refers to.
    source: SchemaSource,
    findings: Vec<Finding>,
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
    let by_id =
        scan.schemas.iter().filter_map(|found| Some((found.id.as_deref()?, found.source.schema.as_str())));
    let by_id = HashMap::from_iter(by_id);
    let mut audited = Vec::new();
    for found in &scan.schemas {
        // A referenced file's own flaws are reported when it is audited itself.
        let is_own = |finding: &Finding| {
            finding.place.resource.is_none() || words::name_of(&finding.flaw, "rule") == "invalid-schema"
        };
        let (workspace, mut budget) = (references::load(&found.source, &found.path, &by_id), limit.budget());
        let findings = audit_each(&workspace, &mut budget).into_iter().filter(is_own).collect();
        let file = found.path.display().to_string();
        scan.unreadable.extend(skipped(&file, &budget));
        audited.push(Audited { file, source: workspace.source, findings });
    }
    let findings: Vec<_> =
        audited.iter().flat_map(|found| found.findings.iter().map(move |finding| (found, finding))).collect();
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
                .entry((&found.file, &place.resource))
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

/// What to say if the work limit left some components out.
pub fn skipped(file: &str, budget: &WorkBudget) -> Option<String> {
    let fields = json!({ "file": file, "count": budget.skipped.len(), "name": budget.skipped.first()? });
    Some(say("cli.skipped", &fields))
}

fn as_data(found: &Audited, finding: &Finding) -> serde_json::Value {
    json!({
        "file": found.file,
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

/// A line from which excerpts can be cut without going through it each time. A minified schema is one long line with
/// many findings.
struct Line<'text> {
    text: &'text str,
    /// Where every [`EXCERPT_WIDTH`]th character starts.
    starts: Vec<usize>,
}

impl<'text> Line<'text> {
    fn new(text: &'text str) -> Self {
        Self { text, starts: text.char_indices().step_by(EXCERPT_WIDTH).map(|(at, _)| at).collect() }
    }

    /// From a little before a column, if the line is long.
    fn around(&self, column: usize) -> String {
        let skipped = if self.text.len() > EXCERPT_WIDTH { column.saturating_sub(20) } else { 0 };
        let rest = self.starts.get(skipped / EXCERPT_WIDTH).map_or("", |&at| &self.text[at..]);
        rest.chars().skip(skipped % EXCERPT_WIDTH).take(2 * EXCERPT_WIDTH).collect()
    }
}

fn print_finding(
    out: &mut impl Write,
    found: &Audited,
    finding: &Finding,
    line: Option<&Line>,
) -> io::Result<()> {
    let (place, rule) = (&finding.place, words::name_of(&finding.flaw, "rule"));
    let headline = format!("{} [{rule}]: {}", words::name(&finding.severity), words::flaw(&finding.flaw));
    writeln!(out, "{}", inert(&words::at(&found.file, place, &headline)))?;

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
