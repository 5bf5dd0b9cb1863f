//! What a schema lets through, said from the schema alone: findings, their proofs and their fixes.

mod closing;
mod effort;
mod outline;
mod rules;
mod text;

use ajar_analysis::{
    graph::Graph,
    objects::{Guard, Members, Sites},
    sample::{self, Sampler},
};
use ajar_engine::{
    json::NodeId,
    report::{Hint, Problem, SchemaError, SchemaPlace, TextEdit, plain_data},
    schema::{Document, Draft, Schema, SchemaId},
};
use ajar_input::workspace::{SchemaSource, Workspace};
use hashbrown::HashSet;

use crate::{close::MARKER, edit::Patch};

pub use ajar_analysis::sample::{Attempt, Mistake};
pub use closing::{close_each, close_schema};
pub use effort::Effort;
pub use outline::{ObjectNode, Standing};
pub use text::looks_like_a_schema;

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
        /// For a leak, the object to give to [`close_schema`].
        pub object: Option<usize>,
        pub fix: Option<TextEdit>,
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

pub fn audit(source: &SchemaSource) -> Audit {
    let text = Workspace::open(source);
    audit_tool(&text, text.picked(), source, None, &mut Effort::new(0)).0
}

/// The findings of the tool that a source names, or else of every schema in its text.
pub fn audit_each(source: &SchemaSource, effort: &mut Effort) -> Vec<Finding> {
    let text = Workspace::open(source);
    let (mut findings, mut covered, mut is_new) = (Vec::new(), HashSet::new(), first_of_each());
    let mut reported = HashSet::new();
    effort.allow_for(&text);
    for tool in text.asked_for() {
        if !covered.contains(&tool) && !effort.skips(&text, tool) {
            let (audit, components) = audit_tool(&text, tool, source, Some(&reported), effort);
            let leaks = audit.findings.iter().filter(|finding| finding.severity == Severity::Leak);
            reported.extend(leaks.map(|leak| leak.place.address()));
            // An OpenAPI document's schemas refer to each other, so several may lead to one flaw.
            findings.extend(audit.findings.into_iter().filter(&mut is_new));
            covered.extend(components);
        }
    }
    findings
}

/// With the components whose own audits would find nothing more. In a series of audits, `reported` has the addresses
/// of the leaks so far, which are not proved again, and there is no outline.
fn audit_tool(
    whole: &Workspace,
    tool: usize,
    source: &SchemaSource,
    reported: Option<&HashSet<String>>,
    effort: &mut Effort,
) -> (Audit, Vec<usize>) {
    let compiled = whole.compile(tool, None);
    let (mut findings, mut objects, mut covered) = (Vec::new(), Vec::new(), Vec::new());
    let text = text::Text::read(whole, tool, source.draft, compiled.as_ref().ok());
    if let Some(text) = &text {
        effort.spend(2, &text.document);
        rules::in_text(text, &mut findings);
    }
    match &compiled {
        Err(errors) => rules::invalid_schema::check(text.as_ref(), errors, &mut findings),
        Ok(schema) => {
            let graph = Graph::new(schema);
            let sites = Sites::new(&graph);
            let leaks = Leaks::find(&sites, reported);
            rules::open_object::check(&sites, &leaks, &mut findings);
            rules::in_sites(&sites, &mut findings);
            if reported.is_none() {
                objects = outline::outline(&sites, &leaks);
            }
            covered = components_among(whole, &sites);
        }
    }
    findings.sort_by_key(|finding| {
        (
            finding.severity,
            finding.place.resource.clone(),
            finding.place.range.from,
            finding.witness.is_none(),
        )
    });
    findings.retain(first_of_each());
    (Audit { findings, objects }, covered)
}

/// A filter by which a subschema that several sites share is reported once per rule.
fn first_of_each() -> impl FnMut(&Finding) -> bool {
    let mut seen = HashSet::new();
    move |finding| seen.insert((finding.place.address(), std::mem::discriminant(&finding.flaw)))
}

/// The OpenAPI components that are sites here just as they are on their own, so that the work on them is done.
/// A free-form object is not, since it is a worse flaw at the top. Nor is any, where what leaks depends on a witness.
fn components_among(text: &Workspace, sites: &Sites) -> Vec<usize> {
    let schema = sites.graph.schema;
    let needs_proof = || has_been_closed(schema) && sites.all.iter().any(|site| !site.leaks.is_empty());
    if !schema.is_a_component() || sites.all.iter().any(|site| site.opaque) || needs_proof() {
        return Vec::new();
    }
    let is_free_form = |members: &Members| members.when_unlisted(&members.roots, &[]) == Guard::Always;
    let alone: HashSet<_> = sites
        .plain()
        .filter(|(_, site)| site.sources.len() == 1 && !site.object.as_ref().is_some_and(is_free_form))
        .map(|(_, site)| site.subschema())
        .collect();
    (0..)
        .zip(schema.subschemas())
        .filter(|&(id, subschema)| {
            subschema.location.document == 0 && alone.contains(&sites.graph.resolve(id))
        })
        .filter_map(|(_, subschema)| text.component_at(schema.document(), subschema.location.node))
        .collect()
}

/// A valid payload, and payloads with the mistakes that models make.
pub fn try_to_break(source: &SchemaSource) -> Result<Vec<Attempt>, Vec<SchemaError>> {
    let schema = source.compile()?;
    let graph = Graph::new(&schema);
    Ok(sample::mistakes(&mut Sampler::new(&graph), &Sites::new(&graph)))
}

/// The constraints that closing writes for unions are too involved to prove closed, so there only a witness counts.
fn has_been_closed(schema: &Schema) -> bool {
    let tape = &schema.document().tape;
    (0..tape.node_count() as NodeId).any(|node| tape.string(node) == Some(MARKER))
}

/// For each site, whether it leaks, and the proof.
struct Leaks {
    open: Vec<bool>,
    witnesses: Vec<Option<String>>,
}

impl Leaks {
    fn find(sites: &Sites, reported: Option<&HashSet<String>>) -> Self {
        let (mut sampler, needs_proof) = (Sampler::new(sites.graph), has_been_closed(sites.graph.schema));
        let mut leaks = Self { open: vec![false; sites.all.len()], witnesses: vec![None; sites.all.len()] };
        let is_new =
            |id| reported.is_none_or(|known| !known.contains(&sites.graph.schema.place(id, &[]).address()));
        for (index, _) in sites.plain().filter(|(_, site)| !site.leaks.is_empty() && is_new(site.subschema()))
        {
            leaks.witnesses[index] = sampler.witness(sites, index);
            leaks.open[index] = !needs_proof || leaks.witnesses[index].is_some();
        }
        leaks
    }
}

impl Finding {
    fn new(severity: Severity, flaw: Flaw, place: SchemaPlace) -> Self {
        Self { severity, flaw, place, witness: None, object: None, fix: None }
    }

    fn in_text(flaw: Flaw, document: &Document, node: NodeId) -> Self {
        Self::new(Severity::Warning, flaw, document.place(node))
    }

    fn with_fix(self, document: &Document, patch: &Patch) -> Self {
        Self { fix: patch.edit_of(document), ..self }
    }

    fn at(severity: Severity, flaw: Flaw, schema: &Schema, id: SchemaId) -> Self {
        Self::new(severity, flaw, schema.place(id, &[]))
    }
}
