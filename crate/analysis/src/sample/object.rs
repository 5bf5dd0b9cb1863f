//! Objects: what is required, what the route asks for, and little else.

use ajar_engine::json::Tree;

use super::{Goal, MAX_LENGTH, Request, Sample, Sampler};
use crate::{
    graph::{Node, OrderedSet, Selector},
    objects::INVENTED_KEYS,
};

/// From this variant on, an object gets keys that make the other branches of a `oneOf` fail.
const FIRST_EXCLUDING_VARIANT: usize = 4;
/// How many names are made from `propertyNames`, in search of an unused one.
const ATTEMPTS_PER_NAME: usize = 8;

impl<'s> Sampler<'s> {
    /// An object of at least `fewest` keys. It keeps each member of `previous` that still fits.
    pub(super) fn object(
        &mut self,
        node: &Node<'s>,
        request: Request<'_, 's>,
        fewest: usize,
        previous: Option<&Sample>,
    ) -> Option<Sample> {
        let goal = request.route.first().map(|waypoint| waypoint.goal);
        // A closed schema has only the keys that some branch names, each as one of them describes it. So where another
        // schema has to allow the payload, every other retry keeps to those.
        let widest = (request.is_for_counterexample() && request.variant % 2 == 1)
            .then(|| self.graph.node(&self.graph.possible(node.parts())));
        self.work += widest.as_ref().map_or(0, |widest| widest.parts().len() as u64);
        let wanted = match goal {
            Some(Goal::Child(Selector::Key(name)) | Goal::Key(name)) => Some(name.to_owned()),
            Some(Goal::Child(selector)) => {
                Some(self.unnamed_key(node, selector, request.variant, widest.as_ref())?)
            }
            Some(Goal::InventedKey) => {
                Some(self.unused_key(node, request.variant, &OrderedSet::default())?)
            }
            Some(Goal::Value | Goal::Gap | Goal::Object) | None => None,
        };
        let mut names = self.chosen_keys(node, request, wanted.as_deref(), previous);
        self.add_keys(node, request.variant, fewest, &mut names)?;
        add_dependent_keys(node, &mut names);

        let (mut members, mut destination) = (Vec::new(), None);
        for name in names {
            let mut ids = node.child(Selector::Key(&name));
            if let Some(widest) = widest.as_ref().filter(|_| ids.iter().all(|&id| self.graph.is_untyped(id)))
            {
                ids.extend(self.random.choice(widest.child(Selector::Key(&name))));
            }
            let kept = previous
                .and_then(|previous| previous.member(&name))
                .filter(|kept| self.passes(&ids, &kept.value));
            let (is_wanted, variant) = (wanted.as_ref() == Some(&name), self.child_variant(request));
            let member = kept.or_else(|| match goal.filter(|_| is_wanted) {
                Some(Goal::InventedKey) if ids.is_empty() => Some(Tree::scalar(true).into()),
                Some(Goal::Child(_)) => {
                    self.sample(Request { ids: &ids, route: &request.route[1..], variant, ..request })
                }
                _ => self.value(&ids, variant, request.depth + 1).map(Sample::from),
            });
            match member {
                Some(member) => {
                    destination = destination.or(member.destination.map(|inner| inner.within(members.len())));
                    members.push((name, member.value));
                }
                None if is_wanted || node.requires(&name) => return None,
                None => {}
            }
        }
        if request.variant >= FIRST_EXCLUDING_VARIANT {
            self.exclude_other_branches(node, &mut members);
        }
        Some(Sample { value: Tree::Object(members), destination })
    }

    /// The keys that are required or on the route, in the schema's order, and on a retry some others.
    fn chosen_keys(
        &mut self,
        node: &Node,
        request: Request,
        wanted: Option<&str>,
        previous: Option<&Sample>,
    ) -> OrderedSet<String> {
        let (mut names, count) = (OrderedSet::default(), node.properties().count());
        let varies = request.variant > 1 && request.depth < 4;
        for (index, key) in node.properties().enumerate() {
            let is_chosen = match previous {
                Some(previous) => previous.value.get(&key.name).is_some(),
                // The last keys are those of the chosen branches, which tell them apart, so they are sent most often.
                None => varies && self.random.usize(..4 + (count - index) / 4) < 2,
            };
            if key.required || is_chosen || wanted == Some(&key.name) {
                names.insert(key.name.to_string());
            }
        }
        // An optional tag would let the value pass a branch or a condition without showing why.
        let tags = request.branches().iter().filter_map(|&id| self.graph.schema.fixed_keys(id).next());
        let triggers = request.route.iter().take(1).flat_map(|waypoint| waypoint.keys.iter().copied());
        names.extend(tags.map(|(name, _)| name).chain(triggers).chain(wanted).map(str::to_owned));
        names
    }

