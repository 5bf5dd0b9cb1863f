//! A source file in the making: its names, its imports and helpers, and the spelling of data.

use ajar_engine::json::{Tree, quote};
use hashbrown::HashMap;

/// What is longer than this is spread over lines.
const WIDTH: usize = 80;
const LONGEST_NAME: usize = 48;

/// Each module with the names taken from it, or with none if it is imported whole. An empty one is a blank line.
const PYTHON_IMPORTS: &str = "datetime,json,re,collections.abc Callable Hashable Iterator Sequence,copy deepcopy,\
    fractions Fraction,functools cache,ipaddress IPv4Address,typing Annotated Any Literal TypeVar Union cast,\
    uuid UUID,,jsonschema,pytest,pydantic AfterValidator AnyUrl BaseModel BeforeValidator ConfigDict EmailStr Field \
    RootModel TypeAdapter ValidationError model_validator,typing_extensions Self TypeAliasType";

/// Capitalised names that the languages, or the helpers, have a use for.
const BUILT_IN: &str = "None True False Exception ValueError RecursionError T Omittable Integer Forbidden Array BigInt \
    Boolean Date Error Function Infinity JSON Map Math NaN Number Object Promise Record RegExp Set String Symbol Ajv \
    Ajv2019 Ajv2020 JsonObject Repairs";

pub struct File {
    pub is_python: bool,
    /// A test file keeps its declarations to itself.
    pub export: &'static str,
    /// How often each name has been asked for.
    names: HashMap<String, usize>,
    needed: Vec<&'static str>,
    body: String,
}

impl File {
    pub fn new(is_python: bool, export: &'static str) -> Self {
        let imported = if is_python { PYTHON_IMPORTS } else { "" };
        let names = words(BUILT_IN).chain(words(imported)).map(|name| (name.to_owned(), 1)).collect();
        Self { is_python, export, names, needed: Vec::new(), body: String::new() }
    }

    /// A name that nothing else in the file has.
    pub fn name(&mut self, wanted: &str) -> String {
        // pytest would take such a class for a test.
        let prefix =
            if self.is_python && self.export.is_empty() && wanted.starts_with("Test") { "Model" } else { "" };
        unique(&mut self.names, &[prefix, wanted].concat())
    }

    /// Sees to it that an import or a helper is in the file.
    pub fn need(&mut self, name: &'static str) -> &'static str {
        if !self.needed.contains(&name) {
            self.needed.push(name);
        }
        name
    }

    /// Whether generated Python may mean a module or a helper by this name, so that no field can have it.
    pub fn is_python_name(name: &str) -> bool {
        words("str int float bool list dict tuple datetime re cast among rule whole no_fraction as_tuple by_position converting guessing absent_if_null model_validator classmethod")
            .any(|word| word == name)
    }

    fn gap(&self) -> &'static str {
        if self.is_python { "\n\n\n" } else { "\n\n" }
    }

    pub fn add(&mut self, paragraph: &str) {
        self.body = std::mem::take(&mut self.body) + paragraph + self.gap();
    }

    pub fn finish(mut self) -> String {
        let library =
            if self.is_python { include_str!("helpers.py.txt") } else { include_str!("helpers.ts.txt") };
        let mut head = String::new();
        let mut paragraphs: Vec<&'static str> = Vec::new();
        // From the last back, since a helper uses only those before it.
        for paragraph in library.trim_end().rsplit("\n\n\n") {
            let code = || paragraph.lines().filter(|line| !line.trim_start().starts_with(['#', '/', '"']));
            let is_name = |word: &&str| !matches!(*word, "import" | "function" | "type" | "def" | "cache");
            if code().flat_map(words).find(is_name).is_some_and(|name| self.needed.contains(&name)) {
                for word in code().flat_map(|line| line.split(|next: char| !is_word(next) && next != '.')) {
                    self.need(word.split('.').next().unwrap_or(word));
                }
                paragraphs.push(paragraph);
            }
        }
        for module in PYTHON_IMPORTS.split(',').filter(|_| self.is_python) {
            let (module, names) = module.split_once(' ').unwrap_or((module, ""));
            let names: Vec<_> =
                words(names).filter(|name| self.needed.contains(name)).map(str::to_owned).collect();
            match module {
                "" => head += "\n",
                _ if !names.is_empty() => {
                    let listed = self.list("(", &names, ")");
                    let listed = if listed.contains('\n') { &listed } else { &listed[1..listed.len() - 1] };
                    head += &format!("from {module} import {listed}\n");
                }
                "datetime" | "json" | "re" | "jsonschema" | "pytest" if self.needed.contains(&module) => {
                    head += &format!("import {module}\n")
                }
                _ => {}
            }
        }
        for paragraph in paragraphs.iter().rev().chain([&self.body.trim_end()]) {
            head = head.trim().to_owned()
                + if paragraph.starts_with("import") { "\n" } else { self.gap() }
                + paragraph;
        }
        head.trim_start().to_owned() + "\n"
    }

