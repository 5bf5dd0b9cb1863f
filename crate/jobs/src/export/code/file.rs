//! A source file in the making: its names, its imports and helpers, and the spelling of data.

use ajar_engine::json::Tree;
use hashbrown::HashSet;

use super::{
    names::{Names, is_word, visible, words},
    syntax::{Import, Syntax},
};

/// What is longer than this is spread over lines.
pub const WIDTH: usize = 80;

/// Capitalised names that the languages, or the helpers, have a use for.
const BUILT_IN: &str = "None True False Exception ValueError RecursionError T Omittable Integer Forbidden Array BigInt \
    Boolean Date Error Function Infinity JSON Map Math NaN Number Object Promise Record RegExp Set String Symbol Ajv \
    Ajv2019 Ajv2020 JsonObject Repairs";

pub struct File {
    pub syntax: &'static Syntax,
    /// A test file keeps its declarations to itself.
    pub is_module: bool,
    names: Names,
    needed: HashSet<&'static str>,
    paragraphs: Vec<String>,
}

impl File {
    pub fn new(syntax: &'static Syntax, is_module: bool) -> Self {
        let imported = syntax.imports.iter().copied().flatten().flat_map(|import| words(import.names));
        let names = Names::taken(words(BUILT_IN).chain(imported));
        Self { syntax, is_module, names, needed: HashSet::new(), paragraphs: Vec::new() }
    }

    /// A name that nothing else in the file has.
    pub fn name(&mut self, wanted: &str) -> String {
        let looks_like_a_test =
            self.syntax.test_class_prefix.is_some_and(|prefix| wanted.starts_with(prefix));
        self.names.unique(&[if looks_like_a_test && !self.is_module { "Model" } else { "" }, wanted].concat())
    }

    /// Sees to it that an import or a helper is in the file.
    pub fn need(&mut self, name: &'static str) -> &'static str {
        self.needed.insert(name);
        name
    }

    /// A call of an import or a helper.
    pub fn call(&mut self, name: &'static str, arguments: &[String]) -> String {
        self.need(name).to_owned() + &self.list("(", arguments, ")")
    }

    /// What stands before a TypeScript declaration that others may use.
    pub fn export(&self) -> &'static str {
        if self.is_module { "export " } else { "" }
    }

    pub fn add(&mut self, paragraph: &str) {
        self.paragraphs.push(paragraph.to_owned());
    }

    pub fn finish(mut self) -> String {
        let helpers = self.needed_helpers();
        let group =
            |imports: &&[Import]| imports.iter().filter_map(|import| self.import(import)).collect::<String>();
        let mut text = self.syntax.imports.iter().map(group).collect::<Vec<_>>().join("\n");
        for paragraph in helpers.into_iter().rev().chain([self.paragraphs.join(self.syntax.gap).trim_end()]) {
            let gap = if paragraph.starts_with("import") { "\n" } else { self.syntax.gap };
            text = [text.trim(), gap, paragraph].concat();
        }
        text.trim_start().to_owned() + "\n"
    }

    /// The helpers that the file uses, from the last back, since each needs only those before it.
    fn needed_helpers(&mut self) -> Vec<&'static str> {
        let is_needed = |paragraph: &&'static str| {
            let code = || paragraph.lines().filter(|line| !line.trim_start().starts_with(['#', '/', '"']));
            let is_name = |word: &&str| !matches!(*word, "import" | "function" | "type" | "def" | "cache");
            let is_needed =
                code().flat_map(words).find(is_name).is_some_and(|name| self.needed.contains(name));
            if is_needed {
                let paths = code().flat_map(|line| line.split(|next| !is_word(next) && next != '.'));
                self.needed.extend(paths.filter_map(|path| path.split('.').next()));
            }
            is_needed
        };
        self.syntax.helpers.trim_end().rsplit("\n\n\n").filter(is_needed).collect()
    }

    fn import(&self, Import { module, names }: &Import) -> Option<String> {
        if names.is_empty() {
            return self.needed.contains(module).then(|| format!("import {module}\n"));
        }
        let names: Vec<_> =
            words(names).filter(|name| self.needed.contains(name)).map(str::to_owned).collect();
        let listed = Some(self.list("(", &names, ")")).filter(|listed| listed.contains('\n'));
        (!names.is_empty()).then(|| format!("from {module} import {}\n", listed.unwrap_or(names.join(", "))))
    }

    pub fn indent(&self, text: &str) -> String {
        let indented =
            |line: &str| if line.is_empty() { String::new() } else { [self.syntax.indent, line].concat() };
        text.split('\n').map(indented).collect::<Vec<_>>().join("\n")
    }

    /// On one line if it is short, and otherwise one item to a line.
    pub fn list(&self, open: &str, items: &[String], close: &str) -> String {
        let inline = items.join(", ");
        if inline.len() + open.len() > WIDTH || inline.contains('\n') {
            return format!("{open}\n{},\n{close}", self.indent(&items.join(",\n")));
        }
        let space = if open.ends_with('{') && !items.is_empty() { self.syntax.brace_padding } else { "" };
        format!("{open}{space}{inline}{space}{close}")
    }

    /// A JSON value as an expression.
    pub fn value(&self, value: &Tree) -> String {
        match value {
            Tree::Scalar(json) => {
                let constant = self.syntax.constants.iter().find(|(name, _)| name == json);
                visible(constant.map_or(json, |(_, own)| own))
            }
            Tree::Array(items) => self.list("[", &self.values(items), "]"),
            Tree::Object(members) => {
                let member = |(name, value): &(String, Tree)| {
                    format!("{}: {}", (self.syntax.key)(name), self.value(value))
                };
                self.list("{", &members.iter().map(member).collect::<Vec<_>>(), "}")
            }
        }
    }

    pub fn values(&self, values: &[Tree]) -> Vec<String> {
        values.iter().map(|value| self.value(value)).collect()
    }

    /// A description as a documentation comment. Nothing for a blank one.
    pub fn documentation(&self, text: &str) -> String {
        let lines: Vec<_> = text.trim().lines().map(|line| visible(line.trim_end())).collect();
        if lines.is_empty() { String::new() } else { (self.syntax.documentation)(text, &lines) }
    }
}
