//! One node of the graph as a type: which shape it has, and what is converted on the way into it.

use ajar_engine::{
    double,
    json::{Tree, pointer_steps},
    schema::{InPlace, Schema, SchemaId, TypeSet},
};

use super::{
    Gap, GapKind, ROOT, Rule, Settings, Shape, Test, Type, TypeId,
    build::{Builder, Request, Treatment},
};
use crate::graph::{Graph, Node, OrderedSet, Selector, Written};

pub struct TypeBuilder<'b, 's> {
    pub types: &'b mut Builder<'s>,
    pub graph: &'s Graph<'s>,
    pub settings: Settings,
    pub request: Request,
    pub node: Node<'s>,
    pub origin: SchemaId,
    pub name: String,
    pub kinds: TypeSet,
    /// The node's conditions, and those of its unions that no branch stands in for.
    pub undecided: Vec<Written<&'s InPlace>>,
    rules: Vec<Rule<'s>>,
    gaps: Vec<Gap>,
}

impl<'b, 's> TypeBuilder<'b, 's> {
    pub fn build(types: &'b mut Builder<'s>, id: TypeId, request: Request, name: String) -> Type<'s> {
        let ids = request.applying();
        let is_whole = !request.is_part && request.taken.is_empty();
        let is_definition = is_whole
            && request.kinds == TypeSet::ALL
            && matches!(ids.as_slice(), [only] if types.referred_to.contains(only));
        let mut this = Self::new(types, request, name);
        if is_whole && id != ROOT && !ids.is_empty() {
            this.take_own_name(is_definition);
        }
        let is_known = this.types.work_left > 0 && !this.graph.loops(this.origin);
        let mut shape = if is_known { this.shape(is_definition || id == ROOT) } else { Shape::Any };
        if this.types.work_left == 0 {
            this.gap(Schema::ROOT, "", GapKind::TooIntricate);
        }
        // Half of a shape could reject what the column passes.
        if !is_known || this.types.work_left == 0 {
            (shape, this.kinds, this.rules) = (Shape::Any, TypeSet::ALL, Vec::new());
        }
        let converts = this.conversions(&shape);
        let wraps = converts.contains(TypeSet::ARRAY) && this.settings.guesses() && !this.holds_arrays();
        let refuses_decimals = this.is_integer()
            && (this.settings.mode.strict_integers || this.node.has(|part| part.strict_integers));
        if this.rules.iter().any(|rule| rule.test == Test::Always(false)) {
            (shape, this.kinds, this.rules) = (Shape::Never, TypeSet::NONE, Vec::new());
        }
        let description = if is_whole { this.description(&ids) } else { "" };
        let Self { node, origin, name, kinds, rules, gaps, .. } = this;
        Type {
            node,
            origin,
            shape,
            rules,
            gaps,
            description,
            name,
            is_definition,
            kinds,
            converts,
            wraps,
            refuses_decimals,
        }
    }

    fn new(types: &'b mut Builder<'s>, request: Request, name: String) -> Self {
        let (graph, settings, ids) = (types.graph, types.settings, request.applying());
        let node = graph.node(if types.work_left > 0 { &ids } else { &[] });
        types.spend(node.subschemas().map(|part| 1 + part.value.in_place.len()).sum());
        let kinds =
            request.kinds & if types.checks_types(&request) { node.kinds() } else { types.kinds(&request) };
        let is_decided = |rule: &InPlace| matches!(rule, InPlace::Union(union) if request.taken.iter().any(|id| union.branches.contains(id)));
        let undecided = node.unmerged().filter(|rule| !is_decided(rule.value)).collect();
        let (origin, (rules, gaps)) = (ids.first().copied().unwrap_or(Schema::ROOT), Default::default());
        Self { types, graph, settings, request, node, origin, name, kinds, undecided, rules, gaps }
    }

    /// Names the type after its definition or its title, if that gives a name.
    fn take_own_name(&mut self, is_definition: bool) {
        let (schema, spell) = (self.graph.schema, self.types.spell_name);
        let own = match is_definition {
            true => spell(&pointer_steps(&schema.place(self.origin, &[]).pointer).last().unwrap_or_default()),
            false => spell(schema.keyword_text(self.origin, "title")),
        };
        if !own.is_empty() {
            self.name = own;
        }
    }

    pub fn description(&self, ids: &[SchemaId]) -> &'s str {
        let mut texts = ids.iter().map(|&id| self.graph.schema.keyword_text(id, "description"));
        texts.find(|text| !text.is_empty()).unwrap_or("")
    }

    pub fn rule(&mut self, by: SchemaId, keyword: &'static str, test: Test<'s>, message: &'static str) {
        if test != Test::Always(true) {
            self.rules.push(Rule { keyword: Written { by, value: keyword }, test, message });
        }
    }

    pub fn gap(&mut self, by: SchemaId, keyword: &'static str, kind: GapKind) {
        self.gaps.push(Gap { keyword: Written { by, value: keyword }, kind });
    }

    pub fn closes(&self) -> bool {
        self.request.treatment == Treatment::WithClosing
    }

    pub fn is_as_written(&self) -> bool {
        self.request.treatment == Treatment::AsWritten
    }

    pub fn is_integer(&self) -> bool {
        self.types.checks_types(&self.request)
            && (self.request.kinds & TypeSet::NUMBERS == TypeSet::INTEGER || self.node.is_integer())
    }

    /// Whether it has an override, or a keyword other than `type` that checks the value itself.
    pub fn says_more_than_type(&self) -> bool {
        !self.node.described_kinds().is_empty()
            || self.node.has(|part| !part.choices.is_empty() || part.force.is_some())
    }

    fn shape(&mut self, has_name: bool) -> Shape<'s> {
        let union_of = |members| Shape::Union { members, tag: None, is_exclusive: false };
        let admits_null = self.kinds.contains(TypeSet::NULL) && self.node.has(|part| part.admits_null);
        // The model that a library's column stands for takes `properties` to mean an object.
        if self.settings.is_library_model
            && self.kinds == TypeSet::ALL
            && self.node.objects().next().is_some()
        {
            self.kinds = TypeSet::OBJECT;
        }
        match admits_null {
            _ if self.kinds.is_empty() => return Shape::Never,
            true if self.kinds == TypeSet::NULL => return Shape::Null,
            true => {
                let member = |kinds| self.types.ask(Request { kinds, ..self.request.clone() }, &self.name);
                return union_of([self.kinds.without(TypeSet::NULL), TypeSet::NULL].map(member).to_vec());
            }
            false => {}
        }
        if let Some(shape) = self.choice().or_else(|| self.union()) {
            return shape;
        }
        // `type` may list every kind and still take only whole numbers.
        let has_type =
            self.types.checks_types(&self.request) && self.node.has(|part| part.types != TypeSet::ALL);
        if self.kinds == TypeSet::ALL && self.undecided.is_empty() && !self.says_more_than_type() && !has_type
        {
            return Shape::Any;
        }
        let kinds = self.listed_kinds();
        if kinds.len() > 1 {
            let member = |kind: TypeSet| {
                let name = if has_name {
                    format!("{} {}", self.name, kind.names().concat())
                } else {
                    self.name.clone()
                };
                self.types
                    .ask(Request { kinds: self.kinds & kind, is_part: true, ..self.request.clone() }, &name)
            };
            return union_of(kinds.into_iter().map(member).collect());
        }
        self.condition_rules();
        match self.kinds.widened() {
            TypeSet::OBJECT => self.object(),
            TypeSet::ARRAY => self.array(),
            TypeSet::STRING => self.string(),
            TypeSet::NUMBERS => {
                Shape::Number { is_integer: self.is_integer(), bounds: self.node.bounds().collect() }
            }
            TypeSet::BOOLEAN => Shape::Boolean,
            _ => Shape::Null,
        }
    }

    /// The kinds in the order of `type`, since the first that fits wins in some libraries.
    fn listed_kinds(&self) -> OrderedSet<TypeSet> {
        let written = self.node.annotations("type").filter(|list| list.by == self.origin).flat_map(|list| {
            let tape = list.value.tape;
            tape.items(list.value.node).filter_map(|name| tape.string(name))
        });
        let kinds = written.map(|name| TypeSet::named(name).widened()).chain(TypeSet::JSON);
        kinds.filter(|&kind| self.kinds.intersects(kind)).collect()
    }

    fn conversions(&self, shape: &Shape) -> TypeSet {
        // Most choices of strings could never be met by a guess, and a union's tag must stay plain.
        let may_be_guessed = |value: &Tree| {
            let json = value.inline("");
            let text = &json[1..json.len() - 1];
            double::parse(text).is_some() || text == "true" || text == "false"
        };
        let is_out_of_reach = matches!(shape, Shape::Choice(values) if self.kinds == TypeSet::STRING && !values.iter().any(may_be_guessed));
        let keeps_strings = self.kinds.contains(TypeSet::STRING) && !self.settings.guesses();
        match self.is_as_written() || self.kinds == TypeSet::ALL || keeps_strings || is_out_of_reach {
            true => TypeSet::NONE,
            false => self.kinds & self.settings.conversions(),
        }
    }

    /// Whether its items may be arrays, which would wrap a lone value again, and a recursive one for ever.
    fn holds_arrays(&self) -> bool {
        let possible = self.graph.possible(self.node.parts()).into_iter().map(|id| self.graph.schema.get(id));
        let mut items = possible.flat_map(|part| Selector::Item(0).declared_by(part, &self.graph.matcher));
        items.any(|item| {
            self.graph.kinds(item).contains(TypeSet::ARRAY) && self.graph.kinds(item) != TypeSet::ALL
        })
    }
}
