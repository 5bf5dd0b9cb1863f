//! Would a provider take this schema or list of tools as it is?

use ajar_engine::{
    report::{SchemaError, SchemaPlace, plain_data},
    schema::Schema,
};
use ajar_input::workspace::{SchemaSource, Workspace};

use super::{Profile, Provider, Support, rules::Names, walk::Walk};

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
    pub(super) fn of_name(name: &str, names: &Names, is_tool: bool) -> Self {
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
    let mut findings = Findings::new(profile);
    for index in workspace.text.sent_with(workspace.picked(), false) {
        let schema = workspace.compile(index, None)?;
        let tool = &workspace.text.tools[index];
        let mut walk = Walk::new(&schema, &mut findings);
        walk.root(tool.is_output);
        if let Some(name) = tool.name.as_ref().filter(|_| profile.provider != Provider::Generic) {
            let names = &walk.rules.tool_names;
            let kind = CauseKind::of_name(name, names, true);
            walk.unless(names.fits(name), walk.start(), names.otherwise, kind);
            walk.count(Measure::Tools, 1, walk.start());
        }
        findings.settle(|measure| measure != Measure::Tools && !profile.provider.rules().limits_are_shared);
    }
    findings.settle(|_| true);
    let has = |support: &Support| findings.causes.iter().any(|cause| cause.support == *support);
    let support = [Support::Refused, Support::Unconfirmed, Support::Ignored].into_iter().find(has);
    Ok(Acceptance {
        provider: profile.provider,
        support: support.unwrap_or(Support::Enforced),
        causes: findings.causes,
    })
}

/// The causes in one schema, limits aside.
pub(super) fn causes(schema: &Schema, profile: &Profile, is_output: bool) -> Vec<Cause> {
    let mut findings = Findings::new(profile);
    Walk::new(schema, &mut findings).root(is_output);
    findings.causes
}

pub struct Findings<'p> {
    pub profile: &'p Profile,
    pub causes: Vec<Cause>,
    /// For each of the provider's limits, the amount so far and where it passed the limit.
    pub amounts: Vec<(usize, Option<SchemaPlace>)>,
}

impl<'p> Findings<'p> {
    fn new(profile: &'p Profile) -> Self {
        Self { profile, causes: Vec::new(), amounts: vec![(0, None); profile.provider.rules().limits.len()] }
    }

    /// Reports these limits, and starts them again.
    fn settle(&mut self, is_over: impl Fn(Measure) -> bool) {
        let limits = self.profile.provider.rules().limits.iter().zip(&mut self.amounts);
        for (&(measure, limit, support), amount) in limits.filter(|(limit, _)| is_over(limit.0)) {
            let (actual, place) = std::mem::take(amount);
            self.causes.extend(place.map(|place| Cause {
                place,
                kind: CauseKind::Limit { measure, limit, actual },
                support,
            }));
        }
    }
}