    /// Adds declared keys, and then made-up ones, until there are `fewest`.
    fn add_keys(
        &mut self,
        node: &Node,
        variant: usize,
        fewest: usize,
        names: &mut OrderedSet<String>,
    ) -> Option<()> {
        if fewest > MAX_LENGTH {
            return None;
        }
        let patterns: Vec<_> = node.key_patterns().collect();
        let mut declared = node.properties();
        let mut variants = variant..variant + 4 * fewest;
        while names.len() < fewest {
            if let Some(key) = declared.next() {
                names.insert(key.name.to_string());
                continue;
            }
            let variant = variants.next()?;
            names.insert(match self.pick(&patterns, variant) {
                Some((pattern, _)) => self.matching(pattern, variant, 1)?,
                None => self.unused_key(node, variant, names)?,
            });
        }
        Some(())
    }

    /// A key for a pattern, or for `additionalProperties`.
    fn unnamed_key(
        &mut self,
        node: &Node,
        selector: Selector,
        variant: usize,
        widest: Option<&Node>,
    ) -> Option<String> {
        if let Some(widest) = widest {
            let (handed, mut named) = (node.child(selector), widest.keys());
            named.extend(widest.dependent_required().flat_map(|rule| &rule.names).map(|name| &**name));
            named.retain(|name| node.child(Selector::Key(name)).iter().any(|id| handed.contains(id)));
            if let Some(name) = self.random.choice(named) {
                return Some(name.to_owned());
            }
        }
        match selector {
            Selector::Matching(pattern) => self.matching(pattern, variant, 1),
            _ => self.unused_key(node, variant, &OrderedSet::default()),
        }
    }

    /// A key that no rule names or matches, and that `propertyNames` allows.
    fn unused_key(&mut self, node: &Node, variant: usize, taken: &OrderedSet<String>) -> Option<String> {
        let name_schemas = node.name_schemas();
        let is_unused = |name: &str| !taken.contains(name) && !node.declares(name);
        let numbered = format!("key{}", taken.len());
        let invented = INVENTED_KEYS.into_iter().take(if taken.is_empty() { usize::MAX } else { 1 });
        let mut plain = invented.chain([numbered.as_str()]);
        if let Some(name) =
            plain.find(|name| is_unused(name) && self.passes(&name_schemas, &Tree::string(name)))
        {
            return Some(name.to_owned());
        }
        (variant..variant + ATTEMPTS_PER_NAME)
            .find_map(|variant| self.value(&name_schemas, variant, 0)?.text().filter(|name| is_unused(name)))
    }

    /// Makes the other branches of a `oneOf` fail, each by a key that only it knows, sent with a value it refuses.
    fn exclude_other_branches(&mut self, node: &Node<'s>, members: &mut Vec<(String, Tree)>) {
        let branches =
            node.unions().filter(|union| union.value.exclusive).flat_map(|union| &union.value.branches);
        for &other in branches.filter(|branch| !node.parts().contains(branch)) {
            if !self.passes(&[other], &Tree::Object(members.clone())) {
                continue;
            }
            let is_new = |name: &str| {
                node.child(Selector::Key(name)).is_empty() && members.iter().all(|(own, _)| own != name)
            };
            let refused =
                self.graph.node(&[other]).properties().filter(|key| is_new(&key.name)).find_map(|key| {
                    let mut values = [Tree::scalar("null"), Tree::scalar(true)].into_iter();
                    Some((
                        key.name.to_string(),
                        values.find(|value| !self.passes(key.schema.as_slice(), value))?,
                    ))
                });
            members.extend(refused);
        }
    }
}

/// Adds the keys that `dependentRequired` asks for, and those that these ask for in turn.
fn add_dependent_keys(node: &Node, names: &mut OrderedSet<String>) {
    let mut next = 0;
    while let Some(name) = names.get_index(next).cloned() {
        let rules = node.dependent_required();
        let needed = rules.filter(|rule| *rule.trigger == name).flat_map(|rule| &rule.names);
        names.extend(needed.map(|name| name.to_string()));
        next += 1;
    }
}
