//! What `handler(**arguments)` does in Python with a delivered value. The signature is only read, never run.

use ajar_analysis::graph::Graph;
use ajar_engine::{
    json::{Kind, Tape},
    pattern::Matcher,
    report::plain_data,
    schema::Schema,
};
use hashbrown::{HashMap, HashSet};

pub const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif else except finally for from global if \
    import in is lambda nonlocal not or pass raise return try while with yield";

plain_data! {
    /// What `handler(**arguments)` does in Python.
    #[serde(tag = "kind")]
    pub enum Call {
        Runs,
        /// It runs, and `**name` takes these keys without a word.
        Swallows { keys: Vec<String>, name: String },
        /// It runs, and these keys, which the schema never declared, set parameters of the same name.
        Overrides { keys: Vec<String> },
        UnexpectedKeyword { key: String },
        MissingArgument { keys: Vec<String> },
        /// A method was sent a key named like its first parameter.
        MultipleValues { key: String },
        NotAMapping,
    }
}

impl Call {
    /// Whether it raises, or lets an undeclared key set a parameter.
    pub fn fails(&self) -> bool {
        !matches!(self, Self::Runs | Self::Swallows { .. })
    }
}

#[derive(Debug, Default)]
pub struct Signature {
    parameters: Vec<Parameter>,
    /// Each parameter's index.
    by_name: HashMap<String, usize>,
    /// The name of its `**` parameter.
    rest: Option<String>,
}

#[derive(Debug)]
struct Parameter {
    name: String,
    required: bool,
    positional_only: bool,
    /// `self` or `cls`, which the call has already filled.
    bound: bool,
}

/// A function with a parameter for each key that the schema's top object declares.
pub fn derive(schema: &Schema, name: Option<&str>) -> String {
    let graph = Graph::new(schema);
    let required: HashSet<_> = graph.node(&[Schema::ROOT]).required().collect();
    let mut names: Vec<_> = schema.top_keys().collect();
    names.sort_by_key(|name| !required.contains(name));
    let has_others = schema.possible(Schema::ROOT).into_iter().map(|id| schema.get(id)).any(|subschema| {
        graph.allows_other_keys(subschema)
            || subschema.object.as_ref().is_some_and(|rules| !rules.patterns.is_empty())
    });
    let is_plain = |name: &str| is_identifier(name) && !matches!(name, "self" | "cls" | "kwargs");
    let rest = (has_others || !names.iter().all(|name| is_plain(name))).then(|| "**kwargs".to_owned());
    let parameters = names
        .into_iter()
        .filter(|name| is_plain(name))
        .map(|name| format!("{name}{}", if required.contains(&name) { "" } else { "=None" }));
    format!(
        "def {}({}):",
        name.map(as_name).filter(|name| is_identifier(name)).as_deref().unwrap_or("handler"),
        parameters.chain(rest).collect::<Vec<_>>().join(", ")
    )
}

/// The text from each outermost `def` on, or the whole of a text that has none.
pub fn definitions(text: &str) -> Vec<&str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let outermost = text.lines().filter(|line| after_def(line).is_some()).map(indent).min();
    let starts =
        text.split_inclusive('\n').scan(0, |at, line| Some((std::mem::replace(at, *at + line.len()), line)));
    let found = starts.filter(|(_, line)| after_def(line).is_some() && Some(indent(line)) == outermost);
    if outermost.is_some() { found.map(|(at, _)| &text[at..]).collect() } else { vec![text] }
}

/// Whether a definition is named after a tool.
pub fn is_for(definition: &str, tool: &str) -> bool {
    after_def(definition)
        .and_then(|rest| rest.split_once('('))
        .is_some_and(|(name, _)| name.trim() == as_name(tool))
}

/// `delete-file` is handled by `delete_file`.
fn as_name(tool: &str) -> String {
    tool.replace(|letter: char| !letter.is_alphanumeric(), "_")
}

fn after_def(line: &str) -> Option<&str> {
    line.trim_start().trim_start_matches("async ").strip_prefix("def ")
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        && !KEYWORDS.split_whitespace().any(|keyword| keyword == name)
}

