//! A schema for a model provider's strict mode: whether it would be accepted as it is, and a copy that would be.
//!
//! A copy is made in passes. `unfold` writes the type graph out as a `model`, `nulls` and `keywords` each change that
//! model in one way, and `print` spells it in the provider's dialect. `check` has the last word: while it finds the
//! printed copy past a limit, `fit` runs the passes again with less faithful settings. What is left is an obstacle.

mod check;
mod difference;
mod fit;
mod generic;
mod keywords;
mod model;
mod nulls;
mod print;
mod request;
mod rules;
mod unfold;
mod witness;

use ajar_analysis::{
    graph::{Graph, Written},
    sample::Counterexamples,
};
use ajar_engine::{
    json::Tree,
    mode::Conversions,
    report::{SchemaError, SchemaPlace, plain_data},
    schema::Schema,
};
use ajar_input::workspace::{SchemaSource, Workspace};
use serde::{Deserialize, Serialize};

use fit::ProviderCopy;

pub use check::{Acceptance, Cause, CauseKind, Measure, check};
pub use difference::{Difference, DifferenceKind};
pub use request::Form;
pub use rules::{KeywordRule, LimitRule, RuleSheet, Support};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Provider {
    Openai,
    Anthropic,
    Gemini,
    GeminiOpenapi,
    /// Any other: the schema as written, less a list of keywords.
    Generic,
}

/// A provider's dialect. It is also a column: the provider's copy, judged as written.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Profile {
    pub provider: Provider,
    /// The keywords that the generic profile drops.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub drop: Vec<String>,
}

plain_data! {
    /// What to send to the provider, and how it differs from the original.
    pub struct Converted {
        pub text: String,
        pub differences: Vec<Difference>,
        /// Why the provider would refuse even the copy.
        pub obstacles: Vec<Cause>,
        /// The unconfirmed rules that the copy cannot keep clear of.
        pub unconfirmed: Vec<Cause>,
    }
}

impl Provider {
    pub const NAMED: [Self; 4] = [Self::Openai, Self::Anthropic, Self::Gemini, Self::GeminiOpenapi];
}

impl From<Provider> for Profile {
    fn from(provider: Provider) -> Self {
        Self { provider, drop: Vec::new() }
    }
}

/// The picked tool's schema in a provider's dialect. A form that holds definitions has every tool, unless `only_picked`.
pub fn convert(
    source: &SchemaSource,
    profile: &Profile,
    form: Form,
    only_picked: bool,
) -> Result<Converted, Vec<SchemaError>> {
    let (workspace, provider) = (Workspace::open(source), profile.provider);
    let indexes = workspace.text.sent_with(workspace.picked(), only_picked || !form.is_tool());
    let sends_names = form.is_tool() || (form, provider) == (Form::Output, Provider::Openai);
    let (mut differences, mut causes, mut definitions) = (Vec::new(), Vec::new(), Vec::new());
    for &index in &indexes {
        let (schema, tool) = (workspace.compile(index, None)?, &workspace.text.tools[index]);
        let (graph, is_output) =
            (Graph::new(&schema), form == Form::Output || (form == Form::Schema && tool.is_output));
        let copy = ProviderCopy::new(&graph, profile, is_output);
        differences.extend(witnessed_differences(&graph, &copy, provider));
        causes.extend(copy.placed_causes(&graph));
        causes.extend(check::tool_name(&schema, tool, provider).filter(|_| sends_names));
        definitions.push(request::wrap(copy.tree, &schema, tool, provider, form));
    }
    let whole = request::list(definitions, provider);
    if indexes.len() > 1 {
        // Some limits are the request's, which no one tool shows.
        let place = source.compile()?.place(Schema::ROOT, &[]);
        let is_shared = |cause: &Cause| cause.kind.is_of_the_request(provider);
        causes.retain(|cause| !is_shared(cause));
        causes.extend(check::written_by_ajar(&whole, profile, &place).into_iter().filter(is_shared));
        let (place, kind) = (SchemaPlace { tool: None, ..place }, DifferenceKind::OnlyDefinitions);
        differences.push(Difference { place, kind, is_loss: false, witness: None });
    }
    let (obstacles, unconfirmed) = causes.into_iter().partition(|cause| cause.support == Support::Refused);
    Ok(Converted { text: whole.pretty() + "\n", differences, obstacles, unconfirmed })
}

fn witnessed_differences(original: &Graph, copy: &ProviderCopy, provider: Provider) -> Vec<Difference> {
    let has_loss =
        copy.model.differences.iter().any(|difference| witness::violation(&difference.value).is_some());
    let compiled = copy.text().filter(|_| has_loss).and_then(|text| compile_copy(text, provider));
    let encode = |payload: &Tree| witness::encode(&copy.model, provider.rules(), payload);
    let mut search = compiled.as_ref().map(|compiled| Counterexamples::new(original, compiled, &encode));
    let differences = copy.model.differences.iter().map(|Written { by, value: kind }| {
        let violation = witness::violation(kind);
        let witness = violation.and_then(|violation| search.as_mut()?.find(*by, violation));
        Difference {
            place: original.schema.place(*by, kind.keyword().as_slice()),
            kind: kind.clone(),
            is_loss: violation.is_some(),
            witness: witness.map(|payload| payload.inline(" ")),
        }
    });
    differences.collect()
}

/// The conversions that undo what a provider's copy of the schema has to encode.
pub fn decodings(schema: &Schema, profile: &Profile) -> Conversions {
    let mut convert = Conversions::default();
    for difference in ProviderCopy::new(&Graph::new(schema), profile, false).model.differences {
        convert.nulls |= matches!(difference.value, DifferenceKind::NullForAbsent { .. });
        convert.json |= difference.value == DifferenceKind::JsonText;
    }
    convert
}

/// A provider's copy of a schema as it is sent, for a column to judge with. Nothing if no copy could be made.
pub fn copy_text(schema: &Schema, profile: &Profile, is_output: bool) -> Option<String> {
    ProviderCopy::new(&Graph::new(schema), profile, is_output).text()
}

/// Compiles a copy's text. Its places are named after the provider, so that none is taken for a place in the user's text.
pub fn compile_copy(text: String, provider: Provider) -> Option<Schema> {
    let source = SchemaSource { schema: text, ..SchemaSource::default() };
    let name = serde_json::to_string(&provider).ok()?;
    Workspace::open(&source).named(name.trim_matches('"')).compile(0, None).ok()
}
