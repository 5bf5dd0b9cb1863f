//! Would a provider take this schema or list of tools as it is?

mod keywords;
mod walk;

use ajar_analysis::graph::Graph;
use ajar_engine::{
    json::Tree,
    report::{SchemaError, SchemaPlace, plain_data},
    schema::Schema,
};
use ajar_input::{
    schemas::Tool,
    workspace::{SchemaSource, Workspace},
};

use super::{LimitRule, Profile, Provider, Support, rules::Names};
use walk::Walk;

plain_data! {
    pub struct Acceptance {
        pub provider: Provider,
        /// The worst of the causes: `refused`, `unconfirmed`, `ignored`, or else `enforced`.
        pub support: Support,
        pub causes: Vec<Cause>,
    }

    pub struct Cause { pub place: SchemaPlace, pub kind: CauseKind, pub support: Support }

    /// Each is worded by `cause.<kind>`.
    #[serde(tag = "kind")]
    #[derive(Hash)]
    pub enum CauseKind {
        Keyword { keyword: String },
        RootType,
        RootKeyword { keyword: String },
        /// The arguments are a map or a free-form object.
        RootMap,
        OpenObject,
        MapObject,
        EmptyObject,
        OptionalKeys { keys: Vec<String> },
        UndeclaredRequired { key: String },
        Untyped,
        ArrayWithoutItems,
        Tuple,
        TypeList,
        /// Types in capitals are Gemini's spelling.
        Spelling,
        Literal { value: String },
        EnumBesideTypeList,
        UnionSibling { keyword: String },
        NestedAllOf,
        ConflictingAllOf,
        ReferenceSibling { keyword: String },
        ExternalReference,
        Recursion,
        Format { format: String },
        Pattern { feature: String },
        MinItems { limit: usize },
        KeyName { name: String, punctuation: &'static str, length: usize },
        ToolName { name: String, punctuation: &'static str, length: usize },
        WordName { name: String },
        Limit { measure: Measure, limit: usize, actual: usize },
        /// With its references written out, the copy would be too large.
        TooLarge,
        /// No value could pass the copy.
        NothingFits,
    }

    #[derive(Copy, Hash)]
    pub enum Measure { Tools, Properties, ObjectDepth, SchemaDepth, EnumValues, Characters, LongEnum, OptionalKeys, Unions }
}

impl CauseKind {
    fn of_name(name: &str, names: &Names, is_tool: bool) -> Self {
        let (Names { punctuation, length, .. }, name) = (*names, name.to_owned());
        match is_tool {
            _ if names.fits(&format!("_{name}")) && !name.is_empty() => Self::WordName { name },
            true => Self::ToolName { name, punctuation, length },
            false => Self::KeyName { name, punctuation, length },
        }
    }

    pub(super) fn is_of_the_request(&self, provider: Provider) -> bool {
        matches!(self, Self::Limit { measure, .. } if *measure == Measure::Tools || provider.rules().limits_are_shared)
    }
}

/// Every cause in the tools that would be sent together, taking each of them as strict.
pub fn check(source: &SchemaSource, profile: &Profile) -> Result<Acceptance, Vec<SchemaError>> {
    let workspace = Workspace::open(source);
    let (mut findings, provider) = (Findings::new(profile), profile.provider);
    for index in workspace.text.sent_with(workspace.picked(), false) {
        let (schema, tool) = (workspace.compile(index, None)?, &workspace.text.tools[index]);
        Walk::new(&Graph::new(&schema), &mut findings).root(tool.is_output);
        findings.causes.extend(tool_name(&schema, tool, provider));
        if tool.name.is_some() && provider != Provider::Generic {
            findings.measure(Measure::Tools, |count| count + 1, || schema.place(Schema::ROOT, &[]));
        }
        findings.report_limits(|measure| measure != Measure::Tools && !provider.rules().limits_are_shared);
    }
    findings.report_limits(|_| true);
    let has = |support: &Support| findings.causes.iter().any(|cause| cause.support == *support);
    let support = [Support::Refused, Support::Unconfirmed, Support::Ignored].into_iter().find(has);
    Ok(Acceptance { provider, support: support.unwrap_or(Support::Enforced), causes: findings.causes })
}

/// The causes in one schema, limits aside.
pub(super) fn schema(graph: &Graph, profile: &Profile, is_output: bool) -> Vec<Cause> {
    let mut findings = Findings::new(profile);
    Walk::new(graph, &mut findings).root(is_output);
    findings.causes
}

pub(super) fn tool_name(schema: &Schema, tool: &Tool, provider: Provider) -> Option<Cause> {
    let names = &provider.rules().tool_names;
    let name = tool.name.as_ref().filter(|name| provider != Provider::Generic && !names.fits(name))?;
    let (place, kind) = (schema.place(Schema::ROOT, &[]), CauseKind::of_name(name, names, true));
    Some(Cause { place, kind, support: names.otherwise })
}

/// What would or might make the provider refuse a text that Ajar wrote. The user has no such text, so all is at `place`.
pub(super) fn written_by_ajar(text: &Tree, profile: &Profile, place: &SchemaPlace) -> Vec<Cause> {
    let source = SchemaSource { schema: text.inline(""), ..SchemaSource::default() };
    let Ok(acceptance) = check(&source, profile) else {
        // A text that cannot be read back is past Ajar's own limits.
        return vec![Cause { place: place.clone(), kind: CauseKind::TooLarge, support: Support::Refused }];
    };
    let pressing = acceptance.causes.into_iter().filter(|cause| cause.support != Support::Ignored);
    let mut causes: Vec<_> = pressing.map(|cause| Cause { place: place.clone(), ..cause }).collect();
    causes.dedup();
    causes
}

struct Findings<'p> {
    profile: &'p Profile,
    causes: Vec<Cause>,
    tallies: Vec<Tally>,
}

/// The amount so far for one of the provider's limits.
struct Tally {
    rule: &'static LimitRule,
    amount: usize,
    passed_at: Option<SchemaPlace>,
}

impl<'p> Findings<'p> {
    fn new(profile: &'p Profile) -> Self {
        let limits = profile.provider.rules().limits.iter();
        let tallies = limits.map(|rule| Tally { rule, amount: 0, passed_at: None }).collect();
        Self { profile, causes: Vec::new(), tallies }
    }

    /// Changes an amount, if the provider has a limit on it.
    fn measure(
        &mut self,
        measure: Measure,
        change: impl Fn(usize) -> usize,
        place: impl Fn() -> SchemaPlace,
    ) {
        for tally in self.tallies.iter_mut().filter(|tally| tally.rule.measure == measure) {
            tally.amount = change(tally.amount);
            if tally.amount > tally.rule.limit {
                tally.passed_at.get_or_insert_with(&place);
            }
        }
    }

    /// Reports those of these limits that were passed, and starts them all again.
    fn report_limits(&mut self, is_complete: impl Fn(Measure) -> bool) {
        for tally in self.tallies.iter_mut().filter(|tally| is_complete(tally.rule.measure)) {
            let LimitRule { measure, limit, support } = *tally.rule;
            let kind = CauseKind::Limit { measure, limit, actual: std::mem::take(&mut tally.amount) };
            self.causes.extend(tally.passed_at.take().map(|place| Cause { place, kind, support }));
        }
    }
}
