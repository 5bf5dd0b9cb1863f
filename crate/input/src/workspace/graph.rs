//! Which schema uses which, and how.

use hashbrown::HashSet;

/// The schemas of a workspace are numbered. The text's tools or components come first, in their order.
#[derive(Debug, Default)]
pub struct ReferenceGraph {
    pub(super) schemas: Vec<SchemaNode>,
}

#[derive(Debug)]
pub(super) struct SchemaNode {
    pub origin: Origin,
    pub uses: Vec<Use>,
    /// The schemas that refer to it.
    pub users: Vec<usize>,
    /// The URIs that it refers to and the workspace has no file for.
    pub missing_files: Vec<String>,
    /// Not all of it could be compiled, so it may say more than is known.
    pub has_errors: bool,
}

#[derive(Debug)]
pub(super) enum Origin {
    /// A plain schema, or a tool's.
    Tool,
    Component {
        pointer: String,
    },
    /// A schema that is written elsewhere in an OpenAPI document, as under `paths`.
    Inline {
        pointer: String,
    },
    /// A referenced file, or whatever else in the text a reference leads to.
    Elsewhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Use {
    pub target: usize,
    pub manner: Manner,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Manner {
    /// The whole target alone describes the user's value, or a child of it, and nothing above depends on its answer.
    /// It then means the same there as on its own.
    Alone,
    /// The whole target applies in place to the user's top object, through `$ref` or `allOf`, and the user adds to it.
    Extends,
    /// The target is a branch or a condition, applies together with other subschemas or beneath such, or is used in part.
    Combines,
}

/// Schemas of an OpenAPI document that have to be looked at together, since some build on others.
#[derive(Debug)]
pub struct Group {
    /// The components that were asked for, and the components that they use, in order.
    pub components: Vec<usize>,
    /// The pointers of those components, and then of the other schemas that build on them.
    pub pointers: Vec<String>,
    /// For each pointer, whether its schema has an error or uses one that has.
    pub has_errors: Vec<bool>,
}

impl SchemaNode {
    pub fn new(origin: Origin) -> Self {
        Self { origin, uses: Vec::new(), users: Vec::new(), missing_files: Vec::new(), has_errors: false }
    }

    /// Those that it does not simply use alone, or may not, for all that is known of it.
    fn builds_on(&self) -> impl Iterator<Item = usize> {
        self.uses
            .iter()
            .filter(|used| self.has_errors || used.manner != Manner::Alone)
            .map(|used| used.target)
    }
}

impl ReferenceGraph {
    /// These schemas and all that they lead to, in order.
    pub fn reached_from(&self, starts: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let mut found = HashSet::new();
        self.search(starts, &mut found, |schema| schema.uses.iter().map(|used| used.target));
        let mut found = Vec::from_iter(found);
        found.sort_unstable();
        found
    }

    /// Adds these schemas to `found`, with all that lead to them. What it already has is not gone through again.
    pub fn add_leading_to(&self, targets: impl IntoIterator<Item = usize>, found: &mut HashSet<usize>) {
        self.search(targets, found, |schema| schema.users.iter().copied());
    }

    /// The URIs of the files that these schemas need and the workspace does not have.
    pub fn missing_files(&self, starts: impl IntoIterator<Item = usize>) -> impl Iterator<Item = &str> {
        let reached = self.reached_from(starts).into_iter();
        reached.flat_map(|index| &self.schemas[index].missing_files).map(String::as_str)
    }

    /// The group of those components in `asked` that lead to anything which some schema builds on. The rest need none:
    /// a change to one of them means the same to all that use it.
    pub fn group(&self, asked: &[usize]) -> Option<Group> {
        let built_on = self.reached_from(self.schemas.iter().flat_map(SchemaNode::builds_on));
        let involved = self.leading_to(built_on);
        let is_component = |&index: &usize| matches!(self.schemas[index].origin, Origin::Component { .. });
        let used = self.reached_from(
            asked.iter().copied().filter(|index| involved.contains(index)).filter(is_component),
        );
        let components: Vec<_> = used.iter().copied().filter(is_component).collect();
        if components.is_empty() {
            return None;
        }
        let mut builders = Vec::from_iter(self.leading_to(used));
        builders.retain(|&index| {
            self.schemas[index].builds_on().next().is_some() && components.binary_search(&index).is_err()
        });
        builders.sort_unstable();
        let unsound =
            self.leading_to((0..self.schemas.len()).filter(|&index| self.schemas[index].has_errors));
        let roots =
            components.iter().chain(&builders).filter_map(|index| match &self.schemas[*index].origin {
                Origin::Component { pointer } | Origin::Inline { pointer } => {
                    Some((pointer.clone(), unsound.contains(index)))
                }
                Origin::Tool | Origin::Elsewhere => None,
            });
        let (pointers, has_errors) = roots.unzip();
        Some(Group { components, pointers, has_errors })
    }

    /// Whether another component extends it, and nothing but components refers to it.
    pub fn is_base_of_components(&self, component: usize) -> bool {
        let mut users = self.schemas[component].users.iter().map(|&user| &self.schemas[user]);
        users.clone().all(|user| matches!(user.origin, Origin::Component { .. }))
            && users.any(|user| user.uses.contains(&Use { target: component, manner: Manner::Extends }))
    }

    fn leading_to(&self, targets: impl IntoIterator<Item = usize>) -> HashSet<usize> {
        let mut found = HashSet::new();
        self.add_leading_to(targets, &mut found);
        found
    }

    fn search<'a, Next: Iterator<Item = usize>>(
        &'a self,
        starts: impl IntoIterator<Item = usize>,
        found: &mut HashSet<usize>,
        next: impl Fn(&'a SchemaNode) -> Next,
    ) {
        let mut pending = Vec::from_iter(starts);
        while let Some(index) = pending.pop() {
            if let Some(schema) = self.schemas.get(index)
                && found.insert(index)
            {
                pending.extend(next(schema));
            }
        }
    }
}
