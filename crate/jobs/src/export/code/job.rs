//! One schema on its way into one language: what the column asks for, and the losses so far.

use ajar_engine::{
    json::Kind,
    mode::{Conversions, Keys, Mode, Types},
    schema::{self, Force, Schema, SchemaId, Subschema},
};
use hashbrown::HashSet;

use super::{CodeLoss, CodeLossKind, Language, file::pascal};
use crate::predict::Runtime;

pub const NULL: u8 = Kind::Null as u8;
pub const BOOLEAN: u8 = Kind::Boolean as u8;
pub const NUMBER: u8 = Kind::Integer as u8 | Kind::Decimal as u8;
pub const STRING: u8 = Kind::String as u8;
pub const ARRAY: u8 = Kind::Array as u8;
pub const OBJECT: u8 = Kind::Object as u8;
pub const ANY: u8 = schema::Types::ALL.0;

/// JSON's six kinds, in the order in which a union lists them.
pub const KINDS: [(&str, u8); 6] = [
    ("object", OBJECT),
    ("array", ARRAY),
    ("string", STRING),
    ("number", NUMBER),
    ("boolean", BOOLEAN),
    ("null", NULL),
];

pub struct Job<'s> {
    pub schema: &'s Schema,
    pub language: Language,
    /// Its `convert` has only the switches that are in force.
    pub mode: Mode,
    /// The code is the one that this column stands for, with the library's own ways.
    pub runtime: Option<Runtime>,
    /// The root type's name.
    pub name: String,
    pub losses: Vec<CodeLoss>,
    reported: HashSet<(SchemaId, CodeLossKind)>,
}

impl<'s> Job<'s> {
    pub fn new(
        schema: &'s Schema,
        tool: &str,
        language: Language,
        mut mode: Mode,
        runtime: Option<Runtime>,
    ) -> Self {
        match mode.types {
            Types::Controlled => {}
            Types::Loose => mode.convert = Conversions::ALL,
            Types::Strict | Types::Unchecked => mode.convert = Conversions::default(),
        }
        let name = [tool, &schema.name(Schema::ROOT).unwrap_or_default(), "Payload"].map(pascal);
        let name = name.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
        Self { schema, language, mode, runtime, name, losses: Vec::new(), reported: HashSet::new() }
    }

    pub fn lose(&mut self, id: SchemaId, keyword: &str, kind: CodeLossKind) {
        self.report(id, keyword, kind, false);
    }

    /// A loss that no code in the language could avoid. Each kind is listed at its first place only.
    pub fn note(&mut self, id: SchemaId, keyword: &str, kind: CodeLossKind) {
        self.report(id, keyword, kind, true);
    }

    fn report(&mut self, id: SchemaId, keyword: &str, kind: CodeLossKind, inherent: bool) {
        if self.reported.insert((if inherent { SchemaId::MAX } else { id }, kind.clone())) {
            self.losses.push(CodeLoss { place: self.schema.place(id, &[keyword]), kind, inherent });
        }
    }

    /// A keyword that the code does not check in full.
    pub fn skip(&mut self, id: SchemaId, keyword: &'static str) {
        match self.language {
            Language::Typescript => self.note(id, keyword, CodeLossKind::StaticType { keyword }),
            _ => self.lose(id, keyword, CodeLossKind::Unchecked { keyword }),
        }
    }

    pub fn closes(&self) -> bool {
        matches!(self.mode.keys, Keys::ClosedRoot | Keys::Closed | Keys::Strip)
    }

    pub fn force(&self, subschema: &Subschema) -> Option<Force> {
        subschema.force.filter(|_| self.closes())
    }

    pub fn guesses(&self) -> bool {
        self.mode.types == Types::Loose
    }

    /// The kinds that a value may be converted to.
    pub fn conversions(&self) -> u8 {
        let Conversions { numbers, booleans, json, .. } = self.mode.convert;
        (NUMBER * u8::from(numbers))
            | (BOOLEAN * u8::from(booleans))
            | ((OBJECT | ARRAY) * u8::from(json))
            | (STRING * u8::from(self.guesses()))
    }

    /// Whether the value that is delivered may differ from the one that was sent.
    pub fn repairs(&self) -> bool {
        self.mode.convert != Conversions::default() || self.mode.keys == Keys::Strip
    }

    /// A subschema's `format`, if the column checks it.
    pub fn format(&self, id: SchemaId) -> Option<&'s str> {
        let rules = self.schema.get(id).string.as_ref().filter(|rules| rules.format.is_some())?;
        let is_modelled = self.runtime.is_some_and(|runtime| runtime.options().library.runs_model);
        (self.mode.assert_format || (rules.asserts_format && self.runtime.is_none()) || is_modelled)
            .then(|| self.schema.keyword_text(id, "format"))
    }

    /// A pattern in the language's dialect. One that has no translation is a loss.
    pub fn pattern(&mut self, id: SchemaId, source: &str) -> Option<String> {
        let translated = super::pattern::translate(source, self.language.is_python());
        if translated.is_none() {
            self.lose(
                id,
                "pattern",
                CodeLossKind::Pattern { pattern: ajar_engine::json::abridge(source, 60) },
            );
        }
        translated
    }

    /// The pattern that stands in for a format.
    pub fn format_pattern(&mut self, id: SchemaId, format: &str) -> Option<String> {
        let found = super::pattern::of_format(format);
        match found {
            None => self.skip(id, "format"),
            Some((_, false)) => self.lose(id, "format", CodeLossKind::Format { format: format.to_owned() }),
            Some((_, true)) => {}
        }
        found.map(|found| found.0)
    }

    /// For each subschema, whether it or anything that it leads to meets `test`.
    pub fn reaching(&self, test: &dyn Fn(&Subschema) -> bool) -> Vec<bool> {
        let all = self.schema.subschemas();
        let mut users = vec![Vec::new(); all.len()];
        let (mut found, mut pending) = (vec![false; all.len()], Vec::new());
        for (subschema, id) in all.iter().zip(0..) {
            self.schema.parts(id).into_iter().for_each(|part| users[part as usize].push(id));
            pending.extend(test(subschema).then_some(id));
        }
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut found[id as usize], true) {
                pending.append(&mut users[id as usize]);
            }
        }
        found
    }

    /// Whether a subschema has `additionalProperties: false` or `unevaluatedProperties: false`.
    pub fn forbids_keys(&self, subschema: &Subschema) -> bool {
        subschema.other_keys().any(|id| self.schema.get(id).never)
    }
}

/// The names of some kinds, as string literals.
pub fn kind_names(kinds: u8, wraps: bool) -> String {
    let names =
        KINDS.iter().filter(|kind| kinds & kind.1 != 0).map(|kind| kind.0).chain(wraps.then_some("item"));
    format!("[\"{}\"]", names.collect::<Vec<_>>().join("\", \""))
}
