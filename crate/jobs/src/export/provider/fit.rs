//! Runs the passes, and gives up as little as it takes for the copy to fit the provider's limits.

use ajar_analysis::graph::Graph;
use ajar_engine::{json::Tree, schema::Schema};
use hashbrown::HashMap;

use super::{
    Cause, CauseKind, Measure, Profile, Provider, Support, check, generic,
    keywords::restate_keywords,
    model::Model,
    nulls::null_for_absent,
    print::print,
    request,
    rules::{Recursion, Rules},
    unfold::unfold,
};

/// What the passes give up.
#[derive(Clone, Copy)]
pub struct Settings {
    pub keeps_recursion: bool,
    /// How many levels of a recursion are written out, where it is not kept.
    pub unrolled_levels: usize,
    /// Each union of objects becomes one object.
    pub flattens_unions: bool,
    /// How many optional keys become required and nullable.
    pub keys_to_require: usize,
    /// Optional keys that can be null already become required, which costs nothing.
    pub requires_nullable_keys: bool,
    /// The root need not be an object.
    pub allows_any_root: bool,
}

pub struct ProviderCopy<'p> {
    profile: &'p Profile,
    /// It is for JSON output, and not for a tool's arguments.
    is_output: bool,
    pub tree: Tree,
    pub model: Model,
    /// What converting itself could not get past.
    obstacle: Option<CauseKind>,
}

impl Settings {
    fn most_faithful(rules: &Rules, is_output: bool) -> Self {
        Self {
            keeps_recursion: rules.recursion != Recursion::Nowhere,
            unrolled_levels: 3,
            flattens_unions: false,
            keys_to_require: if rules.requires_every_key { usize::MAX } else { 0 },
            requires_nullable_keys: false,
            allows_any_root: is_output && rules.output_roots.is_kept(),
        }
    }

    /// The next thing to give up for this cause, if anything is left that might help.
    fn to_avoid(mut self, cause: &CauseKind) -> Option<Self> {
        match *cause {
            CauseKind::Recursion if self.keeps_recursion => self.keeps_recursion = false,
            CauseKind::TooLarge | CauseKind::Limit { .. } if !self.flattens_unions => {
                (self.flattens_unions, self.unrolled_levels) = (true, 2)
            }
            CauseKind::TooLarge if self.unrolled_levels > 1 => self.unrolled_levels = 1,
            CauseKind::Limit { measure: Measure::OptionalKeys, .. } if !self.requires_nullable_keys => {
                self.requires_nullable_keys = true
            }
            CauseKind::Limit { measure: Measure::OptionalKeys, limit, actual }
                if self.keys_to_require == 0 =>
            {
                self.keys_to_require = actual - limit
            }
            _ => return None,
        }
        Some(self)
    }
}

impl<'p> ProviderCopy<'p> {
    /// The most faithful copy that the provider would take. If it would take none, the most faithful complete one.
    pub fn new(graph: &Graph, profile: &'p Profile, is_output: bool) -> Self {
        if profile.provider == Provider::Generic {
            let (tree, model, obstacle) = generic::copy(graph, &profile.drop);
            return Self { profile, is_output, tree, model, obstacle };
        }
        let rules = profile.provider.rules();
        let run_passes = |settings| {
            let (mut model, obstacle) = unfold(graph, rules, settings);
            null_for_absent(&mut model, graph, settings);
            restate_keywords(&mut model, rules);
            Self { profile, is_output, tree: print(&model, rules), model, obstacle }
        };
        let mut settings = Settings::most_faithful(rules, is_output);
        let mut best = run_passes(settings);
        let mut refusals = best.refusals(graph);
        while let Some(next) = refusals.iter().find_map(|cause| settings.to_avoid(&cause.kind)) {
            settings = next;
            let copy = run_passes(settings);
            refusals = copy.refusals(graph);
            if refusals.is_empty() || best.obstacle.is_some() {
                best = copy;
            }
        }
        best
    }

    /// With as much around it as says what it is for.
    fn as_sent(&self) -> Tree {
        let tree = self.tree.clone();
        if self.is_output { request::nameless_output(tree, self.profile.provider) } else { tree }
    }

    pub fn text(&self) -> Option<String> {
        self.obstacle.is_none().then(|| self.as_sent().inline(""))
    }

    /// Why the provider would or might refuse it, each at the root of the original.
    fn causes(&self, original: &Graph) -> Vec<Cause> {
        let place = original.schema.place(Schema::ROOT, &[]);
        match self.obstacle.clone() {
            Some(kind) => vec![Cause { place, kind, support: Support::Refused }],
            None => check::written_by_ajar(&self.as_sent(), self.profile, &place),
        }
    }

    fn refusals(&self, original: &Graph) -> Vec<Cause> {
        self.causes(original).into_iter().filter(|cause| cause.support == Support::Refused).collect()
    }

    /// Its causes, each at its place in the original if the original has the same trouble.
    pub fn placed_causes(&self, original: &Graph) -> Vec<Cause> {
        let causes = self.causes(original);
        if causes.is_empty() {
            return causes;
        }
        let written = check::schema(original, self.profile, self.is_output).into_iter().rev();
        let places: HashMap<_, _> = written.map(|cause| (cause.kind, cause.place)).collect();
        let placed =
            |cause: Cause| Cause { place: places.get(&cause.kind).cloned().unwrap_or(cause.place), ..cause };
        causes.into_iter().map(placed).collect()
    }
}
