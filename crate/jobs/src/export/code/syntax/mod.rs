//! The programming languages that targets are written in, as data.

mod pattern;
mod python;
mod typescript;

use ajar_engine::{
    double::rounded,
    json::{Kind, NodeId, Tape},
    schema::TypeSet,
};

pub use pattern::{PatternDialect, format_pattern};
pub use python::PYTHON;
pub use typescript::TYPESCRIPT;

pub struct Syntax {
    pub indent: &'static str,
    /// What stands between two declarations.
    pub gap: &'static str,
    /// What stands inside the braces of an object on one line.
    pub brace_padding: &'static str,
    /// How it writes `true`, `false` and `null`, where that differs from JSON.
    pub constants: &'static [(&'static str, &'static str)],
    /// A key in an object literal or type.
    pub key: fn(&str) -> String,
    /// A description, in lines that are safe to print, as a documentation comment.
    pub documentation: fn(text: &str, lines: &[String]) -> String,
    /// Paragraphs that are copied into a file when their name is used. Each uses only those before it.
    pub helpers: &'static str,
    /// Groups of imports, where the helpers do not hold them.
    pub imports: &'static [&'static [Import]],
    /// A test runner takes a class whose name starts with this for a test.
    pub test_class_prefix: Option<&'static str>,
    pub patterns: PatternDialect,
    pub tests: TestWords,
    /// It has integers of any size, and tells `1` from `1.0`.
    pub has_integers: bool,
    /// The keys that every object seems to have.
    pub inherited_keys: &'static [&'static str],
}

pub struct Import {
    pub module: &'static str,
    /// Empty if the module is imported whole.
    pub names: &'static str,
}

/// How it writes a test of the variable `value`. Each `{}` is filled in.
pub struct TestWords {
    pub and: &'static str,
    pub or: &'static str,
    /// One of those two at a line break.
    pub broken_operator: &'static str,
    pub not: &'static str,
    pub not_compound: &'static str,
    pub equals: &'static str,
    /// What stands before a list of values, opens it and closes it, to ask whether `{}` is one of them.
    pub among: [&'static str; 3],
    pub exactly_one: &'static str,
    /// The helper that divides in decimal.
    pub is_multiple: &'static str,
    pub lacks_key: &'static str,
    pub has_own_key: &'static str,
    pub key_count: &'static str,
    pub key_matches: &'static str,
    pub every_key: &'static str,
    pub every_item: &'static str,
    pub item_count: &'static str,
    pub unique_items: &'static str,
}

impl Syntax {
    pub fn inherits(&self, key: &str) -> bool {
        self.inherited_keys.contains(&key)
    }

    /// Whether a value holds a number that the language would round.
    pub fn rounds(&self, tape: &Tape, node: NodeId) -> bool {
        match tape.kind(node) {
            Kind::Integer if self.has_integers => false,
            Kind::Integer | Kind::Decimal => rounded(tape.text(node)) != Some(None),
            _ => tape.children(node).any(|child| self.rounds(tape, child)),
        }
    }
}

/// A template with its `{}` filled in.
pub fn fill(template: &str, value: &str) -> String {
    template.replacen("{}", value, 1)
}

/// Whether a number is written as an integer that every library can hold.
pub fn is_digits(json: &str) -> bool {
    json.parse::<i64>().is_ok()
}

/// The list of kinds that the helpers convert a value to. With `wraps`, a lone value becomes an array's item.
pub fn kind_names(kinds: TypeSet, wraps: bool) -> String {
    let names: Vec<_> = kinds.names().into_iter().chain(wraps.then_some("item")).collect();
    format!("[\"{}\"]", names.join("\", \""))
}