impl Signature {
    /// Reads the parameters of a `def`, or a bare list of them. Nothing if Python would not take them.
    pub fn parse(text: &str) -> Option<Self> {
        let definition = text.split_inclusive('\n').position(|line| after_def(line).is_some());
        let text: String = text.split_inclusive('\n').skip(definition.unwrap_or(0)).collect();
        let is_wrapped = definition.is_some()
            || text
                .split_once('(')
                .is_some_and(|(name, _)| name.trim().is_empty() || is_identifier(name.trim()));
        let list = if is_wrapped { text.split_once('(')?.1.to_owned() } else { format!("{text}\n)") };
        let (mut signature, mut keyword_only) = (Self::default(), false);
        for (index, part) in split_parameters(&list)?.iter().enumerate() {
            let name = part.trim_start_matches('*').split([':', '=']).next()?.trim().to_owned();
            let is_new = is_identifier(&name) && !signature.by_name.contains_key(&name);
            match part.len() - part.trim_start_matches('*').len() {
                _ if signature.rest.is_some() => return None,
                0 if part == "/" => {
                    signature.parameters.iter_mut().for_each(|parameter| parameter.positional_only = true)
                }
                1 if is_new || part == "*" => keyword_only = true,
                2 if is_new => signature.rest = Some(name),
                0 if is_new => {
                    let (bound, required) =
                        (index == 0 && matches!(name.as_str(), "self" | "cls"), !part.contains('='));
                    if required
                        && !keyword_only
                        && signature.parameters.last().is_some_and(|earlier| !earlier.required)
                    {
                        return None;
                    }
                    signature.by_name.insert(name.clone(), signature.parameters.len());
                    signature.parameters.push(Parameter { name, required, positional_only: false, bound });
                }
                _ => return None,
            }
        }
        Some(signature)
    }

    /// Calls it with the value on the tape, which has passed `schema`.
    pub fn call(&self, tape: &Tape, schema: &Schema, matcher: &Matcher) -> Call {
        if tape.kind(Tape::ROOT) != Kind::Object {
            return Call::NotAMapping;
        }
        let possible = schema.possible(Schema::ROOT);
        let is_declared = |key: &str| {
            let mut rules = possible.iter().filter_map(|&id| schema.get(id).object.as_ref());
            rules.any(|rules| {
                rules.named(key).is_some() || rules.declared_schemas(key, matcher).next().is_some()
            })
        };
        let (mut swallowed, mut overriding) = (Vec::new(), Vec::new());
        for key in tape.keys(Tape::ROOT).map(|key| tape.text(key).to_owned()) {
            let named = self.by_name.get(&key).map(|&index| &self.parameters[index]);
            match named.filter(|parameter| !parameter.positional_only) {
                Some(parameter) if parameter.bound => return Call::MultipleValues { key },
                None if self.rest.is_none() => return Call::UnexpectedKeyword { key },
                _ if is_declared(&key) => {}
                Some(_) => overriding.push(key),
                None => swallowed.push(key),
            }
        }
        let is_missing = |parameter: &&Parameter| {
            parameter.required
                && !parameter.bound
                && (parameter.positional_only || tape.get(Tape::ROOT, &parameter.name).is_none())
        };
        let missing: Vec<_> =
            self.parameters.iter().filter(is_missing).map(|parameter| parameter.name.clone()).collect();
        match &self.rest {
            _ if !missing.is_empty() => Call::MissingArgument { keys: missing },
            _ if !overriding.is_empty() => Call::Overrides { keys: overriding },
            Some(name) if !swallowed.is_empty() => Call::Swallows { keys: swallowed, name: name.clone() },
            _ => Call::Runs,
        }
    }
}

/// Each parameter up to the closing bracket, without its comments or anything that it has in brackets or quotes.
fn split_parameters(list: &str) -> Option<Vec<String>> {
    let (mut parts, mut depth, mut characters) = (vec![String::new()], 0, list.chars());
    loop {
        match characters.next()? {
            quote @ ('"' | '\'') => {
                while let Some(next) = Some(characters.next()?).filter(|&next| next != quote) {
                    if next == '\\' {
                        characters.next();
                    }
                }
            }
            '#' => drop(characters.find(|&next| next == '\n')),
            '(' | '[' | '{' => depth += 1,
            ')' if depth == 0 => break,
            ')' | ']' | '}' => depth -= 1,
            ',' if depth == 0 => parts.push(String::new()),
            other if depth == 0 => parts.last_mut()?.push(other),
            _ => {}
        }
    }
    parts.pop_if(|last| last.trim().is_empty());
    Some(parts.into_iter().map(|part| part.trim().to_owned()).collect())
}
