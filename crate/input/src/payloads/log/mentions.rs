//! Where a tool is mentioned outside any known shape, and what the words around it say.

use ajar_engine::{
    fits,
    json::{Kind, NodeId, Tape},
};

use super::fields::Field;
use crate::routes::{Callee, Routes, Schemas};

/// Only this many bytes of a text are looked at.
const LOOKED_AT: usize = 4000;

fn start_of(text: &str) -> &str {
    (0..=LOOKED_AT).rev().find_map(|end| text.get(..end.min(text.len()))).unwrap_or_default()
}

pub fn is_in_a_name(character: char) -> bool {
    character.is_alphanumeric() || "_-.".contains(character)
}

/// Whether a word is a tool's name. A path's or a method's last part, as in `/search` or `re.search`, is not.
fn is_a_name(word: &str, routes: &Routes) -> bool {
    routes.knows(word)
        && (routes.lists(word) || word.starts_with("functions.") || !word.contains(['.', '/', ':']))
}

/// The first word of a text that is the name of a tool.
pub fn named_tool<'text>(text: &'text str, routes: &Routes) -> Option<&'text str> {
    let words = start_of(text).split(|next| !is_in_a_name(next) && next != '/');
    routes
        .has_tools()
        .then(|| words.map(|word| word.trim_matches(['.', '-'])).find(|word| is_a_name(word, routes)))?
}

pub fn tool_named(name: &str, routes: &Routes) -> Option<usize> {
    routes.route(&Callee { name: name.to_owned(), namespace: None }).ok()
}

pub fn speaks_of_arguments(words: &str) -> bool {
    fits!(
        &start_of(words).to_lowercase(),
        r#"(?:^|[^a-z])(?:args|arguments|input|param[a-z]*)["']?\s*(?:[=:]|$)"#
    )
}

/// Whether words say that a tool has answered, and give no arguments.
pub fn tells_of_a_result(words: &str) -> bool {
    let before_any_value = start_of(words).split('{').next().unwrap_or_default().to_lowercase();
    fits!(&before_any_value, r"(?:^|[^a-z])(?:results?|return(?:s|ed)?|respon(?:se|ded)|output)(?:[^a-z]|$)")
        && !speaks_of_arguments(words)
}

/// Whether a text that names a tool also writes out a call to it, in whatever notation.
pub fn writes_a_call(text: &str, name: &str, schemas: &dyn Schemas) -> bool {
    let text = start_of(text);
    let sets = |key: &str| text.contains(&format!(" {key}="));
    text.contains('{')
        || text.contains(&format!("{name}("))
        || speaks_of_arguments(text)
        || fits!(text, r#"(?:name|tool)["']?\s*:\s*["']"#)
        || tool_named(name, schemas.routes()).is_some_and(|tool| schemas.any_top_key(tool, &sets))
}

/// A tool's name as a member's value, as the key of an object, or as the item before one. It comes with what holds it.
pub fn mention<'tape>(tape: &'tape Tape, node: NodeId, routes: &Routes) -> Option<(&'tape str, NodeId)> {
    let is_object = |value| tape.kind(value) == Kind::Object;
    let in_members = tape
        .members(node)
        .filter_map(|member| tape.string(member.value).or(is_object(member.value).then_some(member.name)));
    let pairs = tape.items(node).zip(tape.items(node).skip(1));
    let in_items = pairs.filter_map(|(item, next)| tape.string(item).filter(|_| is_object(next)));
    let here = in_members.chain(in_items).find(|name| is_a_name(name, routes)).map(|name| (name, node));
    here.or_else(|| tape.children(node).find_map(|child| mention(tape, child, routes)))
}

/// Whether what holds a tool's name has something beside it that could be arguments.
pub fn has_room_for_arguments(tape: &Tape, holder: NodeId, name: &str, schemas: &dyn Schemas) -> bool {
    let is_structured =
        |value| tape.kind(value) == Kind::Object || tape.string(value).is_some_and(|text| text.contains('{'));
    let tool = tool_named(name, schemas.routes());
    let is_an_argument = |key| {
        Field::of(tape, key) == Some(Field::Arguments)
            || tool.is_some_and(|tool| schemas.declares(tool, tape.text(key)))
    };
    tape.children(holder).any(is_structured) || tape.keys(holder).any(is_an_argument)
}

/// Whether some object inside a value is plainly a tool's arguments.
pub fn holds_arguments(tape: &Tape, node: NodeId, tool: usize, schemas: &dyn Schemas) -> bool {
    tape.children(node).any(|child| {
        schemas.fits_with_a_key(tool, tape, child) || holds_arguments(tape, child, tool, schemas)
    })
}
