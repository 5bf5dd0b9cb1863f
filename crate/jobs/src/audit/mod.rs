//! What a schema lets through, said from the schema alone: findings, their proofs and their fixes.

mod outline;
mod rules;
mod written;

use ajar_analysis::{
    graph::Graph,
    objects::Sites,
    sample::{self, Sampler},
};
use ajar_engine::{
    draft::Draft,
    json::NodeId,
    report::{Hint, Problem, SchemaError, SchemaPlace, plain_data},
    schema::{Document, Schema, SchemaId},
};
use ajar_input::workspace::{SchemaSource, Workspace};
use hashbrown::HashSet;

use crate::{
    edit::{Patch, PatchBuilder},
    leaks::{Leaks, covered_components},
    work_budget::WorkBudget,
};
use written::WrittenSchema;

pub use ajar_analysis::sample::Attempt;
pub use outline::{ObjectNode, Standing};

/// An audit takes about as long as going through the schema so many times.
const PASSES_PER_AUDIT: usize = 2;

plain_data! {
    pub struct Audit {
        /// Leaks first and advice last, and otherwise in the order written.
        pub findings: Vec<Finding>,
        /// The schema's objects, depth first. Empty if it does not compile.
        pub objects: Vec<ObjectNode>,
    }

    pub struct Finding {
        pub severity: Severity,
        pub flaw: Flaw,
        pub place: SchemaPlace,
        /// For a leak, a payload that passes as written and fails closed, if one was found.
        pub witness: Option<String>,
        /// For a leak, the object to give to [`close_schema`](crate::close::close_schema).
        pub object: Option<usize>,
        pub fix: Option<Patch>,
    }

    #[derive(Copy, PartialOrd, Ord)]
    pub enum Severity { Leak, Warning, Advice }
}

/// What a rule found. Each has a file in `rules/`, and messages in the catalogue.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "rule", rename_all = "kebab-case")]
pub enum Flaw {
    OpenObject { path: String },
    FreeFormObject { path: String },
    ArrayWithoutItems,
    UntypedProperty { key: String },
    InvalidSchema { problem: Problem, hint: Option<Hint> },
    MisspeltKeyword { found: String, keyword: &'static str },
    MissingPropertiesWrapper { keys: Vec<String> },
    KeywordInsideProperties { keyword: String },
    BooleanRequired,
    KeywordOfAnotherType { keyword: String, applies: &'static str },
    KeywordOfAnotherDraft { keyword: String, draft: Draft },
    KeywordWithoutPartner { keyword: String, partner: &'static str },
    IgnoredRefSiblings { keywords: Vec<String>, draft: Draft },
    Nullable,
    ClosedAgainstSibling { keys: Vec<String> },
    ForbiddenRequiredKey { key: String },
    TooTangled,
    OptionalKeys { keys: Vec<String> },
    UnboundedValues { keys: Vec<String> },
    NameWithoutUnit { key: String },
    UnusedOpenDefinition { name: String },
}

/// The findings and the outline of the picked schema.
pub fn audit(source: &SchemaSource) -> Audit {
    let workspace = Workspace::open(source);
    let compiled = workspace.compile(workspace.picked(), None);
    let mut findings = in_text(&workspace, workspace.picked(), &compiled);
    let mut objects = Vec::new();
    if let Ok(schema) = &compiled {
        let graph = Graph::new(schema);
        let sites = Sites::new(&graph);
        let leaks = Leaks::find(&sites, |_| true);
        rules::in_sites(&sites, &leaks, &mut findings);
        objects = outline::outline(&sites, &leaks);
    }
    sort(&mut findings);
    findings.retain(first_of_each());
    Audit { findings, objects }
}

/// The findings of the tool that a workspace's source names, or else of every schema in its text.
pub fn audit_each(workspace: &Workspace, budget: &mut WorkBudget) -> Vec<Finding> {
    // An OpenAPI document's components refer to each other, so several may lead to one flaw. A leak is proved once, and
    // a component is passed over if the audit of another has covered it.
    let (mut all, mut is_new) = (Vec::new(), first_of_each());
    let (mut known_leaks, mut covered) = (HashSet::new(), HashSet::new());
    budget.allow_for(&workspace.text);
    for tool in workspace.asked_for() {
        if covered.contains(&tool) || budget.skips(&workspace.text, tool) {
            continue;
        }
        let compiled = workspace.compile_excerpt(tool);
        let mut findings = in_text(workspace, tool, &compiled);
        if let Ok(schema) = &compiled {
            let graph = Graph::new(schema);
            let sites = Sites::new(&graph);
            let address = |site: usize| schema.place(sites.all[site].subschema(), &[]).address();
            let leaks = Leaks::find(&sites, |site| !known_leaks.contains(&address(site)));
            known_leaks.extend((0..sites.all.len()).filter(|&site| leaks.open[site]).map(address));
            rules::in_sites(&sites, &leaks, &mut findings);
            covered.extend(covered_components(&workspace.text, &sites));
            budget.spend(PASSES_PER_AUDIT, &schema.document().tape);
        } else if let Some(document) = workspace.excerpt(tool) {
            budget.spend(PASSES_PER_AUDIT, &document.tape);
        }
        sort(&mut findings);
        all.extend(findings.into_iter().filter(&mut is_new));
    }
    all
}

/// What can be found in a schema as it is written, and its errors if it does not compile.
fn in_text(workspace: &Workspace, tool: usize, compiled: &Result<Schema, Vec<SchemaError>>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let uncompiled = compiled.is_err().then(|| workspace.excerpt(tool)).flatten();
    let document = compiled.as_ref().ok().map(Schema::document).or(uncompiled.as_ref());
    let written =
        document.and_then(|document| WrittenSchema::new(workspace, tool, document, compiled.as_ref().ok()));
    if let Some(written) = &written {
        rules::in_text(written, &mut findings);
    }
    if let Err(errors) = compiled {
        rules::invalid_schema::check(document, errors, &mut findings);
    }
    findings
}

fn sort(findings: &mut [Finding]) {
    findings.sort_by_key(|finding| {
        (
            finding.severity,
            finding.place.resource.clone(),
            finding.place.range.from,
            finding.witness.is_none(),
        )
    });
}

/// A filter by which a subschema that several sites share is reported once per rule.
fn first_of_each() -> impl FnMut(&Finding) -> bool {
    let mut seen = HashSet::new();
    move |finding| seen.insert((finding.place.address(), std::mem::discriminant(&finding.flaw)))
}

/// A valid payload, and payloads with the mistakes that models make.
pub fn try_to_break(source: &SchemaSource) -> Result<Vec<Attempt>, Vec<SchemaError>> {
    let schema = source.compile()?;
    let graph = Graph::new(&schema);
    Ok(sample::mistakes(&mut Sampler::new(&graph), &Sites::new(&graph)))
}

impl Finding {
    fn new(severity: Severity, flaw: Flaw, place: SchemaPlace) -> Self {
        Self { severity, flaw, place, witness: None, object: None, fix: None }
    }

    fn in_text(flaw: Flaw, document: &Document, node: NodeId) -> Self {
        Self::new(Severity::Warning, flaw, document.place(node))
    }

    fn with_fix(self, patch: PatchBuilder) -> Self {
        Self { fix: patch.finish(), ..self }
    }

    fn at(severity: Severity, flaw: Flaw, schema: &Schema, id: SchemaId) -> Self {
        Self::new(severity, flaw, schema.place(id, &[]))
    }
}