    pub fn indent(&self, text: &str) -> String {
        let step = if self.is_python { "    " } else { "  " };
        let lines =
            text.split('\n').map(|line| if line.is_empty() { String::new() } else { [step, line].concat() });
        lines.collect::<Vec<_>>().join("\n")
    }

    /// On one line if it is short, and otherwise one item to a line.
    pub fn list(&self, open: &str, items: &[String], close: &str) -> String {
        let inline = items.join(", ");
        if inline.len() + open.len() > WIDTH || inline.contains('\n') {
            return format!("{open}\n{},\n{close}", self.indent(&items.join(",\n")));
        }
        let space = if open.ends_with('{') && !self.is_python && !items.is_empty() { " " } else { "" };
        format!("{open}{space}{inline}{space}{close}")
    }

    /// A JSON value as an expression.
    pub fn value(&self, value: &Tree) -> String {
        match value {
            Tree::Scalar(json) => match json.as_str() {
                "true" if self.is_python => "True".to_owned(),
                "false" if self.is_python => "False".to_owned(),
                "null" if self.is_python => "None".to_owned(),
                _ => visible(json),
            },
            Tree::Array(items) => self.list("[", &self.values(items), "]"),
            Tree::Object(members) => {
                let member =
                    |(name, value): &(String, Tree)| format!("{}: {}", self.key(name), self.value(value));
                self.list("{", &members.iter().map(member).collect::<Vec<_>>(), "}")
            }
        }
    }

    pub fn values(&self, values: &[Tree]) -> Vec<String> {
        values.iter().map(|value| self.value(value)).collect()
    }

    /// A key in an object literal or type.
    pub fn key(&self, name: &str) -> String {
        match name {
            _ if self.is_python => string(name),
            // Written any other way, it would set the object's prototype.
            "__proto__" => "[\"__proto__\"]".to_owned(),
            _ if is_identifier(&name.replace('$', "_")) => name.to_owned(),
            _ => string(name),
        }
    }

    /// A description as a documentation comment and a line break, or as a docstring.
    pub fn documentation(&self, text: &str) -> String {
        let lines: Vec<_> = text.trim().lines().map(|line| visible(line.trim_end())).collect();
        let joined = lines.join("\n");
        match lines.len() {
            0 => String::new(),
            _ if self.is_python
                && (joined.contains('\\') || joined.contains("\"\"") || joined.ends_with('"')) =>
            {
                string(text)
            }
            1 if self.is_python => format!("\"\"\"{joined}\"\"\""),
            _ if self.is_python => format!("\"\"\"{joined}\n\"\"\""),
            1 => format!("/** {} */\n", joined.replace("*/", "*\\/")),
            _ => format!(
                "/**\n * {}\n */\n",
                joined.replace("*/", "*\\/").replace('\n', "\n * ").replace(" \n", "\n")
            ),
        }
    }
}

pub fn unique(names: &mut HashMap<String, usize>, wanted: &str) -> String {
    let mut name = wanted.to_owned();
    while names.contains_key(&name) {
        let count = names.entry(wanted.to_owned()).or_default();
        *count += 1;
        name = format!("{wanted}{count}");
    }
    names.insert(name.clone(), 1);
    name
}

/// Python would normalise some other letters, so that two names became one.
fn is_word(next: char) -> bool {
    next.is_ascii_alphanumeric() || matches!(next, '_' | '\u{4e00}'..='\u{9fa5}')
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|next| !is_word(next)).filter(|word| !word.is_empty())
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit()) && name.chars().all(is_word)
}

/// Any text as a type's name: `GetWeather`. It is empty if the text has no word.
pub fn pascal(text: &str) -> String {
    let mut name = String::new();
    for word in words(text).flat_map(|word| word.split('_')) {
        let mut letters = word.chars();
        name.extend(letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters));
    }
    let prefix = if name.starts_with(|first: char| !first.is_ascii_uppercase()) { "Type" } else { "" };
    prefix.chars().chain(name.chars().take(LONGEST_NAME)).collect()
}

/// Any text as a Python name: `get_weather`. It may be empty, or start with a digit.
pub fn snake(text: &str) -> String {
    let (mut name, mut previous) = (String::new(), '_');
    for next in text.chars().map(|next| if is_word(next) { next } else { '_' }) {
        if next.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            name.push('_');
        }
        name.extend((next != '_' || previous != '_').then(|| next.to_ascii_lowercase()));
        previous = next;
    }
    name.trim_end_matches('_').to_owned()
}

/// A string literal, which both languages read alike.
pub fn string(text: &str) -> String {
    visible(&quote(text))
}

/// Escapes whatever could end a line, reorder one, or be taken by a tool for a directive.
pub fn visible(text: &str) -> String {
    let mut out = String::new();
    for (at, next) in text.char_indices() {
        let is_directive = next == '@'
            && ["ts-", "vitest-", "jest-", "module-tag"].iter().any(|word| text[at + 1..].starts_with(word));
        let is_hidden = matches!(next, '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
        match next.is_control() || is_hidden || is_directive {
            true => out += &format!("\\u{:04x}", next as u32),
            false => out.push(next),
        }
    }
    out
}
