//! One schema's copy: the most faithful that the provider would take.

use ajar_analysis::graph::Graph;
use ajar_engine::{json::Tree, schema::Schema};
use ajar_input::workspace::{SchemaSource, Workspace};

use super::{
    Cause, CauseKind, Profile, Provider, Support, check, convert::convert, definition, generic, model::Model,
    print::print, settings::Settings,
};

pub struct Copy<'p> {
    profile: &'p Profile,
    /// It is for JSON output, and not for a tool's arguments.
    is_output: bool,
    pub tree: Tree,
    pub model: Model,
    /// What converting itself could not get past.
    obstacle: Option<CauseKind>,
}

impl<'p> Copy<'p> {
    /// Gives up only as much as the provider's limits ask for.
    pub fn new(graph: &Graph, profile: &'p Profile, is_output: bool) -> Self {
        let rules = profile.provider.rules();
        let attempt = |settings| {
            let (model, obstacle) = convert(graph, rules, settings);
            Self { profile, is_output, tree: print(&model, profile.provider), model, obstacle }
        };
        let mut settings = Settings::faithful(rules, is_output || profile.provider == Provider::Generic);
        let mut best = attempt(settings);
        if profile.provider == Provider::Generic {
            (best.tree, best.model.differences, best.obstacle) = generic::copy(graph.schema, &profile.drop);
            return best;
        }
        let mut refusals = best.refusals();
        while let Some(next) = refusals.iter().find_map(|cause| settings.to_avoid(cause)) {
            settings = next;
            let copy = attempt(settings);
            refusals = copy.refusals();
            if refusals.is_empty() || best.obstacle.is_some() {
                best = copy;
            }
        }
        best
    }

    /// With as much around it as says what it is for.
    fn as_sent(&self) -> Tree {
        if self.is_output {
            definition::nameless_output(self.tree.clone(), self.profile.provider)
        } else {
            self.tree.clone()
        }
    }

    pub fn text(&self) -> Option<String> {
        self.obstacle.is_none().then(|| self.as_sent().inline(""))
    }

    pub fn compile(&self) -> Option<Schema> {
        compile_copy(self.text()?, self.profile.provider)
    }

    fn causes(&self) -> Vec<(CauseKind, Support)> {
        match &self.obstacle {
            Some(obstacle) => vec![(obstacle.clone(), Support::Refused)],
            None => causes_in(&self.as_sent(), self.profile),
        }
    }

    fn refusals(&self) -> Vec<CauseKind> {
        self.causes().into_iter().filter(|cause| cause.1 == Support::Refused).map(|cause| cause.0).collect()
    }

    /// Each at its place in the original, if the original has the same trouble.
    pub fn placed_causes(&self, schema: &Schema) -> Vec<Cause> {
        let causes = self.causes();
        let written =
            if causes.is_empty() { Vec::new() } else { check::causes(schema, self.profile, self.is_output) };
        let places: hashbrown::HashMap<_, _> =
            written.iter().rev().map(|cause| (&cause.kind, &cause.place)).collect();
        let root = schema.place(Schema::ROOT, &[]);
        let placed = |(kind, support)| Cause {
            place: places.get(&kind).copied().unwrap_or(&root).clone(),
            kind,
            support,
        };
        causes.into_iter().map(placed).collect()
    }
}

/// Compiles a copy's text. Its places are named after the provider, so that none is taken for a place in the user's text.
pub fn compile_copy(text: String, provider: Provider) -> Option<Schema> {
    let source = SchemaSource { schema: text, ..SchemaSource::default() };
    let name = serde_json::to_string(&provider).ok()?;
    Workspace::open(&source).named(name.trim_matches('"')).compile(0, None).ok()
}

fn source_of(tree: &Tree) -> SchemaSource {
    SchemaSource { schema: tree.inline(""), ..SchemaSource::default() }
}

/// What would or might make the provider refuse a text that Ajar wrote. One that cannot be read is past Ajar's own limits.
pub fn causes_in(copy: &Tree, profile: &Profile) -> Vec<(CauseKind, Support)> {
    let Ok(acceptance) = check(&source_of(copy), profile) else {
        return vec![(CauseKind::TooLarge, Support::Refused)];
    };
    let pressing = acceptance.causes.into_iter().filter(|cause| cause.support != Support::Ignored);
    let mut causes: Vec<_> = pressing.map(|cause| (cause.kind, cause.support)).collect();
    causes.dedup();
    causes
}
